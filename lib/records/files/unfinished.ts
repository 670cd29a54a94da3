import type { PullRequestState, Repository, RunStatus, Transaction } from "@/lib/platform/database";
import { UNBLOCK_CAMPAIGN } from "@/lib/settings/campaign-names";
import type { Instalment } from "@/lib/verification/target";

interface LastInstalment {
  path: string;
  functions: string[];
  instalment: Instalment;
  status: RunStatus;
  state: PullRequestState | null;
  closeReason: string | null;
}

/**
 * For each large file that is begun but not done: the number of its next instalment, and the functions that are left.
 * Each branch has a series of its own, since its tests may never reach another.
 */
export async function unfinishedInstalments(
  tx: Transaction,
  repositoryId: string,
  baseBranch: string,
): Promise<Map<string, Instalment>> {
  const rows = await tx.$queryRaw<LastInstalment[]>`
    select distinct on (run.paths[1]) run.paths[1] as path, run.target -> 0 -> 'functions' as functions,
      run.target -> 0 -> 'instalment' as instalment, run.status::text, pull.state::text, "closeReason"
    from "Run" run left join "PullRequest" pull on pull.id = "pullRequestId"
    where run."repositoryId" = ${repositoryId} and run."baseBranch" = ${baseBranch}
      and task = 'write' and run.target -> 0 -> 'instalment' is not null
      and (run.campaign <> ${UNBLOCK_CAMPAIGN} or pull.state = 'merged')
    order by run.paths[1], run."createdAt" desc`;
  return new Map(rows.map((row) => [row.path, after(row)] as const).filter(([, { later }]) => later.length > 0));
}

/** An instalment that was turned down is not tried again, so that it cannot hold up the rest of its file. */
function after({ functions, instalment: { number, later }, status, state, closeReason }: LastInstalment): Instalment {
  const wasTurnedDown = state ? closeReason !== null && closeReason !== "conflict" : status === "rejected";
  if (state === "merged" || wasTurnedDown) return { number: number + 1, later };
  // A run can fail for its own sake, as by running out of time, so the other functions go first.
  return { number, later: status === "failed" ? [...later, ...functions] : [...functions, ...later] };
}

/**
 * The files that need more tests however well they are covered: those with instalments left, and those whose suspected
 * bug has been answered since their last run began.
 */
export async function unfinishedFiles(
  tx: Transaction,
  { id: repositoryId, defaultBranch }: Pick<Repository, "id" | "defaultBranch">,
): Promise<Set<string>> {
  const answered = await tx.$queryRaw<{ path: string }[]>`
    select path from "SuspectedBug" bug join "Run" reporter on reporter.id = "runId", unnest(reporter.paths) path
    where bug."repositoryId" = ${repositoryId} and "resolvedAt" is not null and not exists (
      select from "Run" run
      where run."repositoryId" = ${repositoryId} and run."createdAt" >= "resolvedAt" and task = 'write' and path = any(run.paths))`;
  const begun = await unfinishedInstalments(tx, repositoryId, defaultBranch);
  return new Set([...begun.keys(), ...answered.map(({ path }) => path)]);
}
