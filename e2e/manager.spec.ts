import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import fc from "fast-check";
import { addGeneratedHistory } from "@/cli/history/add-generated-history";
import { CALENDAR_RANGES, periodOf } from "@/lib/insights/range";
import { db } from "@/lib/platform/database";
import { anyGroup, anyRange, dayAgo, readCsv, sumOf } from "@/tests/support/figures";
import { expectSoundScreen } from "./support/accessibility";
import { startApp } from "./support/app";
import { goTo } from "./support/navigation";

let app: Awaited<ReturnType<typeof startApp>>;
let repositoryId = "";

test.beforeAll(async () => {
  app = await startApp();
  ({ id: repositoryId } = await addGeneratedHistory({ files: 4000, pullRequests: 400 }));
});
test.afterAll(() => app?.stop());
test.beforeEach(({ page }) => app.signIn(page));

const open = (page, path) => page.goto(`${app.origin}/r/${repositoryId}${path}`);
const stat = (page, name) => page.getByRole("group", { name, exact: true });

async function exported(page, name) {
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name }).click();
  return readFileSync(await (await download).path(), "utf8");
}

/** A calendar range as its two days, which stay the same if midnight passes between two requests. */
function inDays(range) {
  if (!CALENDAR_RANGES.includes(range.range)) return range;
  const { from, until } = periodOf(range);
  return { from: from.toISOString().slice(0, 10), to: new Date(until.getTime() - 1).toISOString().slice(0, 10) };
}

test("a manager follows a layer's coverage from the trend down to its files", async ({ page }) => {
  const { _sum } = await db().sourceFile.aggregate({
    where: { layer: "view_model" },
    _sum: { coveredLines: true, executableLines: true },
  });
  await goTo(page, "Coverage");
  const percent = `${((100 * _sum.coveredLines) / _sum.executableLines).toFixed(1)}%`;
  await expect(stat(page, "View models")).toContainText(percent);
  await expect(page.locator(".recharts-line")).toHaveCount(5);
  await expectSoundScreen(page, "coverage");

  const gain = async () => Number((await stat(page, "View models").innerText()).match(/\+(.+) pts/)[1]);
  const inThreeMonths = await gain();
  await page.getByRole("radio", { name: "All" }).click();
  await expect.poll(gain).toBeGreaterThan(inThreeMonths);
  expect(await exported(page, "Export CSV")).toContain(`"view_model",${_sum.executableLines},${_sum.coveredLines},`);

  await page.getByRole("button", { name: "View models", exact: true }).click();
  await expect(page.locator(".recharts-line")).toHaveCount(1);
  expect(new Set(readCsv(await exported(page, "Export CSV")).map(({ group }) => group))).toEqual(
    new Set(["view_model"]),
  );
  await page.getByRole("table", { name: "Coverage by module" }).getByRole("button").first().click();
  const tree = page.getByRole("table", { name: "File tree" });
  await expect(async () => {
    await tree.getByRole("button").first().click({ timeout: 1000 });
    await expect(tree.getByRole("link").first()).toBeVisible({ timeout: 2000 });
  }).toPass();

  // All of the choices are in the address.
  await expect(page).toHaveURL(/folder=.*ViewModel/);
  await page.reload();
  await expect(tree.getByRole("link").first()).toContainText("ViewModel.swift");
  await expect(page.getByRole("radio", { name: "All" })).toBeChecked();
  await expectSoundScreen(page, "coverage-tree");
});

test("a manager sees when a goal is likely to be met, and sets and removes another", async ({ page }) => {
  const goal = (name) => page.getByRole("listitem", { name: `Goal for ${name}` });
  const save = async (percent) => {
    await page.getByLabel("Coverage in percent").fill(percent);
    await page.getByRole("button", { name: "Save" }).click();
  };
  await open(page, "");
  await expect(page.getByRole("row", { name: /^View models/ })).toContainText(
    /\d+% of [\d,]+ faults in \d+ of \d+ files/,
  );
  await goal("MVVM combined").getByRole("button", { name: "Change" }).click();
  await save("120");
  await expect(page.getByRole("dialog")).toContainText("Give at most 100.");
  await save("75");
  await expect(goal("MVVM combined")).toContainText("MVVM combined: 75%");
  await expect(stat(page, "Likely date")).toContainText(/\d{4} to .*\d{4}, 8 times in 10/);
  await expect(stat(page, "Likely cost")).toContainText(/\$[\d,.]+ to \$/);

  await page.getByRole("button", { name: "Set a goal" }).click();
  await page.getByRole("dialog").getByLabel("Layer").selectOption("app");
  await save("95");
  await expect(goal("Whole app")).toContainText("The agents alone cannot reach it");
  await expectSoundScreen(page, "goals");
  await goal("Whole app").getByRole("button", { name: "Change" }).click();
  await save("");
  await expect(goal("Whole app")).toHaveCount(0);
});

