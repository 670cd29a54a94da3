import { expect, test } from "@playwright/test";
import { addGeneratedHistory } from "@/cli/history/add-generated-history";
import { db } from "@/lib/platform/database";
import { emptyEvidence } from "@/lib/verification/verdict";
import { expectSoundScreen } from "./support/accessibility";
import { startApp } from "./support/app";
import { goTo } from "./support/navigation";
import { MARKUP } from "./support/till-app";

// The history is generated and no worker runs, so nothing changes but what a test does.
let app: Awaited<ReturnType<typeof startApp>>;
let home = "";
let pulls = [];

test.beforeAll(async () => {
  app = await startApp();
  const { id } = await addGeneratedHistory({ files: 1500, pullRequests: 320 });
  home = `${app.origin}/r/${id}`;
  pulls = await db().pullRequest.findMany({
    where: { state: "open", reviewers: { has: "admin" } },
    orderBy: { number: "asc" },
  });
});
test.afterAll(() => app?.stop());
test.beforeEach(({ page }) => app.signIn(page));

const section = (page, name) => page.getByRole("region", { name, exact: true });
const stat = (page, name) => page.getByRole("group", { name, exact: true });
const verdictsOn = ({ id }) => db().seenReview.count({ where: { pullRequestId: id } });

async function changeEvidence({ head }, change) {
  const { id, evidence } = await db().verification.findFirstOrThrow({ where: { head, outcome: "passed" } });
  await db().verification.update({ where: { id }, data: { evidence: change(evidence) } });
}

/** Holds the page's requests that match, until the returned function is called. */
async function hold(page, matches) {
  let release = () => {};
  const released = new Promise((resolve) => (release = resolve));
  await page.route(matches, (route) => released.then(() => route.fallback()));
  return release;
}

