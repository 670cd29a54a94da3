// Installs and builds, each only when its inputs have changed. Runs on a fresh clone, so it imports only Node.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";

const GENERATED = path.join("lib", "platform", "prisma");

function filesIn(entry) {
  if (entry === GENERATED) return [];
  if (!statSync(entry).isDirectory()) return [entry];
  return readdirSync(entry).flatMap((name) => filesIn(path.join(entry, name)));
}

function runWhenChanged(command, inputs, stampFile) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  const stamp = hash.digest("hex");
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;
  execSync(command, { stdio: "inherit" });
  writeFileSync(stampFile, stamp);
}

/**
 * To prepare a package from a git address, npm runs a second `npm install` in a temporary clone, and marks it with
 * _PACOTE_NO_PREPARE_. That install inherits `--global`. So it replaces the folder that the first install is about to
 * fill with a link to the clone, which is soon deleted. This puts the folder back.
 *
 * The first install must not be writing into that folder meanwhile. So package.json has to keep at least one of
 * its `bundleDependencies`: npm unpacks a package with bundled dependencies alone, before all others.
 */
function undoGlobalLink() {
  const folder = path.join(process.env.npm_config_global_prefix, "lib", "node_modules", process.env.npm_package_name);
  if (!existsSync(folder) || realpathSync(folder) !== process.cwd()) return;
  unlinkSync(folder);
  mkdirSync(folder);
}

if (process.env._PACOTE_NO_PREPARE_) undoGlobalLink();

// During a global install, these would send our own install to the global folder too.
process.env.npm_config_global = "false";
delete process.env.npm_config_location;
delete process.env.npm_config_prefix;

// npm runs this as `prepare` at the end of its own install. Ours runs no scripts, so it does not come back here.
const isInstalled = process.env.npm_lifecycle_event === "prepare" && existsSync("node_modules/prisma");
if (!isInstalled)
  runWhenChanged("npm ci --include=dev --ignore-scripts", ["package-lock.json"], "node_modules/.installed");
runWhenChanged(
  "npm run build",
  [
    "package-lock.json",
    "next.config.mjs",
    "instrumentation-client.ts",
    "app",
    "cli",
    "components",
    "lib",
    "prisma",
    "worker",
  ],
  "dist/.built",
);
