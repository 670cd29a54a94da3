import { expect, test } from "@playwright/test";
import { addGeneratedHistory } from "@/cli/history/add-generated-history";
import { db } from "@/lib/platform/database";
import { saveSettings } from "@/lib/records/settings/settings";
import { loadSettings, lockSettings } from "@/lib/settings/settings-store";
import { expectSoundScreen } from "./support/accessibility";
import { startApp } from "./support/app";

let app: Awaited<ReturnType<typeof startApp>>;
let id = "";

test.beforeAll(async () => {
  app = await startApp();
  ({ id } = await addGeneratedHistory({ files: 4000, pullRequests: 250 }));
});
test.afterAll(() => app?.stop());
test.beforeEach(({ page }) => app.startSession(page));

const open = (page, path) => page.goto(`${app.origin}/r/${id}${path}`);

test("previews a change to the selector, saves it with a note, and reverts it", async ({ page }) => {
  await open(page, "/selector");
  const first = page.getByRole("list", { name: "Next backfill", exact: true }).getByRole("button").first();
  await expect(first).not.toContainText("Modules/Scanner");

  await page.getByRole("spinbutton", { name: "Module priority weight" }).fill("2");
  await page.getByRole("button", { name: "Add" }).click();
  await page.getByRole("textbox", { name: "Pattern 4" }).fill("Modules/{Scanner/**");
  await expect(page.getByText("its { has no partner")).toBeVisible();
  await expect(page.getByRole("button", { name: "Save…" })).toBeDisabled();
  await page.getByRole("textbox", { name: "Pattern 4" }).fill("Modules/Scanner/**");
  await expect(first).toContainText(/Modules\/Scanner.*up \d/);
  await first.click();
  await expect(page.getByRole("row", { name: /^Module priority/ })).toContainText(/1\.00× 2\+2\.00/);
  await expect(page.getByText(/would move/)).toBeVisible();
  expect((await loadSettings(id)).selector.weights.module).toBe(0.5);
  await expectSoundScreen(page, "selector");

  await page.reload();
  await page.getByRole("button", { name: "Save…" }).click();
  await page.getByLabel("Note").fill("Scanner ships next");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Saved as version 5")).toBeVisible();

  await page.getByRole("link", { name: "History" }).click();
  await expect(page.getByRole("list", { name: "Versions" })).toContainText("Scanner ships next admin");
  await expectSoundScreen(page, "settings-history");
  await page.getByRole("button", { name: "Revert version 5" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Revert" }).click();
  await expect(page.getByRole("list", { name: "Versions" })).toContainText("Reverted version 5");
  expect((await loadSettings(id)).selector.weights.module).toBe(0.5);

  await page.getByRole("button", { name: "Revert version 5" }).click();
  await expect(page.getByRole("dialog")).toContainText("Back at the old value already: Selector › Weights module");
  await expectSoundScreen(page, "settings-revert");
  await page.getByRole("dialog").getByRole("button", { name: "Revert" }).click();
  await expect(page.getByText("Nothing was reverted.")).toBeVisible();
});

test("shows outcomes beside the weights, by layer and by model", async ({ page }) => {
  await open(page, "/selector");
  await page.getByRole("tab", { name: "Outcomes" }).click();
  await expect(page.getByRole("row", { name: /^View models/ })).toContainText(/\d+% \d+ of \d+.*\$.*faults/);

  await page.getByRole("radio", { name: "Model" }).click();
  await expect(page.getByRole("row", { name: /^command generated-(small|large)/ })).toHaveCount(2);
  await page.getByRole("radio", { name: "Module" }).click();
  await expect(page.getByRole("row", { name: /^Modules.*Small sample/ }).first()).toBeVisible();
  await expect(page.getByRole("columnheader", { name: "Opened" })).toHaveAttribute("aria-sort", "descending");
  await expectSoundScreen(page, "selector-outcomes");
});

test("loses nothing when someone else saves first", async ({ page }) => {
  await open(page, "/settings");
  const rounds = page.getByRole("spinbutton", { name: "Agent › Rounds" });
  await rounds.fill("0");
  await expect(page.getByText("Give at least 1.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Save…" })).toBeDisabled();
  await rounds.fill("4");
  await expectSoundScreen(page, "settings");

  await saveSettings(id, { agent: { rounds: 6 }, backfill: { maxOpen: 30 } }, { author: "example-lynx", note: "" });
  await page.getByRole("button", { name: "Save…" }).click();
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await expect(page.getByRole("dialog")).toContainText("changed agent.rounds to 6");
  await expectSoundScreen(page, "settings-conflict");
  await page.getByRole("button", { name: "Save mine over theirs" }).click();

  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await loadSettings(id)).toMatchObject({ agent: { rounds: 4 }, backfill: { maxOpen: 30 } });
});

