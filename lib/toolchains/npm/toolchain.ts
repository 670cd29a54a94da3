import { packagePath } from "@/lib/platform/paths";
import { shellQuote } from "@/lib/workspace/placeholders";
import type { LogPatterns, Toolchain } from "../toolchain";
import { npmDetection } from "./detection";
import { LAUNCHER, TYPESCRIPT_ERRORS } from "./runners";

type Shared =
  | "detection"
  | "respelled"
  | "withMovedClock"
  | "variablePrefix"
  | "promptAdvice"
  | "withCiReport"
  | "declaredReport"
  | "ownFormat"
  | "projectFiles"
  | "log"
  | "loggedCases";

interface NpmRunner
  extends Omit<Toolchain, Shared>,
    Partial<Pick<Toolchain, "promptAdvice" | "withCiReport" | "ownFormat">> {
  detect: Parameters<typeof npmDetection>[0];
  log: Omit<LogPatterns, "compileErrors" | "outages" | "limits"> &
    Partial<Pick<LogPatterns, "compileErrors" | "limits">>;
}

/** Adds the parts that all the test runners for JavaScript and TypeScript share. */
export function npmToolchain({ detect, log, ...own }: NpmRunner): Toolchain {
  return {
    detection: npmDetection(detect),
    respelled: null,
    withMovedClock: null,
    variablePrefix: null,
    promptAdvice: null,
    withCiReport: null,
    declaredReport: null,
    ownFormat: null,
    projectFiles: null,
    loggedCases: null,
    log: { limits: [], ...log, compileErrors: [...TYPESCRIPT_ERRORS, ...(log.compileErrors ?? [])], outages: [] },
    ...own,
  };
}

export function sessionProgram(runner: string): string {
  return packagePath("runners", "session", `${runner}.mjs`);
}

/** The command with the runner's session in the runner's place. It keeps its variables and arguments. */
export function inPlaceOf(runner: string, command: string): string {
  const call = new RegExp(`(?<=^|\\s)${LAUNCHER.source}${runner}(?=\\s|$)`);
  return command.replace(call, () => `node ${shellQuote(sessionProgram(runner))}`);
}
