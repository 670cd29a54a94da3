import { readdirSync } from "node:fs";
import { execa } from "execa";
import { expect, it } from "vitest";
import { packagePath } from "@/lib/platform/paths";
import { temporaryFolder } from "@/tests/support/folders";

it("leaves no folder behind when a session of node:test is closed", async () => {
  const TMPDIR = temporaryFolder();
  const session = execa({ env: { TMPDIR }, reject: false })`node ${packagePath("runners", "session", "node-test.mjs")}`;
  await expect.poll(() => readdirSync(TMPDIR), { timeout: 20_000 }).toHaveLength(1);

  session.kill("SIGTERM");
  await session;

  expect(readdirSync(TMPDIR)).toEqual([]);
});
