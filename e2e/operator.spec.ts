import { randomUUID } from "node:crypto";
import { expect, test } from "@playwright/test";
import { appFiles } from "@/cli/history/app-files";
import { Chance } from "@/cli/history/chance";
import { changeCoverage } from "@/lib/coverage/history/reclassify";
import { db } from "@/lib/platform/database";
import { recordBatch } from "@/lib/records/campaigns/batches";
import { haltIfBudgetSpent } from "@/lib/records/operations/halts";
import { recordHeartbeat } from "@/lib/records/operations/workers";
import { postponeRun } from "@/lib/records/runs/attempts";
import { SpendingWriter } from "@/lib/records/runs/spending";
import { DEFAULT_SETTINGS } from "@/lib/settings/settings";
import { diskFull } from "@/lib/workspace/errors";
import { reportedRepository } from "@/tests/support/reported-repository";
import { changeSettings } from "@/tests/support/settings";
import { expectSoundScreen } from "./support/accessibility";
import { startApp } from "./support/app";
import { goTo } from "./support/navigation";

const MARKUP = "<img src=x onerror=alert(1)>";
const ODD_FILE = `Odd/${MARKUP} 100%#?ViewModel.swift`;

let app: Awaited<ReturnType<typeof startApp>>;
let id = "";

test.beforeAll(async () => {
  app = await startApp();
  const files = appFiles(new Chance(1), 400).map(({ path }, index) => [path, 1 + (index % 90)]);
  ({ id } = await reportedRepository({ ...Object.fromEntries(files), [ODD_FILE]: 0 }));
  await db().repository.update({ where: { id }, data: { runner: "macos" } });
  await changeSettings(id, { agent: { kind: "command" } }, { author: "command line", note: "" });
});
test.afterAll(() => app?.stop());
test.beforeEach(({ page }) => app.startSession(page));

const open = (page, path) => page.goto(`${app.origin}/r/${id}${path}`);
const toasts = (page) => page.getByRole("region", { name: /^Notifications/ });
const confirm = (page, name) => page.getByRole("dialog").getByRole("button", { name }).click();

test("finds a file, cools it down, lifts that, and requeues it; markup stays text", async ({ page }) => {
  await open(page, "/files");
  await page.getByRole("searchbox", { name: "Find a file" }).fill("odd/ 100%");
  await expect(page.getByRole("row")).toHaveCount(2);
  await page.getByRole("link", { name: MARKUP }).click();
  await expect(page.getByRole("region", { name: "Why it is next" })).toContainText("The backfill is switched off.");
  await expectSoundScreen(page, "file");

  await page.keyboard.press("c");
  await page.getByLabel("Reason").fill(" ");
  await confirm(page, "Cool down");
  await expect(page.getByLabel("Reason")).toHaveAccessibleDescription("Say why.");
  await expect(page.getByRole("dialog").getByRole("alert")).toHaveCount(1);
  await expectSoundScreen(page, "file-cool-down");
  await page.getByLabel("Reason").fill(MARKUP);
  await confirm(page, "Cool down");
  await expect(page.getByRole("region", { name: "Why it is not next" })).toContainText(MARKUP);

  await goTo(page, "Cooldowns");
  await page.getByRole("button", { name: `Lift ${ODD_FILE}` }).click();
  await expect(page.getByText("No file is cooling down")).toBeVisible();
  await page
    .getByRole("listitem")
    .filter({ hasText: "Lifted the cooldown" })
    .getByRole("button", { name: "Undo" })
    .click();
  await page.getByRole("link", { name: MARKUP }).click();

  await page.getByRole("button", { name: "Requeue" }).click();
  await confirm(page, "Requeue");
  await expect(page.getByText("A run is working on it.")).toBeVisible();
  await expect(page.locator("img")).toHaveCount(0);
});

