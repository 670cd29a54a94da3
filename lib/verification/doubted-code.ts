import type { Fault } from "@/lib/languages/faults/fault";
import { findFaults } from "@/lib/languages/faults/find-faults";
import { functionsIn, helpersAmong, wordsIn } from "@/lib/languages/faults/functions";
import type { NewCase } from "./proof/new-tests";
import { type DoubtedCode, isDoubted, isInTarget, type Target } from "./target";

/** Suspected bugs may take a third of a target's faults out of it, or half if that is no more than this many. */
const FEW_FAULTS = 10;
/** Constructors, a default export, and handlers such as `router.get("/cart")`. */
const NEVER_NAMED = /^(constructor|init|__init__|default)$|\(/;

export interface Doubt {
  /** The lines that the agent calls wrong. */
  lines: { file: string; from: number; to: number }[];
  failing: NewCase[];
  passing: NewCase[];
}

/**
 * What a suspected bug may take out of the target: the lines that the agent names in code that the failing tests use, or
 * else the functions that only they name. A failing test is easy to write, so that is nothing if it would be much of
 * the target. Named lines may lie outside the target, where they matter to a later instalment.
 */
export function doubtedCode(target: Target, texts: Map<string, string>, { lines, failing, passing }: Doubt): Target {
  const namedBy = (cases: NewCase[]): Set<string> =>
    wordsIn(cases.map(({ testCase }) => testCase.body.text).join("\n"));
  const [inFailing, inPassing] = [namedBy(failing), namedBy(passing)];
  const used = new Map([...texts].map(([path, text]) => [path, functionsUsedBy(inFailing, path, text)]));
  const isNamed = ({ path, line, function: name }: Fault): boolean =>
    !!used.get(path)?.has(name) && lines.some(({ file, from, to }) => file === path && from <= line && line <= to);
  const isOnlyInFailing = ({ function: name }: Fault): boolean => inFailing.has(name) && !inPassing.has(name);

  const doubted: Target = [];
  let [possible, leftOut] = [0, 0];
  for (const file of target) {
    const { path, functions } = file;
    const all = findFaults(path, texts.get(path) ?? "");
    const own = all.filter((fault) => isInTarget({ path, functions }, fault));
    const suspects = lines.length > 0 ? all.filter(isNamed) : own.filter(isOnlyInFailing);
    const added = byFunction(suspects.filter((fault) => !isDoubted(file, fault)));
    if (added.length > 0) doubted.push({ path, doubted: added });
    possible += own.length;
    leftOut += new Set([
      ...own.filter((fault) => isDoubted(file, fault)),
      ...all.filter((fault) => isDoubted({ path, doubted: added }, fault)),
    ]).size;
  }
  return leftOut <= Math.max(possible / 3, Math.min(possible / 2, FEW_FAULTS)) ? doubted : [];
}

/** The names of the file's functions that are among these words or that no test could name, and of all their helpers. */
function functionsUsedBy(words: Set<string>, path: string, text: string): Set<string> {
  const functions = functionsIn(path, text);
  const helpers = helpersAmong(functions, text);
  const used = new Set(functions.filter(({ name }) => words.has(name) || NEVER_NAMED.test(name)));
  for (const caller of used) for (const helper of helpers.get(caller) ?? []) used.add(helper);
  return new Set([...used].map(({ name }) => name));
}

function byFunction(faults: Fault[]): DoubtedCode[] {
  return [...new Set(faults.map((fault) => fault.function))].map((name) => {
    const own = faults.filter((fault) => fault.function === name);
    const lines = own.map(({ line }) => line);
    const code = [...new Set(own.map(({ original }) => original))];
    return { function: name, from: Math.min(...lines), to: Math.max(...lines), code };
  });
}
