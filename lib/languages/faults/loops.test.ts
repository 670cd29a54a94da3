import { expect, it } from "vitest";
import { findFaults } from "./find-faults";
import { isCountingOn, loopsIn, openLoopsAround } from "./loops";

const AROUND = {
  js: (loop) => `function f(a, n) {\n  start(1 + 1);\n  ${loop}\n}`,
  py: (loop) => `def f(a, n):\n    start(1 + 1)\n    ${loop.replaceAll("\n", "\n    ")}\n`,
};

/** The code has lately passed the switches of the faults in `busy`, and the fault is the first one in `faulty`. */
function isCounting(extension, loop, faulty, busy = [loop], question = isCountingOn) {
  const [path, text] = [`a.${extension}`, AROUND[extension](loop)];
  const within = (code) => {
    const start = text.indexOf(code.replaceAll("\n", "\n    "));
    const end = code === loop ? text.length : start + code.length;
    return findFaults(path, text).filter(({ site }) => site && start <= site.start && site.end <= end);
  };
  return question(loopsIn(path, text), busy.flatMap(within), within(faulty)[0]);
}

it.each([
  ["js", "for (let i = 0; i < n; i++) if (a[i] > 1) break;", "a[i] > 1", true],
  ["js", "for (let i = 0; i < n; i++) if (a[i] > 1) break;", "i < n", false],
  ["js", "for (let i = 0; i < n; i++) if (a[i] > 1) break;", "i++", false],
  ["js", "for (const b of a) if (b > 1) break;", "b > 1", true],
  ["js", "for (let i = 0; ; i++) if (a[i] > 1) break;", "a[i] > 1", false],
  ["js", "while (n > 0) { if (a[n] > 1) break; n--; }", "a[n] > 1", true],
  ["js", "while (n > 0) { if (a[n] > 1) break; n--; }", "n--;", false],
  ["js", "while (n > 0) { if (a[n] > 1) n--; }", "a[n] > 1", false],
  ["js", "do { if (a[n] > 1) break; this.n += 2; } while (this.n < 9);", "a[n] > 1", true],
  ["py", "for b in range(n):\n    if b > a: break", "b > a", true],
  ["py", "return any(b > a for b in range(n))", "b > a", true, ["b > a"]],
  ["py", "while n < 9:\n    if n > a: break\n    n += 1", "n > a", true],
  ["py", "while n < 9:\n    if n > a: break\n    n += 1", "n += 1", false],
  ["py", "while True:\n    if n > a: break\n    n += 1", "n > a", false],
])("in %s `%s`, with a fault in `%s`, the code still counts to an end: %s", (extension, loop, faulty, ends, busy) => {
  expect(isCounting(extension, loop, faulty, busy)).toBe(ends);
});

it("does not take an endless loop around or inside a counting one for that", () => {
  const counting = "for (const b of a) if (b > 1) break;";
  const around = `while (n.next()) { ${counting} }`;
  const inside = "for (const b of a) { while (b.next()) go(n > 1); }";

  expect(isCounting("js", counting, "b > 1", ["1 + 1", counting])).toBe(false);
  expect(isCounting("js", around, "b > 1")).toBe(false);
  expect(isCounting("js", inside, "n > 1", ["while (b.next()) go(n > 1);"])).toBe(false);
});

it.each([
  ["js", "return a.some((b) => b > 1);", "b > 1", false],
  ["py", "for b in range(n):\n    if b > a: break", "b > a", false],
  ["js", "for (let i = 0; i < n; i++) go(a[i] > 1);", "i < n", true],
  ["js", "for (let i = 0; i < a.length; i++) if (a[i] > 1) a[n++] = 0;", "a[i] > 1", true],
  ["js", "for (let i = 0; i < a.length; i++) if (a[i] > 1) a[i] = 0;", "a[i] > 1", false],
  ["py", "for b in a:\n    if b > 1: a.append(b)", "b > 1", true],
  ["py", "for b in a:\n    if b > 1: n.append(b)", "b > 1", false],
  ["py", "def __next__():\n    return a > 1", "a > 1", true],
  ["py", "for i, b in enumerate(a):\n    if b > 1: a.append(b)", "b > 1", true],
  ["py", "for b in list(a):\n    if b > 1: a.append(b)", "b > 1", false],
  ["py", "for b in a:\n    if b > 1: b.append(n)", "b > 1", false],
  ["js", "for (const b of a.values()) if (b > 1) a.push(b);", "b > 1", true],
  ["js", "for (const b of [...a]) if (b > 1) a.push(b);", "b > 1", false],
  ["js", "for (let i = a.length; i > 0; i--) if (a[i] > 1) a.push(i);", "a[i] > 1", false],
  ["js", "for (let i = 0; i < a.length; i++) if (a[i] > 1) a.splice(i, 1);", "a[i] > 1", false],
  ["js", "return { next() { return { done: a > 1 }; } };", "a > 1", true],
  ["js", "return { next() { return a > 1; } };", "a > 1", false],
  ["js", "while (n.next()) for (const b of a) go(b > 1);", "b > 1", true],
])("in %s `%s`, with a fault in `%s`, the code is in a loop that may be endless: %s", (extension, loop, faulty, is) => {
  expect(isCounting(extension, loop, faulty, [loop], openLoopsAround).length > 0).toBe(is);
});
