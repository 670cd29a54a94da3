import type { Git } from "@/lib/workspace/git";

export interface Commit {
  id: string;
  parents: string[];
  date: Date;
  author: string;
  email: string;
  subject: string;
  /** Its author and the time of writing, which an amend and a rebase keep. */
  origin: string;
}

/** How commits follow one another. */
export interface CommitOrder {
  /** Whether `later` descends from `earlier`, or has taken its place on their branch. */
  precedes(earlier: string, later: string): boolean;
  /** Sorts by date, with every commit after its ancestors. */
  compare(one: string, other: string): number;
}

/** The commit that GitHub makes to test a pull request. The person's own is its second parent. */
const TEST_MERGE = /^Merge [0-9a-f]{40} into [0-9a-f]{40}$/;

async function listCommits(git: Git, args: string[]): Promise<Commit[]> {
  const format = "--format=%H%x00%P%x00%ct%x00%an%x00%ae%x00%at%x00%s";
  const lines = (await git.run(["rev-list", "--no-commit-header", format, ...args])).split("\n").filter(Boolean);
  return lines.map((line) => {
    const [id = "", parents = "", time, author = "", email = "", written, subject = ""] = line.split("\0");
    const date = new Date(Number(time) * 1000);
    return {
      id,
      parents: parents.split(" ").filter(Boolean),
      date,
      author,
      email,
      subject,
      origin: `${email} ${written}`,
    };
  });
}

function workOf({ id, parents, subject }: Commit): string {
  return (TEST_MERGE.test(subject) && parents[1]) || id;
}

/** The history between some tested commits, read once, so that comparing two of them starts no process. */
export class CommitGraph implements CommitOrder {
  private readonly commits = new Map<string, Commit>();
  private readonly places: Map<string, number>;
  private readonly bits: Map<string, bigint>;
  /** For each commit, the bits of the tested commits that hold it. */
  private readonly heldBy = new Map<string, bigint>();
  private readonly times = new Map<string, number>();
  private readonly replacements = new Map<string, boolean>();

  /** `branches` has the branch of each tested commit, in the order in which they were tested. Unknown ones are left out. */
  static async load(git: Git, branches: Map<string, string | null>): Promise<CommitGraph> {
    const tested = await listCommits(git, ["--no-walk", "--ignore-missing", ...branches.keys()]);
    const tips = [...new Set(tested.flatMap((commit) => [commit.id, workOf(commit)]))];
    if (tips.length === 0) return new CommitGraph([], branches);
    const base = await git.ask(["merge-base", "--octopus", ...tips]);
    return new CommitGraph(
      await listCommits(git, ["--topo-order", ...tips, ...(base ? ["--not", `${base}^@`] : [])]),
      branches,
    );
  }

  /** In `history`, children come before their parents. */
  private constructor(
    history: Commit[],
    private readonly branches: Map<string, string | null>,
  ) {
    this.places = new Map([...branches.keys()].map((id, index) => [id, index]));
    this.bits = new Map([...this.places].map(([id, index]) => [id, 1n << BigInt(index)]));
    for (const commit of history) {
      const holders = (this.heldBy.get(commit.id) ?? 0n) | (this.bits.get(commit.id) ?? 0n);
      this.commits.set(commit.id, commit);
      for (const id of [commit.id, ...commit.parents]) this.heldBy.set(id, (this.heldBy.get(id) ?? 0n) | holders);
    }
    for (const { id, date, parents } of history.toReversed())
      this.times.set(id, Math.max(date.getTime(), ...parents.map((parent) => (this.times.get(parent) ?? 0) + 1)));
  }

  has(id: string): boolean {
    return this.commits.has(id);
  }

  /** The commit as its author made it. */
  describe(id: string): Commit {
    const commit = this.commits.get(id) as Commit;
    return this.commits.get(workOf(commit)) ?? commit;
  }

  branchOf(id: string): string | null {
    return this.branches.get(id) ?? null;
  }

  compare = (one: string, other: string): number =>
    (this.times.get(one) ?? 0) - (this.times.get(other) ?? 0) ||
    (this.places.get(one) ?? 0) - (this.places.get(other) ?? 0);

  precedes(earlier: string, later: string): boolean {
    if (this.compare(earlier, later) >= 0) return false;
    if (this.holds(later, earlier)) return true;
    if (this.branchOf(earlier) !== this.branchOf(later)) return false;
    const key = `${earlier} ${later}`;
    const isReplaced = this.replacements.get(key) ?? this.isReplaced(earlier, later);
    this.replacements.set(key, isReplaced);
    return isReplaced;
  }

  private holds(tested: string, ancestor: string): boolean {
    return ((this.heldBy.get(ancestor) ?? 0n) & (this.bits.get(tested) ?? 0n)) !== 0n;
  }

  /** A branch's name is used again for other work, so the later commit must also hold a rewrite of the earlier one's work. */
  private isReplaced(earlier: string, later: string): boolean {
    if (this.holds(later, this.describe(earlier).id)) return true;
    const rewritten = new Set(this.onlyIn(later, earlier).map(({ origin }) => origin));
    return this.onlyIn(earlier, later).some(({ origin }) => rewritten.has(origin));
  }

  private onlyIn(tested: string, other: string): Commit[] {
    const own: Commit[] = [];
    const reached = new Set([tested]);
    for (const id of reached) {
      const commit = this.commits.get(id);
      if (!commit || this.holds(other, id)) continue;
      own.push(commit);
      for (const parent of commit.parents) reached.add(parent);
    }
    return own;
  }
}
