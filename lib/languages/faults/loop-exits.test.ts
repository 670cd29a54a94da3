import { expect, it } from "vitest";
import { loopsIn } from "./loops";

const AROUND = {
  js: (loop) => `function f(a, n) {\n${loop}\n}\nconst isEven = (n) => n % 2 === 0;\nfunction toss() { return ask(); }`,
  py: (loop) => `def f(a, n):\n    ${loop.replaceAll("\n", "\n    ")}\ndef toss(): return ask()\n`,
};

it.each([
  ["js", "while (!isEven(n)) ask(n);", false],
  ["js", "while (a.pos < n) { const word = ask(a); if (ask(word)) save(word); }", false],
  ["js", "while (this.pos < n) { this.ask(n); this.pos = Math.min(n, 1); }", false],
  ["js", "while (!ask(n)) n++;", true],
  ["js", "while (toss() > n) go();", true],
  ["js", "while (new ask() < a) go();", true],
  ["js", "for (;;) { const { done } = ask.next(); if (done) break; }", true],
  ["js", "for (;;) { const step = ask(); const last = step.done; if (last) return; }", true],
  ["js", "for (;;) { if (ask(n)) continue; break; }", true],
  ["js", "for (;;) switch (ask()) { case 1: return; }", true],
  ["js", "while (!n) if (ask()) n = 1;", true],
  ["js", "while (!a.isAtEnd) a.ask();", true],
  ["js", "while (a.length) for (const child of ask(a.pop())) a.push(child);", true],
  ["js", "try { for (;;) ask(); } catch {}", true],
  ["py", "while n < len(a):\n    ask(n)", false],
  ["py", "while a:\n    n = a.pop()\n    if n: raise ValueError(ask(n))", false],
  ["py", "while next(ask, None):\n    go()", true],
  ["py", "while n:\n    n = toss()", true],
  ["py", "while True:\n    if a.ask(): go()\n    elif n: pass\n    else: break", true],
  ["py", "while True:\n    if n: go()\n    elif a.ask(): pass\n    else: break", true],
  ["py", "while True:\n    try: n = ask(a)\n    except StopIteration: break", true],
  ["py", "with suppress(StopIteration):\n    while True: ask(a)", true],
])("in %s, the end of `%s` may depend on `ask`: %s", (extension, loop, may) => {
  const [found] = loopsIn(`a.${extension}`, AROUND[extension](loop));

  expect(found.callsThatDecide().join().includes("ask")).toBe(may);
});