test("excludes rows by keyboard, and cools down a whole filter", async ({ page }) => {
  await open(page, "/files?status=ranked");
  await expect(page.getByText("No. 1 in line")).toBeVisible();
  for (const key of "jxjx") await page.keyboard.press(key);
  await expect(page.getByText("2 selected")).toBeVisible();
  await expectSoundScreen(page, "files");
  await page.keyboard.press("e");
  await page.getByLabel("Reason").fill("Going away");
  await confirm(page, "Exclude");
  await expect(page.getByText("Excluded 2 files")).toBeVisible();

  await open(page, "/files?layer=other");
  await page.getByRole("checkbox", { name: "Select this page" }).check();
  await page.getByRole("button", { name: /^Select all/ }).click();
  await page.getByRole("button", { name: "Cool down" }).click();
  await page.getByLabel("Reason").fill("Support code is being rewritten");
  await confirm(page, "Cool down");
  const others = await db().sourceFile.count({ where: { layer: "other" } });
  await expect(page.getByText(`Cooled down ${others} files`)).toBeVisible();

  await open(page, "/cooldowns");
  await expect(page.getByRole("tab", { name: `Cooling down ${others}` })).toBeVisible();
  await expectSoundScreen(page, "cooldowns");

  const until = new Date("2100-01-01");
  await db().cooldown.createMany({
    data: ["unit-tests", "tidy"].map((campaign) => ({
      repositoryId: id,
      campaign,
      path: `Twin/${campaign}.swift`,
      until,
      reason: "Later",
    })),
  });
  await page.getByRole("searchbox", { name: "Find a file or a reason" }).fill("Twin/");
  await expect(page.getByRole("row")).toContainText(["File and reason", "tidy: Later", "unit-tests: Later"]);
  await page.getByRole("checkbox", { name: "Select this page" }).check();
  await expect(page.getByText("Select files of one campaign")).toBeVisible();
  await expectSoundScreen(page, "cooldowns-mixed");
});

test("is warned of a missing worker, pauses and resumes, and finds it all in the audit log", async ({ page }) => {
  await recordHeartbeat({ id: randomUUID(), labels: ["linux"], slots: 2, poolIds: [] });
  await open(page, "/workers");
  await page.getByRole("button", { name: "Run the backfill now" }).click();
  await expect(page.getByRole("main").getByText("coverloop worker --runner macos")).toBeVisible();
  await expect(toasts(page)).toContainText(
    "The backfill is queued, but nothing can start yet. No worker with the label macos",
  );

  await page.getByRole("button", { name: "Pause" }).click();
  await page.getByLabel("Reason").fill("Release week");
  await confirm(page, "Pause");
  await expect(page.getByText(/Paused just now: Release week/)).toBeVisible();
  await expectSoundScreen(page, "workers");
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(page.getByText("Release week")).toBeHidden();

  await goTo(page, "Audit log");
  await expect(page.getByRole("list", { name: "Changes" }).getByRole("listitem")).toContainText([
    "admin resumed shop",
    "admin paused shop",
    "admin started the backfill",
    "admin cooled down",
    "admin excluded 2 files",
    `admin requeued ${ODD_FILE}`,
  ]);
  await page.getByRole("button", { name: "excluded 2 files" }).click();
  await expectSoundScreen(page, "audit");
  await page.getByRole("searchbox").fill("lifted the cooldown of");
  await expect(page.getByRole("list", { name: "Changes" }).getByRole("listitem")).toHaveCount(1);
});

