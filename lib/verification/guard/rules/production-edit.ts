import { isProjectFile, whyNotOnlyRegistered } from "@/lib/toolchains/project-files";
import type { Change, ChangedFile } from "../change";
import type { Problem, Rule } from "../rule";

const VERBS = { added: "added", modified: "changed", deleted: "removed or moved" };

export const productionEdit: Rule = async (change) => {
  const problems = await Promise.all(
    change.files.map(async (file): Promise<Problem[]> => {
      const reason = isProjectEdit(file) ? await whyNotRegistration(file, change) : file.forbidden;
      const message = `This file may not be ${VERBS[file.status]}: ${reason}. Change only tests, mocks, fakes, stubs and fixtures.`;
      return reason ? [{ path: file.path, line: await firstChangedLine(file, change), message }] : [];
    }),
  );
  return problems.flat();
};

function isProjectEdit({ path, status, mode }: ChangedFile): boolean {
  return isProjectFile(path) && status === "modified" && mode.startsWith("100");
}

async function whyNotRegistration(
  { path }: ChangedFile,
  { git, base, head, files }: Change,
): Promise<string | undefined> {
  const [before, after] = await Promise.all([git.readFile(base, path), git.readFile(head, path)]);
  const newFiles = files.filter(({ status, forbidden }) => status === "added" && !forbidden).map((file) => file.path);
  const reason = await whyNotOnlyRegistered(path, before ?? "", after ?? "", newFiles);
  return reason && `it may only register new test files, but ${reason}`;
}

/** Past this many files, a git process each would only slow a verdict that is plain. */
const MAX_LOCATED = 20;

async function firstChangedLine(file: ChangedFile, { git, base, head, files }: Change): Promise<number> {
  if (file.status !== "modified" || files.length > MAX_LOCATED) return 1;
  const diff = await git.run(["diff-tree", "-p", "-U0", base, head, "--", file.path]);
  return Number(diff.match(/^@@ \S+ \+(\d+)/m)?.[1]) || 1;
}
