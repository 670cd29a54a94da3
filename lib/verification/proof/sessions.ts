import { availableParallelism } from "node:os";
import { toolchainOf } from "@/lib/toolchains";
import { type Experience, type FaultQueue, Lane, Unreliable } from "./lane";
import { Overruns } from "./overruns";
import type { Proof } from "./proof";

const MAX_SESSIONS = 8;
/** So many faults are worth a session with any runner. It starts beside the first, without waiting for the survey. */
const FAULTS_FOR_A_SESSION = 30;
/** Tests that use these may get in each other's way if two copies run side by side. */
const SHARES_THE_MACHINE =
  /["' :](fs|fs-extra|child_process|shutil|subprocess|sqlite3?|pathlib)\b|\bopen\(|\.(listen|bind)\(\s*([("'\d]|[\w.]*(port|Port|PORT))/;

/**
 * Tries faults in runners that stay open, while the sources hold them all behind switches. Whatever cannot be settled
 * here with certainty stays pending, for the repository's own test command.
 */
export async function tryInSessions(proof: Proof, queue: FaultQueue): Promise<void> {
  const sharesTheMachine = proof.suite.code.some((text) => SHARES_THE_MACHINE.test(text));
  const most = sharesTheMachine ? 1 : Math.min(availableParallelism(), MAX_SESSIONS);
  if ((await tryInLanes(proof, queue, most)) === "collided") await tryInLanes(proof, queue, 1);
}

async function tryInLanes(proof: Proof, queue: FaultQueue, most: number): Promise<"collided" | undefined> {
  const commandFor = (files: string[]): string => proof.commands.line("test", files) ?? "";
  const { session: support } = toolchainOf(commandFor(queue.files));
  const faults = queue.switchable();
  if (!support || faults.length === 0 || queue.isOver()) return;
  const line = support.command(commandFor, queue.files);
  const experience: Experience = { independent: new Set(), savedMs: 0 };
  const overruns = new Overruns(proof.texts, queue.faults);
  const openLane = (): Lane => new Lane(proof, queue, line, support.isolatesRuns, experience, overruns);

  const first = openLane();
  const lanes = [first];
  const openUpTo = (count: number): void => {
    while (lanes.length < Math.min(most, Math.floor(count))) lanes.push(openLane());
  };
  try {
    openUpTo(faults.length / FAULTS_FOR_A_SESSION);
    const survey = await first.survey();
    if (!survey) return lanes.length > 1 ? "collided" : undefined;
    // Another session is worth its start only if it then has a few times as long to work.
    openUpTo((faults.length * survey.runMs) / (2 * survey.startMs));
    const remaining = [...faults];
    const ends = await Promise.allSettled(lanes.map((lane) => lane.work(remaining, survey, lanes.length === 1)));
    const errors = ends.flatMap((end) => (end.status === "rejected" ? [end.reason] : []));
    if (errors.length === 0) return;
    queue.forget(faults);
    const unexpected = errors.find((error) => !(error instanceof Unreliable));
    if (unexpected) throw unexpected;
    return lanes.length > 1 ? "collided" : undefined;
  } finally {
    await Promise.all(lanes.map((lane) => lane.close()));
  }
}
