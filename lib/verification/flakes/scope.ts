import { printWithSupport, type Support, supportOf } from "@/lib/languages/case-dependencies";
import { typeNameAt } from "@/lib/languages/code/shared-suites";
import { contains, type Node } from "@/lib/languages/code/tree";
import type { TestCase } from "@/lib/languages/language";
import { isLoadedUnasked, testCodeMatcher } from "@/lib/languages/test-files";
import { fullName, type TestSource } from "@/lib/languages/test-source";
import { codeSpan } from "@/lib/platform/text";
import { isProjectFile } from "@/lib/toolchains/project-files";
import { changedFiles, type FileChange } from "@/lib/workspace/changes";
import type { ChangeRequest } from "../guard/change";
import type { Failure } from "../verdict";
import { type FlakyCase, type FoundCase, printOf, readTests } from "./flaky-case";
import { unlistedTests } from "./unlisted-tests";
import { filesUsing } from "./users";

/** A runner's settings may load such a file for every test, whether or not the test names it. */
const SETS_UP = /setup[^/]*$/i;
/** Where the case had no timeout, a new one up to this is shorter than any runner's default. */
const SHORT_TIMEOUT_SECONDS = 1;

export interface Scope extends ChangeRequest {
  flaky: FlakyCase;
  /** The case on the base. */
  before: FoundCase;
}

/** Refuses a change to any other case, or to anything that a person's case relies on, and any longer timeout. */
export async function checkScope(scope: Scope): Promise<Failure[]> {
  const { git, base, head, before } = scope;
  const failures: Failure[] = [];
  // The guard checks that a project only registers new files.
  for (const change of (await changedFiles(git, base, head)).filter(({ path }) => !isProjectFile(path))) {
    const { path } = change;
    const [was, is] = [await readTests(git, base, path), await readTests(git, head, path)];
    const reason = await (path === before.source.path ? whyNotOwnFile(scope, is) : whyNotOther(scope, change, was, is));
    if (reason) failures.push({ stage: "guard", code: "outside-case", path, message: reason });
    if (waitsLonger(was, is)) {
      const message = "A timeout is longer than before. Mend the cause instead of allowing more time.";
      failures.push({ stage: "guard", code: "long-wait", path, message });
    }
  }
  return failures;
}

function isOurs({ flaky }: Scope, testCase: TestCase): boolean {
  return [flaky.print, ...flaky.ours].includes(printOf(testCase));
}

async function whyNotOwnFile(scope: Scope, after: TestSource | null): Promise<string | undefined> {
  const { flaky, before } = scope;
  const othersIn = (source: TestSource | null): TestCase[] =>
    source?.cases.filter((testCase) => fullName(testCase) !== flaky.name) ?? [];
  const remaining = othersIn(after);
  for (const old of othersIn(before.source)) {
    const name = codeSpan(fullName(old));
    const index = remaining.findIndex((testCase) => printOf(testCase) === printOf(old));
    const [now] = index < 0 ? [] : remaining.splice(index, 1);
    if (!after || !now) return `The case ${name} was altered or removed. Put it back as it was.`;
    if (!isOurs(scope, old) && printWithSupport(before.source, old) !== printWithSupport(after, now))
      return `A person's case, ${name}, relies on a hook, a helper or an import that was added or changed. Put that back, and make the change inside the flaky case or in a helper of its own.`;
  }
  if (remaining[0])
    return `The case ${codeSpan(fullName(remaining[0]))} is new or renamed. Add no case, and rename none.`;

  const { git, base } = scope;
  const changed = supportOnlyIn(before.source, after);
  const added = after ? supportOnlyIn(after, before.source) : [];
  const newHooks = added.filter(({ runsUnasked }) => runsUnasked);
  const unlisted = await unlistedTests(git, base, before.source);
  if (unlisted[0] && (newHooks.length > 0 || changed.some((piece) => mayServe(unlisted, piece, added))))
    return `A person's tests run from line ${unlisted[0].line}, and may rely on any hook or helper of this file. Put those back, and make the change inside the flaky case or in a new helper.`;
  const hasPersonsTests = unlisted.length > 0 || before.source.cases.some((testCase) => !isOurs(scope, testCase));
  if (hasPersonsTests && after && directivesOf(before.source) !== directivesOf(after))
    return "A directive that holds for the whole file, such as `@vitest-environment`, was added, changed or removed. It also applies to a person's tests, so put it back as it was.";

  const users = await filesUsing(git, base, before.source, changed);
  return whyShared(scope, [...users, ...(after ? await filesUsing(git, base, after, newHooks) : [])]);
}

/** The whole text is searched, since Vitest reads a directive wherever it stands. */
function directivesOf({ language, text }: TestSource): string {
  const found = language.fileDirectives.flatMap((directive) => text.match(directive) ?? []);
  return found.map((each) => each.trim()).join("\n");
}

function supportOnlyIn(source: TestSource, other: TestSource | null): Support[] {
  const prints = new Set(other ? supportOf(other).map(({ print }) => print) : []);
  return supportOf(source).filter(({ print }) => !prints.has(print));
}

/** Nobody knows what an unlisted test uses. So only a suite without one may go, and a top-level helper or import. */
function mayServe(unlisted: Node[], { scope, names, runsUnasked }: Support, added: Support[]): boolean {
  // A class names what it inherits outside its body.
  const suite = scope.parent && typeNameAt(scope.parent) ? scope.parent : scope;
  if (scope.parent) return unlisted.some((test) => contains(suite, test));
  return runsUnasked || added.some((other) => other.names.some((name) => names.includes(name)));
}

async function whyNotOther(
  scope: Scope,
  { path, status }: FileChange,
  before: TestSource | null,
  after: TestSource | null,
): Promise<string | undefined> {
  const refusal = "Only the flaky case may change, with the helpers that no person's test uses. Undo this change.";
  const holdsCases = [before, after].some((source) => source?.cases.length);
  if (holdsCases || !testCodeMatcher(scope.testPaths)(path) || isLoadedUnasked(path) || SETS_UP.test(path))
    return refusal;
  if (status === "added") return undefined;
  // A file that none names may be found in another way, by any test.
  const users = before ? await filesUsing(scope.git, scope.base, before, supportOf(before)) : [];
  return users.length === 0 ? refusal : whyShared(scope, users);
}

async function whyShared(scope: Scope, users: string[]): Promise<string | undefined> {
  for (const file of users) {
    const cases = (await readTests(scope.git, scope.base, file))?.cases ?? [];
    if (cases.length === 0 || !cases.every((testCase) => isOurs(scope, testCase)))
      return `A person's code in ${codeSpan(file)} may rely on what was changed here. Put that back, and give the flaky case a helper of its own.`;
  }
  return undefined;
}

function waitsLonger(before: TestSource | null, after: TestSource | null): boolean {
  const longestFirst = (source: TestSource | null): number[] =>
    (source?.language.waits(source, source.cases) ?? [])
      .flatMap(({ kind, seconds = Number.MAX_VALUE }) => (kind === "timeout" ? seconds : []))
      .sort((a, b) => b - a);
  const old = longestFirst(before);
  return longestFirst(after).some((seconds, index) => seconds > (old[index] ?? SHORT_TIMEOUT_SECONDS));
}
