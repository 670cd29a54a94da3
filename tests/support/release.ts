import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import pg from "pg";
import { packagePath } from "@/lib/platform/paths";
import { MINUTE_MS } from "@/lib/platform/time";

const fixture = (name) => packagePath("tests", "fixtures", "release-1", name);

/** Restores the fixture as if it had been made a minute ago, so that the test does not depend on today's date. */
export async function restoreRelease(folder) {
  const git = (...args) => execFileSync("git", ["-C", folder, ...args], { encoding: "utf8", stdio: "pipe" });
  git("init", "--quiet", "--initial-branch=main");
  git("fetch", "--update-head-ok", fixture("shop.bundle"), "refs/heads/*:refs/heads/*");
  git("reset", "--hard");

  const dump = gunzipSync(readFileSync(fixture("database.sql.gz"))).toString();
  const shiftMs = Date.now() - MINUTE_MS - Date.parse(dump.match(/Made at (.+)/)[1]);
  const shifted = (_, time) => `'${new Date(Date.parse(time) + shiftMs).toISOString()}'`;
  const client = new pg.Client(process.env.DATABASE_URL);
  await client.connect();
  await client
    .query(dump.replace(/'(\d{4}-\d\d-\d\d [\d:.]+[+-][\d:]+)'/g, shifted).replaceAll("/example/shop", folder))
    .finally(() => client.end());
  return git;
}
