import { languageOf } from "@/lib/languages";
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
