import { expect, it } from "vitest";
import { comparesUnread, hasFarBound } from "./far-bounds";

it.each([
  ["while (i < limit)", { i: 5000, limit: 9e6 }, { i: 6000, limit: 9e6 }, true],
  ["while (i < this.#limit)", { "#limit": 9e6 }, { "#limit": 9e6 }, true],
  ["while queue:", { queue: 1200 }, { queue: 300 }, true],
  ["while (größe)", { größe: 9e6 }, { größe: 8e6 }, true],
  ["while (isBelow(limit))", {}, { limit: 9e6 }, true],
  ["while (i < limit)", { i: 5000, limit: 9 }, { i: 6000, limit: 9 }, false],
  ["while (i < limit)", { limit: 9, createdAt: 2e12 }, { limit: 9, createdAt: 2e12 }, false],
  ["while (i < constructor)", {}, {}, false],
  ["while (i < limit)", undefined, undefined, true],
])("`%s`, with sizes from %j to %j, has a far bound: %s", (code, sizesBefore, sizes, has) => {
  expect(hasFarBound(code, { sizesBefore, sizes })).toBe(has);
});

it.each([
  ...["50_000", "50000", "5e7", "1.5E+10", "0xfffff", "10 ** 7", "2**30", "1 << 24", "1000 * 60"].map((n) => [n, true]),
  ...["9999", "0xD800", "1e-9", "1e3", "n << 2", "a12345", "2 * 3"].map((n) => [n, false]),
])("%s is a far bound: %s", (literal, is) => {
  expect(hasFarBound(`while (i < ${literal})`, { sizesBefore: {}, sizes: {} })).toBe(is);
});

it.each([
  ["while (reader.pos < END) {", true],
  ["while (i < limit()) {", true],
  ["while datetime.now() < self.deadline:", true],
  ["while (reader.pos < text.length) {", false],
  ["do { const end = find(); if (i < end) go();", false],
  ["while (i<text.length) {", false],
  ["if len(text) > i:", false],
  ["if (compare(a, b) < 0) {", false],
  ['if (next() < "a") {', false],
])("`%s` compares with something that could not be read: %s", (text, does) => {
  const start = text.search(/[<>]/);

  expect(comparesUnread(text, { start, end: start + 1 }, { sizes: { i: 1, pos: 1, text: 1 } })).toBe(does);
});
