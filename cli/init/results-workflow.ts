import path from "node:path";
import { stringify } from "yaml";
import { isTestFile } from "@/lib/languages/test-files";
import type { CommandName } from "@/lib/settings/repository-config";
import { layoutOf } from "@/lib/toolchains/findings";
import { commandForCi } from "@/lib/toolchains/for-ci";
import {
  folderFor,
  moduleOf,
  placeholdersFor,
  type Recipe,
  recipeFor,
  samplesOfModules,
} from "@/lib/workspace/modules";
import { fillPlaceholders, inFolder, shellQuote } from "@/lib/workspace/placeholders";
import { expression, needsMac } from "./serverless-steps";
import { toolSteps } from "./tool-steps";
import { COVERLOOP_VARIABLES, SIMULATOR } from "./upload-workflow";
import type { Workflow, WorkflowContext } from "./workflow";

const HEADER = `# Sends test results to Coverloop, which shows from them the regressions that its tests catch, and their flakes.
# In the repository's Actions settings, add the variables COVERLOOP_URL and COVERLOOP_REPOSITORY
# and the secret COVERLOOP_TOKEN. The job is skipped until COVERLOOP_URL is set, and for forks, which get no secret.
# If another job already runs the tests, have it write the report, move the sending step there, and delete this file.
`;

/** The default checkout of a pull request is a merge that nobody made, and that changes with the base. */
const HEAD = "github.event.pull_request.head.sha || github.sha";
const IS_FROM_HERE =
  "github.event_name == 'push' || github.event.pull_request.head.repo.full_name == github.repository";

const SEND = `send() {
  if [ -z "$COVERLOOP_TOKEN" ]; then echo "This run has no secrets, so nothing is sent." && return; fi
  for report in "$@"; do
    case "$report" in
      *.xcresult) if [ -d "$report" ]; then xcrun xcresulttool get test-results tests --path "$report"; fi ;;
      *) if [ -d "$report" ]; then find "$report" -name '*.xml' -exec cat {} +; elif [ -f "$report" ]; then cat "$report"; fi ;;
    esac
  done > "$RUNNER_TEMP/results"
  if [ ! -s "$RUNNER_TEMP/results" ]; then echo "The tests wrote no report, so nothing is sent." && return; fi
  gzip --force "$RUNNER_TEMP/results"
  labels=$(jq -rn '@uri "branch=\\(env.BRANCH)&variant=\\(env.VARIANT)" + if env.FOLDER then @uri "&folder=\\(env.FOLDER)" else "" end')
  curl --silent --show-error --fail-with-body --retry 3 \\
    --header "Authorization: Bearer $COVERLOOP_TOKEN" \\
    --request POST --upload-file "$RUNNER_TEMP/results.gz" \\
    "\${COVERLOOP_URL%/}/api/v1/repositories/$COVERLOOP_REPOSITORY/test-results?commit=$(git rev-parse HEAD)&$labels"
}`;

/** How one module's tests are run. The commands and the reports' words are for a shell at the root. */
interface Testing {
  setup?: string;
  build?: string;
  test: string;
  reports: string[];
  folder: string;
}

function testingOf(recipe: Recipe, testFiles: string[]): Testing[] {
  const { commands, vars, folder, testResults } = recipe;
  const placeholders = placeholdersFor({ destination: SIMULATOR, ...vars });
  const line = (name: CommandName): string | undefined =>
    commands[name] && fillPlaceholders(commands[name], placeholders);
  const fromRoot = (name: CommandName, text = line(name)): string | undefined =>
    text && inFolder(folderFor(recipe, name), text);
  const file = '"$RUNNER_TEMP/test-report"';
  const reporting = commandForCi({ test: line("test"), coverage: line("coverage"), testResults, testFiles }, file);
  if (!reporting) return [];
  const reports = reporting.outputs.map((output) =>
    output === file ? file : shellQuote(`./${path.posix.join(folder, output)}`),
  );
  return [
    { setup: fromRoot("setup"), build: fromRoot("build"), test: inFolder(folder, reporting.command), reports, folder },
  ];
}

function everyTesting({ project, config }: WorkflowContext): Testing[] {
  const layout = layoutOf(config);
  const tests = project.files.filter(isTestFile);
  // Gradle's subprojects have commands of their own, even those with no coverage report.
  const ofOwnCommands = layout.commands.test ? [] : tests.filter((file) => moduleOf(layout, file));
  const samples = [undefined, ...samplesOfModules(layout, tests), ...ofOwnCommands];
  const recipes = new Map(
    samples.map((file) => recipeFor(layout, file)).map((recipe) => [JSON.stringify(recipe), recipe]),
  );
  const all = [...recipes.values()].flatMap((recipe) => testingOf(recipe, project.files));
  return [...new Map(all.map((testing) => [testing.test, testing])).values()];
}

/** Each module's results are sent before the next one's tests, which may write to the same place. */
function testAndSend({ build, test, reports, folder }: Testing): object[] {
  const evenAfterFailure = { if: expression("!cancelled()") };
  return [
    {
      name: `Test ${folder}`.trim(),
      ...evenAfterFailure,
      run: [`rm -rf ${reports.join(" ")}`, build ?? [], test].flat().join("\n"),
    },
    {
      name: "Send the test results to Coverloop",
      ...evenAfterFailure,
      // An outage of Coverloop must not turn a pull request red.
      "continue-on-error": true,
      shell: "bash",
      env: {
        ...COVERLOOP_VARIABLES,
        BRANCH: expression("github.head_ref || github.ref_name"),
        // The index tells the jobs of a matrix apart, if this step is moved into one.
        VARIANT: `${expression("github.job")} ${expression("runner.os")} ${expression("strategy.job-index")}`,
        ...(folder && { FOLDER: folder }),
      },
      run: `${SEND}\nsend ${reports.join(" ")}\n`,
    },
  ];
}

export const resultsWorkflow: Workflow = {
  path: ".github/workflows/coverloop-test-results.yml",

  text(context) {
    const all = everyTesting(context);
    if (all.length === 0) return undefined;
    const steps = [
      { uses: "actions/checkout@v7", with: { ref: expression(HEAD), "persist-credentials": false } },
      ...toolSteps(context),
      ...[...new Set(all.flatMap(({ setup }) => setup ?? []))].map((run) => ({ name: "Set up", run })),
      ...all.flatMap(testAndSend),
    ];
    const workflow = {
      name: "Coverloop test results",
      on: { push: { branches: [context.defaultBranch.replace(/[+!]/g, "\\$&")] }, pull_request: {} },
      permissions: { contents: "read" },
      jobs: {
        tests: {
          if: `vars.COVERLOOP_URL != '' && (${IS_FROM_HERE})`,
          "runs-on": needsMac(context) ? "macos-latest" : "ubuntu-latest",
          steps,
        },
      },
    };
    return HEADER + stringify(workflow, { lineWidth: 0, aliasDuplicateObjects: false });
  },
};
