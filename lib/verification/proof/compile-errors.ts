import path from "node:path";
import { LANGUAGES } from "@/lib/languages";
import type { Fault } from "@/lib/languages/faults/fault";
import type { Region } from "@/lib/languages/faults/switched-source";

export interface Blame {
  /** Those that do not compile. */
  refused: Fault[];
  /** Those that may yet compile without a switch. */
  unswitchable: Fault[];
}

/** Finds the faults that a switched build has to do without. Both lists are empty if the errors point to none. */
export function blameErrors(output: string, regions: Region[]): Blame {
  const errors = LANGUAGES.flatMap(({ faults }) => faults.switching.compiler?.errorsIn(output) ?? []);
  const [copies, sites, spared] = [new Set<Region>(), new Set<Region>(), new Set<Fault>()];
  for (const { file, line } of errors) {
    // The innermost comes first.
    const around = regionsOf(file, regions).filter(({ first, last }) => first <= line && line <= last);
    const copy = around.find(({ isCopy }) => isCopy);
    // A site's range reaches a line into its neighbours'.
    const site = around.find(({ first, last }) => first < line && line < last) ?? around[0];
    if (copy) copies.add(copy);
    else if (site) sites.add(site);
    // An error in the original code is in each copy of that too, and is no fault's doing.
    for (const fault of copy ? [] : around.flatMap(({ faults }) => faults)) spared.add(fault);
  }
  const refused = [...copies].flatMap(({ faults }) => faults).filter((fault) => !spared.has(fault));
  if (copies.size + sites.size > 0)
    return { refused, unswitchable: [...sites].flatMap(({ faults }) => likeliest(faults)) };

  // Other code may need a constant to be one, or to be there before its object is. Or else a branch has lost its `return`, which shows at the function's end.
  const constants = regions.flatMap(({ faults }) => faults.filter(({ site }) => site?.constants));
  const ofFunctions = errors.flatMap(({ file, line }) =>
    likeliest(faultsOfFunctionBefore(line, regionsOf(file, regions))),
  );
  return { refused, unswitchable: [...new Set(constants.length > 0 ? constants : ofFunctions)] };
}

function regionsOf(file: string, regions: Region[]): Region[] {
  return regions.filter(({ faults }) => path.posix.basename(faults[0]?.path ?? "") === file);
}

function faultsOfFunctionBefore(line: number, regions: Region[]): Fault[] {
  const name = regions.findLast(({ last }) => last < line)?.faults[0]?.function;
  return regions.flatMap(({ faults }) => faults.filter((fault) => fault.function === name));
}

/** Where the compiler follows the flow of a function, it is most likely to miss something that a fault has removed. */
function likeliest(faults: Fault[]): Fault[] {
  const removals = faults.filter(({ operator }) => /^(removed-|assignment|emptied-)/.test(operator));
  return removals.length > 0 ? removals : faults;
}
