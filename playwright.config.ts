import path from "node:path";
import { defineConfig } from "@playwright/test";
import { findSandbox } from "./lib/workspace/sandbox/availability";
import { findBrowser } from "./scripts/find-browser.mjs";

// No test sees the machine's own sign-ins.
process.env.CLAUDE_CONFIG_DIR = process.env.CODEX_HOME = path.resolve("test-results", "no-sign-in");
// These tests use no network. With certificates to load, each start of Node takes twice as long.
delete process.env.NODE_EXTRA_CA_CERTS;
// The tests run only the project's own scripts, so they also work on a machine with no sandbox.
if ((await findSandbox()).state === "missing") process.env.COVERLOOP_SANDBOX = "off";

// In these a real worker builds and tests an app, which takes minutes. So they run in the contracts lane.
const STORIES = ["demo.spec.ts", "after-merge.spec.ts", "newcomer.spec.ts", "reviewer.spec.ts"];

export default defineConfig({
  testDir: "e2e",
  workers: 2,
  projects: [
    { name: "screens", testIgnore: STORIES },
    { name: "stories", testMatch: STORIES },
  ],
  timeout: 600_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  forbidOnly: true,
  use: {
    actionTimeout: 30_000,
    launchOptions: {
      executablePath: findBrowser(),
      args: [
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-first-run",
      ],
    },
  },
});
