// Does what `node --test` does, without starting anew: each run of a test file is a process of its own.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { run } from "node:test";
import { fileURLToPath } from "node:url";
import { resultsIn } from "../node-test-reporter.mjs";
import { joinAnswers, serve, withVariables } from "./serve.mjs";

// This is how a session is closed. Left to itself, the signal would skip the clean-up below.
process.on("SIGTERM", () => process.exit());
const preload = fileURLToPath(new URL("node-test-probe.cjs", import.meta.url));
const folder = mkdtempSync(path.join(tmpdir(), "coverloop-session-"));
const findings = path.join(folder, "findings");
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

await serve(({ env, files, switchId, stepLimit, isSurvey }) => {
  const variables = {
    ...env,
    NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --require ${JSON.stringify(preload)}`,
    COVERLOOP_SESSION: JSON.stringify({ findings, switchId, stepLimit, isSurvey }),
  };
  return withVariables(variables, async () => {
    writeFileSync(findings, "");
    const results = [];
    for await (const result of resultsIn(run({ files: files.map((file) => path.resolve(file)) }))) results.push(result);
    const found = readFileSync(findings, "utf8").split("\n").filter(Boolean);
    const cases = results.filter(({ isCase, status }) => isCase && status !== "skipped");
    const isBroken = results.some(({ isCase, status }) => !isCase && status === "failed");
    return joinAnswers([
      { cases: cases.map(({ file, name, status }) => ({ file, name, status })), isBroken },
      ...found.map(JSON.parse),
    ]);
  });
});
