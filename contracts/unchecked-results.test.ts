import { expect, it } from "vitest";
import { gitRepository } from "@/tests/support/git";
import { proveChange } from "@/tests/support/proof";

const SOURCE = "src/quantity.mjs";
// Nothing can catch `>=` for the last `>`, so even the best tests leave a survivor.
const QUANTITY = `export function pieces(text) {
  if (!/^\\d+$/.test(text)) throw new TypeError("not a number");
  const boxes = Number(text);
  if (boxes > 99) throw new RangeError("too many");
  if (boxes < 1) throw new RangeError("too few");
  return boxes > 12 ? 2 * boxes - 12 : 12;
}
`;
const HEAD = `import assert from "node:assert/strict";
import { test } from "node:test";
import { pieces } from "../src/quantity.mjs";
`;
const LOOSE = `test("takes 1 to 99", () => {
  for (const text of ["1", "99"]) assert.ok(pieces(text));
  for (const text of ["x1", "1x"]) assert.throws(() => pieces(text), /not a number/);
  assert.throws(() => pieces("100"), /too many/);
  assert.throws(() => pieces("0"), /too few/);
});
`;
const EXACT = 'test("counts at least a dozen", () => assert.deepEqual([pieces("5"), pieces("20")], [12, 28]));\n';

function proofOf(cases, old = {}) {
  const app = gitRepository({ ".gitignore": "lcov.info\n", [SOURCE]: QUANTITY, ...old });
  return proveChange(app, { "test/limits.test.mjs": HEAD + cases }, { source: SOURCE });
}

it("refuses tests that reach the threshold without comparing a result", async () => {
  const { failures, evidence } = await proofOf(LOOSE);

  expect(evidence.strength.caught / evidence.strength.possible).toBeGreaterThan(0.7);
  expect(failures).toMatchObject([
    { code: "weak-tests", message: expect.stringContaining("wrong result of `pieces`") },
  ]);
});

it.each([
  ["a new test", LOOSE + EXACT, {}],
  ["an old test", LOOSE, { "test/quantity.test.mjs": HEAD + EXACT }],
])("proves them once %s compares one", async (_, cases, old) => {
  const { failures, evidence } = await proofOf(cases, old);

  expect(failures).toEqual([]);
  expect(evidence.mutants.map(({ outcome }) => outcome)).toContain("survived");
});
