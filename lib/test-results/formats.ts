import { text as wholeText } from "node:stream/consumers";
import { z } from "zod";
import { messageOf } from "@/lib/platform/errors";
import { parseJUnit } from "@/lib/toolchains/junit";
import { parseAvaTap } from "@/lib/toolchains/npm/ava-tap";
import { parseJestJson } from "@/lib/toolchains/npm/jest-json";
import { type TestResults, UnreadableResults } from "@/lib/toolchains/results";
import { parseXcodeTests } from "@/lib/toolchains/swift/xcode-tests";
import { MAX_RESULTS, MAX_WHOLE_MIB } from "./limits";

type Text = AsyncIterable<string>;

export interface ResultsFormat {
  name: string;
  /** Matches the start of such a report. */
  start: RegExp;
  read(text: Text): Promise<TestResults>;
}

export const FORMATS: ResultsFormat[] = [
  {
    name: "junit",
    // The first element, after any declarations and comments.
    start: /^\s*(?:<[?!](?:--(?:(?!-->)[\s\S])*--|(?!--)[^>]*)>\s*)*<testsuites?(?![\w-])/,
    read: (text) => parseJUnit(text, MAX_RESULTS),
  },
  {
    name: "xcresult",
    start: /^\s*\{\s*"(?:devices|testNodes|testPlanConfigurations)"\s*:/,
    read: (text) => readJson(text, parseXcodeTests),
  },
  {
    name: "jest-json",
    start: /^\s*\{\s*"(?:num[A-Z]\w+|testResults)"\s*:/,
    read: (text) => readJson(text, parseJestJson),
  },
  { name: "ava-tap", start: /^\s*TAP version 13\s/, read: async (text) => parseAvaTap(await readWhole(text)) },
];

function readWhole(text: Text): Promise<string> {
  async function* limited(): AsyncGenerator<string> {
    let length = 0;
    for await (const chunk of text) {
      length += chunk.length;
      if (length > MAX_WHOLE_MIB * 2 ** 20)
        throw UnreadableResults.tooLarge(`it is larger than ${MAX_WHOLE_MIB} MiB, the limit for any format but XML`);
      yield chunk;
    }
  }
  return wholeText(limited());
}

async function readJson(text: Text, parse: (json: unknown) => TestResults): Promise<TestResults> {
  const json = await readWhole(text);
  try {
    return parse(JSON.parse(json));
  } catch (error) {
    if (error instanceof z.ZodError) {
      const [{ path = [], message = "" } = {}] = error.issues;
      throw new UnreadableResults(`its JSON is not as the runner writes it: ${path.join(".")}: ${message}`);
    }
    if (error instanceof RangeError) throw new UnreadableResults("its JSON is nested too deeply");
    if (!(error instanceof SyntaxError)) throw error;
    throw new UnreadableResults(`its JSON is truncated or malformed: ${messageOf(error).replace(/\s+/g, " ")}`);
  }
}
