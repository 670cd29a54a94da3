import { abridge, codeBlock, codeSpan, paragraphs } from "@/lib/platform/text";
import { describeFunction, describeNeedless, describeStrength } from "@/lib/verification/describe-evidence";
import { faultId } from "@/lib/verification/improvement";
import { needlessCases } from "@/lib/verification/pinned-down";
import { type Evidence, type FaultResult, isMissed } from "@/lib/verification/verdict";

const MAX_LISTED = 200;

const MISSED =
  "Each fault below is a wrong edit of the code that your tests do not notice. " +
  "Add a case, or sharpen an assertion of yours, so that it passes on the `-` line and fails on the `+` line. " +
  "Test what a caller can see, and never change the code itself.";

const EQUIVALENT = paragraphs(
  "Some faults are equivalent: they change nothing that any caller could see. Do not bend a test to catch one. " +
    "Give its id and your reason in one line of JSON at the very end of your answer. " +
    "The reviewer reads that, and it does not raise the score. If you also report a bug, put both keys in the same object.",
  '{"equivalent": [{"fault": "the id after @@", "reason": "why no input can tell the two apart"}]}',
);

const NEEDLESS =
  "Make each of these cases catch something, or remove it. Keep one only if it pins a behaviour that no planted fault touches.";

/** The part of a prompt that says how proven tests could be better. Undefined if they are as good as is asked. */
export function describeWeaknesses(evidence: Evidence, aimPercent: number): string | undefined {
  const { strength, mutants, testFiles } = evidence;
  const isBelowAim = strength && 100 * strength.caught < aimPercent * strength.possible;
  const missed = isBelowAim ? mutants.filter((fault) => isMissed(fault) && !fault.equivalent) : [];
  const needless = needlessCases(evidence);
  if (missed.length + needless.length === 0) return undefined;

  const score = strength ? ` They catch ${describeStrength(strength)} of the planted faults.` : "";
  return paragraphs(
    "## Your task: make the tests stronger",
    `Your tests in ${testFiles.map(codeSpan).join(", ")} passed verification in an earlier round.${score} ` +
      "Go on from the working tree. You may rewrite the cases that you added, but keep all that they catch. " +
      "If you cannot do better, that earlier round is delivered.",
    missed.length > 0 && paragraphs(MISSED, ...byFunction(missed.slice(0, MAX_LISTED)).map(describeGroup), EQUIVALENT),
    needless.length > 0 &&
      paragraphs(
        "### Cases that add nothing",
        NEEDLESS,
        needless
          .slice(0, MAX_LISTED)
          .map((each) => `- In ${codeSpan(each.file)}, ${describeNeedless(each)}.`)
          .join("\n"),
      ),
  );
}

function byFunction(faults: FaultResult[]): [heading: string, faults: FaultResult[]][] {
  const groups = new Map<string, FaultResult[]>();
  for (const fault of faults) {
    const heading = `### In ${describeFunction(fault.function ?? "")} of ${codeSpan(fault.path)}`;
    groups.set(heading, [...(groups.get(heading) ?? []), fault]);
  }
  return [...groups];
}

function describeGroup([heading, faults]: [string, FaultResult[]]): string {
  const diffs = faults.map((fault) => {
    const { line, operator, outcome, original, mutated } = fault;
    const place = `line ${line}, ${operator}${outcome === "unreached" ? ", which no test reaches" : ""}`;
    return `@@ ${faultId(fault)} ${place}\n- ${abridge(original, 600)}\n+ ${abridge(mutated, 600)}`;
  });
  return paragraphs(heading, codeBlock(diffs.join("\n"), "diff"));
}
