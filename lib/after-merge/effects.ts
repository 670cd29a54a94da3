// Turns sightings of merged cases into what is stored about them.
import { isDeepStrictEqual } from "node:util";
import { db } from "@/lib/platform/database";
import { shortened } from "@/lib/platform/text";
import type { CaseUpdate, CommitEffects, NewChange } from "@/lib/records/after-merge/case-changes";
import type { Git } from "@/lib/workspace/git";
import { Blame } from "./blame";
import type { Step } from "./history";
import { revertsIn } from "./reverts";
import { diffOf, kindOfChange, type Sighting, updatedCase } from "./sighting";
import { trace, type Walk } from "./trace";

const MAX_MESSAGE_LENGTH = 2000;

export const REWRITTEN = "The history of the default branch was rewritten.";

/** A change that no commit shows, with how it was noticed as its message. */
function noticedAt(commit: string, message: string): Omit<NewChange, "kind" | "diff"> {
  return { commit, author: null, byCoverloop: false, message, changedAt: new Date() };
}

export async function effectsOfStep(walk: Walk, step: Step): Promise<CommitEffects> {
  const { git, scope } = walk;
  const { id: commit, committedAt: changedAt } = step.commit;
  const sightings = await trace(walk, step.commit);
  const lost = sightings.filter((each) => kindOfChange(each) === "removed").map(({ stored }) => stored);
  const reverts = await revertsIn(walk, step, lost);

  const blame = new Blame(git, scope.repositoryId, step);
  const cases: CaseUpdate[] = [];
  for (const sighting of sightings) {
    const { stored } = sighting;
    const kind = kindOfChange(sighting);
    const cause = kind && (await blame.causeOf(sighting));
    const arrival = stored.isAwaited && { isAwaited: false, arrivedIn: commit };
    const updated = { ...updatedCase(sighting, cause?.byCoverloop ?? false), ...arrival };
    if (!kind) {
      if (!isDeepStrictEqual(updated, stored)) cases.push({ updated });
      continue;
    }
    const origin = cause
      ? {
          ...{ commit: cause.commit.id, author: cause.commit.author, byCoverloop: cause.byCoverloop, changedAt },
          message: shortened(cause.commit.message, MAX_MESSAGE_LENGTH),
        }
      : noticedAt(commit, REWRITTEN);
    const isReverted = kind === "removed" && reverts.get(stored.pullRequestId);
    cases.push({ updated, change: { ...origin, kind: isReverted ? "reverted" : kind, diff: diffOf(sighting) } });
  }
  return { commit, cases, reverts, endedFlakeIds: await flakesEndedBy(git, commit, cases) };
}

/** The effects of looking for cases in one commit, with no history to say who changed them. */
export async function effectsOfLook(
  git: Git,
  commit: string,
  sightings: Sighting[],
  { message, isDefaultBranch }: { message: string; isDefaultBranch: boolean },
): Promise<CommitEffects> {
  const cases = sightings.flatMap((sighting): CaseUpdate[] => {
    const kind = kindOfChange(sighting);
    const updated = { ...updatedCase(sighting, false), ...(isDefaultBranch && { isAwaited: false }) };
    if (kind) return [{ updated, change: { ...noticedAt(commit, message), kind, diff: "" } }];
    return isDeepStrictEqual(updated, sighting.stored) ? [] : [{ updated }];
  });
  return { commit, cases, reverts: new Map(), endedFlakeIds: await flakesEndedBy(git, commit, cases) };
}

/** A flake belongs to the code that showed it. One that was seen after an edit is of the edited case, and stands. */
async function flakesEndedBy(git: Git, commit: string, cases: CaseUpdate[]): Promise<number[]> {
  const states = new Map(cases.filter(({ change }) => change).map(({ updated }) => [updated.id, updated.state]));
  if (states.size === 0) return [];
  const ended: number[] = [];
  for (const flake of await db().flake.findMany({ where: { caseId: { in: [...states.keys()] }, endedAt: null } }))
    if (states.get(flake.caseId) === "removed" || !(await git.isAncestor(commit, flake.commit))) ended.push(flake.id);
  return ended;
}
