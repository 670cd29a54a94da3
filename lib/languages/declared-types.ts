import { codeSpan } from "@/lib/platform/text";
import { changedFiles } from "@/lib/workspace/changes";
import type { Git } from "@/lib/workspace/git";
import { languageOf } from "./index";
import type { TypeDeclaration } from "./language";

export interface DeclaredType extends TypeDeclaration {
  path: string;
}

export interface Clash {
  ours: DeclaredType;
  theirs: DeclaredType;
}

const DOUBLE = /Mock|Fake|Stub|Spy|Dummy/;

/** Undefined unless the file is in a test target whose type names can clash. */
export function targetFolderOf(file: string): string | undefined {
  return languageOf(file)?.sharedTypes?.targetFolderOf(file);
}

export function declaredTypes(path: string, text: string): DeclaredType[] {
  return (
    languageOf(path)
      ?.sharedTypes?.declaredIn(text)
      .map((type) => ({ ...type, path })) ?? []
  );
}

async function typesIn(git: Git, commit: string, files: string[]): Promise<DeclaredType[]> {
  const types: DeclaredType[] = [];
  for (const file of files) types.push(...declaredTypes(file, (await git.readFile(commit, file)) ?? ""));
  return types;
}

/** The types that a change adds to test targets. One that it moves within its target is not new. */
export async function addedTypes(git: Git, base: string, head: string): Promise<DeclaredType[]> {
  const fork = await git.mergeBase(base, head);
  const files = (await changedFiles(git, fork, head)).map(({ path }) => path).filter(targetFolderOf);
  const before = await typesIn(git, fork, files);
  const after = await typesIn(git, head, files);
  const isSame = (one: DeclaredType, other: DeclaredType): boolean =>
    one.name === other.name && one.path === other.path;
  const moved = before.filter((old) => !after.some((type) => isSame(old, type)));
  return after.filter((type) => !before.some((old) => isSame(old, type)) && clashesBetween([type], moved).length === 0);
}

export function clashesBetween(types: DeclaredType[], others: DeclaredType[]): Clash[] {
  return types.flatMap((ours) => {
    const theirs = others.find(
      ({ name, path, isPrivate }) =>
        name === ours.name &&
        !(isPrivate && ours.isPrivate && path !== ours.path) &&
        targetFolderOf(path) === targetFolderOf(ours.path),
    );
    return theirs ? { ours, theirs } : [];
  });
}

/** The types of the files that name any of these, in their targets. */
async function namesakesAt(git: Git, commit: string, types: DeclaredType[]): Promise<DeclaredType[]> {
  if (types.length === 0) return [];
  const folders = [...new Set(types.flatMap(({ path }) => targetFolderOf(path) ?? []))];
  const names = types.flatMap(({ name }) => ["-e", name]);
  const { stdout } = await git.attempt(["grep", "-z", "-l", "-w", "-F", ...names, commit, "--", ...folders]);
  const files = stdout
    .toString()
    .split("\0")
    .map((entry) => entry.slice(commit.length + 1))
    .filter(targetFolderOf);
  return typesIn(git, commit, files);
}

/** The added types whose names their target has gained on the base. git would merge them without a word, even in one file. */
export async function clashesAt(git: Git, base: string, types: DeclaredType[]): Promise<Clash[]> {
  return clashesBetween(types, await namesakesAt(git, base, types));
}

/** The added types whose names another file of their target has, at the commit that adds them. */
export async function clashesWithin(git: Git, head: string, types: DeclaredType[]): Promise<Clash[]> {
  const all = await namesakesAt(git, head, types);
  return types.flatMap((ours) =>
    clashesBetween(
      [ours],
      all.filter(({ path }) => path !== ours.path),
    ),
  );
}

/** The doubles that the target shares, wherever they stand: one at the foot of a test file is as visible as any. */
export async function doublesIn(
  git: Git,
  commit: string,
  folder: string,
): Promise<Pick<DeclaredType, "name" | "path">[]> {
  // Single lines, since a large target has too many such files to read whole.
  const { stdout } = await git.attempt(["grep", "-z", "-I", "-E", `^[@a-z].*(${DOUBLE.source})`, commit, "--", folder]);
  return stdout
    .toString()
    .split("\n")
    .flatMap((entry) => {
      const [file = "", line = ""] = entry.slice(commit.length + 1).split("\0");
      return targetFolderOf(file) ? declaredTypes(file, line) : [];
    })
    .filter(({ name, isPrivate }) => !isPrivate && DOUBLE.test(name) && !name.endsWith("Tests"));
}

export function describeClash({ ours, theirs }: Clash): string {
  return `${codeSpan(ours.name)} is also declared in ${codeSpan(theirs.path)}, in the same test target. Use that one if your checkout has it, or rename yours.`;
}
