import { ava } from "./ava";
import { bun } from "./bun";
import { gradle } from "./gradle";
import { jest } from "./jest";
import { mocha } from "./mocha";
import { nodeTest } from "./node-test";
import { plain } from "./plain";
import { pytest } from "./pytest";
import type { Report } from "./results";
import { swiftpm } from "./swiftpm";
import type { Toolchain } from "./toolchain";
import { unittest } from "./unittest";
import { vitest } from "./vitest";
import { xcode } from "./xcode";

/** Where two fit equally well, the earlier one wins. */
export const TOOLCHAINS: Toolchain[] = [
  xcode,
  swiftpm,
  gradle,
  vitest,
  jest,
  nodeTest,
  mocha,
  ava,
  bun,
  pytest,
  unittest,
  // It fits any command, so it stays last.
  plain,
];

export function toolchainOf(testCommand: string): Toolchain {
  return TOOLCHAINS.find((toolchain) => toolchain.isCalledBy(testCommand)) ?? plain;
}

export function respelled(command: string): string {
  return toolchainOf(command).respelled?.(command) ?? command;
}

/** The report that `testResults` in .coverloop.yml names. */
export function declaredReportOf(testResults: string, testFiles: string[]): Report | undefined {
  return TOOLCHAINS.flatMap((each) => each.declaredReport?.(testResults, testFiles) ?? [])[0];
}

/** The variables, and each again under every name that a runner asks for. A script such as `make test` can call any runner. */
export function forAnyRunner(env: Record<string, string>): Record<string, string> {
  const prefixes = ["", ...TOOLCHAINS.flatMap(({ variablePrefix }) => variablePrefix ?? [])];
  return Object.fromEntries(
    prefixes.flatMap((prefix) => Object.entries(env).map(([name, value]) => [prefix + name, value])),
  );
}
