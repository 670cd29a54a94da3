// Two view models that read the time from the system, and what a refactoring makes of them.

export const CLOCK = "src/clock.mjs";
export const SALE = "src/sale-view-model.mjs";
export const SALE_TEST = "test/sale-view-model.test.mjs";
export const SHOP = "src/shop-view-model.mjs";
export const SHOP_TEST = "test/shop-view-model.test.mjs";
export const OLD_TEST = "test/loads.test.mjs";

const IMPORTS = 'import assert from "node:assert/strict";\nimport { test } from "node:test";\n';

const viewModel = (name, comparison, [yes, no]) => `import { hour } from "./clock.mjs";

export function ${name}() {
  const now = hour();
  if (now ${comparison}) {
    return "${yes}";
  }
  return "${no}";
}
`;

export const BLOCKED_FILES = {
  [CLOCK]: "export function hour() {\n  return new Date().getHours();\n}\n",
  [SALE]: viewModel("sale", ">= 18", ["on", "off"]),
  [SHOP]: viewModel("shop", "< 9", ["closed", "open"]),
  [OLD_TEST]: `${IMPORTS}import { hour } from "../${CLOCK}";
import "../${SALE}";
import "../${SHOP}";

test("tells the hour", () => {
  assert.equal(Number.isInteger(hour()), true);
});
`,
};

export const CLOCK_WITH_SEAM = `export const clock = { now: () => new Date() };

export function hour() {
  return clock.now().getHours();
}
`;

const testOf = (file, name, cases) => `${IMPORTS}import { clock } from "../${CLOCK}";
import { ${name} } from "../${file}";

test("${name} follows the hour", (t) => {
${cases
  .map(
    ([hour, text]) => `  t.mock.method(clock, "now", () => new Date(2020, 0, 1, ${hour}));
  assert.equal(${name}(), "${text}");`,
  )
  .join("\n")}
});
`;

export const SALE_TESTS = testOf(SALE, "sale", Object.entries({ 17: "off", 18: "on" }));
export const SHOP_TESTS = testOf(SHOP, "shop", Object.entries({ 8: "closed", 9: "open" }));

export const REFACTORING = { [CLOCK]: CLOCK_WITH_SEAM, [SALE_TEST]: SALE_TESTS };
