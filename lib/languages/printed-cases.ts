import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { sha256 } from "@/lib/platform/secrets";
import { storable } from "@/lib/platform/text";
import { caseAround, casesWithin } from "./code/case-places";
import { fingerprint, stringContent } from "./code/fingerprint";
import { isChoice, isString } from "./code/kinds";
import { ancestors, descendants, type Node } from "./code/tree";
import type { Mark, TestCase } from "./language";
import { readTestSource, type TestSource } from "./test-source";

export interface CasePlace {
  path: string;
  /** The classes or groups around it, outermost first. */
  suites: string[];
  name: string;
  /** What reports call it, if an annotation says so. */
  displayName?: string | null;
}

/** A test case in one version of its file, as much of it as it takes to know it again in another. */
export interface PrintedCase extends CasePlace {
  /** Names its code. Its name, comments, layout and line endings play no part. */
  fingerprint: string;
  /** Names the code of its file that is in no case, such as imports, set-up and helpers. */
  sharedFingerprint: string;
  code: string;
  line: number;
  /** False if it is skipped, is expected to fail, or would not be found by a runner. */
  runs: boolean;
  /** The grammar fails on it or around it, so its fingerprint and `runs` may be wrong. */
  isGarbled: boolean;
}

export interface PrintedFile {
  cases: PrintedCase[];
  /** Its text without comments, if the grammar fails on some of it. It may then hold more cases than were found. */
  garbledText?: string;
}

/** Parsing a longer file would keep a worker from its heartbeat. */
const MAX_LENGTH = 1_000_000;
/** A skip that is named like this has a condition, so the case still runs somewhere. */
const HAS_CONDITION = /(if|unless|importorskip)$|assum|^\.?enabled|disabled(if|on|for|in)/i;

/** The version that one commit leaves is the one that the next commit starts from. */
const printed = new LRUCache<string, PrintedFile>({ maxSize: 16 * 2 ** 20 });

export function placeOf({ path, suites, name, displayName = null }: CasePlace): Required<CasePlace> {
  return { path, suites, name, displayName };
}

export async function printCases(path: string, text: string): Promise<PrintedFile> {
  if (text.length > MAX_LENGTH) return { cases: [], garbledText: text };
  const key = sha256(`${path}\0${text}`);
  const known = printed.get(key);
  if (known) return known;
  // One commit can change thousands of files, and other work must get its turn between them.
  await setImmediate();
  const source = text ? readTestSource(path, storable(text).replaceAll("\r\n", "\n")) : null;
  const file = source ? printFile(source) : { cases: [] };
  printed.set(key, file, { size: text.length + key.length });
  return file;
}

/** Whether the case may be in the part of the file that the grammar fails on. */
export function mayHide(file: PrintedFile | undefined, { name }: CasePlace): boolean {
  if (file?.garbledText === undefined) return false;
  const mentions = (text: string): number => text.split(asWritten(name)).length - 1;
  return mentions(file.garbledText) > mentions(file.cases.map((found) => found.name).join("\n"));
}

/** The longest part of a name that is sure to stand in its file as it is, with no escape in it. */
export function asWritten(name: string): string {
  return name.split(/["'\\\n«»\uFFFD]/).reduce((longest, part) => (part.length > longest.length ? part : longest));
}

function printFile(source: TestSource): PrintedFile {
  const { path, text, root, nodes, cases } = source;
  const silenced = silencedCases(source);
  const sharedFingerprint = hash(fingerprint(root, new Set(cases.map(({ node }) => statementOf(node)))));
  // The grammar makes up a bracket that is missing, often far from where it belongs.
  const lacksBracket = nodes.some(({ kind, start, end }) => start === end && /^[)\]}]$/.test(kind));
  const errors = nodes.filter(isError);
  const hasError = (node: Node): boolean =>
    errors.length > 0 && [...descendants(node), ...ancestors(node)].some(isError);
  return {
    cases: cases.map((testCase) => {
      const { name, suites, displayName, node, whyNotRun } = testCase;
      const indentation = text.slice(text.lastIndexOf("\n", node.start) + 1, node.start).match(/^\s*/)?.[0] ?? "";
      return {
        ...{ path, suites, name, displayName, sharedFingerprint, line: node.line },
        fingerprint: hash(fingerprint(node, new Set(nameNodeOf(testCase)))),
        code: node.text.replaceAll(`\n${indentation}`, "\n"),
        runs: !whyNotRun && !silenced.has(node),
        isGarbled: lacksBracket || hasError(node),
      };
    }),
    garbledText: lacksBracket || errors.length > 0 ? withoutComments(source) : undefined,
  };
}

function hash(print: string): string {
  return sha256(print).slice(0, 24);
}

function isError({ kind }: Node): boolean {
  return kind === "ERROR";
}

function nameNodeOf({ node, name }: TestCase): Node[] {
  const spells = (inner: Node): boolean =>
    isString(inner) ? stringContent(inner) === name : inner.text.replaceAll("`", "") === name;
  return descendants(node).filter(spells).slice(0, 1);
}

function statementOf(node: Node): Node {
  return node.parent?.kind === "expression_statement" ? node.parent : node;
}

function silencedCases(source: TestSource): Set<Node> {
  const { language, cases } = source;
  const marks = language.skips(source, cases);
  const skipped = marks.filter(alwaysSkips).flatMap(({ node, scope }) => {
    const around = caseAround(cases, node);
    return around ? [around.node] : casesWithin(cases, scope);
  });
  const focused = new Set(marks.flatMap(({ isFocus, scope }) => (isFocus ? casesWithin(cases, scope) : [])));
  const unfocused = focused.size > 0 ? cases.map(({ node }) => node).filter((node) => !focused.has(node)) : [];
  return new Set([...skipped, ...unfocused]);
}

function alwaysSkips({ node, effect }: Mark): boolean {
  const hasCondition = HAS_CONDITION.test(node.text.split("(", 1).join()) || ancestors(node).some(isChoice);
  return !hasCondition && !/the other tests|the environment/.test(effect);
}

function withoutComments({ text, comments }: TestSource): string {
  return [0, ...comments.map(({ end }) => end)].map((from, index) => text.slice(from, comments[index]?.start)).join("");
}
