import { codeBlock } from "@/lib/platform/text";
import { MINUTE_MS } from "@/lib/platform/time";
import { failedCases } from "@/lib/toolchains/results";
import type { RunResult } from "@/lib/toolchains/test-runner";
import { describeFailure } from "@/lib/workspace/commands";
import type { Failure, VariationKind } from "../verdict";
import { oldTestFiles } from "./old-tests";
import type { Proof } from "./proof";
import { outage, refusal } from "./request";
import { casesOf, wasKilled } from "./run-result";
import { countRun, flaky } from "./runs";
import { casesAlone, commandFor, shuffledBy, type Variation, variationsFor, variedRun } from "./variations";

/** Unless the team has set a number. Thirty runs miss a test that fails one time in five about once in 800 proofs. */
export const RUNS = { least: 5, most: 30, budgetMs: 3 * MINUTE_MS };
/** With fewer, a test that fails by chance would often be blamed on a variation. */
const CONFIRMATIONS = 2;
const SAMPLED_OLD_FILES = 10;
/** An old case that needs another fails in half of all orders, so these miss it about once in 1,000 proofs. */
const ORDERS_OF_THE_BASE = 10;

const ADVICE: Record<VariationKind, string> = {
  "time zone": "Build dates in a way that gives the same result in every time zone.",
  locale: "Name the locale wherever text is formatted or compared.",
  date: "Fake the clock, or pass the time in.",
  "hash seed": "Do not rely on the order of a set.",
  order: "Let each case set up all that it needs, and undo what it changes.",
};

/** Runs the new tests again and again, each time in other surroundings. */
export async function repeatRuns(proof: Proof): Promise<Failure[]> {
  const { suite, tests, evidence, settings, onStep } = proof;
  const { repeats } = settings.verification;
  const most = repeats ?? RUNS.most;
  if (most === 1) return [];
  onStep(`Repeating the new tests in other surroundings, for ${repeats ? "" : "up to "}${most} runs in all`);
  const deadline = performance.now() + RUNS.budgetMs;
  const hasTime = (runs: number): boolean =>
    runs < (repeats ?? RUNS.least) || (runs < most && performance.now() < deadline);

  const useless = new Set<VariationKind>();
  const passed = new Set<VariationKind>();
  while (hasTime(evidence.runs.total)) {
    const variations = variationsFor(proof, evidence.runs.total - 1).filter(({ kind }) => !useless.has(kind));
    const result = await suite.run(variedRun(proof, tests.files, variations));
    const cause = result.passed ? undefined : await findCause(proof, variations, result);
    if (cause && (await provesNothing(proof, cause))) {
      useless.add(cause.variation.kind);
      continue;
    }
    countRun(proof, result);
    if (cause) return [refuse(proof, cause)];
    if (!result.passed)
      return [await flaky(proof, result, `To repeat that run:\n${codeBlock(commandFor(proof, variations))}`)];
    for (const { kind } of variations) passed.add(kind);
  }

  for (const [index, variation] of casesAlone(proof).entries()) {
    // Where runs are quick, every case gets its turn.
    if (!hasTime(repeats ? index + 1 : Math.min(index + 1, RUNS.least))) break;
    const result = await suite.run(variedRun(proof, tests.files, [variation]));
    // A name that is made at run time matches no case, and some runners then fail. Another may match an old case too.
    const failed = result.passed ? [] : [...failedCases(result.tests), ...(casesOf(result) ?? [])];
    if (failed.some((each) => each.status === "failed" && !proof.caseNames.isOld(each)))
      return [refuse(proof, { variation, result })];
    if (result.passed && (result.tests?.ran || casesOf(result)?.some(({ status }) => status === "passed")))
      passed.add(variation.kind);
  }
  evidence.variations = [...passed].filter((kind) => !useless.has(kind));
  return [];
}

interface Cause {
  variation: Variation;
  result: RunResult;
}

/** The one variation under which the tests keep failing, while they pass without it. If there is none, it was chance. */
async function findCause(proof: Proof, variations: Variation[], failed: RunResult): Promise<Cause | undefined> {
  if (wasKilled(failed)) throw outage(describeFailure(failed));
  if (failed.timedOut) return undefined;
  const run = (only: Variation[]): Promise<RunResult> => proof.suite.run(variedRun(proof, proof.tests.files, only));
  for (const variation of variations) {
    if ((await run([variation])).passed) continue;
    let result = failed;
    for (let turn = 0; turn < CONFIRMATIONS; turn++) {
      if (!(await run([])).passed) return undefined;
      result = await run([variation]);
      if (result.passed) return undefined;
    }
    return { variation, result };
  }
  return undefined;
}

/** Whether the runner refuses the variation's options, or the base's own tests fail under it too. */
async function provesNothing(proof: Proof, { variation, result }: Cause): Promise<boolean> {
  const { suite, base, head, tests } = proof;
  if (variation.change && !result.tests && (await suite.run({ command: "test", files: tests.files })).tests)
    return true;
  const old = await oldTestFiles(proof);
  const edited = old.filter((file) => tests.files.includes(file));
  const files = [...new Set([...edited, ...old])].slice(0, SAMPLED_OLD_FILES);
  if (files.length === 0) return false;

  await suite.checkout(base);
  let baseFails = await failsMore(proof, files, variation);
  // A seed puts the old cases in another order once new ones stand among them.
  const seeds = variation.kind === "order" && edited.length > 0 ? ORDERS_OF_THE_BASE : 0;
  for (let seed = 1; seed <= seeds && !baseFails; seed++)
    baseFails = await failsMore(proof, edited, shuffledBy(proof, seed) ?? variation);
  if (baseFails) await suite.checkout(head);
  return baseFails;
}

async function failsMore(proof: Proof, files: string[], variation: Variation): Promise<boolean> {
  const varied = await proof.suite.run(variedRun(proof, files, [variation]));
  if (varied.passed) return false;
  const plain = await proof.suite.run({ command: "test", files });
  return plain.passed || failedCases(varied.tests).length > failedCases(plain.tests).length;
}

function refuse(proof: Proof, { variation, result }: Cause): Failure {
  const message = [
    `The new tests fail ${variation.description}.`,
    `${ADVICE[variation.kind]} To see it again:`,
    codeBlock(commandFor(proof, [variation])),
    describeFailure(result),
  ];
  return refusal("flaky", message.join("\n"), { path: failedCases(result.tests)[0]?.file });
}
