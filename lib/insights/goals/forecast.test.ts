import { describe, expect, it } from "vitest";
import { Chance } from "@/cli/history/chance";
import { forecast, MAX_WEEKS, MIN_WEEKS } from "./forecast";

const weeksOf = (gains, costUsd = 10) => gains.map((gainedLines) => ({ gainedLines, costUsd }));

it("gives one day and one cost for a pace that never varies", () => {
  expect(forecast(1000, weeksOf([100, 100, 100, 100]))).toEqual({
    days: { least: 70, likely: 70, most: 70 },
    costUsd: { least: 100, likely: 100, most: 100 },
  });
});

it("is sure of the cost, but not of the date, if each line costs the same", () => {
  const weeks = [50, 150, 80, 120].map((gainedLines) => ({ gainedLines, costUsd: gainedLines / 2 }));

  expect(forecast(1000, weeks)).toEqual({
    days: { least: 49, likely: 70, most: 117 },
    costUsd: { least: 500, likely: 500, most: 500 },
  });
});

it("gives the range no end if the pace may as well be nothing", () => {
  expect(forecast(1000, weeksOf([400, -300, 350, -250]))).toMatchObject({
    days: { likely: 140, most: null },
    costUsd: { most: null },
  });
});

it.each([
  ["flat", [0, 0, 0, 0]],
  ["falling", [-5, 20, -40, 3]],
  ["so slow that it takes ten years", [2, 2, 2, 2]],
])("gives no date for a pace that is %s", (_, gains) => {
  expect(forecast(1000, weeksOf(gains))).toBeNull();
});

describe("on simulated teams", () => {
  const TEAMS = 400;

  /** A day on which agents' tests merge, people write tests, and the app grows. The goal is 70%. */
  function dayOf(chance, { attemptsADay, peoplesLines, newLines, decay = 1 }, day) {
    let [gainedLines, costUsd] = [chance.around(peoplesLines) - 0.7 * chance.around(newLines), 0];
    const attempts = day % 7 < 5 ? chance.int(0, 2 * attemptsADay) : 0;
    for (let attempt = 0; attempt < attempts; attempt++) {
      costUsd += chance.around(1, 0.5);
      if (chance.happens(0.7)) gainedLines += chance.around(60, 0.8) * decay ** (day / 7);
    }
    return { gainedLines, costUsd };
  }

  /** Forecasts from a team's first weeks, and then lets it work on until it meets the goal. */
  function trial(chance, team) {
    let day = 0;
    const weeks = Array.from({ length: chance.int(MIN_WEEKS, MAX_WEEKS) }, () => {
      const days = Array.from({ length: 7 }, () => dayOf(chance, team, day++));
      const sum = (figure) => days.reduce((total, each) => total + each[figure], 0);
      return { gainedLines: sum("gainedLines"), costUsd: sum("costUsd") };
    });
    const shortfall = chance.between(0.3, 1) * team.shortfall;
    const real = { days: 0, costUsd: 0 };
    for (let left = shortfall; left > 0 && real.days < 2000; real.days++) {
      const { gainedLines, costUsd } = dayOf(chance, team, day++);
      left -= gainedLines;
      real.costUsd += costUsd;
    }
    return { predicted: forecast(shortfall, weeks), real };
  }

  function sharesWithin(team) {
    const chance = new Chance(18);
    const trials = Array.from({ length: TEAMS }, () => trial(chance, team)).filter(({ predicted }) => predicted);
    return ["days", "costUsd"].map((figure) => {
      const within = trials.filter(({ predicted: { [figure]: range }, real: { [figure]: real } }) => {
        return range.least <= real && real <= (range.most ?? Infinity);
      });
      return within.length / trials.length;
    });
  }

  const BUSY = { attemptsADay: 6, peoplesLines: 10, newLines: 30, shortfall: 30_000 };

  it.each([
    ["busy agents", BUSY],
    ["a few merges a week", { attemptsADay: 1, peoplesLines: 2, newLines: 5, shortfall: 5000 }],
    ["an app that grows quickly", { ...BUSY, newLines: 120, shortfall: 20_000 }],
    ["people who write most tests", { ...BUSY, attemptsADay: 1, peoplesLines: 150 }],
    ["a goal that is near", { ...BUSY, shortfall: 6000 }],
  ])("the ranges hold about 8 times in 10 with %s", (_, team) => {
    for (const share of sharesWithin(team)) {
      expect(share).toBeGreaterThan(0.73);
      expect(share).toBeLessThan(0.88);
    }
  });

  it("they hold less often if the pace falls, as the manual warns", () => {
    const [share] = sharesWithin({ ...BUSY, decay: 0.97 });

    expect(share).toBeLessThan(0.4);
  });
});
