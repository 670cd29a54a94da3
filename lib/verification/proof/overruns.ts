import type { Fault, Span } from "@/lib/languages/faults/fault";
import { isCountingOn, type Loop, loopsIn, openLoopsAround } from "@/lib/languages/faults/loops";
import { switchOf } from "@/lib/languages/faults/switches";
import type { Overrun } from "@/lib/toolchains/session";
import { comparesUnread, hasFarBound } from "./far-bounds";

function isIn(outer: Span | undefined, { start, end }: Span): boolean {
  return outer !== undefined && outer.start <= start && end <= outer.end;
}

/** Tells which of the runs that passed their step limit would have gone on for ever, so that nobody has to wait for those. */
export class Overruns {
  private known?: { files: { path: string; text: string; loops: Loop[] }[]; faults: Map<number, Fault> };

  constructor(
    private readonly texts: Map<string, string>,
    private readonly faults: Fault[],
  ) {}

  /** A recursion that has lost its cache ends in time, and so does a search that has lost its early exit. */
  looksEndless(fault: Fault, overrun: Overrun): boolean {
    if (overrun.isRecursing) return false;
    this.known ??= {
      files: [...this.texts].map(([path, text]) => ({ path, text, loops: loopsIn(path, text) })),
      faults: new Map(this.faults.map((each) => [switchOf(each), each])),
    };
    const { files, faults } = this.known;
    const passed = overrun.lastSwitches.flatMap((id) => faults.get(id) ?? []);
    // The fault's own copy of its site asks none of the switches inside that.
    const inCopy =
      passed.includes(fault) && fault.operator !== "emptied-block"
        ? this.faults.filter((each) => each.path === fault.path && isIn(fault.site, each))
        : [];
    const openLoops: string[] = [];
    for (const { path, text, loops } of files) {
      const [passedHere, faultHere] = [
        passed.filter((each) => each.path === path),
        fault.path === path ? fault : undefined,
      ];
      if (isCountingOn(loops, passedHere, faultHere)) return false;
      for (const loop of openLoopsAround(loops, passedHere, faultHere)) {
        const inLoop = [...passed, ...inCopy].filter((each) => each.path === path && isIn(loop, each));
        const code = text.slice(loop.start, loop.end);
        if (
          inLoop.some(({ start, end }) =>
            comparesUnread(code, { start: start - loop.start, end: end - loop.start }, overrun),
          )
        )
          return false;
        openLoops.push(code);
      }
    }
    const running = [...openLoops, ...passed.map(({ original }) => original)].join("\n");
    return openLoops.length > 0 && !hasFarBound(running, overrun);
  }
}
