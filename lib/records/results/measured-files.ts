import { type Evidence, faultScore } from "@/lib/verification/verdict";

/** What one proof found out about one file. */
export type MeasuredFile = {
  path: string;
  /** The functions that were its target. Null stands for the whole file. */
  functions: string[] | null;
  isSample: boolean;
  faults: [functionName: string, caught: number, possible: number][];
};

/** Evidence without a strength gives none: version 0.1 tried a few faults, on covered lines only. */
export function measuredFilesOf(evidence: Evidence | undefined): MeasuredFile[] {
  if (!evidence?.strength) return [];
  const { mutants, target, strength } = evidence;
  return [...new Set(mutants.map(({ path }) => path))].map((path) => {
    const own = mutants.filter((fault) => fault.path === path);
    return {
      path,
      functions: target?.find((file) => file.path === path)?.functions ?? null,
      isSample: strength.sample !== null,
      faults: [...new Set(own.map((fault) => fault.function))].map((name) => {
        const { caught, built } = faultScore(own.filter((fault) => fault.function === name));
        return [name ?? "", caught, built];
      }),
    };
  });
}
