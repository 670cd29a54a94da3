import which from "which";

const BROWSERS = [
  // It has no window to set up, so each test starts sooner.
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/** The machine's Chrome or Chromium. Undefined leaves the choice to Playwright. */
export function findBrowser() {
  return BROWSERS.map((browser) => which.sync(browser, { nothrow: true })).find(Boolean);
}
