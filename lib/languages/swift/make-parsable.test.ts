import { expect, it } from "vitest";
import { parseFile } from "../syntax";
import { makeParsable } from "./make-parsable";

const isParsed = (text) => !parseFile("A.swift", text).find({ rule: { kind: "ERROR" } });
const inFunction = (body) => `final class A {\n  func f() async {\n    ${body}\n  }\n\n  func g() {}\n}\n`;

it.each([
  ...[
    "if await client.isReady {\n  a()\n} else {\n  b()\n}",
    "if let a = b,\n  let c = await d {\n  a()\n} else {\n  b()\n}",
    "if let image = try? await task.value {\n  a = image\n}",
    "switch await result {\ncase .success(let a):\n  b = a\ncase .failure: c()\n}",
    "switch a {\ncase b:\n  ()\ncase c where d == .e:\n  if f { g() }\ndefault: ()\n}",
    "nonisolated(unsafe) let a = b",
    "_ = await iterator.next(isolation: #isolation)",
    "switch a {\ncase .b:\n  return prefix(a, with: b)\ncase .c(let d, _):\n  if d { e() }\n}",
    String.raw`let a = /^(\d{2})\.(\d+)$/`,
    String.raw`a.replacing(/[:\/\p{C}]/, with: "-")`,
  ].map(inFunction),
  "func f(_ a: sending A, b: sending @escaping () -> sending any B) -> sending [C] {}",
  "final class A {\n  isolated deinit {\n    a()\n  }\n}",
])("lets the parser read %j", (text) => {
  expect([isParsed(text), isParsed(makeParsable(text))]).toEqual([false, true]);
  expect(makeParsable(text)).toHaveLength(text.length);
});

it.each([
  "for await a in b {\n}",
  "await withTaskGroup(of: Int.self) {\n}",
  "if a { await b() }",
  '@Test("fails if await is left out") func a() {}',
  "var a: () -> Void",
  'a("b=/", "c/")',
  'route(path: "GET:/<id>", url: "/users")',
  "guard state == .sending else { return }",
  "switch a {\ncase .sending (let b), .sending where c: d()\n}",
  "for a in sending where b(state: sending as Bool) {}",
  "a.reduce(1, /) - b / c",
  "a(action: /Action.b, state: /State.c)",
])("leaves %j as it is", (text) => {
  expect(makeParsable(text)).toBe(text);
});
