import { stringify } from "yaml";
import type { CommandName } from "@/lib/settings/repository-config";
import { layoutOf } from "@/lib/toolchains/findings";
import { folderFor, placeholdersFor, type Recipe, recipeFor, samplesOfModules } from "@/lib/workspace/modules";
import { fillPlaceholders, inFolder, shellQuote } from "@/lib/workspace/placeholders";
import { expression } from "./serverless-steps";
import { toolSteps } from "./tool-steps";
import type { Workflow, WorkflowContext } from "./workflow";

const HEADER = `# Sends the coverage of each merge to Coverloop.
# In the repository's Actions settings, add the variables COVERLOOP_URL and COVERLOOP_REPOSITORY
# and the secret COVERLOOP_TOKEN. The job is skipped until COVERLOOP_URL is set.
# If another job already runs the tests with coverage, move the last step there and delete this file.
`;

export const COVERLOOP_VARIABLES = {
  COVERLOOP_URL: expression("vars.COVERLOOP_URL"),
  COVERLOOP_REPOSITORY: expression("vars.COVERLOOP_REPOSITORY"),
  COVERLOOP_TOKEN: expression("secrets.COVERLOOP_TOKEN"),
};

export const SIMULATOR = "platform=iOS Simulator,name=iPhone 17";

const SEND = `branch=$(jq -rn 'env.GITHUB_REF_NAME | @uri')
send() {
  report=$1
  case "\${report%/}" in *.xcresult)
    xcrun xccov view --report --json "$report" > "$RUNNER_TEMP/xccov.json"
    report="$RUNNER_TEMP/xccov.json"
  esac
  gzip -cdf < "$report" | gzip > "$RUNNER_TEMP/coverage.gz"
  curl --silent --show-error --fail-with-body --retry 3 \\
    --header "Authorization: Bearer $COVERLOOP_TOKEN" \\
    --request POST --upload-file "$RUNNER_TEMP/coverage.gz" \\
    "\${COVERLOOP_URL%/}/api/v1/repositories/$COVERLOOP_REPOSITORY/reports?commit=$GITHUB_SHA&branch=$branch\${2:+&folder=$2}"
}`;

/** How one of the repository's reports is made. The commands are for a shell at the root. */
interface Measuring {
  lines: Partial<Record<CommandName, string>>;
  report: string;
  folder: string;
}

function measuringOf(recipe: Recipe): Measuring[] {
  const { commands, vars, coverageReport, folder } = recipe;
  if (!coverageReport) return [];
  const placeholders = placeholdersFor({ destination: SIMULATOR, ...vars });
  const line = (name: CommandName): string | undefined =>
    commands[name] && inFolder(folderFor(recipe, name), fillPlaceholders(commands[name], placeholders));
  const lines = { setup: line("setup"), build: commands.coverage && line("build"), coverage: line("coverage") };
  return [{ lines, report: coverageReport, folder }];
}

function everyMeasuring({ project, config }: WorkflowContext): Measuring[] {
  const layout = layoutOf(config);
  const samples = [undefined, ...samplesOfModules(layout, project.files)];
  const all = samples.flatMap((file) => measuringOf(recipeFor(layout, file)));
  return [...new Map(all.map((measuring) => [JSON.stringify(measuring), measuring])).values()];
}

function sendStep(all: Measuring[]): object {
  const calls = all.map(({ report, folder }) => {
    const call = `send ${shellQuote(report)}${folder && ` ${shellQuote(encodeURIComponent(folder))}`}`;
    // A module with no tests yet may write no report.
    return all.length > 1 ? `if [ -s ${shellQuote(report)} ]; then ${call}; fi` : call;
  });
  return {
    name: "Send the coverage to Coverloop",
    shell: "bash",
    env: COVERLOOP_VARIABLES,
    run: `${[SEND, ...calls].join("\n")}\n`,
  };
}

/** The reports go together at the end, so that a failed module leaves no partial coverage of the commit. */
function measureAndSend(all: Measuring[]): object[] {
  const isOverwritten = (index: number): boolean =>
    all.slice(index + 1).some(({ report }) => report === all[index]?.report);
  const kept = all.map((each, index) => (isOverwritten(index) ? { ...each, report: `${each.report}.${index}` } : each));
  const step = (name: string, run: string | undefined): object[] => (run ? [{ name, run }] : []);
  return [
    ...[...new Set(all.map(({ lines }) => lines.setup))].flatMap((line) => step("Set up", line)),
    ...all.flatMap(({ lines, report, folder }, index) => [
      ...step(`Build ${folder}`.trim(), lines.build),
      ...step(`Measure ${folder || "coverage"}`, lines.coverage),
      ...(isOverwritten(index)
        ? step("Keep the report", `cp ${shellQuote(report)} ${shellQuote(`${report}.${index}`)}`)
        : []),
    ]),
    sendStep(kept),
  ];
}

/** Uploads with curl alone, so that CI installs nothing of Coverloop's. */
export const uploadWorkflow: Workflow = {
  path: ".github/workflows/coverloop-coverage.yml",

  text(context) {
    const { kind, config, defaultBranch } = context;
    const all = everyMeasuring(context);
    if (all.length === 0) return undefined;
    const needsMac =
      config.runner === "macos" || kind === "SwiftPM" || all.some(({ report }) => /\.xcresult\/?$/.test(report));
    const steps = [
      { uses: "actions/checkout@v7", with: { "persist-credentials": false } },
      ...toolSteps(context),
      ...measureAndSend(all),
    ];
    const workflow = {
      name: "Coverloop coverage",
      on: { push: { branches: [defaultBranch.replace(/[+!]/g, "\\$&")] } },
      permissions: { contents: "read" },
      jobs: {
        coverage: { if: "vars.COVERLOOP_URL != ''", "runs-on": needsMac ? "macos-latest" : "ubuntu-latest", steps },
      },
    };
    return HEADER + stringify(workflow, { lineWidth: 0 });
  },
};