test("shows what .coverloop.yml sets as locked", async ({ page }) => {
  const lock = async (settings) => lockSettings(await db().repository.findUniqueOrThrow({ where: { id } }), settings);
  await lock({
    agent: { timeLimitMinutes: 45 },
    selector: { weights: { size: 1 }, modulePriorities: [{ pattern: "Modules/Cart/**", priority: 1 }] },
    layers: { ui: ["**/Widgets/**"] },
  });

  await open(page, "/settings");
  const timeLimit = page.getByRole("spinbutton", { name: "Agent › Time limit" });
  await expect(timeLimit).toBeDisabled();
  await expect(timeLimit).toHaveValue("45");
  await expect(page.getByRole("spinbutton", { name: "Agent › Rounds" })).toBeEnabled();

  await open(page, "/selector");
  await expect(page.getByRole("img", { name: "Locked by" })).toHaveCount(3);
  await expect(page.getByText("A value with a lock is set in .coverloop.yml")).toBeVisible();
  await expect(page.getByRole("slider", { name: "Size penalty slider" })).toBeDisabled();
  await expect(page.getByRole("textbox", { name: "UI patterns" })).toBeDisabled();
  await expectSoundScreen(page, "selector-locked");
  await lock({});
});

test("checks a guard pattern with the parser, which the built dashboard must find", async ({ page }) => {
  const changes = {
    guard: { patterns: [{ name: "no-print", language: "swift", pattern: "print(((", message: "No." }] },
  };

  const response = await page.request.patch(`${app.origin}/api/v1/repositories/${id}/settings`, {
    data: { changes },
    headers: { origin: app.origin },
  });

  expect((await response.json()).error.message).toContain('The guard pattern "no-print" is not');
});

test("creates a token that works until it is revoked", async ({ page }) => {
  await open(page, "/settings?tab=tokens");
  await page.getByRole("button", { name: "New token" }).first().click();
  await page.getByLabel("Name").fill("Weekly report");
  await page.getByLabel("Role").selectOption("viewer");
  await page.getByRole("button", { name: "Create" }).click();
  const headers = { authorization: `Bearer ${await page.getByText(/^coverloop_/).innerText()}` };
  const status = async () => (await fetch(`${app.origin}/api/v1/repositories/${id}/files`, { headers })).status;
  await page.getByRole("button", { name: "Done" }).click();
  expect(await status()).toBe(200);
  await expectSoundScreen(page, "settings-tokens");

  await page.getByRole("button", { name: "Revoke Weekly report" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect.poll(status).toBe(401);
});

test("goes from a rule to its rejected diffs, and sees the lint rules behind red CI", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const { id: newest } = await db().verification.findFirstOrThrow({ where: { outcome: "failed" } });
  const failures = [{ stage: "judge", code: "judge", message: markup }];
  await db().verification.update({ where: { id: newest }, data: { failures, createdAt: new Date() } });
  await open(page, "/quality");
  const rejected = page.getByRole("region", { name: "Rejected changes" });
  await expect(rejected).toContainText(markup);

  await page.getByRole("region", { name: "By rule" }).getByText("long-wait").click();
  await expect(rejected).not.toContainText(markup);
  await rejected.getByRole("listitem").first().click();
  await expect(rejected).toContainText("Task.sleep");
  await expectSoundScreen(page, "quality");

  await page.getByRole("tab", { name: "CI failures" }).click();
  await expect(page.getByText(/are behind \d+% of/)).toContainText("line_length");
  await page.getByRole("region", { name: "By lint rule" }).getByText("force_unwrapping").click();
  const red = page.getByRole("region", { name: "Red jobs" });
  await expect(red).not.toContainText("line_length");
  await red.getByRole("listitem").first().click();
  await expect(red).toContainText("Force Unwrapping Violation");
  await expectSoundScreen(page, "quality-ci");
});

test("serves the OpenAPI document to anyone, and the routes in it to nobody unknown", async () => {
  const { paths } = await (await fetch(`${app.origin}/api/v1/openapi.json`)).json();
  expect(Object.keys(paths)).toContain("/api/v1/repositories/{repositoryId}/settings");

  for (const [path, item] of Object.entries(paths))
    for (const method of Object.keys(item)) {
      const response = await fetch(app.origin + path.replace(/\{\w+\}/g, id), { method: method.toUpperCase() });
      expect(response.status, `${method} ${path}`).toBe(401);
    }
});

test("answers a method that a route lacks in the shape of every error", async () => {
  for (const [method, path, allowed] of [
    ["DELETE", "/api/v1/me", "GET, HEAD, OPTIONS"],
    ["GET", `/api/v1/repositories/${id}/sweep`, "OPTIONS, POST"],
    ["PUT", "/api/health", "GET, HEAD, OPTIONS"],
  ]) {
    const response = await fetch(app.origin + path, { method });

    expect(response.headers.get("allow")).toBe(allowed);
    expect([response.status, response.headers.get("content-type"), await response.json()]).toEqual([
      405,
      "application/json",
      { error: { code: "wrong-method", message: expect.stringContaining(method) } },
    ]);
  }
});
