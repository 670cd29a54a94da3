import { z } from "zod";
import { MINUTE_MS } from "@/lib/platform/time";
import { allowedEnvironment } from "@/lib/workspace/environment";
import type { Sandbox } from "@/lib/workspace/sandbox";
import type { TestResults } from "../results";
import { parseXcodeTests } from "./test-nodes";

/** What `xcresulttool get test-results summary` prints, from Xcode 16 on. */
const Summary = z.object({
  totalTestCount: z.number(),
  skippedTests: z.number(),
  testFailures: z.array(z.object({ testName: z.string(), failureText: z.string() })),
});

async function ask(part: "summary" | "tests", bundle: string, sandbox: Sandbox): Promise<unknown> {
  let json = "";
  await sandbox.run("xcrun", ["xcresulttool", "get", "test-results", part, "--path", bundle], {
    env: allowedEnvironment(),
    timeoutMs: 5 * MINUTE_MS,
    onLine(line, stream) {
      if (stream === "stdout") json += line;
    },
  });
  return JSON.parse(json);
}

export async function readEveryCase(bundle: string, sandbox: Sandbox): Promise<TestResults> {
  return parseXcodeTests(await ask("tests", bundle, sandbox));
}

export async function readResultBundle(bundle: string, sandbox: Sandbox): Promise<TestResults> {
  const { totalTestCount, skippedTests, testFailures } = Summary.parse(await ask("summary", bundle, sandbox));
  return {
    ran: totalTestCount - skippedTests,
    errors: [],
    cases: testFailures.map(({ testName, failureText }) => ({
      name: testName,
      status: "failed",
      message: failureText,
    })),
  };
}
