import { cached } from "@/lib/forge/cached-answers";
import type { People } from "@/lib/forge/forge";
import type { OpenRepository } from "@/lib/forge/open-repository";
import { DAY_MS } from "@/lib/platform/time";
import { contentId } from "@/lib/workspace/changes";
import { type Author, authorsOf, BLAME_INPUTS, commitBy } from "./blame";
import { readOwners } from "./code-owners";

const MAX_AUTHORS = 10;

/** Groups of people who could review some files, the best group first. Nothing is looked up until it is needed. */
export class Candidates {
  private owners?: Promise<(file: string) => string[]>;

  constructor(
    private readonly opened: OpenRepository,
    private readonly people: People,
  ) {}

  /** Each author alone, file by file, then the code owners, then the fallback team. */
  async *groupsFor(files: string[]): AsyncGenerator<string[]> {
    const { mirror, tip, settings } = this.opened;
    for (const file of files) for (const login of await this.authors(file)) yield [login];
    this.owners ??= readOwners(mirror.git, tip);
    for (const file of files) yield await this.loginsOf((await this.owners)(file));
    if (settings.reviewers.fallbackTeam) yield await this.people.membersOf(settings.reviewers.fallbackTeam);
  }

  /** By their lines, added up over all the addresses that lead to one account. */
  private async authors(file: string): Promise<string[]> {
    const { repository, mirror, tip } = this.opened;
    const version = await contentId(mirror.git, tip, [file, ...BLAME_INPUTS]);
    return cached({ repositoryId: repository.id, about: ["authors", version], keepMs: 7 * DAY_MS }, async () => {
      const lines = new Map<string, number>();
      for (const author of (await authorsOf(mirror.git, tip, file)).slice(0, MAX_AUTHORS)) {
        const login = await this.loginOf(author);
        if (login) lines.set(login, (lines.get(login) ?? 0) + author.lines);
      }
      return [...lines].sort(([, a], [, b]) => b - a).map(([login]) => login);
    });
  }

  private async loginOf({ email, commits }: Pick<Author, "email" | "commits">): Promise<string | null> {
    const { mirror, tip } = this.opened;
    const proper = commits[email] ?? (await commitBy(mirror.git, tip, email));
    let login = await this.people.loginOf(email, proper);
    for (const [used, commit] of Object.entries(commits)) login ??= await this.people.loginOf(used, commit);
    return login;
  }

  private async loginsOf(owners: string[]): Promise<string[]> {
    const logins: string[] = [];
    for (const owner of owners) {
      if (owner.includes("/")) logins.push(...(await this.people.membersOf(owner)));
      else
        logins.push(
          owner.startsWith("@") ? owner.slice(1) : ((await this.loginOf({ email: owner, commits: {} })) ?? ""),
        );
    }
    return logins.filter(Boolean);
  }
}
