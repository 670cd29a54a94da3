import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect as expectSoon, test } from "@playwright/test";
import { execa } from "execa";
import { createApiToken } from "@/lib/auth/api-tokens";
import { db } from "@/lib/platform/database";
import { packagePath } from "@/lib/platform/paths";
import { sweepNow } from "@/lib/records/operations/run-now";
import { expectSoundScreen } from "./support/accessibility";
import { startApp } from "./support/app";
import { kioskApp, SOURCE, TEST } from "./support/kiosk-app";
import { goTo } from "./support/navigation";
import { MARKUP } from "./support/till-app";

// Git, node:test, the worker and the browser are real. Only the agent is scripted.
const expect = expectSoon.configure({ timeout: 180_000 });

let kiosk: ReturnType<typeof kioskApp>;
let app: Awaited<ReturnType<typeof startApp>>;

test.beforeAll(async () => {
  kiosk = kioskApp();
  app = await startApp(["start", kiosk.folder, "--agent-command", kiosk.agentCommand], { TZ: "UTC" });
});
test.afterAll(async () => {
  await app?.stop();
  rmSync(kiosk.home, { recursive: true, force: true });
});

test("merged tests catch a regression, flake and are fixed, and are removed in the end", async ({ page }) => {
  const { id: repositoryId } = await db().repository.findFirstOrThrow();
  const { secret } = await createApiToken(db(), { name: "CI", role: "uploader", repositoryId, createdBy: "test" });
  const stat = (name) => page.getByRole("group", { name, exact: true });
  const list = (name) => page.getByRole("region", { name }).getByRole("listitem");
  const show = (view) => page.goto(`${app.origin}/r/${repositoryId}/after-merge?${view}`);

  /** A person edits a file, or deletes it. Returns the short commit. */
  async function commit(message, file, edit?) {
    const full = path.join(kiosk.folder, file);
    if (edit) writeFileSync(full, edit(readFileSync(full, "utf8")));
    else rmSync(full);
    kiosk.git("commit", "--quiet", "--all", `--message=${message}`);
    await sweepNow(repositoryId, "test");
    return kiosk.git("rev-parse", "--short=7", "HEAD");
  }

  /** As a job of CI would, it runs the tests in these surroundings and uploads their JUnit XML. */
  async function runInCi(env) {
    const report = path.join(kiosk.home, "junit.xml");
    const run = ["--test", "--test-reporter=junit", `--test-reporter-destination=${report}`, TEST];
    await execa(process.execPath, run, { cwd: kiosk.folder, env: { TZ: "UTC", ...env }, reject: false });
    const upload = ["upload", report, "--url", app.origin, "--repository", repositoryId, "--variant", "ci", "--wait"];
    const head = ["--commit", kiosk.git("rev-parse", "HEAD"), "--branch", "main"];
    const options = { cwd: kiosk.folder, env: { COVERLOOP_TOKEN: secret } };
    await execa(process.execPath, [packagePath("bin", "coverloop.js"), ...upload, ...head], options);
  }

  async function approve(link) {
    await link.click();
    await expect(page.getByText("Asked admin.").first()).toBeVisible();
    await page.getByRole("button", { name: "Approve" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Approve" }).click();
    await expect(page.getByRole("region", { name: "Outcome" })).toContainText("It was merged.");
  }

  await test.step("the tests merge", async () => {
    await app.signIn(page);
    await goTo(page, "After the merge");
    await expect(page.getByText("No test has merged yet")).toBeVisible();
    await goTo(page, "Pull requests");
    await approve(page.getByRole("link", { name: /kiosk-view-model/ }));
    await show("tab=tests");
    await expect(list("Merged pull requests")).toHaveText([/#1 .*4 casesKept/]);
    await expect(stat("CI time added")).toContainText(/\dm?sTo each run, by all 4 cases/);
    await expect(stat("Regressions caught")).toHaveText(/caught0Not counted: 0 as upkeep, 0 failing now/);
  });

  await test.step("a person breaks the source, and mends it", async () => {
    const broken = await commit(`Tidy ${MARKUP}`, SOURCE, (text) => text.replace("sum >= 50", "sum > 50"));
    await show("outcome=failing");
    await expect(list("Failing now")).toHaveText([/Broke “ships free from 50” of #1/]);
    await expect(stat("Regressions caught")).toHaveText(/caught0Not counted: 0 as upkeep, 1 failing now/);

    const mended = await commit("Ship free at 50 again", SOURCE, (text) => text.replace("sum > 50", "sum >= 50"));
    await page.getByRole("radio", { name: "Caught" }).click();
    await list("Regressions caught").getByRole("button").click();
    await expect(list("Regressions caught")).toContainText(
      new RegExp(`Failed on ${broken} by Test on main.*: Tidy <img`),
    );
    await expect(list("Regressions caught")).toContainText(`Passed again on ${mended} by Test`);
    await expect(list("Regressions caught")).toContainText(`Changed in between: ${SOURCE}`);
    await expect(stat("Regressions caught")).toHaveText(/caught1Not counted: 0 as upkeep, 0 failing now/);
    await expect(page.locator("img")).toHaveCount(0);
    await expectSoundScreen(page, "after-merge-real");
    await goTo(page, "Home");
    await expect(stat("Regressions caught")).toHaveText(/caught1\D/);
  });

  await test.step("a case flakes with the time zone, and Coverloop fixes it", async () => {
    await runInCi({ TZ: "America/St_Johns" });
    await runInCi({});
    await show("tab=tests");
    await expect(list("Merged pull requests")).toHaveText([/#1 .*Flaky/]);
    await page.getByRole("tab", { name: "Flakes" }).click();
    await expect(list("Flakes")).toHaveText([/opens at nine.*Being fixed.*America\/St_Johns.*#2 .* is open/]);
    await approve(page.getByRole("link", { name: '#2 Fix the flaky test "opens at nine"' }));
    expect(kiosk.git("show", `main:${TEST}`)).not.toContain("09:00Z");
    await show("tab=flakes");
    await expect(list("Flakes")).toHaveText([/opens at nine.*Fixed.*was merged/]);
    await expect(stat("Flaky now")).toHaveText(/now01 fixed, 0 removed/);
  });

  await test.step("another flakes only in CI, and Coverloop proposes to remove it", async () => {
    await runInCi({ CURRENCY: "€" });
    await runInCi({});
    await expect(list("Flakes").first()).toContainText(
      /labels a sum.*Being removed.*could not be made to fail.*is open/,
    );
    await approve(page.getByRole("link", { name: '#3 Remove the flaky test "labels a sum"' }));
    expect(kiosk.git("show", `main:${TEST}`)).not.toContain("labels a sum");
    await show("tab=tests");
    await expect(list("Merged pull requests")).toHaveText([/#1 .*Removed by Coverloop.*3 of 4 casesEdited/]);
    await expect(stat("Flaky now")).toHaveText(/now01 fixed, 1 removed/);
  });

  await test.step("a person removes the rest", async () => {
    const removal = await commit("Drop the kiosk's tests", TEST);
    await expect(list("Merged pull requests")).toHaveText([
      new RegExp(`Removed by Test in ${removal}.*0 of 4 casesRemoved`),
    ]);
    await expect(stat("Cases still there")).toHaveText(/there0of 4 merged; 0 edited, 4 lost/);
    await expectSoundScreen(page, "after-merge-removed");
    await goTo(page, "Results");
    await expect(page.getByText("Nothing is left of 1 pull request.")).toBeVisible();
    await expect(page.getByText("caught 1 regression")).toBeVisible();
  });
});
