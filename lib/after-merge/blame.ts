// Says who changed a merged case, and in which commit.
import { casesOf } from "@/lib/languages/find-cases";
import type { PrintedCase, PrintedFile } from "@/lib/languages/printed-cases";
import { db, type PullRequest } from "@/lib/platform/database";
import { COMMITTER } from "@/lib/workspace/changes";
import type { Git } from "@/lib/workspace/git";
import { type Commit, readVersions, type Step, subjectOf, type Versions } from "./history";
import type { Sighting } from "./sighting";

export interface Cause {
  commit: Commit;
  byCoverloop: boolean;
}

/** One step can change thousands of cases, so this keeps what it has read. */
export class Blame {
  private readonly changes = new Map<string, { commit: Commit; versions: Versions }[]>();
  private readonly causes = new Map<Commit, Cause>();

  constructor(
    private readonly git: Git,
    private readonly repositoryId: string,
    private readonly step: Step,
  ) {}

  /** In a merge, it is the commit on the merged branch. Undefined if no commit of a leap shows the change. */
  async causeOf(sighting: Sighting): Promise<Cause | undefined> {
    const { stored, now } = sighting;
    const changes = await this.changesTo([stored.path, now?.path ?? stored.path]);
    const brought = changes.find(({ versions }) => shows(versions, sighting))?.commit;
    const commit = brought ?? (this.step.isLeap ? undefined : this.step.commit);
    if (!commit) return undefined;
    const cause = this.causes.get(commit) ?? { commit, byCoverloop: await this.isOurs(commit) };
    this.causes.set(commit, cause);
    return cause;
  }

  private async changesTo(paths: string[]): Promise<{ commit: Commit; versions: Versions }[]> {
    const key = paths.join("\0");
    const known = this.changes.get(key);
    if (known) return known;
    const changes = [];
    for (const commit of this.step.brought) {
      const files = commit.files.filter(({ path }) => paths.includes(path));
      if (files.length > 0) changes.push({ commit, versions: await readVersions(this.git, files) });
    }
    this.changes.set(key, changes);
    return changes;
  }

  private async isOurs(commit: Commit): Promise<boolean> {
    if (commit.email === COMMITTER.email) return true;
    const squashed = await squashedIn(this.repositoryId, commit);
    return squashed !== undefined && squashed.ownership !== "theirs";
  }
}

/** Whether the change brings in the case's new code, or takes away a running case of its name. */
function shows({ before, after }: Versions, { stored, now }: Sighting): boolean {
  const isIt = ({ runs, fingerprint, name }: PrintedCase): boolean =>
    runs && (now?.runs ? fingerprint === now.fingerprint : name === stored.name);
  const count = (files: Map<string, PrintedFile>): number => casesOf(files).filter(isIt).length;
  return now?.runs ? count(after) > count(before) : count(after) < count(before);
}

/** The pull request of ours that this commit squashes. Such a commit has the forge's account as its author. */
export async function squashedIn(
  repositoryId: string,
  commit: Commit,
): Promise<Pick<PullRequest, "id" | "ownership"> | undefined> {
  const [, title, number] = subjectOf(commit).match(/^(.*) \(#(\d{1,9})\)$/) ?? [];
  if (!number) return undefined;
  const where = { repositoryId, number: Number(number), title };
  return (await db().pullRequest.findFirst({ where, select: { id: true, ownership: true } })) ?? undefined;
}
