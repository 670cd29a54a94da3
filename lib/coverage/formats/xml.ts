import { SaxesParser } from "saxes";
import type { CoverageReport } from "../report";
import { cobertura } from "./cobertura";
import { InvalidReport, MAX_DEPTH, noCoverage, tooDeep, truncated, wrongFile } from "./errors";
import type { Syntax, Text, XmlFormat, XmlReader } from "./format";
import { jacoco } from "./jacoco";
import { sonar } from "./sonar";
import { within } from "./values";

const FORMATS: XmlFormat[] = [cobertura, jacoco, sonar];

export const xml: Syntax = {
  // Not a compiler's "<unknown>:0: warning: …".
  start: /<\?xml\s|^[ \t]*<(?:!|[A-Za-z][\w:-]*(?:\s|\/|>(?!:)))/m,
  read: readXml,
};

/** saxes reads no DTD and knows only XML's own five entities, so nothing is fetched or expanded. */
async function readXml(text: Text, skippedLines: number): Promise<CoverageReport> {
  const parser = new SaxesParser();
  const line = (): number => parser.line + skippedLines;
  const place = (): string => `line ${line()}`;
  let root = "";
  let depth = 0;
  let ownText = "";
  let found: { name: string; reader: XmlReader } | undefined;

  parser.on("opentag", ({ name, attributes }) => {
    if (++depth > MAX_DEPTH) throw tooDeep();
    ownText = "";
    if (depth === 1) root = name;
    else found ??= recognise(root, name);
    within(place, () => found?.reader.open(name, attributes));
  });
  parser.on("text", (part) => {
    ownText += part;
  });
  parser.on("cdata", (part) => {
    ownText += part;
  });
  parser.on("closetag", ({ name }) => {
    depth--;
    found?.reader.close?.(name, ownText);
  });
  let ended = false;
  let bareAmpersandLine: number | undefined;
  parser.on("error", ({ message }) => {
    if (/^html$/i.test(root)) throw unknownXml(root);
    // saxes reads on from a bare "&" to the next ";" or the end, so its own position says little.
    if (message.includes("entity") || (ended && bareAmpersandLine)) throw badEntity(bareAmpersandLine ?? line());
    if (ended) throw truncated(`inside its XML, on line ${line()}`);
    throw new InvalidReport(`it is malformed XML on line ${line()}: ${message.replace(/^\d+:\d+: |\.$/g, "")}`);
  });

  for await (const chunk of text) {
    const bareAmpersand = chunk.search(/&(?![\w#]+;|[\w#]*$)/);
    if (bareAmpersand >= 0) bareAmpersandLine ??= line() + chunk.slice(0, bareAmpersand).split("\n").length - 1;
    parser.write(chunk);
  }
  ended = true;
  parser.close();

  if (found) return { format: found.name, files: found.reader.files() };
  throw root === "coverage" || root === "report" ? noCoverage() : unknownXml(root);
}

function recognise(root: string, firstChild: string): { name: string; reader: XmlReader } {
  const format = FORMATS.find((candidate) => candidate.recognises(root, firstChild));
  if (format) return { name: format.name, reader: format.reader() };
  throw root === "coverage" && firstChild === "project" ? wrongFile("a Clover report") : unknownXml(root);
}

function unknownXml(root: string): InvalidReport {
  if (/^html$/i.test(root)) return wrongFile("a web page");
  if (/^testsuites?$/.test(root))
    return new InvalidReport(
      "it is a JUnit report of test results",
      "Give a coverage report. Test results are sent to …/test-results.",
    );
  return wrongFile(`XML with the root <${root.slice(0, 100)}>, not a coverage report`);
}

function badEntity(line: number): InvalidReport {
  return new InvalidReport(
    `it is malformed XML on line ${line}: a bare "&", or an entity, which is never resolved`,
    'Write "&" as "&amp;", and other characters as they are.',
  );
}
