import { createRequire } from "node:module";
import { expect, it } from "vitest";
import { packagePath } from "@/lib/platform/paths";

const { createProbe } = createRequire(import.meta.url)(packagePath("runners", "session", "probe.cjs"));

it("ends a loop after the step limit, and says which switches it was passing", () => {
  const probe = createProbe({ stepLimit: 100 });
  probe.isOn(1);

  expect(() => {
    while (!probe.isOn(2) && !probe.isOn(3));
  }).toThrow("does not come to an end");
  expect(probe.findings().overrun.lastSwitches.sort()).toEqual([2, 3]);
  expect(probe.findings().overrun.isRecursing).toBe(false);
});

it("says that the code was in a recursion", () => {
  const probe = createProbe({ stepLimit: 100 });
  const ways = (n) => (probe.isOn(1) || n < 2 ? 1 : ways(n - 1) + ways(n - 2));

  expect(() => ways(80)).toThrow("does not come to an end");
  expect(probe.findings().overrun.isRecursing).toBe(true);
});

it("says which numbers and lengths the code could see, before its last steps and after them", () => {
  const probe = createProbe({ stepLimit: 100 });
  const coverloopIsOn = (id) => probe.isOn(id);
  class Search {
    #limit = 5e12;
    seen = [];
    get trap() {
      throw new Error("A getter was run.");
    }
    run(options) {
      while (!coverloopIsOn(1) && this.seen.length < this.#limit) this.seen.push(options.step);
    }
  }

  expect(() => new Search().run({ step: -7n, names: new Set("ab"), until: new Date(9e12) })).toThrow(
    "does not come to an end",
  );

  const { sizesBefore, sizes } = probe.findings().overrun;
  expect(sizes).toMatchObject({ "#limit": 5e12, step: 7, names: 2, until: 9e12, seen: sizesBefore.seen + 20_000 });
});

it("says which callbacks and iterators the code could see, and takes no import for one", () => {
  const probe = createProbe({ stepLimit: 100 });
  const coverloopIsOn = (id) => probe.isOn(id);
  function run(isDone, turns, options) {
    while (!coverloopIsOn(1) && !isDone(turns, options, createProbe));
  }

  expect(() => run(() => false, [1].values(), { read() {}, lines: (function* () {})() })).toThrow("come to an end");

  expect(probe.findings().overrun.opaque).toEqual(expect.arrayContaining(["isDone", "turns", "read", "lines"]));
  expect(probe.findings().overrun.opaque).not.toContain("createProbe");
});
