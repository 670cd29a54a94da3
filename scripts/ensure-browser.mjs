// Installs a browser for the tests unless the machine has one.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { findBrowser } from "./find-browser.mjs";

if (!findBrowser()) {
  const debianRoot = process.getuid?.() === 0 && existsSync("/etc/debian_version");
  const install = debianRoot
    ? "apt-get update -qq && apt-get install -qq -y --no-install-recommends chromium-headless-shell fonts-dejavu-core"
    : "playwright install chromium";
  execSync(install, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}
