import { supportOf } from "@/lib/languages/case-dependencies";
import type { Node } from "@/lib/languages/code/tree";
import type { TestSource } from "@/lib/languages/test-source";
import type { Git } from "@/lib/workspace/git";
import { foreignSuiteUses } from "../guard/shared-suites";

/** A call with a title and a function, such as `dbTest("saves", () => …)`. A mock of a module looks the same. */
const TITLED_CALL = /^(?![\w.]*mock)[\w.]+\(\s*(["'`])[^\n]*?\1,\s*(async\b|function\b|\(|\w+\s*=>)/i;

/**
 * The places at which a file runs tests that are not among its cases: a suite that it inherits or shares, or a test
 * function of the team's own. They count as a person's.
 */
export async function unlistedTests(git: Git, commit: string, source: TestSource): Promise<Node[]> {
  const shared = await foreignSuiteUses(source, { git, head: commit });
  const titled = supportOf(source).filter(({ node }) => TITLED_CALL.test(node.text));
  return [...shared, ...titled].map(({ node }) => node);
}
