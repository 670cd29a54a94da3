import type { Fault, Span } from "@/lib/languages/faults/fault";
import { isCountingOn, type Loop, loopsIn, openLoopsAround } from "@/lib/languages/faults/loops";
import { switchOf } from "@/lib/languages/faults/switches";
import type { Overrun } from "@/lib/toolchains/session";
import { comparesUnread, endsOutOfSight, hasFarBound } from "./far-bounds";

function isIn(outer: Span | undefined, { start, end }: Span): boolean {
  return outer !== undefined && outer.start <= start && end <= outer.end;
}

interface Source {
  path: string;
  text: string;
  loops: Loop[];
}

/** Tells which of the runs that passed their step limit would have gone on for ever, so that nobody has to wait for those. */
export class Overruns {
  private sources?: Source[];
  private bySwitch?: Map<number, Fault>;

  constructor(
    private readonly texts: Map<string, string>,
    private readonly faults: Fault[],
  ) {}

  /** A recursion that has lost its cache ends in time, and so does a search that has lost its early exit. */
  looksEndless(fault: Fault, overrun: Overrun): boolean {
    if (overrun.isRecursing) return false;
    this.sources ??= [...this.texts].map(([path, text]) => ({ path, text, loops: loopsIn(path, text) }));
    this.bySwitch ??= new Map(this.faults.map((each) => [switchOf(each), each]));
    const passed = overrun.lastSwitches.flatMap((id) => this.bySwitch?.get(id) ?? []);
    const reached = [...passed, ...this.inCopyOf(fault, passed)];

    const openLoops: string[] = [];
    for (const { path, text, loops } of this.sources) {
      const here = (faults: Fault[]): Fault[] => faults.filter((each) => each.path === path);
      const [faultHere] = here([fault]);
      if (isCountingOn(loops, here(passed), faultHere)) return false;
      for (const loop of openLoopsAround(loops, here(passed), faultHere)) {
        if (endsOutOfSight(loop.callsThatDecide(), overrun) || hasUnreadBound(text, loop, here(reached), overrun))
          return false;
        openLoops.push(text.slice(loop.start, loop.end));
      }
    }
    const running = [...openLoops, ...passed.map(({ original }) => original)].join("\n");
    return openLoops.length > 0 && !hasFarBound(running, overrun);
  }

  /** The fault's own copy of its site asks none of the switches inside that. */
  private inCopyOf(fault: Fault, passed: Fault[]): Fault[] {
    if (!passed.includes(fault) || fault.operator === "emptied-block") return [];
    return this.faults.filter((each) => each.path === fault.path && isIn(fault.site, each));
  }
}

function hasUnreadBound(text: string, loop: Loop, reached: Fault[], overrun: Overrun): boolean {
  const code = text.slice(loop.start, loop.end);
  return reached
    .filter((each) => isIn(loop, each))
    .some(({ start, end }) => comparesUnread(code, { start: start - loop.start, end: end - loop.start }, overrun));
}
