import { rmSync } from "node:fs";
import { expect as expectSoon, test } from "@playwright/test";
import { db } from "@/lib/platform/database";
import { enqueue } from "@/lib/queue/jobs";
import { expectSoundScreen } from "./support/accessibility";
import { startApp } from "./support/app";
import { goTo } from "./support/navigation";
import { MARKUP, tillApp } from "./support/till-app";

// A real worker writes, proves and merges; only the agent is scripted. Each test goes on from the last.
test.describe.configure({ mode: "serial" });
const expect = expectSoon.configure({ timeout: 180_000 });

let till: ReturnType<typeof tillApp>;
let app: Awaited<ReturnType<typeof startApp>>;

test.beforeAll(async () => {
  till = tillApp();
  app = await startApp(["start", till.folder, "--agent-command", till.agentCommand]);
});
test.afterAll(async () => {
  await app?.stop();
  rmSync(till.home, { recursive: true, force: true });
});
test.beforeEach(({ page }) => app.signIn(page));
test.afterEach(({ page }) => expectSoon(page.locator("img")).toHaveCount(0));

const section = (page, name) => page.getByRole("region", { name });
const row = (scope, file) => scope.getByRole("link", { name: `${file}-view-model` });

test("a reviewer reads the evidence, asks for a change, sees just that change and approves", async ({ page }) => {
  await expect(section(page, "Waiting for you").getByRole("listitem")).toHaveCount(3);
  await expect(page.getByRole("link", { name: "Pull requests 3 for you to review" })).toBeVisible();
  await goTo(page, "Pull requests");
  await expect(section(page, "Needs your review").getByRole("listitem")).toHaveCount(3);
  await expect(row(page, MARKUP)).toBeVisible();
  await row(page, "cart").click();

  await expect(section(page, "Evidence")).toContainText(`Scripted: ${MARKUP}`);
  await expect(page.getByRole("group", { name: "Strength: faults caught" })).toContainText("11 of 12From 0% to 91%");
  await expect(section(page, "What it waits for")).toContainText("A person must approve this head");
  const source = section(page, "Source under test");
  await expect(source.locator("[data-mark=survived]")).toContainText("if (sum >= 50)");
  await expect(source.locator("[data-mark=covered]", { hasText: "sum += price" })).toBeVisible();
  await expect(section(page, "Changes")).toContainText("adds the prices");
  await expect(section(page, "The agent's doubts")).toContainText(`A scripted excuse: ${MARKUP}`);
  await page.getByRole("button", { name: "adds the prices" }).click();
  await expect(source.locator("[data-mark=caught]", { hasText: "sum += price" })).toBeVisible();
  await expect(source.locator("[data-mark=caught]", { hasText: "return 5" })).toHaveCount(0);
  await expectSoundScreen(page, "pull-request-real");

  await section(page, "The agent's doubts").getByRole("button", { name: "still pass with" }).click();
  await page.keyboard.press("f");
  await expect(section(page, "History")).toContainText("+ if (sum > 50)");

  await expect(page.getByText("has changed since you opened it")).toBeVisible();
  await page.getByRole("radio", { name: "Since my review" }).click();
  await expect(section(page, "Changes").locator("[data-mark=added]")).toHaveCount(4);
  await expect(source.locator("[data-mark=survived]")).toHaveCount(0);
  expect((await db().run.findFirstOrThrow({ where: { task: "revise" } })).brief).toContain("+ if (sum > 50)");

  await page.keyboard.press("a");
  await expect(page.getByRole("dialog")).toContainText("has changed since you opened it");
  await page.keyboard.press("Enter");
  await expect(section(page, "Notifications")).toContainText("It merges once CI is green");
  await expect(section(page, "Outcome")).toContainText("It was merged.");
  expect(till.git("show", "main:test/cart-view-model.test.mjs")).toContain("ships free at 50");
});

