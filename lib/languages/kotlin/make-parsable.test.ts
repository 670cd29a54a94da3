import { expect, it } from "vitest";
import { findFaults } from "../faults/find-faults";
import { parseFile } from "../syntax";
import { makeParsable } from "./make-parsable";

const isParsed = (text) => !parseFile("A.kt", text).find({ rule: { kind: "ERROR" } });

it.each([
  "fun f() {\n  dialog.button(Dialog.OK)?.isEnabled = true\n}",
  "fun f() {\n  a(b)\n  (view as Label).text = name\n}",
  "fun f() {\n  store.tags(key) += 1\n}",
  "class A\n@JvmOverloads\nconstructor(\n  b: Int = 0,\n) : C(b) {\n  fun f() = 1\n}",
  "class A\r\n@Inject internal constructor(b: B? = null) {\r\n  fun f() = 1\r\n}",
  'val a = $$"""\n  query($id: Int) { b }\n"""',
  "fun f() {\n  for (a in 0..<size) b(a)\n}",
])("lets the parser read %j", (text) => {
  const parsable = makeParsable(text);

  expect([isParsed(text), isParsed(parsable)]).toEqual([false, true]);
  expect([parsable.length, parsable.split("\n").length]).toEqual([text.length, text.split("\n").length]);
});

it("keeps the faults in the arguments of a call that is assigned to", () => {
  const faults = findFaults("A.kt", "fun f(a: Int) {\n  grid.cell(a + 1, 0).size = a\n}");

  expect(faults.map(({ mutated }) => mutated.trim())).toContain("grid.cell(a - 1, 0).size = a");
});

it.each([
  "fun f(a: Int) = a",
  "val a = b(c).d == e",
  "fun f() { if (a) b.c = 1 }",
  "class A {\n  constructor(b: Int)\n}",
  'val a = "costs $$" + "b"',
  'val a = """\n  END\n  $$"""\nval b = """c"""',
  "class A {\n  // Used by the class loader\n  constructor(b: Int)\n}",
])("leaves %j as it is", (text) => {
  expect(makeParsable(text)).toBe(text);
});
