import { abridge, codeBlock, codeSpan, folded, paragraphs, plural, section, shortened } from "@/lib/platform/text";
import { describePinned } from "./describe-pinned";
import { describeCase, describeEffect, headingOf } from "./flakes/describe-flake";
import { needlessCases } from "./pinned-down";
import type { Target } from "./target";
import {
  type Evidence,
  type FaultOutcome,
  type FaultResult,
  type FlakeEvidence,
  faultScore,
  type NeedlessCase,
  type ProofLevel,
  type SourceCoverage,
  type Strength,
} from "./verdict";

const MAX_LINE_LENGTH = 300;
const MAX_REASON_LENGTH = 1000;
const FAULTS_IN_A_PULL_REQUEST = 20;
export const FAULTS_IN_A_FAILURE = 80;
/** GitHub refuses a description or a check's summary above 65,536 characters, and they hold a little more. */
const MAX_LENGTH = 60_000;

/** The facts that stand in a section of their own. The others are folded away. */
const LEADING_FACTS = {
  pinned: ["Tests that add nothing"],
  untested: ["Left out for a suspected bug"],
  strength: ["Faults caught", "Coverage", "Target"],
};

const LEVELS: Record<ProofLevel, string> = {
  full: "the tests were run, their coverage measured and faults planted",
  tests: "the tests were run, but no coverage was measured and no fault planted",
  "ci-only": "nothing was run before this pull request's own CI",
};

/** Each fault as a one-line diff. */
export function describeFaults(faults: FaultResult[]): string {
  const diffs = faults.map(({ path, line, operator, original, mutated, function: name }) =>
    [`@@ ${path}:${line} (${operator}) @@ ${name ?? ""}`, `- ${original}`, `+ ${mutated}`]
      .map((text) => shortened(text.trimEnd(), MAX_LINE_LENGTH))
      .join("\n"),
  );
  return codeBlock(diffs.join("\n"), "diff");
}

/** The survivors in source order, up to `most` and from all over the target, and the code that no test reaches. */
export function describeMissed(faults: FaultResult[], most: number): string {
  const survivors = faults.filter(({ outcome }) => outcome === "survived");
  const step = Math.max(1, survivors.length / most);
  const listed = survivors.filter((_, index) => Math.floor(index / step) > Math.floor((index - 1) / step));
  const unreached = new Map<string, Set<number>>();
  for (const { path, line, outcome, function: name } of faults) {
    const place = name ? `${codeSpan(name)} in ${codeSpan(path)}` : codeSpan(path);
    if (outcome === "unreached") unreached.set(place, (unreached.get(place) ?? new Set()).add(line));
  }
  const places = [...unreached].map(([place, lines]) =>
    shortened(`- ${place}, at ${lines.size > 1 ? "lines" : "line"} ${[...lines].join(", ")}`, MAX_LINE_LENGTH),
  );
  return paragraphs(
    listed.length > 0 && `The tests still pass with ${listed.length === 1 ? "this fault" : "each of these faults"}:`,
    listed.length > 0 && describeFaults(listed),
    listed.length < survivors.length && `They also pass with ${survivors.length - listed.length} more.`,
    places.length > 0 && `No test reaches the faults in:\n\n${places.slice(0, most).join("\n")}`,
    places.length > most && `The same goes for ${plural(places.length - most, "more function")}.`,
  );
}

/** From 0 to 100, rounded down so that only complete coverage reads 100. */
export function percentOf(part: number, whole: number, decimals = 0): number {
  return whole === 0 ? 0 : Math.min(100, Math.floor((100 * 10 ** decimals * part) / whole) / 10 ** decimals);
}

function describeCoverage({ path, executableLines, coveredBefore, coveredAfter }: SourceCoverage): string {
  const [before, after] = [coveredBefore, coveredAfter].map((covered) => percentOf(covered, executableLines));
  return `${codeSpan(path)} from ${before}% to ${after}% (${coveredBefore} to ${coveredAfter} of ${plural(executableLines, "line")})`;
}

/** Such as "148 of 163 (90%)". */
export function describeStrength({ caught, possible, sample }: Strength): string {
  if (!sample) return `${caught} of ${possible} (${percentOf(caught, possible)}%)`;
  const cause = sample.cause === "time" ? "time ran out" : "the settings limit their number";
  return `${caught} of ${possible} (${percentOf(caught, possible)}% ± ${sample.marginPercent}), an even sample of all ${sample.of} because ${cause}`;
}

