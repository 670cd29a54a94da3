import type { Code } from "../code/code";
import { stringContent } from "../code/fingerprint";

/** From a prompt to the next blank line, which ends the expected output. */
const EXAMPLES = /^[ \t]*>>>.*(\r?\n[ \t]*\S.*)*/gm;

/** The examples in the file's docstrings, without their indentation. */
export function doctests({ nodes }: Code): string[] {
  return nodes
    .filter(({ kind, parent }) => kind === "string" && parent?.kind === "expression_statement")
    .flatMap((docstring) => stringContent(docstring).match(EXAMPLES) ?? [])
    .map((examples) => examples.trim().replace(/\s*\n\s*/g, "\n"));
}
