import { expect, it } from "vitest";
import { changedFunctions } from "./changed-functions";

const TOTAL = "export function total(prices) {\n  const sum = add(prices);\n  return sum + 1;\n}\n";
const SHIPPING = "export const shipping = (sum) => (sum >= LIMIT ? 0 : 5);\n";
const CART = `const LIMIT = 50;\n${TOTAL}${SHIPPING}`;

it.each([
  ["an edited comparison", CART.replace(">=", ">"), ["shipping"]],
  ["a line on which no fault is possible", CART.replace("add(prices)", "add(costs)"), ["total"]],
  ["a deleted line", CART.replace("  const sum = add(prices);\n", ""), ["total"]],
  ["a new function", `${CART}class Tax {\n  rate() {\n    return 7;\n  }\n}\n`, ["rate"]],
  ["a constant", CART.replace("50", "60"), [""]],
  ["a comment and other layout", CART.replace("  return sum + 1;", "  // The fee.\n  return sum+1"), []],
  ["Windows's line ends", CART.replaceAll("\n", "\r\n"), []],
  ["a move and an import", `import { add } from "./add";\nconst LIMIT = 50;\n${SHIPPING}${TOTAL}`, []],
  ["a deleted function", CART.replace(TOTAL, ""), []],
])("finds what %s changes", (_, after, names) => {
  expect(changedFunctions("cart.ts", CART, after)).toEqual(names);
});

it.each([
  ["Cart.swift", "struct Cart {\n  func one() -> Int { return 1 }\n  func two() -> Int { return 2 }\n}\n"],
  ["Cart.kt", "class Cart {\n  fun one(): Int { return 1 }\n  fun two(): Int { return 2 }\n}\n"],
  ["cart.py", "class Cart:\n    def one(self):\n        return 1\n\n    def two(self):\n        return 2\n"],
])("tells the methods of %s apart", (file, text) => {
  expect(changedFunctions(file, text, text.replace("2", "3"))).toEqual(["two"]);
  expect(changedFunctions(file, "", text)).toEqual(["one", "two"]);
});

it.each([
  ['router.get("/a", (n) => n + 1);\nrouter.get("/b", (n) => n + 2);', ['router.get("/b")']],
  ["const A = memo((n) => n + 1);\nconst B = memo((n) => n + 2);", ["B"]],
  ["(() => {\n  function one(n) { return n + 1; }\n  function two(n) { return n + 2; }\n})();", ["", "two"]],
])("tells apart the closures of %j", (text, names) => {
  expect(changedFunctions("cart.ts", text, text.replace("2", "3"))).toEqual(names);
});