function describeScore({
  mutants,
  mutantsPlanned,
  strength,
  coverage,
  forgivesSurvivor,
}: Evidence): string | undefined {
  if (mutantsPlanned === null) return coverage.length > 0 ? "not measured, so the tests may be weak" : undefined;
  if (mutantsPlanned === 0) return "no score, since no fault is possible in this code";
  const count = (wanted: FaultOutcome): number => mutants.filter(({ outcome }) => outcome === wanted).length;
  const [hung, unreached, unbuilt] = [count("timeout"), count("unreached"), count("did-not-build")];
  const { caught, built } = faultScore(mutants);
  return [
    built === 0 && "no score",
    strength && describeStrength(strength),
    strength && strength.caughtBefore !== null && `${strength.caughtBefore} before this change`,
    built > 0 && !strength && `${caught} of ${built} on covered lines only, so this is not the tests' strength`,
    forgivesSurvivor && "one survivor is forgiven, since the target is so small",
    hung > 0 && `${hung} caught by running out of time`,
    unreached > 0 && `${unreached} on lines that no test reaches`,
    unbuilt > 0 && `${unbuilt} ${built > 0 ? "more " : ""}did not build`,
  ]
    .filter(Boolean)
    .join("; ");
}

export function describeFunction(name: string): string {
  return name ? codeSpan(name) : "the code outside functions";
}

export function describeTarget(target: Target = []): string | false {
  const parts = target.map(
    ({ path, functions }) => (functions ? `${functions.map(describeFunction).join(", ")} in ` : "") + codeSpan(path),
  );
  return target.some(({ functions }) => functions) && parts.join("; ");
}

/** Such as "lines 4 to 6 of `total` in `cart.ts`". */
export function describeDoubted(target: Target = []): string {
  const parts = target.flatMap(({ path, doubted = [] }) =>
    doubted.map(
      ({ function: name, from, to }) =>
        `${from === to ? `line ${from}` : `lines ${from} to ${to}`} of ${describeFunction(name)} in ${codeSpan(path)}`,
    ),
  );
  return parts.join("; ");
}

export function describeNeedless({ name, copyOf }: NeedlessCase): string {
  const [own, other] = [name, copyOf ?? ""].map((text) => codeSpan(shortened(text, MAX_LINE_LENGTH)));
  return `${own} ${copyOf ? `copies ${other}` : "catches no fault"}`;
}

function describeEquivalents(faults: FaultResult[], most: number): string | false {
  const listed = faults.slice(0, most).map(({ path, line, mutated, equivalent = "" }) => {
    const edit = mutated ? `as ${codeSpan(shortened(mutated, MAX_LINE_LENGTH))}` : "removed";
    return `- ${codeSpan(`${path}:${line}`)} ${edit}: ${codeSpan(equivalent)}`;
  });
  return (
    faults.length > 0 &&
    paragraphs(
      `The agent calls ${plural(faults.length, "fault")} equivalent, which means that no test could notice ${faults.length === 1 ? "it" : "them"}. ` +
        "Nobody has checked that, and it does not raise the score:",
      listed.join("\n"),
      faults.length > listed.length && `The dashboard shows the other ${faults.length - listed.length}.`,
    )
  );
}

export function describeRuns({ runs, variations = [] }: Evidence): string | false {
  const varied = variations.length > 0 ? `, varying the ${new Intl.ListFormat("en-GB").format(variations)}` : "";
  return runs.total > 0 && `${runs.passed} of ${runs.total}${varied}`;
}

/** The evidence as labelled facts, in Markdown. What was not measured is left out. */
export function factsOf(evidence: Evidence): [label: string, fact: string][] {
  const { level, testFiles, testsAdded, assertionsAdded, coverage, commands, judgeReason } = evidence;
  const facts: [string, string | undefined | null | false][] = [
    ["Proof level", `${level}: ${LEVELS[level]}`],
    [
      "Tests added",
      testFiles.length > 0 &&
        `${testsAdded}, with ${plural(assertionsAdded, "assertion")}, in ${testFiles.map(codeSpan).join(", ")}`,
    ],
    ["Runs passed", describeRuns(evidence)],
    ["Coverage", coverage.map(describeCoverage).join("; ")],
    ["Target", describeTarget(evidence.target)],
    ["Left out for a suspected bug", describeDoubted(evidence.target)],
    ["Faults caught", describeScore(evidence)],
    [
      "Tests that add nothing",
      needlessCases(evidence).slice(0, FAULTS_IN_A_PULL_REQUEST).map(describeNeedless).join("; "),
    ],
    ["Commands passed", commands.map(({ name }) => name).join(", ")],
    ["Not parsed by the guard", evidence.unchecked?.map(({ path, line }) => codeSpan(`${path}:${line}`)).join(", ")],
    ["Judge", judgeReason && codeSpan(shortened(judgeReason, MAX_REASON_LENGTH))],
  ];
  return facts.flatMap(([label, fact]): [string, string][] => (fact ? [[label, fact]] : []));
}

