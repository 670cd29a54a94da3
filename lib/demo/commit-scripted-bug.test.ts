import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { db } from "@/lib/platform/database";
import { packagePath } from "@/lib/platform/paths";
import { connectRepository } from "@/lib/records/repositories";
import { useDatabase } from "@/tests/support/database";
import { writeFiles } from "@/tests/support/folders";
import { gitRepository } from "@/tests/support/git";
import { listJobs } from "@/tests/support/queue";
import { commitScriptedBug } from "./commit-scripted-bug";
import { askForScriptedBug, SCRIPTED_BUGS } from "./scripted-bug";

useDatabase();

const shopFile = (path) => readFileSync(packagePath("examples", "shop", path), "utf8");

async function shop({ isSample = true, tested = SCRIPTED_BUGS[0].path } = {}) {
  const app = gitRepository(Object.fromEntries(SCRIPTED_BUGS.map(({ path }) => [path, shopFile(path)])));
  const { id } = await connectRepository({ name: "shop", forge: "local", location: app.folder, defaultBranch: "main" });
  await db().repository.update({ where: { id }, data: { isSample } });
  const cases = { create: { repositoryId: id, path: "test/shop.test.ts", name: "works" } };
  await db().pullRequest.create({
    data: {
      ...{ repositoryId: id, campaign: "unit-tests", number: 1, title: "Test", body: "", diff: "", state: "merged" },
      ...{ paths: [tested], branch: "b", baseBranch: "main", head: "h" },
      afterMerge: { create: { repositoryId: id, state: "kept", cases } },
    },
  });
  return { ...app, id, log: () => app.git("log", "--format=%an: %s").split("\n") };
}

it.each(SCRIPTED_BUGS)("commits a marked bug in $path and its fix, once, and leaves a person's edit", async (bug) => {
  const { id, folder, git, log } = await shop({ tested: bug.path });
  writeFiles(folder, { [bug.path]: "// Not committed yet\n" });

  await commitScriptedBug(id);
  await commitScriptedBug(id);

  expect(log()).toEqual([
    `The demo's script: Scripted fix: ${bug.fixSubject}`,
    `The demo's script: Scripted bug: ${bug.subject}`,
    "Test Person: Start",
  ]);
  expect(git("show", `HEAD~:${bug.path}`)).toContain(bug.wrong);
  expect([git("diff", "HEAD~2", "HEAD"), git("status", "--short")]).toEqual(["", `M ${bug.path}`]);
  expect(await listJobs({ job: "sweep", repositoryId: id })).toHaveLength(1);
});

it("never commits to another repository than the demo's", async () => {
  const { id, log } = await shop({ isSample: false });

  await expect(askForScriptedBug(id, "admin")).rejects.toThrow("Only the demo's sample app");
  await commitScriptedBug(id);

  expect(log()).toHaveLength(1);
});

it("says why when no merged test could catch it, or its line has been edited", async () => {
  await expect(askForScriptedBug((await shop({ tested: "other.ts" })).id, "admin")).rejects.toThrow(
    "Approve a pull request",
  );

  const { id, commit } = await shop();
  commit({ [SCRIPTED_BUGS[0].path]: "export {};\n" });
  await expect(commitScriptedBug(id)).rejects.toThrow("has been edited");
});
