import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { Command, Option } from "commander";
import { z } from "zod";
import { CoverloopError, isLasting } from "@/lib/platform/errors";
import { listProblems } from "@/lib/settings/problems";
import { jsonOption } from "../options";
import { printProgress, printResult } from "../output";
import { classify, type Input } from "../upload/classify";
import { type Destination, sendReport, waitUntilSettled } from "../upload/client";
import { checkedOutCommit, findOrigin, findRun, findVariant, type Origin } from "../upload/origin";
import { prepareReport } from "../upload/report-file";
import { prepareBundleResults, prepareResults } from "../upload/results-file";
import { describeRefusal, type Sent, summarise } from "../upload/summary";

interface Options extends Origin {
  url?: string;
  repository?: string;
  date?: string;
  folder?: string;
  variant?: string;
  wait?: boolean;
  json?: boolean;
}

export const command = new Command("upload")
  .description("send coverage reports and test results from CI, with the repository's token in COVERLOOP_TOKEN")
  .argument(
    "<reports...>",
    "coverage reports or test results, plain or gzipped, folders of JUnit XML, or .xcresult bundles",
  )
  .addOption(new Option("--url <address>", "the dashboard's address").env("COVERLOOP_URL"))
  .addOption(new Option("--repository <id>", "the repository's id in the dashboard").env("COVERLOOP_REPOSITORY"))
  .option("--commit <hash>", "the commit that was measured (default: from CI's variables, else git)")
  .option("--branch <name>", "its branch (default: from CI's variables, else git)")
  .option("--date <date>", "the date of a past report, such as 2026-03-01; without --commit, it picks the commit")
  .option("--folder <path>", "for a module's report, the folder from which its paths start")
  .addOption(
    new Option(
      "--variant <name>",
      "for test results, the job or platform (default: this system and CI's name for the job)",
    ).env("COVERLOOP_VARIANT"),
  )
  .option("--wait", "wait until a worker has recorded it, and list the paths that are no tracked file")
  .addOption(jsonOption())
  .action(async (reports: string[], options: Options) => {
    const destination = destinationOf(options);
    const scratch = await mkdtemp(path.join(tmpdir(), "coverloop-upload-"));
    const sent: Sent[] = [];
    const problems: CoverloopError[] = [];
    try {
      // One bad file must not keep the others from being sent.
      for (const report of reports)
        sent.push(
          ...(await send(await classify(report), destination, options, scratch).catch(
            noteIn(problems, reports.length > 1 ? report : undefined),
          )),
        );
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
    const settled: Sent[] = [];
    for (const each of sent) settled.push(options.wait ? await waitUntilSettled(destination, each) : each);
    const refusals = settled.filter(({ receipt }) => receipt.state === "refused").map(describeRefusal);
    const causes = [...problems.map(({ message }) => message), ...refusals];
    if (causes.length > 0) throw new CoverloopError(problems[0]?.code ?? "bad-input", causes.join("\n"));
    const receipts = settled.map(({ receipt }) => receipt);
    printResult(options, { ...receipts[0], receipts }, () => settled.map(summarise).join("\n"));
  });

/** A fault of the report is noted. An outage would hold up every further report too. */
function noteIn(problems: CoverloopError[], name?: string): (error: unknown) => [] {
  return (error) => {
    if (!isLasting(error)) throw error;
    // The server does not know a report's name.
    problems.push(
      name && !error.message.includes(name) ? new CoverloopError(error.code, `${name}: ${error.message}`) : error,
    );
    return [];
  };
}

async function send(input: Input, destination: Destination, options: Options, scratch: string): Promise<Sent[]> {
  const { date, folder } = options;
  const coverage = async (file: string): Promise<Sent[]> => [
    await sendReport(destination, "reports", file, { ...(await originOf(options)), date, folder }),
  ];
  const results = async (file: string): Promise<Sent[]> => {
    if (date && !options.commit)
      throw new CoverloopError("bad-input", "A date does not say which commit test results are for.", "Give --commit.");
    return [await sendReport(destination, "test-results", file, await resultsLabelsOf(options))];
  };
  if (input.kind === "results") return results(await prepareResults(input.path, input.files, scratch));
  if (input.kind === "coverage") return coverage(await prepareReport(input.path, scratch));

  // A bundle need not hold both. Its results go first, since the coverage of a red run may be refused.
  const missing: CoverloopError[] = [];
  const file = await prepareReport(input.path, scratch).catch(noteIn(missing));
  const ofResults = await prepareBundleResults(input.path, scratch).then(results).catch(noteIn(missing));
  const sent = [...(typeof file === "string" ? await coverage(file) : []), ...ofResults];
  if (sent.length === 0) throw missing[0];
  for (const { message } of missing) printProgress(message);
  return sent;
}

function destinationOf({ url, repository }: Options): Destination {
  const given = z.string("is not set").trim().min(1, { error: "is empty", abort: true });
  const { data, error } = z
    .object({
      COVERLOOP_URL: given.pipe(
        z.url({ protocol: /^https?$/, error: "expected an address such as https://coverloop.example.com" }),
      ),
      COVERLOOP_REPOSITORY: given,
      COVERLOOP_TOKEN: given.regex(/^[!-~]+$/, "expected the token alone"),
    })
    .safeParse({ COVERLOOP_URL: url, COVERLOOP_REPOSITORY: repository, COVERLOOP_TOKEN: process.env.COVERLOOP_TOKEN });
  if (data) return { url: data.COVERLOOP_URL, repository: data.COVERLOOP_REPOSITORY, token: data.COVERLOOP_TOKEN };
  throw new CoverloopError(
    "setup",
    `Cannot tell where to send the report:\n${listProblems(error)}`,
    "Set these variables; docs/reports.md says to what.",
  );
}

/** What is checked out now says nothing about a report for another commit or date. */
async function originOf({ commit, branch, date }: Options): Promise<Origin> {
  const found = await findOrigin(process.cwd(), process.env);
  const isCheckedOut = commit ? found.commit?.startsWith(commit.toLowerCase()) : !date;
  return isCheckedOut ? { commit: found.commit, branch: branch ?? found.branch } : { commit, branch };
}

/** Test results are of the commit that the tests ran on, on whichever branch. */
async function resultsLabelsOf({
  commit,
  branch,
  variant,
  folder,
}: Options): Promise<Record<string, string | undefined>> {
  const found = await findOrigin(process.cwd(), process.env);
  const ranOn = (await checkedOutCommit(process.cwd())) ?? found.commit;
  const isThisBuild = !commit || [ranOn, found.commit].some((each) => each?.startsWith(commit.toLowerCase()));
  return {
    commit: commit ?? ranOn,
    branch: branch ?? (isThisBuild ? found.branch : undefined),
    variant: variant ?? findVariant(process.env),
    // A variant that was only guessed may be that of several jobs.
    run: variant ? undefined : findRun(process.env),
    folder,
  };
}
