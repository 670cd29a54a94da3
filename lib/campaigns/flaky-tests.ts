import { abridge, codeBlock, codeSpan, paragraphs, shortened } from "@/lib/platform/text";
import { FIX_FLAKE_CAMPAIGN, REMOVE_FLAKE_CAMPAIGN } from "@/lib/settings/campaign-names";
import { describeCase } from "@/lib/verification/flakes/describe-flake";
import { findCase } from "@/lib/verification/flakes/flaky-case";
import { removeCase } from "@/lib/verification/flakes/remove-case";
import { flakyFileOf, type Remedy, verifyFlake } from "@/lib/verification/flakes/verify-flake";
import { checkPatterns } from "@/lib/verification/guard/team-patterns";
import type { Assignment, Campaign } from "./campaign";
import { testingSkill } from "./testing-skill";

const MAX_NAME_LENGTH = 120;
const MAX_FILE_LENGTH = 60_000;

const LEAVES_THE_REST = [
  "Leave every other case as it is, and every hook, helper and import that another case relies on. Some of them are a person's.",
  "Never change the code under test, or any build, lint or CI setting.",
  "Do not commit. Leave your changes in the working tree.",
];
const KEEPS_OTHERS =
  "No other test is weakened or changed: not through its set-up, or the mocks, fixtures and helpers that it shares.";

interface Definition extends Remedy, Pick<Campaign, "name" | "disclosure"> {
  /** Begins the title. */
  verb: string;
  rules: string[];
}

export const fixFlakyTest = flakeCampaign({
  name: FIX_FLAKE_CAMPAIGN,
  remedy: "fix",
  verb: "Fix",
  goal: "Make one flaky test case pass every time, by taking away the cause, without making it weaker.",
  disclosure: "An AI agent fixed this test, which an AI agent also wrote. No person has reviewed the fix yet.",
  rules: [
    "Change only that case, and helpers that it alone uses. Keep its name and its place, and add no case.",
    "Keep all its assertions. Coverloop plants small faults in the code, and the case must catch each one that it caught before.",
    "No skip, retry, sleep or longer timeout. It must pass in any order, time zone and locale, and on any date.",
  ],
  checks: [
    "The change takes away the cause of the flakiness. It does not hide it behind a retry, a loop, a wait, a caught error, a condition or a wider tolerance.",
    "The case still runs the real code, and checks all that it checked before, as strictly as before.",
    "The cause lies in the test. Reject the change if it covers up a race or another bug in the code under test.",
    KEEPS_OTHERS,
  ],
});

export const removeFlakyTest: Campaign = {
  ...flakeCampaign({
    name: REMOVE_FLAKE_CAMPAIGN,
    remedy: "remove",
    verb: "Remove",
    goal: "Remove one flaky test case, with the imports and helpers that only it used.",
    disclosure: "Coverloop proposes to remove this test, which an AI agent wrote. No person has reviewed that yet.",
    rules: ["Remove that case and whatever it leaves unused, and nothing else. Add no case."],
    checks: ["The change removes that case and what it leaves unused, and does nothing else.", KEEPS_OTHERS],
  }),
  async draft(git, commit, target) {
    const { path, flaky } = flakyFileOf(target);
    const found = await findCase(git, commit, path, flaky.name);
    // If the case is gone, verification says so.
    return found ? removeCase(git, commit, found) : commit;
  },
};

function flakeCampaign(definition: Definition): Campaign {
  const { name, verb, goal, disclosure, rules } = definition;
  const wording = async (assignment: Assignment): Promise<string> =>
    paragraphs(
      `## Goal\n\n${goal}`,
      `## Rules\n\n${[...rules, ...LEAVES_THE_REST].map((rule) => `- ${rule}`).join("\n")}`,
      definition.remedy === "fix" && `## How tests are written here\n\n${await testingSkill(assignment)}`,
    );
  return {
    name,
    goal,
    disclosure,
    finder: { kind: "search", description: "Merged tests that both passed and failed", find: async () => [] },
    startedBy: "Coverloop starts it when one of its merged tests flakes.",
    title: (_, target) =>
      `${verb} the flaky test "${shortened(flakyFileOf(target).flaky.name.replace(/\s+/g, " "), MAX_NAME_LENGTH)}"`,
    dryRunAction: "would fix a flaky test in",
    labels: [],
    commands: {},
    takesNoReports: true,
    async exampleFiles({ sources }) {
      const files = [flakyFileOf(sources).path];
      return { lint: files, test: files };
    },
    requireVerifiable: (settings) => checkPatterns(settings.guard.patterns),
    wording,
    instructions: async (assignment) => paragraphs(await wording(assignment), await describeFlake(assignment)),
    verify: (request) => verifyFlake(request, definition),
  };
}

async function describeFlake({ git, commit, sources }: Assignment): Promise<string> {
  const { path, flaky } = flakyFileOf(sources);
  const { name, history, reproduction } = flaky;
  const quoted = sources.map(async (file) => {
    const text = await git.readFile(commit, file.path);
    return text !== null && `${codeSpan(file.path)}\n${codeBlock(abridge(text, MAX_FILE_LENGTH))}`;
  });
  return paragraphs(
    `## The flaky case\n\n${describeCase({ name, path })}`,
    history,
    reproduction && `To see it fail:\n${codeBlock(reproduction.command, "sh")}\n${codeBlock(reproduction.message)}`,
    "## The files",
    ...(await Promise.all(quoted)),
  );
}
