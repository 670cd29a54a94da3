import { proveChange } from "./proof";
import { GOOD_TEST, SOURCE, TEST, tinyApp } from "./tiny-app";
import { withoutSandbox } from "./without-sandbox";

export const HEADER = `import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import * as cart from "../src/cart-view-model.mjs";
`;
export const testOf = (body) => `${HEADER}test("case", () => { ${body} });\n`;

/** Proves a test of the tiny app's cart. */
export function proofOf({ test = GOOD_TEST, base, more, ...options } = {}) {
  return withoutSandbox(() => proveChange(tinyApp(base), { [TEST]: test, ...more }, { source: SOURCE, ...options }));
}
