import { expect, test } from "@playwright/test";
import { findViolations } from "./axe";

test("the check of contrast finds each faint text among texts that look nearly alike", async ({ page }) => {
  await page.setContent(`
    <style>div, p { position: relative; color: #333 } i { position: absolute; inset: -4px; background: #444 }</style>
    <div><p>Readable</p></div>
    <div><p>Readable too</p></div>
    <div><p id="pale" style="color: #ccc">Pale</p></div>
    <div><p id="pale-too" style="color: #ccc">Pale too</p></div>
    <div style="opacity: 0.2"><p id="faded">In a faded parent</p></div>
    <div><i></i><p id="on-a-bar">In front of a dark bar</p></div>`);

  const [{ nodes }] = await findViolations(page, ["color-contrast"]);

  expect(nodes.flatMap(({ target }) => target)).toEqual(["#pale", "#pale-too", "#faded", "#on-a-bar"]);
});
