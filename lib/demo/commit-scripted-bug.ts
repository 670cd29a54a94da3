import { db, type Repository } from "@/lib/platform/database";
import { CoverloopError } from "@/lib/platform/errors";
import { enqueue } from "@/lib/queue/jobs";
import { createCommit, replaceFiles } from "@/lib/workspace/changes";
import { Git } from "@/lib/workspace/git";
import { bugsUnderTest } from "./scripted-bug";

/** Not Coverloop, because only a failure on someone else's commit counts as a regression. */
const author = { name: "The demo's script", email: "demo@localhost" };

/** Commits a bug and then its fix to the demo's sample app, and has a sweep notice them. */
export async function commitScriptedBug(repositoryId: string): Promise<void> {
  const repository = await db().repository.findUnique({ where: { id: repositoryId, isSample: true } });
  if (!repository) return;
  const git = new Git(repository.location);
  const tip = await git.run(["rev-parse", "--verify", `refs/heads/${repository.defaultBranch}`]);
  const isJustDone =
    tip !== repository.followedTo && (await git.run(["log", "-1", "--format=%ae", tip])) === author.email;
  if (!isJustDone) await commitBugAndFix(repository, git, tip);
  await enqueue(db(), repository, "sweep", { repositoryId });
}

/** The fix brings back the tip's own files. So the branch can move under a checkout, whatever a person is doing in it. */
async function commitBugAndFix({ id, defaultBranch }: Repository, git: Git, tip: string): Promise<void> {
  for (const { path, right, wrong, subject, fixSubject } of await bugsUnderTest(id)) {
    const source = await git.readFile(tip, path);
    if (!source?.includes(right)) continue;
    const tree = await replaceFiles(git, tip, new Map([[path, source.replace(right, wrong)]]));
    const bug = await createCommit(git, { tree, parents: [tip], message: `Scripted bug: ${subject}`, author });
    const message = `Scripted fix: ${fixSubject}`;
    const fix = await createCommit(git, { tree: `${tip}^{tree}`, parents: [bug], message, author });
    await git.run(["update-ref", "-m", message, `refs/heads/${defaultBranch}`, fix, tip]);
    return;
  }
  throw new CoverloopError(
    "setup",
    "The scripted bug does not fit the sample app, since the line that it changes has been edited.",
    "Undo that edit, or start the demo again with --fresh.",
  );
}