test("the home screen says what is going on, with the figures of the results", async ({ page }) => {
  const faultProgress = { tried: 7, caught: 6, total: 10, areOldTests: false };
  const run = await db().run.findFirstOrThrow({ where: { task: "write", pullRequestId: pulls[1].id } });
  await db().run.create({
    data: {
      ...run,
      id: undefined,
      target: undefined,
      pullRequestId: null,
      endedAt: null,
      status: "running",
      faultProgress,
    },
  });
  await db().pullRequest.updateMany({
    where: { state: "open", reviewers: { isEmpty: false }, NOT: { reviewers: { has: "admin" } }, action: "wait" },
    data: { action: "needs-person", reason: "The merge was refused." },
  });

  await expect(section(page, "Waiting for you").getByRole("listitem")).toHaveCount(pulls.length);
  await expect(page.getByRole("link", { name: `Pull requests ${pulls.length} for you to review` })).toBeVisible();
  await expect(section(page, "Now")).toContainText("Trying faults: 7 of 10, 6 caught");
  await expect(section(page, "Stuck")).toContainText("The merge was refused.");
  await expectSoundScreen(page, "home");
  const [merged] = (await stat(page, "Pull requests merged").innerText()).match(/\d+/);
  await page.getByRole("link", { name: "More figures" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Results");
  await expect(stat(page, "Pull requests merged").getByText(merged, { exact: true })).toBeVisible();

  await goTo(page, "Home");
  await section(page, "Now").getByRole("link", { name: "Write:" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Write:");
  await expect(page.getByText("Trying faults: 7 of 10, 6 caught")).toBeVisible();
  await expectSoundScreen(page, "run-faults");

  await page.goto(`${home}?range=1y`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Coverage");
});

test("the home screen promises no new files while the backfill finds none", async ({ page }) => {
  const message = "Started nothing. No file is left to work on.";
  await page.route(/\/api\/.*\/home/, async (route) => {
    const json = await (await route.fetch()).json();
    const lastBatches = [{ campaign: "unit-tests", runs: 0, message, at: new Date() }];
    await route.fulfill({
      json: { ...json, backfill: { ...json.backfill, blocker: null, nextAt: new Date(), lastBatches } },
    });
  });

  await page.goto(`${home}/home`);

  await expect(section(page, "Now")).toContainText(`looks for new files again within a minute. Last time: ${message}`);
  await expectSoundScreen(page, "home-idle");
});

test("a pull request leads with its behaviours, which light their faults in the source", async ({ page }) => {
  await changeEvidence(pulls[0], (evidence) => ({
    ...evidence,
    mutants: [...evidence.mutants, { ...evidence.mutants[0], line: 10, function: "init", outcome: "unreached" }],
    target: [
      {
        path: pulls[0].paths[0],
        functions: ["init", "total", "canSubmit", "load", "remove"],
        instalment: { number: 2, later: ["refresh", ""] },
        doubted: [{ function: "load", from: 26, to: 27, code: [] }],
      },
    ],
  }));
  await page.goto(`${home}/pulls/${pulls[0].number}`);
  const lit = section(page, "Source under test").locator("[data-lit]");
  await expect(page.getByRole("heading", { level: 2 })).toContainText(["pin down", "Still not tested", "Evidence"]);
  await expect(section(page, "Still not tested")).toContainText("lines 26 to 27 of load");
  await expect(section(page, "Evidence")).toContainText("Part 2: init, total");
  await expect(page.getByText("It scored")).toBeHidden();

  await page.getByRole("button", { name: "Cannot submit above the limit" }).click();
  await expect(lit).toContainText(["entries.reduce", "total <= 500"]);
  await expect(section(page, "Source under test")).toContainText("Caught with !entries.isEmpty || total <= 500");
  await expectSoundScreen(page, "pull-request");
  await page.keyboard.press("j");
  await expect(lit).toHaveCount(1);

  // The key does nothing while a case is chosen, and asks once for a survivor.
  await page.keyboard.press("f");
  await page.getByRole("button", { name: "isLoading = false" }).first().click();
  await expect(lit).toContainText(["isLoading = true"]);
  await expectSoundScreen(page, "pull-request-survivor");
  await page.keyboard.press("f");
  await expect(section(page, "Source under test")).toContainText("The agent is asked to catch it");
  await page.keyboard.press("f");

  await page.keyboard.press("c");
  await page.getByLabel("What should change").fill(`Second. ${MARKUP}`);
  await expectSoundScreen(page, "request-changes");
  await page.keyboard.press("Control+Enter");
  await expect(section(page, "History").getByRole("blockquote")).toContainText(["+ isLoading = false", MARKUP]);
  expect(await verdictsOn(pulls[0])).toBe(2);
});

test("the evidence of version 0.1 still opens", async ({ page }) => {
  await changeEvidence(pulls[1], ({ strength, behaviours, target, mutants, ...rest }) => ({
    ...rest,
    mutants: mutants.map(({ function: _, ...fault }) => fault),
  }));
  await page.goto(`${home}/pulls/${pulls[1].number}`);

  await expect(section(page, "What the tests pin down")).toContainText("could not tell which test");
  await expect(section(page, "Still not tested")).toContainText("isLoading = false");
  await expect(stat(page, "Planted faults caught")).toContainText("not strength");
  await expectSoundScreen(page, "pull-request-old");
});

test("a proof says why it passed below the threshold, or without a score", async ({ page }) => {
  const [pull] = pulls;
  const strength = { caught: 4, possible: 6, caughtBefore: 0, sample: null };
  await changeEvidence(pull, (evidence) => ({ ...evidence, strength, forgivesSurvivor: true }));
  await page.goto(`${home}/pulls/${pull.number}`);
  await expect(stat(page, "Strength: faults caught")).toContainText("66%. So small a target is forgiven one survivor.");
  await expectSoundScreen(page, "pull-request-forgiven");

  await changeEvidence(pull, ({ coverage, runs }) => ({ ...emptyEvidence("full"), coverage, runs }));
  await page.reload();
  await expect(stat(page, "Planted faults caught")).toContainText("Not measured, so the tests may be weak");
  await expectSoundScreen(page, "pull-request-unmeasured");
});

test("a screen that is being replaced takes no verdict", async ({ page }) => {
  const pull = pulls[1];
  const approve = page.locator("button", { hasText: "Approve" });
  const pressApprove = async () => {
    await page.keyboard.press("a");
    await expect(page.locator("[role=dialog]")).toHaveCount(0);
    await page.keyboard.press("Enter");
  };
  await page.goto(`${home}/pulls/${pull.number}`);
  await expect(approve).toBeVisible();
  const box = await approve.boundingBox();

  await test.step("while the next screen is on its way", async () => {
    const release = await hold(page, (url) => url.pathname.endsWith(`/pulls/${pulls[0].number}`));
    await page.keyboard.press("Control+k");
    await page.getByRole("combobox").fill(String(pulls[0].number));
    await expect(page.getByRole("option", { name: "Pull request #", selected: true })).toBeVisible();
    await page.keyboard.press("Enter");
    await expect(page.locator("main [inert]")).toHaveCount(1);
    await page.mouse.click(box.x + 5, box.y + 5);
    await pressApprove();
    release();
    await expect(page.getByRole("heading", { level: 1 })).toContainText(`#${pulls[0].number} `);
    await expect(page.locator("main [inert]")).toHaveCount(0);
  });

  await test.step("while the inbox's next list is on its way", async () => {
    await goTo(page, "Pull requests");
    await expect(page.getByRole("region", { name: "Needs your review" })).toBeVisible();
    const release = await hold(page, (url) => url.pathname.startsWith("/api/") && url.search.includes("state=closed"));
    const asked = page.waitForRequest(/api.*state=closed/);
    await page.getByRole("tab", { name: "Closed" }).click();
    await asked;
    await page.keyboard.press("j");
    await pressApprove();
    release();
  });

  expect(await verdictsOn(pull)).toBe(0);
});

test("a pull request that removes a flaky test says why, and what is lost", async ({ page }) => {
  const pull = pulls.at(-1);
  await changeEvidence(pull, ({ mutants: [fault] }) => ({
    ...emptyEvidence("full"),
    flake: {
      ...{ remedy: "remove", path: "Tests/CartTests.swift", name: `CartTests › ${MARKUP}` },
      history: "The case both passed and failed on `1a2b3c4`.\n\n```\nExpected 5\n```\n\nIt could not be made to fail.",
      faults: { caught: 3, tried: 12, possible: 12, lost: [{ ...fault, outcome: "survived" }] },
    },
  }));

  await page.goto(`${home}/pulls/${pull.number}`);

  const card = section(page, "Removes a flaky test");
  await expect(card).toContainText(MARKUP);
  await expect(card).toContainText("No other case of its file was seen to catch 1 of them");
  await expect(card.getByRole("listitem")).toHaveCount(1);
  await expect(section(page, "Evidence")).toBeHidden();
  await expectSoundScreen(page, "flake-removal");
});
