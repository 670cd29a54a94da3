import { z } from "zod";
import type { Evidence, Failure } from "@/lib/verification/verdict";

const TargetFileView = z.object({
  path: z.string(),
  functions: z
    .array(z.string())
    .optional()
    .describe("Without it, the whole file. The empty name is the code outside functions."),
  instalment: z.object({ number: z.int(), later: z.array(z.string()) }).optional(),
  doubted: z
    .array(z.object({ function: z.string(), from: z.int(), to: z.int(), code: z.array(z.string()) }))
    .optional()
    .describe("Lines that do not count, because of a suspected bug."),
});

const FaultView = z.object({
  path: z.string(),
  line: z.int(),
  operator: z.string(),
  outcome: z.enum(["killed", "survived", "timeout", "unreached", "did-not-build"]),
  original: z.string(),
  mutated: z.string(),
  function: z.string().optional(),
  equivalent: z
    .string()
    .optional()
    .describe("The agent's reason why no test could catch it. It still counts as missed."),
});

export const EvidenceView = z.object({
  level: z.enum(["full", "tests", "ci-only"]),
  testFiles: z.array(z.string()),
  testsAdded: z.int(),
  assertionsAdded: z.int(),
  commands: z.array(z.object({ name: z.string(), command: z.string() })),
  runs: z.object({ passed: z.int(), total: z.int() }),
  variations: z.array(z.enum(["time zone", "locale", "date", "hash seed", "order"])).optional(),
  coverage: z.array(
    z.object({
      path: z.string(),
      executableLines: z.int(),
      coveredBefore: z.int(),
      coveredAfter: z.int(),
      newlyCovered: z.array(z.int()).nullable(),
    }),
  ),
  mutants: z.array(FaultView),
  mutantsPlanned: z.int().nullable(),
  forgivesSurvivor: z
    .literal(true)
    .optional()
    .describe("Set if the tests reach the threshold only because a small target is forgiven one survivor."),
  strength: z
    .object({
      caught: z.int(),
      possible: z.int(),
      caughtBefore: z.int().nullable(),
      sample: z.object({ of: z.int(), marginPercent: z.int(), cause: z.enum(["time", "limit"]) }).nullable(),
    })
    .nullish()
    .describe("Missing in evidence of version 0.1, whose few `mutants` on covered lines are no measure of strength."),
  target: z.array(TargetFileView).optional(),
  copies: z.array(z.object({ file: z.string(), name: z.string(), copyOf: z.string().optional() })).optional(),
  behaviours: z
    .array(z.object({ name: z.string(), file: z.string(), catches: z.int(), faults: z.array(z.int()) }))
    .optional(),
  flake: z
    .object({
      remedy: z.enum(["fix", "remove"]),
      path: z.string(),
      name: z.string(),
      history: z.string().describe("What CI saw, how the case was made to fail, and why it is removed. Markdown."),
      faults: z
        .object({ caught: z.int(), tried: z.int(), possible: z.int(), lost: z.array(FaultView) })
        .nullable()
        .describe("Null if no fault was planted. `lost` are those that only a removed case caught."),
    })
    .optional()
    .describe("Set if it fixes or removes a flaky test. It then adds no tests."),
  refactoring: z
    .object({
      files: z.array(z.string()).describe("The files of the app that it changes."),
      ranOldTests: z.boolean().describe("Whether there were old tests. All of them passed without the new ones."),
      lostFaults: z.int().describe("Faults that it took out of the target. `strength` counts them as missed."),
    })
    .optional(),
  judgeReason: z.string().nullable(),
}) satisfies z.ZodType<Evidence>;

export const FailureView = z.object({
  stage: z.enum(["guard", "proof", "judge"]),
  code: z.string(),
  message: z.string(),
  path: z.string().optional(),
  line: z.int().optional(),
}) satisfies z.ZodType<Failure>;
