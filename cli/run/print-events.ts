import path from "node:path";
import { faultProgressOf } from "@/lib/insights/runs/runs";
import { db } from "@/lib/platform/database";
import { shortened } from "@/lib/platform/text";
import { describeFaultProgress } from "@/lib/verification/fault-progress";
import { printProgress } from "../output";
import type { ProgressLine } from "../prove/progress-line";

const nameOf = ({ paths }: { paths: string[] }): string => path.posix.basename(paths[0] ?? "");

/**
 * Returns a function that prints the runs' new events, and below them one line that counts the faults being tried. It
 * leaves out the commands' results. Most are of planted faults, where a failing test is good news. It also leaves out
 * what an agent reports in JSON, since the steps that follow say what came of that.
 */
export async function eventPrinter(repositoryId: string, line: ProgressLine): Promise<() => Promise<void>> {
  let after = (await db().runEvent.aggregate({ _max: { id: true } }))._max.id ?? 0;
  return async () => {
    const events = await db().runEvent.findMany({
      where: {
        id: { gt: after },
        run: { repositoryId },
        NOT: [{ kind: "command" }, { kind: "message", text: { startsWith: '{"' } }],
      },
      select: { id: true, text: true, run: { select: { paths: true } } },
      orderBy: { id: "asc" },
    });
    const running = await db().run.findMany({
      where: { repositoryId, status: "running" },
      select: { paths: true, status: true, faultProgress: true },
      orderBy: { createdAt: "asc" },
    });
    const counts = running.flatMap((run) => {
      const progress = faultProgressOf(run);
      return progress ? `${nameOf(run)}: ${describeFaultProgress(progress)}` : [];
    });
    if (events.length > 0 || counts.length === 0) line.clear();
    for (const { id, text, run } of events) {
      printProgress(`  ${nameOf(run)}: ${shortened(text.split("\n")[0] ?? "", 160)}`);
      after = id;
    }
    if (counts.length > 0) line.count(`  ${counts.join("; ")}`);
  };
}
