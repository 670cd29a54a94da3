import { languageOf } from "@/lib/languages";
import { importOfModule } from "@/lib/languages/code/searches";
import { literalPattern } from "@/lib/toolchains/command-line";

/**
 * Whether the app's code imports this file of test code. An import is known by the shortest end of the path that marks
 * it as test code, since `fakes/clock` is not the app's `clock`. Where files share their names without imports, the build
 * of the refactoring alone shows such a use.
 */
export function importsTestCode(code: string, file: string, isTestCode: (file: string) => boolean): boolean {
  if (languageOf(file)?.sharesNames) return false;
  const segments = file.split("/");
  const marked = segments.map((_, index) => segments.slice(index).join("/")).findLast(isTestCode) ?? file;
  const module = marked.replace(/(\/(index|__init__))?\.\w+$/, "");
  return new RegExp(importOfModule(module.split("/").map(literalPattern).join("([/.]| import )")), "m").test(code);
}
