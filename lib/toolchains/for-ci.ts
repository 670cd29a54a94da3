import { declaredReportOf, respelled, toolchainOf } from "./index";

interface Lines {
  /** With their placeholders filled for the whole suite. */
  test?: string;
  coverage?: string;
  testResults?: string;
  testFiles: string[];
}

/** A word that no quoting changes. */
const STAND_IN = "COVERLOOP_REPORT_FILE";

/**
 * A command that runs the whole suite and writes results that can be uploaded, and where they land. `file` is a word for
 * the shell, which the outputs may hold as it is. Undefined if the runner cannot be asked for a report.
 */
export function commandForCi(
  { test, coverage, testResults, testFiles }: Lines,
  file: string,
): { command: string; outputs: string[] } | undefined {
  if (!test) return undefined;
  const declared = testResults && declaredReportOf(testResults, testFiles);
  if (declared) return { command: respelled(test), outputs: declared.outputs };

  const { withCiReport, withReport, isCalledBy } = toolchainOf(test);
  const fill = (text: string): string => text.replaceAll(STAND_IN, () => file);
  // The coverage command says which files make up the suite. Without any, the test command may find others, or none.
  for (const line of [coverage ?? [], test].flat()) {
    const own = withCiReport?.(line, file);
    if (own) return { command: own, outputs: [file] };
    const reporting = !withCiReport && isCalledBy(line) && withReport?.(line, STAND_IN);
    if (reporting) return { command: fill(reporting.command), outputs: reporting.report.outputs.map(fill) };
  }
  return undefined;
}
