import { expect, it } from "vitest";
import { readTestSource } from "@/lib/languages/test-source";
import { looselyCheckedFunctions } from "./unchecked-results";

const SOURCES = {
  ts: `export const gross = (net) => net * 1.19;
export function fee(sum) { return sum >= 50 ? 0 : 5; }
export async function total(lines): Promise<number> { return sumOf(lines); }
export function isFree(sum: number) { return [sum].some((each) => { return 1; }) && sum + 1 > 50; }
export function check(form) { return { isValid: form.name !== "" }; }`,
  py: `def gross(net):\n    return net * 1.19\n
def total(lines) -> int:\n    return sum(lines)\n
def is_free(sum: int):\n    return True if sum - 50 else False\n`,
};

function checkedBy(language, body) {
  const source =
    language === "ts"
      ? readTestSource("a.test.ts", `import assert from "node:assert";\nit("works", async () => { ${body} });`)
      : readTestSource("test_a.py", `import pytest\ndef test_works():\n    ${body.replaceAll("\n", "\n    ")}\n`);
  const cases = source.cases.map((testCase) => ({ source, testCase }));
  return looselyCheckedFunctions(cases, new Map([[`a.${language}`, SOURCES[language]]]));
}

it.each([
  ["ts", "expect(gross(100)).toBeTruthy(); expect(fee(60)).toBeFalsy();", ["gross", "fee"]],
  ["ts", "assert.ok(!(await total([]))); assert(isFree(60)); expect(() => fee()).toThrow();", ["total"]],
  ["ts", 'const price = gross(100); expect(typeof price).toBe("number");', ["gross"]],
  ["ts", 'assert.ok(typeof gross(1) === "number"); expect(fee(1)).to.be.ok;', ["gross", "fee"]],
  ["ts", "expect(gross(100)).toBeGreaterThan(0); expect(fee(1)).toBeDefined();", ["gross", "fee"]],
  ["ts", "assert.ok(Number.isFinite(gross(100))); assert.equal(fee(), null);", ["gross"]],
  ["py", "assert isinstance(gross(100), float)\nassert not total([])", ["gross", "total"]],
  ["py", "assert gross(100) > 0\nwith pytest.raises(TypeError):\n    total(None)", ["gross"]],
  ["py", "assert type(gross(100)) is float", ["gross"]],
])("finds no value compared in %s: %s", (language, body, functions) => {
  expect(checkedBy(language, body)).toEqual(functions);
});

it.each([
  ["ts", "assert.ok(isFree(60)); assert.ok(!isFree(1));"],
  ["ts", "assert.ok(check({ name: 'a' }).isValid);"],
  ["ts", "expect(gross(100)).toBeTruthy(); expect(fee(1)).toBe(5);"],
  ["ts", "assert.ok(gross(100) === 119);"],
  ["ts", "assert.ok(gross(100) > 118);"],
  ["ts", "assert.ok(gross(1)); assert.ok(String(fee(1)).includes('5'));"],
  ["ts", "assert.ok(gross(1)); expect(fee(1)).toMatchSnapshot();"],
  ["ts", "assert.ok(gross(1)); await expect(total([1])).resolves.toBe(1);"],
  ["ts", "const price = gross(100); assert.ok(price); await matchesFixture(price);"],
  ["ts", "expect(gross(-1)).toBeNull(); assert.strictEqual(fee(), undefined);"],
  ["ts", "assert.ok(gross(1)); assert.ok(isFree(gross(100)));"],
  ["ts", "const form = check({}); assert.ok(form); assert.ok(!form.isValid);"],
  ["ts", "assert.ok(Array.isArray(fee(1)) && fee(1).length === 0);"],
  ["ts", 'expect(fee(1)).to.be.an("array").that.is.empty;'],
  ["ts", 'assert.ok(gross(1)); if (gross(100) !== 119) throw new Error("wrong");'],
  ["ts", "const a = !b, b = !a; assert.ok(a);"],
  ["py", "assert isinstance(gross(1), float) and gross(100) == 119"],
  ["py", "assert is_free(60)\nassert not is_free(50)"],
  ["py", "assert gross(1)\nassert math.isclose(gross(100), 119)"],
  ["py", "assert gross(1)\nassert total([1]) in (1, 2)"],
  ["py", "assert gross(1)\nsave.assert_called_once_with(1)"],
])("has no objection in %s to %s", (language, body) => {
  expect(checkedBy(language, body)).toEqual([]);
});
