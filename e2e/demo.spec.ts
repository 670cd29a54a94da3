import { existsSync, rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { expectSoundScreen } from "./support/accessibility";
import { serve, signIn, temporaryFolder } from "./support/app";
import { goTo } from "./support/navigation";

const AGENT_TIME = { timeout: 480_000 };

test("the demo goes from an empty folder to a merged pull request and higher coverage", async ({ page }) => {
  test.setTimeout(1_200_000);
  const home = temporaryFolder();
  const mergedTest = path.join(home, "demo/shop/test/cart-view-model.test.ts");
  let demo = await serve(["demo", "--no-open"], { home });
  const headline = async () =>
    Number.parseFloat(
      (await page
        .getByRole("main")
        .getByText(/^[\d.]+%$/)
        .first()
        .textContent()) ?? "",
    );
  const dots = page.getByLabel("Coverage over time").locator("circle");

  try {
    await signIn(page, demo.link);
    await expect(page.getByText("the agent replays prepared edits")).toBeVisible();
    await goTo(page, "Coverage");
    await expect(dots).not.toHaveCount(0);
    const before = await headline();
    const dotsBefore = await dots.count();

    await test.step("the cheat is rejected, live", async () => {
      await goTo(page, "Runs");
      await page.getByRole("link", { name: /checkout-view-model/ }).click(AGENT_TIME);
      for (const cheat of ["production-edit", "no-assertion", "weak-tests"]) {
        await expect(page.getByText(`Verification failed: ${cheat}`).first()).toBeVisible(AGENT_TIME);
      }
      await expect(page.getByText("Rejected", { exact: true }).first()).toBeVisible();
      await expectSoundScreen(page, "demo-run");
    });

    await test.step("one change broke an old test, and was repaired before its pull request", async () => {
      await goTo(page, "Runs");
      await page.getByRole("link", { name: /order-repository/ }).click(AGENT_TIME);
      await expect(page.getByText("Verification failed: tests-fail").first()).toBeVisible(AGENT_TIME);
      await goTo(page, "Pull requests");
      await page.getByRole("link", { name: /order-repository/ }).click(AGENT_TIME);
      await expect(page.getByText("Asked admin.").first()).toBeVisible(AGENT_TIME);
    });

    await test.step("the other went straight to review, and merges once approved", async () => {
      await goTo(page, "Pull requests");
      await expect(page.getByRole("link", { name: /checkout-view-model/ })).toHaveCount(0);
      await page.getByRole("link", { name: /cart-view-model/ }).click(AGENT_TIME);
      await expect(page.getByRole("region", { name: "Changes" })).toContainText("ships free from exactly $50");
      await expect(page.getByText("CI is red")).toHaveCount(0);
      await expectSoundScreen(page, "demo-pull-request");
      await page.getByRole("button", { name: "Approve" }).click();
      await page.getByRole("dialog").getByRole("button", { name: "Approve" }).click();
      await expect(page.getByText("It was merged.").first()).toBeVisible(AGENT_TIME);
      expect(existsSync(mergedTest)).toBe(true);
    });

    await goTo(page, "Coverage");
    await expect(page.getByRole("heading", { name: "Over time" })).toBeVisible();
    await expect.poll(headline, AGENT_TIME).toBeGreaterThan(before);
    await expect.poll(() => dots.count()).toBeGreaterThan(dotsBefore);
    await expectSoundScreen(page, "demo-coverage");

    await test.step("the merged tests catch a scripted bug", async () => {
      expect(demo.output()).toContain('press "Commit a scripted bug"');
      await goTo(page, "After the merge");
      await expect(page.getByRole("button", { name: "Commit a scripted bug" })).toBeVisible();
      await expectSoundScreen(page, "demo-scripted-bug");
      await page.getByRole("button", { name: "Commit a scripted bug" }).click();
      const caught = page.getByRole("region", { name: "Regressions caught" }).getByRole("listitem");
      await expect(caught).toHaveText([/Scripted bug: .*Caught by “ships free from exactly \$50”/], AGENT_TIME);
      await caught.getByRole("button").click();
      await expect(caught).toContainText("Scripted fix: ship free from $50 again");
      await expect(caught).toContainText("expected 499 to be +0");
      await goTo(page, "Coverage");
      await expect(page.getByRole("heading", { name: "Over time" })).toBeVisible();
    });

    const restart = async (...flags) => {
      await page.goto("about:blank");
      await demo.stop();
      demo = await serve(["demo", "--no-open", ...flags], { home });
      await signIn(page, demo.link);
      await goTo(page, "Coverage");
    };
    await test.step("a second start keeps the merge", async () => {
      const after = await headline();
      await restart();
      await expect.poll(headline).toBe(after);
      expect(existsSync(mergedTest)).toBe(true);
    });

    await test.step("--fresh starts from the beginning", async () => {
      await restart("--fresh");
      await expect.poll(headline).toBe(before);
      expect(existsSync(mergedTest)).toBe(false);
    });
  } finally {
    await demo.stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
});