test("a manager reads the results, sees where work is lost, and exports them", async ({ page }) => {
  const formula = '=SUM(1,2) "quoted"';
  await db().pullRequest.updateMany({ where: { number: 1 }, data: { title: formula } });
  await goTo(page, "Results");
  await page.getByRole("radio", { name: "All" }).click();

  const count = (where) => db().pullRequest.count({ where: { ...where, campaign: "unit-tests" } });
  await expect(stat(page, "Merge rate")).toContainText(
    `${await count({ state: "merged" })} merged, ${await count({ state: "closed" })} closed`,
  );
  await page.getByRole("radio", { name: "Attempts" }).click();
  await expect(page.getByRole("region", { name: "From selected to merged" })).toContainText(
    `Rejected by a reviewer: ${await count({ closeReason: "rejected" })}`,
  );
  await expectSoundScreen(page, "results");

  expect(await exported(page, "Export CSV")).toContain(`1,"'=SUM(1,2) ""quoted""",`);
});

test("a manager sees what the merged tests caught, which of them flake, and what is left of them", async ({ page }) => {
  const list = (name) => page.getByRole("region", { name }).getByRole("listitem");
  const tab = (name) => page.getByRole("tab", { name }).click();
  await page.getByRole("region", { name: "Stuck" }).getByRole("link", { name: "Flaky test" }).click();
  await expect(list("Flakes").first()).toContainText("Needs a person");
  await expect(list("Flakes").filter({ hasText: "Remove the flaky test" })).toContainText("was merged");
  await expectSoundScreen(page, "after-merge-flakes");
  await page.getByRole("button", { name: "Ask for a fix" }).click();
  await expect(page.getByText("This repository is generated data")).toBeVisible();

  await tab("Still there");
  await page.getByRole("radio", { name: "Reverted" }).click();
  await expect(list("Merged pull requests").first()).toContainText(/Reverted by example-.*0 of \d cases/);
  await tab("CI time");
  await expect(list("The slowest cases")).toHaveCount(20);

  await tab("Regressions");
  const rows = readCsv(await exported(page, "Export CSV")).filter(({ outcome }) => outcome === "regression");
  const caught = new Set(rows.map(({ failedOn }) => failedOn)).size;
  await expect(list("Regressions caught")).toHaveCount(caught);
  await expect(stat(page, "Regressions caught")).toContainText(
    new RegExp(`caught${caught}Not counted: \\d+ as upkeep, 1 failing`),
  );
  await list("Regressions caught").first().getByRole("button").click();
  await expect(list("Regressions caught").first()).toContainText(/Failed on \w{7} by example-.*Passed again on \w{7}/);
  await expectSoundScreen(page, "after-merge");
});

test("for any range and layer, the screens show what the API and the exports say", async ({ page }) => {
  const count = (value) => value.toLocaleString("en");
  for (const [sampled, group] of fc.sample(fc.tuple(anyRange, anyGroup), { seed: 17, numRuns: 4 })) {
    const range = inDays(sampled);
    const address = new URLSearchParams({ ...range, layer: group });
    const api = `${app.origin}/api/v1/repositories/${repositoryId}/results?${new URLSearchParams({ ...range, group })}`;
    const { merged, closed, costUsd, funnel } = await (await page.request.get(api)).json();

    await open(page, `/results?${address}`);
    const rows = readCsv(await exported(page, "Export CSV"));
    expect(rows.filter(({ outcome }) => outcome === "merged")).toHaveLength(merged);
    expect(sumOf(rows, "costUsd")).toBeCloseTo(costUsd ?? 0, 6);
    if (rows.length === 0) await expect(page.getByText("No work in this range")).toBeVisible();
    else {
      await expect(stat(page, "Merge rate")).toContainText(`${count(merged)} merged, ${count(closed)} closed`);
      await expect(stat(page, "Cost per merge")).toContainText(
        costUsd === null ? "no cost" : costUsd.toLocaleString("en", { style: "currency", currency: "USD" }),
      );
      await expect(page.getByRole("region", { name: "From selected to merged" }).getByRole("listitem")).toHaveText(
        funnel.map((stage) => new RegExp(`^\\D+${count(stage.count)} `)),
      );
    }

    await open(page, `?${address}`);
    const last = readCsv(await exported(page, "Export CSV")).findLast((row) => row.group === group);
    if (!last) await expect(page.getByText(/No coverage report by then|No files here/)).toBeVisible();
    else
      await expect(page.getByRole("row").filter({ has: page.getByRole("button", { pressed: true }) })).toContainText(
        `${count(last.executableLines)}${count(last.coveredLines)}`,
      );
  }
});

