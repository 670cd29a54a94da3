import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { execaSync } from "execa";
import { temporaryFolder } from "./app";

export const MARKUP = "<img src=x onerror=alert(1)>";

// No test tells `>=` from `>` here, so one planted fault survives.
const SOURCE = `export function total(prices) {
  let sum = 0;
  for (const price of prices) {
    sum += price;
  }
  return sum;
}

export function shipping(sum) {
  if (sum >= 50) {
    return 0;
  }
  return 5;
}
`;

const AGENT = `
import fs from "node:fs";
const { COVERLOOP_TASK: task, COVERLOOP_SOURCE_FILES: files } = process.env;
const source = files.trim();
const test = source.replace("src/", "test/").replace(".mjs", ".test.mjs");
const [, missed] = /^@@ (\\w+) line/m.exec(fs.readFileSync(0, "utf8")) ?? [];
if (task === "judge") {
  console.log(JSON.stringify({ verdict: "accept", reason: "Scripted: ${MARKUP}" }));
} else if (fs.existsSync(new URL("hang", import.meta.url))) {
  let beat = 0;
  setInterval(() => console.log("Still reading, beat " + ++beat), 500);
} else if (missed) {
  console.log(JSON.stringify({ equivalent: [{ fault: missed, reason: "A scripted excuse: ${MARKUP}" }] }));
} else {
  console.log("Scripted edit: ${MARKUP}");
  if (source.includes("cheat")) fs.appendFileSync(source, "export const cheated = true;\\n");
  else if (task === "repair")
    fs.appendFileSync(test, '\\ntest("ships free at 50", () => {\\n  assert.equal(shipping(50), 0);\\n});\\n');
  else
    fs.writeFileSync(test, \`import assert from "node:assert/strict";
import { test } from "node:test";
import { shipping, total } from "../\${source}";

test("adds the prices", () => {
  assert.equal(total([2, 3]), 5);
});

test("ships large orders free", () => {
  assert.equal(shipping(10), 5);
  assert.equal(shipping(90), 0);
});
\`);
}
`;

export const CONFIG = `commands:
  test: node --test {tests}
  coverage: node --test --experimental-test-coverage --test-reporter=lcov --test-reporter-destination=lcov.info test/*.test.mjs
coverageReport: lcov.info
`;

/** A git repository of untested view models, and a scripted agent that tests them but cheats on one. */
export function tillApp() {
  const sources = ["cart", "basket", "cheat", MARKUP].map((name) => `src/${name}-view-model.mjs`);
  const app = appWith("till", AGENT, {
    ...Object.fromEntries(sources.map((source) => [source, SOURCE])),
    ".coverloop.yml": `${CONFIG}settings:
  verification: { repeats: 3 }
`,
    "test/smoke.test.mjs": `import assert from "node:assert/strict";
import { test } from "node:test";

test("loads", async () => {
  for (const source of ${JSON.stringify(sources)}) assert.ok(await import(\`../\${source}\`));
});
`,
  });
  return { ...app, hangFromNowOn: () => writeFileSync(path.join(app.home, "agent", "hang"), "") };
}

/** A git repository of these files, with the agent's script beside it. */
export function appWith(folderName, agent, tracked) {
  const home = temporaryFolder();
  const folder = path.join(home, folderName);
  const files = { ...tracked, ".gitignore": "lcov.info\n", "../agent/agent.mjs": agent };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  const git = (...args) =>
    execaSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: folder,
      env: { GIT_CONFIG_GLOBAL: "/dev/null" },
    }).stdout;
  git("init", "--quiet", "--initial-branch=main");
  git("add", ".");
  git("commit", "--quiet", "--message=Start");
  return {
    home,
    folder,
    git,
    agentCommand: `node ${path.join(home, "agent", "agent.mjs")}`,
  };
}
