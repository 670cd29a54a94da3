import { LOCAL_ADMIN } from "@/lib/auth/local-admin";
import type { OpenRepository } from "@/lib/forge/open-repository";
import { db, type ForgeKind, lock, type PullRequest, type Transaction } from "@/lib/platform/database";
import { listAway } from "./away";
import { Candidates } from "./candidates";

/** `full`: there are candidates, but each is at their limit or away. */
export type ReviewerChoice = { status: "chosen"; reviewer: string } | { status: "full" | "nobody" };

/** Open reviews by login in lower case. A person's limit holds across the repositories of one forge. */
async function countReviews(tx: Transaction, forge: ForgeKind): Promise<Map<string, number>> {
  const rows = await tx.$queryRaw<{ login: string; count: number }[]>`
    select lower(reviewer) as login, count(*)::int
    from "PullRequest" pull join "Repository" repository on repository.id = pull."repositoryId",
      unnest(pull.reviewers) reviewer
    where repository.forge::text = ${forge} and pull.state = 'open' and pull."parentNumber" is null group by 1`;
  return new Map(rows.map(({ login, count }) => [login, count]));
}

/** Who could review, and who has room, at one moment. */
export class ReviewerPool {
  private readonly candidates?: Candidates;

  private constructor(
    private readonly opened: OpenRepository,
    private readonly loads: Map<string, number>,
    private readonly away: Set<string>,
  ) {
    this.candidates = opened.forge.people && new Candidates(opened, opened.forge.people);
  }

  static async load(opened: OpenRepository): Promise<ReviewerPool> {
    const away = await listAway();
    return new ReviewerPool(
      opened,
      await countReviews(db(), opened.repository.forge),
      new Set(away.map(({ login }) => login)),
    );
  }

  isAway(login: string): boolean {
    return this.away.has(login.toLowerCase());
  }

  /** The best candidate with room; within a group, the least busy. Where the forge has no accounts, it is the admin. */
  async choose(
    files: string[],
    except: string[] = [],
    maxOpen = this.opened.settings.reviewers.maxOpen,
  ): Promise<ReviewerChoice> {
    const { forge } = this.opened;
    if (!this.candidates) {
      if (this.isAway(LOCAL_ADMIN)) return { status: "full" };
      return except.includes(LOCAL_ADMIN) ? { status: "nobody" } : { status: "chosen", reviewer: LOCAL_ADMIN };
    }
    let someoneLacksRoom = false;
    for await (const group of this.candidates.groupsFor(files)) {
      for (const login of group.toSorted((a, b) => this.loadOf(a) - this.loadOf(b))) {
        const reviewer = await forge.people?.eligible(login);
        if (!reviewer || except.includes(reviewer)) continue;
        if (!this.isAway(reviewer) && this.loadOf(reviewer) < maxOpen) return { status: "chosen", reviewer };
        someoneLacksRoom = true;
      }
    }
    return { status: someoneLacksRoom ? "full" : "nobody" };
  }

  /** The best candidate who is not away, however many reviews they have. */
  async owner(paths: string[]): Promise<string | null> {
    const choice = await this.choose(paths.slice(0, 1), [], Number.POSITIVE_INFINITY);
    return choice.status === "chosen" ? choice.reviewer : null;
  }

  /** Counts a review that is still to come, in this pool alone. */
  async pencilIn(paths: string[]): Promise<ReviewerChoice> {
    const choice = await this.choose(paths.slice(0, 1));
    if (choice.status === "chosen") this.loads.set(choice.reviewer.toLowerCase(), this.loadOf(choice.reviewer) + 1);
    return choice;
  }

  /** Takes one of the person's places before they are asked. False if another worker has just taken the last. */
  reserve({ id, reviewers }: PullRequest, reviewer: string): Promise<boolean> {
    return db().$transaction(async (tx) => {
      await lock(tx, "reviewer-places");
      const load = (await countReviews(tx, this.opened.repository.forge)).get(reviewer.toLowerCase()) ?? 0;
      if (this.candidates && load >= this.opened.settings.reviewers.maxOpen) return false;
      await tx.pullRequest.update({ where: { id }, data: { reviewers: [...new Set([...reviewers, reviewer])] } });
      return true;
    });
  }

  private loadOf(login: string): number {
    return this.loads.get(login.toLowerCase()) ?? 0;
  }
}
