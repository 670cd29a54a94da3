import path from "node:path";
import { expect } from "@playwright/test";
import axe from "axe-core";
import { findViolations } from "./axe";

const CONTRAST = "color-contrast";
// Axe would spend half of its time on rules whose findings are never serious.
const SERIOUS_RULES = axe._audit.rules
  .filter(
    ({ id, enabled, impact, tags }) =>
      enabled &&
      /serious|critical/.test(impact) &&
      id !== CONTRAST &&
      !tags.some((tag) => /experimental|deprecated/.test(tag)),
  )
  .map(({ id }) => id);

/** The dark theme changes only the colours, and a phone changes everything but them. */
const LOOKS = [
  { name: "light", colorScheme: "light", width: 1440, height: 900, rules: [...SERIOUS_RULES, CONTRAST] },
  { name: "dark", colorScheme: "dark", width: 1440, height: 900, rules: [CONTRAST] },
  { name: "narrow", colorScheme: "light", width: 390, height: 844, rules: SERIOUS_RULES },
  ...(process.env.SCREENSHOTS
    ? [{ name: "narrow-dark", colorScheme: "dark", width: 390, height: 844, rules: [CONTRAST] }]
    : []),
];

/** Runs in the page. Lists the controls that are too small for a finger, and any sorted column that is out of sight. */
function phoneFaults() {
  const controls = "a[href], button, summary, select, textarea, input, [role=menuitem], [role=option]";
  const isInSentence = (link) =>
    getComputedStyle(link).display === "inline" && link.parentElement.textContent.trim() !== link.textContent.trim();
  const targetOf = (control) => {
    if (control.matches("[type=checkbox], [type=radio]")) return control.closest("label");
    // A row's one link or button stretches over all of it.
    return getComputedStyle(control, "::after").position === "absolute" ? control.offsetParent : control;
  };
  const small = [...document.querySelectorAll(controls)]
    .filter(
      (control) =>
        control.checkVisibility() &&
        !control.closest("[aria-hidden=true], [data-sonner-toaster]") &&
        !isInSentence(control),
    )
    .filter((control) => {
      const { width, height } = targetOf(control).getBoundingClientRect();
      return Math.round(Math.min(width, height)) < 44;
    });
  const hidden = [...document.querySelectorAll("th[aria-sort]")].filter(
    (header) => !header.checkVisibility() || header.getBoundingClientRect().right > innerWidth,
  );
  return [...small, ...hidden].slice(0, 5).map((element) => element.outerHTML.slice(0, 250));
}

/**
 * Light, dark and on a phone, axe finds nothing serious and the page does not scroll sideways.
 * On a phone, each control is at least 44 px each way, and a table shows the column that it is sorted by.
 * With SCREENSHOTS set to a folder, each look is saved there under the name.
 */
export async function expectSoundScreen(page, name) {
  const viewport = page.viewportSize();
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  await page.addStyleTag({ content: "*, ::before, ::after { transition: none !important; }" });
  for (const { name: look, colorScheme, width, height, rules } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height });
    const violations = await findViolations(page, rules);
    await page.evaluate(() => scrollTo(0, 0));
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}-${look}.png`), fullPage: true });
    const serious = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    expect.soft(serious, `${name}, ${look}`).toEqual([]);
    const pageWidth = await page.evaluate(() => document.documentElement.scrollWidth);
    expect.soft(pageWidth, `the width of ${name}, ${look}`).toBeLessThanOrEqual(width);
    if (look === "narrow") expect.soft(await page.evaluate(phoneFaults), `${name} on a phone`).toEqual([]);
  }
  await page.setViewportSize(viewport);
}
