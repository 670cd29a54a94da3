import { languageOf } from "@/lib/languages";
import { applyFault } from "@/lib/languages/faults/fault";
import { findFaults } from "@/lib/languages/faults/find-faults";
import { switchedSource } from "@/lib/languages/faults/switched-source";

/** The source with all its faults behind switches, and the code that each of them replaces. */
export function withAllFaults(file, text) {
  const faults = findFaults(file, text);
  return {
    text: switchedSource(text, faults, languageOf(file).faults.switching).text,
    replaced: faults.map(({ start, end }) => text.slice(start, end)),
  };
}

/**
 * For each fault, a copy of the source with just that fault written in, and a copy of its tests. Each pair has its number
 * after every `name`, so that one build can hold them all. That is the plain way, without a build for each fault.
 */
export function numberedCopies(file, source, tests, name) {
  return findFaults(file, source).map((fault, number) => {
    const numbered = (text) => text.replaceAll(name, `${name}${number}`);
    return { number, mutated: fault.mutated, source: numbered(applyFault(source, fault)), tests: numbered(tests) };
  });
}
