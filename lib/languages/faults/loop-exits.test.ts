import { expect, it } from "vitest";
import { loopsIn } from "./loops";

const AROUND = {
  js: (loop) =>
    `function f(a, n) {\n${loop}\n}\nconst isEven = (n) => n % 2 === 0;\nfunction toss() { return Math.random(); }`,
  py: (loop) => `def f(a, n):\n    ${loop.replaceAll("\n", "\n    ")}\ndef is_even(n): return n % 2 == 0\n`,
};

it.each([
  ["js", "while (n < a.length) n = a.indexOf(',', n);", false],
  ["js", "while (!isEven(n)) report(n);", false],
  ["js", "while (a.pos < n) { const word = decode(a); if (isLong(word)) save(word); }", false],
  ["js", "while (this.pos < n) { this.emit(n); this.pos = Math.min(n, 1); }", false],
  ["js", "while (!isDone(n)) n++;", true],
  ["js", "while (Math.random() > n) go();", true],
  ["js", "while (toss() > n) go();", true],
  ["js", "while (new Date() < a) go();", true],
  ["js", "for (;;) { const { done } = a.next(); if (done) break; }", true],
  ["js", "for (;;) { const step = a.next(); const last = step.done; if (last) return; }", true],
  ["js", "for (;;) { if (wants(n)) continue; break; }", true],
  ["js", "for (;;) switch (read()) { case 1: return; }", true],
  ["js", "while (!n) if (ask()) n = 1;", true],
  ["js", "while (!a.isAtEnd) a.advance();", true],
  ["js", "while (a.length) for (const child of childrenOf(a.pop())) a.push(child);", true],
  ["js", "try { for (;;) take(); } catch {}", true],
  ["py", "while n < len(a) and not is_even(n):\n    report(n)", false],
  ["py", "while a:\n    n = a.pop()\n    if n.startswith('b'): raise ValueError(n)", false],
  ["py", "while next(a, None):\n    go()", true],
  ["py", "while n:\n    n = random.choice(a)", true],
  ["py", "while True:\n    if a.ask(): go()\n    elif n: pass\n    else: break", true],
  ["py", "while True:\n    if n: go()\n    elif a.ask(): pass\n    else: break", true],
  ["py", "while True:\n    try: n = next(a)\n    except StopIteration: break", true],
  ["py", "with suppress(StopIteration):\n    while True: next(a)", true],
  ["py", "while True:\n    yield n", true],
])("in %s, `%s` may be ended by code that its file does not show: %s", (extension, loop, may) => {
  expect(loopsIn(`a.${extension}`, AROUND[extension](loop))[0].endsOutOfSight()).toBe(may);
});
