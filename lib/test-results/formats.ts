import { text as wholeText } from "node:stream/consumers";
import { z } from "zod";
import { messageOf } from "@/lib/platform/errors";
import { TOOLCHAINS } from "@/lib/toolchains";
import { parseJUnit } from "@/lib/toolchains/junit";
import { type TestResults, UnreadableResults } from "@/lib/toolchains/results";
import type { OwnFormat } from "@/lib/toolchains/toolchain";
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
  ...TOOLCHAINS.flatMap(({ ownFormat }) => ownFormat ?? []).map(({ name, start, parse }) => ({
    name,
    start,
    read: async (text: Text) => parseWhole(await readWhole(text), parse),
  })),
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

function parseWhole(text: string, parse: OwnFormat["parse"]): TestResults {
  try {
    return parse(text);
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
