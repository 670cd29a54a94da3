import { expect, it } from "vitest";
import { failedCase, resultsOf } from "@/lib/toolchains/results";
import { mayBeLoad } from "./run-result";

const VITEST_FRAME = "\n    at runWithTimeout (file:///app/node_modules/@vitest/runner/dist/index.js:2272:10)";

it.each([
  [`AssertionError: expected 4 to be 5${VITEST_FRAME}`, false],
  [
    "java.lang.AssertionError: expected:<5>\n\tat org.junit.internal.runners.statements.FailOnTimeout.run(A.java:1)",
    false,
  ],
  [`Error: Test timed out in 5000ms.${VITEST_FRAME}`, true],
  ["Error: STACK_TRACE_ERROR\n    at task (file:///app/node_modules/@vitest/runner/dist/index.js:1784:27)", true],
  ["java.util.concurrent.TimeoutException: adds()\n\tat java.util.ArrayList.forEach(ArrayList.java:1511)", true],
])(
  "goes by a failure's message, and not by its stack, to tell whether load may explain it: %j",
  (message, expected) => {
    const tests = resultsOf([failedCase({ name: "adds" }, [message])]);

    expect(mayBeLoad({ name: "test", passed: false, exitCode: 1, timedOut: false, output: "", tests }, [])).toBe(
      expected,
    );
  },
);
