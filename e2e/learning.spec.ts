import { expect, test } from "@playwright/test";
import { addGeneratedHistory } from "@/cli/history/add-generated-history";
import { db } from "@/lib/platform/database";
import { recordOpinion } from "@/lib/records/decisions/opinions";
import { currentLessons } from "@/lib/records/lessons/lessons";
import { changeSettings } from "@/tests/support/settings";
import { expectSoundScreen } from "./support/accessibility";
import { startApp } from "./support/app";
import { MARKUP } from "./support/till-app";

let app: Awaited<ReturnType<typeof startApp>>;
let repositoryId = "";

test.beforeAll(async () => {
  app = await startApp();
  ({ id: repositoryId } = await addGeneratedHistory({ files: 4000, pullRequests: 250 }));
});
test.afterAll(() => app?.stop());
test.beforeEach(({ page }) => app.startSession(page));

const open = (page, path) => page.goto(`${app.origin}/r/${repositoryId}${path}`);

test("an admin edits a drafted lesson, accepts it, and compares versions", async ({ page }) => {
  await open(page, "/lessons");
  const lesson = page.getByRole("region", { name: "Proof: weak-tests" });
  await lesson.getByRole("button", { name: "4 cases behind it" }).click();
  await lesson.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Rule").fill(`Test both sides of ${MARKUP}.`);
  await page.getByRole("button", { name: "Save" }).click();
  await expect(lesson).toContainText(MARKUP);
  await expectSoundScreen(page, "lessons");

  await lesson.getByRole("button", { name: "Accept" }).click();
  await expect(page.getByRole("tab", { name: "Accepted 3" })).toBeVisible();
  expect((await currentLessons({ repositoryId, campaign: "unit-tests" })).writer.at(-1)).toContain(MARKUP);

  await page.getByRole("tab", { name: "Versions" }).click();
  await expect(page.getByRole("row", { name: /^Version 2/ })).toContainText(/\d+% \d+ of \d+.*\$.*faults/);
  await expectSoundScreen(page, "versions");
});

test("an admin turns refactorings on, asks for one, and sees that another changes the app", async ({ page }) => {
  await open(page, "/blockers");
  await page.getByRole("link", { name: "turns it on in the settings" }).click();
  await expect(page.getByText("Whether an admin may ask an agent to refactor the app")).toBeVisible();
  await changeSettings(repositoryId, { unblock: { enabled: true } }, { author: "test", note: "" });

  await open(page, "/blockers");
  await page.getByRole("button", { name: /Date\(\) in initialisers/ }).click();
  await page.getByRole("button", { name: "Ask for a refactoring" }).click();
  // No run is queued for generated data. This app has no worker that could take one.
  await db().repository.updateMany({ data: { generated: false } });
  const [otherFiles, ask] = [page.getByLabel("Other files"), page.getByRole("button", { name: "Ask for the" })];
  await otherFiles.fill("Package.swift");
  await ask.click();
  await expect(page.getByRole("dialog")).toContainText("it holds settings of the build");
  await expectSoundScreen(page, "refactoring-dialog");
  await otherFiles.fill("Modules/Core/Clock.swift\n");
  await ask.click();
  await expect(page.getByRole("region", { name: "Refactoring" })).toContainText("Modules/Core/Clock.swift");
  await db().repository.updateMany({ data: { generated: true } });
  await expect(page.getByRole("button", { name: /Date\(\) in initialisers/ })).toContainText("Refactoring queued");

  await page.getByRole("button", { name: /Refactoring open/ }).click();
  await expectSoundScreen(page, "refactorings");
  await page.getByRole("link", { name: /Pull request #/ }).click();
  await expect(page.getByText(/This changes the app itself.*whole suite passes/)).toBeVisible();
  await page.getByRole("button", { name: "Reject" }).click();
  await expect(page.getByRole("dialog")).toContainText("It is closed, and the blocker stays.");
  await expectSoundScreen(page, "reject-refactoring");
  await open(page, "/pulls?search=App+change");
  await expect(page.getByText("Changes the app", { exact: true })).toBeVisible();
});

test("a reviewer clears a blocker, and answers a suspected bug from the inbox", async ({ page }) => {
  await db().suspectedBug.updateMany({ data: { reviewer: "admin" } });
  await open(page, "/blockers");
  await page.getByRole("button", { name: /SessionManager.shared/ }).click();
  await expectSoundScreen(page, "blockers");
  await page.getByRole("button", { name: "Clear and requeue" }).click();
  await page.getByRole("button", { name: "Clear", exact: true }).click();
  await expect(page.getByText("SessionManager.shared")).toHaveCount(0);

  await open(page, "/pulls");
  await page.getByRole("link", { name: "1 suspected bug" }).click();
  await page.getByRole("button", { name: "The test that fails" }).click();
  await expect(page.getByText("showsEmptyState")).toBeVisible();
  await expectSoundScreen(page, "suspected-bugs");
  await page.getByRole("button", { name: "It is intended" }).click();
  await page.getByRole("button", { name: "Requeue the file" }).click();
  await expect(page.getByText("Intended, says admin")).toBeVisible();
});

test("the platform team sees where the classifier differs, and replays decisions", async ({ page }) => {
  await open(page, "/decisions");
  await expect(page.getByText("The classifier is off")).toBeVisible();
  const { id: pullRequestId } = await db().pullRequest.findFirstOrThrow();
  const asked = {
    repositoryId,
    pullRequestId,
    facts: {},
    ruleAction: "repair",
    ruleReason: "CI is red.",
    followed: false,
  };
  for (const [choice, outcome] of Object.entries({ repair: "agreed", rerun: "differed", merge: "overruled" }))
    await recordOpinion({ ...asked, questionId: choice, choice, outcome, confidence: 0.9, latencyMs: 400 });
  await page.reload();
  await page.getByRole("button", { name: /Overruled/ }).click();
  await expect(page.getByText("The classifier chose merge, 90% sure")).toBeVisible();
  await expectSoundScreen(page, "classifier");

  await page.getByRole("tab", { name: "Replay" }).click();
  await page.getByRole("spinbutton", { name: /Stale/ }).fill("1");
  await expect(page.getByRole("list", { name: "Changed decisions" })).toContainText("Close, not wait");
  await page.getByRole("button", { name: "Reset to 14" }).click();
  await page.getByRole("spinbutton", { name: /Repair attempts/ }).fill("0");
  await expect(page.getByRole("list", { name: "Changed decisions" })).toContainText("Close, not repair");
  await expectSoundScreen(page, "replay");
});

test("a campaign shows its candidates left", async ({ page }) => {
  await open(page, "/campaigns");
  await expect(page.getByRole("list", { name: "Candidates left" })).toContainText(".swift");
  await expectSoundScreen(page, "campaigns");
});
