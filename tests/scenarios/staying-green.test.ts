// The proof's repeat runs, on node:test. contracts/steady-tests.test.ts varies the other runners.
import { describe, expect, it } from "vitest";
import { HEADER, proofOf, testOf } from "../support/cart-proof";
import { TEST } from "../support/tiny-app";

describe("tests that stay green", () => {
  const quickly = { verification: { level: "tests", repeats: 2 } };
  const IN_UTC = testOf('assert.ok(process.env.TZ !== "America/St_Johns");');

  it.each([
    ["in the time zone America/St_Johns.", "export TZ=America/St_Johns; node --test", IN_UTC],
    [
      "with the clock at",
      "move-clock.cjs",
      testOf(`assert.ok(Date.now() < Date.UTC(${new Date().getUTCFullYear() + 1}, 6));`),
    ],
    ["in the locale de_DE.", "export LC_ALL=de_DE.UTF-8;", testOf('assert.notEqual((0.5).toLocaleString(), "0,5");')],
    [
      'when the case "second" is run alone.',
      "--test-name-pattern=second",
      `${HEADER}const seen = [];\ntest("first", () => assert.ok(seen.push(1)));\ntest("second", () => assert.ok(seen[0]));`,
    ],
  ])("refuses tests that fail %s", async (variation, howToRepeat, test) => {
    const { codes, failures } = await proofOf({ test, ...quickly });

    expect(codes).toEqual(["flaky"]);
    expect(failures[0].message).toContain(`The new tests fail ${variation}`);
    expect(failures[0].message).toContain(howToRepeat);
  });

  it("moves the clock under a command that sets variables, and claims only what it has varied", async () => {
    const commands = { test: 'TZ=UTC NODE_OPTIONS="--no-warnings" node --test {tests}' };
    const thisYear = testOf(`assert.ok(Date.now() < Date.UTC(${new Date().getUTCFullYear() + 1}, 6));`);
    const ownOptions = testOf("assert.match(process.env.NODE_OPTIONS, /--no-warnings/);");

    expect((await proofOf({ test: thisYear, commands, ...quickly })).failures[0].message).toContain(
      "with the clock at",
    );
    expect((await proofOf({ test: ownOptions, commands, ...quickly })).evidence.variations).toEqual(["locale", "date"]);
  });

  it("leaves a quoted script that sets Node's options as it is", async () => {
    const commands = { test: `bash -c "NODE_OPTIONS=--no-warnings node --test ${TEST}"` };

    expect((await proofOf({ commands, ...quickly })).evidence.variations).toEqual(["time zone", "locale"]);
  });

  it("does not blame a new case for an old one that its name also picks out", async () => {
    const old = `${HEADER}const seen = [];\ntest("first", () => assert.ok(seen.push(1)));\ntest("adds more", () => assert.ok(seen[0]));\n`;
    const test = `${old}test("adds", () => assert.equal(cart.total([1]), 1));\ntest("ships", () => assert.ok(cart.shipping(1)));`;

    expect((await proofOf({ base: { [TEST]: old }, test, ...quickly })).codes).toEqual([]);
  });

  it("drops a variation under which the base's own tests fail", async () => {
    const { outcome, evidence } = await proofOf({ base: { "test/old.test.mjs": IN_UTC }, test: IN_UTC, ...quickly });

    expect([outcome, evidence.runs, evidence.variations]).toEqual([
      "passed",
      { passed: 2, total: 2 },
      ["locale", "date"],
    ]);
  });

  it.each([
    ["flaky", testOf('const seen = fs.existsSync("seen"); fs.writeFileSync("seen", ""); assert.ok(!seen);')],
    ["side-effects", testOf('fs.appendFileSync("test/fakes/prices.mjs", "\\n");')],
    ["side-effects", testOf('fs.writeFileSync("left.txt", "");')],
  ])("fails with %s (%#)", async (code, test) => {
    expect((await proofOf({ test, ...quickly })).codes).toEqual([code]);
  });

  it("accepts a temporary file and a server of the test's own", async () => {
    const test = `${HEADER}import http from "node:http";
import os from "node:os";
test("serves", async (t) => {
  const folder = fs.mkdtempSync(os.tmpdir() + "/cart-");
  const server = http.createServer((_, response) => response.end(String(cart.total([2]))));
  t.after(() => [fs.rmSync(folder, { recursive: true }), server.close().closeAllConnections()]);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  assert.equal(await (await fetch("http://127.0.0.1:" + server.address().port)).text(), "2");
});`;

    expect((await proofOf({ test, ...quickly })).codes).toEqual([]);
  });

  it("catches a test that fails one run in five, and blames no variation", async () => {
    const test = testOf('fs.appendFileSync("runs", "."); assert.ok(fs.statSync("runs").size % 5);');
    const { failures } = await proofOf({ test, verification: { level: "tests", repeats: null } });

    expect(failures).toMatchObject([{ code: "flaky", message: expect.stringContaining("passed only 4 of 5 runs") }]);
  });

  it("does not blame the tests for a file that the command itself leaves", async () => {
    const commands = { test: "touch run.log && node --test {tests}" };

    expect((await proofOf({ commands, verification: { level: "tests" } })).outcome).toBe("passed");
  });

  it("refuses a change that breaks an old test, where the coverage run would not show it", async () => {
    const more = { "test/fakes/prices.mjs": "export const PRICES = [];\n" };
    const { codes, failures } = await proofOf({ more, commands: { coverage: "false {tests}" } });

    expect([codes, failures[0].path]).toEqual([["tests-fail"], "test/smoke.test.mjs"]);
  });
});
