import { followMerged } from "@/lib/after-merge/follow-merged";
import { readPullRequest } from "@/lib/insights/pulls/pull-request";
import { db } from "@/lib/platform/database";
import { recordEnd } from "@/lib/records/pulls/pull-requests";
import { connectRepository } from "@/lib/records/repositories";
import { COMMITTER } from "@/lib/workspace/changes";
import { writeFiles } from "./folders";
import { gitRepository } from "./git";

export const CART_TEST = "test/cart.test.ts";

/** A test file with a case of three lines for each name. No two cases are alike. */
export const suite = (title, ...names) =>
  `describe("${title}", () => {\n${names.map((name) => `  it("${name}", () => {\n    expect(cart.${name}(${name}Input)).toBe(${name}Output);\n  });\n`).join("")}});\n`;

/** A local repository in which pull requests are recorded and merged by hand, with no agent and no lifecycle. */
export async function followedApp(files = {}) {
  const app = gitRepository({ ".coverloop.yml": "commands:\n  test: node --test\n", ...files });
  const { git, folder } = app;
  const repository = await connectRepository({ name: "shop", forge: "local", location: folder, defaultBranch: "main" });
  const repositoryId = repository.id;
  let count = 0;

  const commitAs = (author, changes, message) => {
    writeFiles(folder, changes);
    git("add", "--all");
    git("commit", "--quiet", "--author", author, "--message", message);
    return git("rev-parse", "HEAD");
  };
  const follow = () => followMerged(repositoryId, new AbortController().signal);
  const afterMerge = async ({ number }) => (await readPullRequest(repositoryId, number, "me")).afterMerge;

  async function open(changes, { baseBranch = "main", title = "Add tests for the cart", ...row } = {}) {
    const [number, branch] = [++count, `coverloop/tests-${count}`];
    git("checkout", "--quiet", "-b", branch, baseBranch);
    const head = commitAs(`${COMMITTER.name} <${COMMITTER.email}>`, changes, title);
    git("checkout", "--quiet", baseBranch);
    const diff = `${git("diff-tree", "-p", "--no-renames", baseBranch, head)}\n`;
    const added = diff.split("\n").filter((line) => /^\+(?!\+)/.test(line));
    const digest = {
      ...{ facts: {}, checks: [], seenAt: new Date(), everGreen: true, measuredFor: head, sources: [], sourceId: "" },
      ...{ additions: added.length, deletions: 0, testFiles: Object.keys(changes).length, testLines: added.length },
      testCases: added.filter((line) => line.includes(" it(")).length,
      ...{ executableLines: 100, coveredBefore: 10, coveredAfter: 70 },
    };
    const work = { repositoryId, campaign: "unit-tests", paths: ["src/cart.ts"], baseBranch, number, branch, title };
    return db().pullRequest.create({
      data: { ...work, head, ourHeads: [head], diff, body: "", digest: { create: digest }, ...row },
    });
  }

  /** Merges in git as GitHub would, and deletes the branch. Returns the commit. */
  function land({ number, title, branch, head, baseBranch }, method = "merge") {
    git("checkout", "--quiet", baseBranch);
    if (method === "merge") git("merge", "--quiet", "--no-ff", "-m", `Merge pull request #${number}`, branch);
    if (method === "rebase") git("cherry-pick", "-x", head);
    if (method === "squash") {
      git("merge", "--quiet", "--squash", branch);
      commitAs("coverloop-shop[bot] <bot@example.com>", {}, `${title} (#${number})`);
    }
    git("branch", "--quiet", "-D", branch);
    return git("rev-parse", "HEAD");
  }

  return {
    ...{ ...app, repository, commitAs, follow, afterMerge, open, land },
    async merge(changes, { method, ...options } = {}) {
      const pull = await open(changes, options);
      const commit = land(pull, method);
      await recordEnd(pull, { state: "merged" });
      return { ...pull, commit };
    },
    /** Follows the branch, and gives the pull request's state with that of each case. */
    async states(pull) {
      await follow();
      const { state, cases } = await afterMerge(pull);
      return `${state}: ${cases.map((each) => `${each.name} ${each.state}`).join(", ")}`;
    },
    changes: async (pull) => (await afterMerge(pull)).cases.flatMap(({ changes }) => changes),
  };
}
