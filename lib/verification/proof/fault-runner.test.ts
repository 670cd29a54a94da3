import { expect, it } from "vitest";
import { FaultRunner } from "./fault-runner";

/** Two runners with two faults each, of which the first has been tried. */
function runnersWith(...budgets) {
  const peers = [];
  peers.push(...budgets.map((budgetMs) => new FaultRunner({}, { run: {}, faults: [{}, {}], budgetMs, peers })));
  for (const runner of peers) runner.record(runner.options.faults[0], { outcome: "killed" });
  return peers;
}

it("goes on past its own budget once another runner has finished with time to spare", () => {
  const [quick, slow] = runnersWith(1000, -1);
  expect([quick.isOver(), slow.isOver()]).toEqual([false, true]);

  quick.record(quick.options.faults[1], { outcome: "survived" });

  expect(slow.isOver()).toBe(false);
});

it("stops when the time of all is spent", () => {
  const [quick, slow] = runnersWith(1000, -1001);
  quick.record(quick.options.faults[1], { outcome: "survived" });

  expect(slow.isOver()).toBe(true);
});

it("keeps its own time when another runner has overrun", () => {
  const [overrun, next] = runnersWith(-5000, 1000);

  expect([overrun.isOver(), next.isOver()]).toEqual([true, false]);
});
