import { createReadStream } from "node:fs";
import { SaxesParser } from "saxes";
import { languageOf } from "@/lib/languages";
import { type CaseResult, failedCase, resultsOf, type TestResults, UnreadableResults } from "./results";

type Attributes = Record<string, string | undefined>;

interface Suite {
  name: string;
  file?: string;
  number: number;
}

interface OpenCase {
  attributes: Attributes;
  isSkipped: boolean;
  messages: string[];
  retryMessage?: string;
}

const MAX_DEPTH = 100;
const MAX_TEXT_LENGTH = 20_000;

/**
 * Runners copy a test's output into the report, with control characters that XML forbids. And reports that were joined
 * into one stream each bring their own declaration.
 */
const HARMLESS_ERROR =
  /^(disallowed character\.|malformed character entity|the string "]]>"|.*XML declaration must (be|appear) at|expected (the name|one of)|did not expect any more|inappropriately located doctype)/;

/** pytest lists a file that it cannot import as if it were a failed case, with this message. */
const NOT_COLLECTED = "collection failure";

export function readJUnit(report: string): Promise<TestResults> {
  return parseJUnit(createReadStream(report, "utf8"));
}

/**
 * Reads JUnit XML as it arrives: one report, or several in a row. saxes reads no DTD and knows only XML's own five
 * entities, so nothing is fetched or expanded.
 */
export async function parseJUnit(text: AsyncIterable<string>, maxCases = Infinity): Promise<TestResults> {
  const parser = new SaxesParser({ fragment: true, xmlns: false });
  const cases: CaseResult[] = [];
  const lastAttempts = new Map<string, number>();
  const errors: string[] = [];
  const suites: Suite[] = [];
  let [depth, roots, suiteCount] = [0, 0, 0];
  let current: OpenCase | undefined;
  let failure: { message?: string; text: string } | undefined;
  let ended = false;

  parser.on("opentag", ({ name: tag, attributes }) => {
    if (++depth > MAX_DEPTH) throw new UnreadableResults(`it is nested more than ${MAX_DEPTH} levels deep`);
    if (depth === 1 && !/^testsuites?$/.test(tag))
      throw new UnreadableResults(`it is XML with the root <${tag.slice(0, 100)}>, not JUnit XML`);
    if (depth === 1) roots++;
    if (tag === "testsuite") suites.push({ name: attributes.name ?? "", file: attributes.file, number: suiteCount++ });
    if (tag === "testcase") current = { attributes, isSkipped: false, messages: [] };
    if (!current) return;
    if (tag === "skipped") current.isSkipped = true;
    if (tag === "flakyFailure" || tag === "flakyError") current.retryMessage ??= attributes.message ?? "";
    if (tag === "failure" || tag === "error") failure = { message: attributes.message, text: "" };
  });
  const addText = (part: string): void => {
    if (failure) failure.text += part.slice(0, MAX_TEXT_LENGTH - failure.text.length);
  };
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("closetag", ({ name: tag }) => {
    depth--;
    if (tag === "testsuite") suites.pop();
    if (failure && (tag === "failure" || tag === "error")) {
      current?.messages.push(failure.message || failure.text.trim());
      failure = undefined;
    }
    if (tag !== "testcase" || !current) return;
    const result = resultOf(current, suites);
    if (result.status === "failed" && isBrokenFile(current)) errors.push(`${result.name}: ${result.message}`);
    else if (suites[0]?.name === "pytest") addAttempt(result, cases, lastAttempts);
    else cases.push(result);
    if (cases.length + errors.length > maxCases) throw UnreadableResults.tooMany(maxCases);
    current = undefined;
  });
  parser.on("error", (error) => {
    const message = error.message.replace(/^\d+:\d+: /, "");
    if (ended) throw UnreadableResults.truncated(`inside its XML, on line ${parser.line}`);
    if (!HARMLESS_ERROR.test(message))
      throw new UnreadableResults(`it is malformed XML on line ${parser.line}: ${message.replace(/\.$/, "")}`);
  });

  for await (const chunk of text) parser.write(chunk);
  ended = true;
  parser.close();
  if (roots === 0) throw UnreadableResults.truncated("before its first element");
  return resultsOf(cases, errors);
}

/**
 * pytest-rerunfailures lists each attempt that failed before the last one, and as if it had passed. So a later attempt
 * takes its place. With xdist, other cases may stand between them.
 */
function addAttempt(result: CaseResult, cases: CaseResult[], lastAttempts: Map<string, number>): void {
  const key = `${result.group} ${result.name}`;
  const earlier = lastAttempts.get(key) ?? cases.length;
  if (cases[earlier]?.status !== "passed") lastAttempts.set(key, cases.push(result) - 1);
  else cases[earlier] = result.status === "passed" ? { ...result, retriedAfter: "" } : result;
}

/** Vitest and node:test name such a result after the file. */
function isBrokenFile({ attributes: { name = "", classname }, messages }: OpenCase): boolean {
  const isNamedAfterFile = isSourceFile(name) && (classname === name || (classname === "test" && name.includes("/")));
  return isNamedAfterFile || messages[0] === NOT_COLLECTED;
}

/** A class such as `tests.py` or a title such as `reads a.ts` is none. */
function isSourceFile(text: string): boolean {
  return /[\\/]|[._-](test|spec)\./.test(text) && !/^[^\\/]* /.test(text) && languageOf(text) !== undefined;
}

function resultOf({ attributes, isSkipped, messages, retryMessage }: OpenCase, suites: Suite[]): CaseResult {
  // Some tools write the time as their locale does.
  const seconds = Number.parseFloat(attributes.time?.replace(/,(?=.*\.)/g, "").replace(",", ".") ?? "");
  const durationMs = seconds >= 0 ? seconds * 1000 : undefined;
  const { file, name } = nameOf(attributes, suites);
  const group = suites[0]?.number;
  // node:test reports a failing `todo` as both.
  if (isSkipped && (messages.length === 0 || attributes.classname === "test"))
    return { file, name, group, status: "skipped" };
  if (messages.length > 0) return failedCase({ file, name, group, durationMs }, messages);
  // Spreading a shared part into each result would take longer than parsing it.
  return { file, name, group, durationMs, status: "passed", retriedAfter: retryMessage };
}

/** Every runner means something else by `classname`. */
function nameOf(
  { classname = "", name = "", file: own }: Attributes,
  suites: Suite[],
): { file?: string; name: string } {
  const file = own || suites.findLast((suite) => suite.file)?.file;
  const dotted = classname ? `${classname}.${name}` : name;
  // Mocha's own reporter, where any title may stand in `classname`
  if (suites[0]?.name === "Mocha Tests") return { file, name: dotted };
  // Vitest
  if (isSourceFile(classname) || (classname === suites[0]?.name && languageOf(classname)))
    return { file: file ?? classname, name };
  // node:test, which escapes a quotation mark twice
  if (classname === "test") return { file, name: below(suites, name).replaceAll("&quot;", '"') };
  // Bun
  if (file && suites[0]?.name === file) return { file, name: below(suites.slice(1), name) };
  // jest-junit and mocha-junit-reporter
  if (name === classname || name.endsWith(` ${classname}`)) return { file, name: name.trim() };
  return { file, name: dotted };
}

function below(suites: Suite[], name: string): string {
  return [...suites.map((suite) => suite.name), name].join(" ");
}