test("a manager asks for last quarter, and then for two days", async ({ page }) => {
  await open(page, "/results");
  await page.getByRole("button", { name: "Dates" }).click();
  await page.getByRole("menuitem", { name: "Last quarter" }).click();
  await expect(page.getByRole("link", { name: "Export CSV" })).toHaveAttribute("href", /range=last-quarter/);

  const [from, to] = [dayAgo(60), dayAgo(40)];
  await page.getByRole("button", { name: "Last quarter" }).click();
  await page.getByRole("menuitem", { name: "Between two days" }).click();
  await page.getByLabel("First day").fill(to);
  await page.getByLabel("Last day").fill(from);
  await page.getByRole("button", { name: "Show" }).click();
  await expect(page.getByRole("dialog")).toContainText("The first day is after the last");
  await page.getByLabel("First day").fill(from);
  await page.getByLabel("Last day").fill(to);
  await expectSoundScreen(page, "two-days");
  await page.getByRole("button", { name: "Show" }).click();

  const endedAt = { gte: new Date(from), lte: new Date(`${to}T23:59:59.999Z`) };
  const merged = await db().pullRequest.count({ where: { state: "merged", campaign: "unit-tests", endedAt } });
  await expect(page).toHaveURL(new RegExp(`results\\?from=${from}&to=${to}$`));
  await expect(stat(page, "Merge rate")).toContainText(new RegExp(`%${merged} merged`));
  await expectSoundScreen(page, "results-of-days");
});

test("another range, filter or page never shows the last one's figures, and starts at the first page", async ({
  page,
}) => {
  const press = (role, name) => () => page.getByRole(role, { name, exact: true }).click();
  const pages = page.getByRole("navigation", { name: "Pages" });
  /** Makes the change while no answer can arrive, and returns once the old figures have left the screen. */
  async function change(act, figures, meanwhile) {
    await expect(figures.first()).toBeVisible();
    let release = () => {};
    const released = new Promise((resolve) => (release = resolve));
    await page.route("**/api/v1/**", (route) => released.then(() => route.fallback()));
    await act();
    await expect(figures).toHaveCount(0);
    await meanwhile?.();
    release();
    await page.unrouteAll({ behavior: "wait" });
  }

  for (const [path, act, figures] of [
    ["/results?", press("radio", "All"), stat(page, "Merge rate")],
    ["?page=2", press("radio", "All"), page.getByRole("table")],
    ["/quality?page=2", press("radio", "All"), stat(page, "Changes checked")],
    ["/quality?tab=ci&page=2", press("radio", "All"), page.getByRole("region", { name: "By job" })],
    ["/lessons?tab=versions&page=2", press("radio", "Model"), page.getByRole("table")],
    ["/runs?page=2", () => page.getByLabel("Task", { exact: true }).selectOption("repair"), page.getByRole("table")],
    [
      "/files?page=2",
      () => page.getByLabel("Layer", { exact: true }).selectOption("view_model"),
      page.getByRole("table"),
    ],
    ["/selector?page=2", () => page.getByLabel("Find any file").fill("cart"), pages],
    ["/pulls?state=merged&page=2", () => page.getByRole("tab", { name: /^Closed/ }).click(), pages],
    ["/settings?tab=history&page=2", press("tab", "API tokens"), pages],
  ]) {
    await open(page, path);
    await change(act, figures);
    await expect(page, path).not.toHaveURL(/page=/);
  }

  await open(page, "/files");
  await change(
    () => page.getByLabel("Status", { exact: true }).selectOption("ranked"),
    page.getByRole("table"),
    () => expect(page.getByLabel("Status", { exact: true }).locator("option[value=excluded]")).toHaveCount(1),
  );

  await open(page, "/runs");
  await change(press("button", "Next page"), page.getByRole("table"));
  await expect(pages).toContainText("51–100");
  await expect(page.getByRole("button", { name: "Next page" })).toBeFocused();
});

test("rejections are filtered by one rule, or by one of the judge's causes", async ({ page }) => {
  const { id } = await db().verification.findFirstOrThrow({ where: { outcome: "failed" }, orderBy: { id: "desc" } });
  const failures = ["long-wait", "secret"].map((code) => ({ stage: "guard", code, message: `About ${code}.` }));
  await db().verification.update({ where: { id }, data: { failures } });
  const rows = page.getByRole("region", { name: "Rejected changes" }).getByRole("listitem");
  await open(page, "/quality?range=all");

  await page
    .getByRole("region", { name: "By rule" })
    .getByRole("button", { name: /^secret/ })
    .click();
  await expect(rows).toHaveText([/About secret\./]);

  await page
    .getByRole("region", { name: "The judge's reasons" })
    .getByRole("button", { name: /^mirrors-the-code/ })
    .click();
  await expect(rows.first()).toContainText("mirrors-the-code");
  await expect(rows.filter({ hasNotText: "mirrors-the-code" })).toHaveCount(0);
  await expectSoundScreen(page, "judge-causes");
});

test("a busy repository's inbox, pull request and runs are sound", async ({ page }) => {
  await goTo(page, "Pull requests");
  await expect(page.getByRole("heading", { level: 2 }).first()).toContainText("Needs your review");
  await expectSoundScreen(page, "inbox");

  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Source under test" })).toContainText("final class");
  await expectSoundScreen(page, "pull-request");

  await page.keyboard.type("gr");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Runs");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await page.getByRole("button", { name: "Next page" }).click();
  await expect(page.getByRole("navigation", { name: "Pages" })).toContainText("51–100");
  await expectSoundScreen(page, "runs");
});