/** What a reviewer has to know of a change to the app. */
export function describeRefactoring({ refactoring }: Evidence): string | undefined {
  if (!refactoring) return undefined;
  const { files, ranOldTests, lostFaults } = refactoring;
  return [
    `It refactors ${files.map(codeSpan).join(", ")}.`,
    ranOldTests
      ? "The whole suite passes on the refactored app, with no test changed."
      : "No old test ran, so only the judge has compared its behaviour.",
    lostFaults > 0 && `It takes ${plural(lostFaults, "possible fault")} out of the code under test, counted as missed.`,
    "The new tests were written for the refactored code, so check yourself that the app behaves as before.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** What a pull request's description adds to the evidence, in Markdown. */
export interface EvidenceContext {
  /** The code that is left for later pull requests. */
  later?: string | false;
  /** The bugs that the agent suspects. */
  bugs?: string[];
  /** The section that says why the files were chosen. */
  why?: string | false;
}

/** The evidence for a reviewer, in Markdown, in the same order as in the dashboard. Its lists shrink until it fits. */
export function describeEvidence(evidence: Evidence, { later, bugs = [], why }: EvidenceContext = {}): string {
  if (evidence.flake) return describeFlakeEvidence(evidence, evidence.flake);
  const facts = factsOf(evidence);
  const list = (isWanted: (label: string) => boolean): string =>
    facts.flatMap(([label, fact]) => (isWanted(label) ? `- **${label}:** ${fact}` : [])).join("\n");
  const under = (heading: keyof typeof LEADING_FACTS): string =>
    list((label) => LEADING_FACTS[heading].includes(label));
  const rest = list((label) => !Object.values(LEADING_FACTS).flat().includes(label));
  const { mutants, strength } = evidence;
  const equivalent = mutants.filter((fault) => fault.equivalent);
  const others = mutants.filter((fault) => !fault.equivalent);

  for (let most = FAULTS_IN_A_PULL_REQUEST; ; most = Math.floor(most / 2)) {
    const missed = describeMissed(others, most) || (strength && describeNothingMissed(evidence));
    const text = paragraphs(
      section("What changes in the app", describeRefactoring(evidence)),
      section("What the tests pin down", describePinned(evidence, most), under("pinned")),
      section("Still not tested", missed, under("untested"), later),
      section("The agent's doubts", ...bugs, describeEquivalents(equivalent, most)),
      section("Strength", under("strength")),
      why,
      evidence.level === "full" ? folded("What was checked", rest) : section("What was checked", rest),
    );
    if (text.length <= MAX_LENGTH || most === 1) return abridge(text, MAX_LENGTH);
  }
}

function describeFlakeEvidence(evidence: Evidence, flake: FlakeEvidence): string {
  const lost = flake.faults?.lost ?? [];
  const listed = lost.slice(0, FAULTS_IN_A_PULL_REQUEST);
  return paragraphs(
    section("The flaky test", describeCase(flake), flake.history),
    section(
      headingOf(flake),
      describeEffect(flake, evidence.level),
      listed.length > 0 && describeFaults(listed),
      lost.length > listed.length && `The dashboard shows the other ${lost.length - listed.length}.`,
    ),
    section(
      "What was checked",
      factsOf(evidence)
        .map(([label, fact]) => `- **${label}:** ${label === "Proof level" ? evidence.level : fact}`)
        .join("\n"),
    ),
  );
}

/** For evidence with a strength and no fault that is still open. */
export function describeNothingMissed({ mutants, strength }: Evidence): string {
  const faults = strength?.sample ? "every fault of the sample" : "every possible fault of the target";
  const hasEquivalents = mutants.some(({ equivalent }) => equivalent);
  return `The tests catch ${faults}${hasEquivalents ? ", apart from those that the agent calls equivalent" : ""}.`;
}

/** The review with which a person asks the agent to catch these faults. */
export function askToCatch(faults: FaultResult[]): string {
  const listed = faults.slice(0, FAULTS_IN_A_PULL_REQUEST);
  return paragraphs(
    `Please catch ${listed.length === 1 ? "this fault" : "these faults"}. Add a test that passes on each \`-\` line and fails on its \`+\` line.`,
    describeFaults(listed),
  );
}