test("learns that a run needs a person, with the cause and the remedy", async ({ page }) => {
  const work = { repositoryId: id, campaign: "unit-tests", paths: [ODD_FILE], baseBranch: "main", brief: "" };
  const run = await db().run.create({ data: { ...work, task: "write" } });
  await postponeRun(run, { waitsFor: "person", reason: diskFull("/var/lib/coverloop").message });

  await open(page, "/runs?status=needs-person");
  await expect(page.getByRole("row")).toContainText(["File", "Needs a person"]);
  await page.getByRole("link", { name: "See why" }).click();
  await expect(page.getByRole("table", { name: "Stuck work" }).getByRole("row", { name: "Runs 0 1" })).toBeVisible();
  await expect(page.getByText("Free some space there")).toBeVisible();
  await expectSoundScreen(page, "workers-stuck");

  await page.getByRole("link", { name: `Run on ${ODD_FILE}` }).click();
  await expect(page.getByText("It goes on by itself once that is mended.")).toBeVisible();
  await expectSoundScreen(page, "run-needs-person");
});

test("is offered no retry of a refactoring, which an admin asks for under Blockers", async ({ page }) => {
  const work = { repositoryId: id, paths: [ODD_FILE], baseBranch: "main", brief: "", task: "write" };
  for (const [campaign, buttons] of [
    ["unit-tests", 1],
    ["unblock", 0],
  ]) {
    const run = await db().run.create({ data: { ...work, campaign, status: "failed", endedAt: new Date() } });
    await open(page, `/runs/${run.id}`);
    await expect(page.getByRole("button", { name: "JSON" })).toBeEnabled();
    await expect(page.getByRole("button", { name: "Retry" })).toHaveCount(buttons);
    await db().run.delete({ where: { id: run.id } });
  }
});

test("excludes a file whose run is queued, and is told that the run is cancelled", async ({ page }) => {
  await open(page, `/files/${ODD_FILE.split("/").map(encodeURIComponent).join("/")}`);
  await page.getByRole("button", { name: "Exclude" }).click();
  await page.getByLabel("Reason").fill("Going away");
  await confirm(page, "Exclude");

  await expect(toasts(page)).toContainText("Cancelled 1 run.");
  await expect(page.getByRole("region", { name: "Why it is not next" })).toContainText("Excluded by admin");
  await expect(page.locator("img")).toHaveCount(0);
});

test("sees why a batch started nothing, and lifts a halt by raising the budget", async ({ page }) => {
  const spending = new SpendingWriter(id);
  spending.add(250);
  await spending.flush();
  const message = `Started nothing. ${await haltIfBudgetSpent(id, DEFAULT_SETTINGS.budget)}`;
  await recordBatch(db(), { repositoryId: id, campaign: "unit-tests", runs: 0, message });
  await open(page, "/campaigns");
  await expect(page.getByRole("region", { name: "unit-tests" })).toContainText(message);
  await expectSoundScreen(page, "campaigns-halted");

  await page.getByRole("link", { name: "Raise it" }).click();
  await page.getByRole("spinbutton", { name: "Budget › Per day" }).fill("300");
  await page.getByRole("button", { name: "Save…" }).click();
  await confirm(page, "Save");

  await expect(toasts(page)).toContainText("The halt is lifted.");
  await expect(page.getByText("Agents are halted.")).toBeHidden();
});

test("sees on a phone the column that the files are sorted by, and which file no report lists", async ({ page }) => {
  const path = "Unloaded/CouponViewModel.swift";
  const lines = { executableLines: 500, coveredLines: 0, gaps: {}, hasTests: false, reported: false };
  await changeCoverage(id, (tx) =>
    tx.sourceFile.create({ data: { repositoryId: id, path, layer: "view_model", ...lines } }),
  );
  await page.setViewportSize({ width: 390, height: 844 });
  await open(page, "/files?sort=uncovered");
  await expect(page.getByRole("row").nth(1).getByRole("cell", { name: "500" })).toBeInViewport();
  await expectSoundScreen(page, "files-by-uncovered");

  await page.getByRole("link", { name: "CouponViewModel.swift Unloaded" }).click();
  await expect(page.getByText("The coverage report lacks this file")).toBeVisible();
  await expect(page.getByRole("group", { name: "Coverage" })).toContainText("Not measured");
  await expectSoundScreen(page, "file-unreported");
});