test("a reviewer triages the inbox by keyboard, and goes away", async ({ page }) => {
  await goTo(page, "Pull requests");
  const mine = section(page, "Needs your review").getByRole("link");
  await expect(mine).toHaveCount(2);
  const [first, second] = await mine.allInnerTexts();

  await page.keyboard.type("jr");
  await page.getByLabel("Reviewer").fill("example-otter");
  await page.keyboard.press("Enter");
  await expect(page.getByText("example-otter cannot review this repository.")).toBeVisible();
  await expect(section(page, "With other reviewers")).toBeHidden();

  // A local repository knows only the people who have reviewed there.
  const { id: _, ...review } = await db().localReview.findFirstOrThrow({ where: { verdict: "approved" } });
  await db().localReview.create({ data: { ...review, author: "example-otter" } });
  await page.getByLabel("Reviewer").press("Enter");
  await expect(section(page, "With other reviewers")).toContainText(first);
  await expect(page.getByRole("link", { name: second })).toBeFocused();

  await page.keyboard.press("x");
  await page.getByLabel("Reason").fill(`=1+1 ${MARKUP}`);
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("tab", { name: "Closed 1" })).toBeVisible();
  await expect(page.getByRole("link", { name: first })).toBeFocused();
  expect(await db().cooldown.count({ where: { reason: { contains: MARKUP } } })).toBe(1);

  await page.getByRole("button", { name: "Mark myself away" }).click();
  await page.getByRole("button", { name: "Mark away" }).click();
  await expect(page.getByText("Away until")).toBeVisible();
  await page.getByRole("button", { name: "I am back" }).click();
  await expect(page.getByText("Away until")).toBeHidden();

  await page.getByRole("tab", { name: "Closed" }).click();
  await page.getByRole("link", { name: second }).click();
  await expect(section(page, "Outcome")).toContainText(`=1+1 ${MARKUP}`);
});

test("the results count what really happened", async ({ page }) => {
  await goTo(page, "Results");
  const stat = (name) => page.getByRole("group", { name, exact: true });
  await expect(stat("Test lines merged")).toContainText("163 cases in 1 test file");
  await expect(stat("Share of all new tests")).toContainText("100%of 16 test lines");
  await expect(stat("Merge rate")).toContainText("50%");
  await expect(stat("Green on first try")).toContainText("3 of 3");
  await expect(section(page, "From selected to merged")).toContainText("Stopped by the guard: 1");
  await expectSoundScreen(page, "results-real");

  await goTo(page, "Coverage");
  await expect(stat("View models")).toContainText(/\+\d+\.\d pts/);
  await expectSoundScreen(page, "coverage-real");
});

test("a merged pull request shows who removed its tests, and the results leave them out", async ({ page }) => {
  const { repositoryId, number } = await db().pullRequest.findFirstOrThrow({ where: { state: "merged" } });
  till.git("rm", "test/cart-view-model.test.mjs");
  till.git("commit", "--message", `Drop ${MARKUP}`);
  await enqueue(db(), { id: repositoryId, runner: null }, "follow-merged", { repositoryId });
  await expect.poll(() => db().afterMerge.count({ where: { state: "removed" } })).toBe(1);

  await goTo(page, "Results");
  await expect(page.getByText("Nothing is left of 1 pull request.")).toBeVisible();
  await expectSoundScreen(page, "results-lost");
  await page.getByRole("link", { name: "See the merged ones" }).click();
  const row = page.getByRole("listitem").filter({ hasText: "Removed" });
  await expect(row).toBeVisible();
  await expectSoundScreen(page, "pulls-merged");
  await row.getByRole("link", { name: `#${number}` }).click();
  await section(page, "After the merge")
    .getByRole("button", { name: `Drop ${MARKUP}` })
    .first()
    .click();
  await expect(section(page, "After the merge")).toContainText("-test(");
  await expectSoundScreen(page, "pull-removed");
});

test("a run folds away the commands that fail on planted faults", async ({ page }) => {
  await goTo(page, "Runs");
  await row(page, "basket").first().click();
  await expect(page.getByRole("log")).toContainText("Faults caught: 11 of 12");
  await expect(page.getByText("exited with")).toHaveCount(0);
  await page.getByRole("button", { name: "fail on purpose" }).first().click();
  await expect(page.getByText("exited with").first()).toBeVisible();
  await expectSoundScreen(page, "run-passed");
});

test("a rejected run shows why; its retry shows its events live, and can be cancelled", async ({ page }) => {
  await goTo(page, "Runs");
  await page.getByLabel("Status").selectOption("Rejected");
  await expect(page.getByRole("row")).toHaveCount(2);
  await row(page, "cheat").click();
  await expect(page.getByRole("button", { name: "Verification failed", expanded: true })).toHaveCount(1);
  await expectSoundScreen(page, "run-rejected");

  await page.getByRole("tab", { name: "Transcript" }).click();
  await expect(page.getByRole("log")).toContainText(`Scripted edit: ${MARKUP}`);
  await page.getByRole("tab", { name: "Rounds" }).click();
  await expect(page.locator("[data-mark=added]").first()).toContainText("cheated");
  await expectSoundScreen(page, "run-rounds");

  till.hangFromNowOn();
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(page.getByRole("link", { name: "The run that this retries" })).toBeVisible();
  await expect(page.getByRole("log")).toContainText("beat 8");
  await expectSoundScreen(page, "run-live");

  await page.getByRole("button", { name: "Cancel run" }).click();
  await page.getByRole("button", { name: "Stop the run" }).click();
  await expect(page.getByText("Cancelled by admin.")).toBeVisible();
});
