import type { Fault } from "@/lib/languages/faults/fault";
import type { FlakyCase } from "./flakes/flaky-case";

/** The code that a change must test. It is fixed before the tests are written, so that they cannot choose it. */
export type Target = TargetFile[];

export type TargetFile = {
  path: string;
  /** The names of its functions and methods that count; "" is the code outside them. Without it, the whole file counts. */
  functions?: string[];
  /** Set if the file is so large that it is done in several pull requests. */
  instalment?: Instalment;
  doubted?: DoubtedCode[];
  /** Set for the test file whose flaky case the change fixes or removes. */
  flaky?: FlakyCase;
};

export type Instalment = {
  /** Counted from 1. */
  number: number;
  /** The functions that are left for the instalments after it. */
  later: string[];
};

/** Lines of one function that do not count, because a failing test says that they are wrong. */
export type DoubtedCode = {
  function: string;
  from: number;
  to: number;
  /** The `original` of each of their faults. It still finds them once the lines have moved. */
  code: string[];
};

export function wholeFiles(paths: string[]): Target {
  return paths.map((path) => ({ path }));
}

export function isDoubted({ doubted = [] }: TargetFile, fault: { function?: string; original: string }): boolean {
  return doubted.some((each) => each.function === fault.function && each.code.includes(fault.original));
}

export function isInTarget(file: TargetFile, fault: Fault): boolean {
  return !isDoubted(file, fault) && (file.functions?.includes(fault.function) ?? true);
}

/** The target, without the code that these entries doubt as well. */
export function withDoubted(target: Target, entries: TargetFile[]): Target {
  return target.map((file) => {
    const doubted = [file, ...entries].flatMap((entry) => (entry.path === file.path && entry.doubted) || []);
    return doubted.length > 0 ? { ...file, doubted } : file;
  });
}
