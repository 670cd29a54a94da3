import { expect, it, vi } from "vitest";
import { db } from "@/lib/platform/database";
import { RunLog } from "@/lib/records/runs/run-log";
import { useDatabase } from "@/tests/support/database";
import { reportedRepository } from "@/tests/support/reported-repository";
import { ProgressLine } from "../prove/progress-line";
import { eventPrinter } from "./print-events";

useDatabase();

it("counts faults on one line, which the next step takes away, and prints no failing command or JSON", async () => {
  const { id: repositoryId } = await reportedRepository();
  const work = { campaign: "unit-tests", task: "write", paths: ["App/Cart.swift"], baseBranch: "main", brief: "" };
  const log = new RunLog((await db().run.create({ data: { ...work, repositoryId, status: "running" } })).id);
  let written = "";
  vi.stubEnv("TERM", "xterm");
  vi.spyOn(console, "error").mockImplementation((text) => (written += `${text}\n`));
  const print = await eventPrinter(
    repositoryId,
    new ProgressLine({ isTTY: true, columns: 80, write: (text) => (written += text) }),
  );
  const screen = async () => {
    await log.flush();
    await print();
    return written.split("\n").map((row) => row.split("\r\x1b[2K").at(-1).trim());
  };

  log.step("Planting 2 faults");
  log.add({ kind: "command", text: "test exited with 1" });
  log.add({ kind: "message", text: '{"verdict": "accept"}' });
  log.countFaults({ tried: 1, caught: 1, total: 2, areOldTests: false });
  expect(await screen()).toEqual(["Cart.swift: Planting 2 faults", "Cart.swift: Trying faults: 1 of 2, 1 caught"]);
  log.countFaults({ tried: 2, caught: 1, total: 2, areOldTests: false });
  expect(await screen()).toEqual(["Cart.swift: Planting 2 faults", "Cart.swift: Trying faults: 2 of 2, 1 caught"]);
  log.step("Asking the judge");
  expect(await screen()).toEqual(["Cart.swift: Planting 2 faults", "Cart.swift: Asking the judge", ""]);
});
