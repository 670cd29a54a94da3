import type { Fault } from "@/lib/languages/faults/fault";
import { isCountingOn, isInOpenLoop, type Loop, loopsIn } from "@/lib/languages/faults/loops";
import { switchOf } from "@/lib/languages/faults/switches";
import type { SessionRun } from "@/lib/toolchains/session";

/** Tells which of the runs that passed their step limit would have gone on for ever, so that nobody has to wait for those. */
export class Overruns {
  private known?: { loops: Map<string, Loop[]>; faults: Map<number, Fault> };

  constructor(
    private readonly texts: Map<string, string>,
    private readonly faults: Fault[],
  ) {}

  /** A recursion that has lost its cache ends in time, and so does a search that has lost its early exit. */
  looksEndless(fault: Fault, { lastSwitches, isRecursing }: NonNullable<SessionRun["overrun"]>): boolean {
    if (isRecursing) return false;
    this.known ??= {
      loops: new Map([...this.texts].map(([path, text]) => [path, loopsIn(path, text)])),
      faults: new Map(this.faults.map((each) => [switchOf(each), each])),
    };
    const { loops, faults } = this.known;
    const passed = lastSwitches.flatMap((id) => faults.get(id) ?? []);
    const inSomeFile = (holds: typeof isCountingOn): boolean =>
      [...loops].some(([path, ofFile]) =>
        holds(
          ofFile,
          passed.filter((each) => each.path === path),
          fault.path === path ? fault : undefined,
        ),
      );
    return inSomeFile(isInOpenLoop) && !inSomeFile(isCountingOn);
  }
}
