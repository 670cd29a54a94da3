import { codeSpan, plural } from "@/lib/platform/text";
import type { FlakeEvidence, ProofLevel } from "../verdict";

export function describeCase({ name, path }: Pick<FlakeEvidence, "name" | "path">): string {
  return `${codeSpan(name)} in ${codeSpan(path)}`;
}

export function headingOf({ remedy, faults }: FlakeEvidence): string {
  if (remedy === "remove") return "What is lost";
  if (!faults) return "Strength not measured";
  return faults.tried < faults.possible ? "As strong as before, on a sample" : "As strong as before";
}

/** What a fix or a removal does to the tests' strength, in Markdown. The lost faults themselves follow it. */
export function describeEffect({ remedy, faults }: FlakeEvidence, level: ProofLevel): string {
  if (!faults) {
    const cause = level === "full" ? "No fault could be tried" : `No fault is planted at the proof level ${level}`;
    return remedy === "fix"
      ? `${cause}, so this was not measured. The case has no fewer assertions, and the judge found it no weaker.`
      : `${cause}, so this was not measured. Whatever only this case checked is no longer tested.`;
  }
  const { caught, tried, possible, lost } = faults;
  const sample = tried < possible ? `, a sample of the ${possible} that are possible` : "";
  const score = `${caught} of ${plural(tried, "planted fault")}${sample}`;
  if (remedy === "fix") return `The case catches ${score}. Of these, it misses none that it caught before.`;
  if (caught === 0) return `The case caught ${score}.`;
  return lost.length === 0
    ? `The case caught ${score}. Other cases of its file catch each of them too.`
    : `The case caught ${score}. No other case of its file was seen to catch ${lost.length} of them:`;
}
