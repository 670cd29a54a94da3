"use client";

import type { ReactNode } from "react";
import { useApi } from "@/components/api/hooks";
import { useRepository } from "@/components/shell/repository-context";
import { formatCount, formatWholePercent, NO_VALUE, plural, shareOf } from "@/components/ui/format";
import { useRange } from "@/components/ui/range";
import { Td } from "@/components/ui/table";
import type { GroupStrength, StrengthView } from "@/lib/insights/coverage/strength";
import { useGroup } from "./groups";

/** The layers and the modules share one request. */
export function useStrength(): StrengthView | undefined {
  const [{ api }, [range], [group]] = [useRepository(), useRange(), useGroup()];
  return useApi(`${api}/coverage/strength`, { ...range, group }, { refresh: "slow" }).data;
}

/** Says how much was measured, since the files with proven tests are seldom typical of the others. */
export function StrengthCell({ strength, wide }: { strength: GroupStrength | undefined; wide?: boolean }): ReactNode {
  if (!strength?.measuredFiles)
    return (
      <Td numeric wide={wide} className="text-muted">
        {strength && <span title="Not measured">{NO_VALUE}</span>}
      </Td>
    );
  const { faultsCaught, faultsPossible, measuredFiles, partlyMeasuredFiles, files } = strength;
  return (
    <Td numeric wide={wide} className="py-0.5!">
      <span className="font-medium">{formatWholePercent(shareOf(faultsCaught, faultsPossible))}</span>{" "}
      <span className="text-muted text-xs max-md:hidden">of {plural(faultsPossible, "fault")}</span>{" "}
      <span className="block text-muted text-xs">
        <span className="max-md:hidden">in </span>
        {formatCount(measuredFiles)} <span className="max-md:hidden">of {formatCount(files)} </span>
        {files === 1 ? "file" : "files"}
        {partlyMeasuredFiles > 0 && <span className="max-md:hidden">, {formatCount(partlyMeasuredFiles)} in part</span>}
      </span>
    </Td>
  );
}
