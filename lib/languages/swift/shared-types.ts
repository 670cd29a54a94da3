import type { SharedTypes, TypeDeclaration } from "../language";

// At the start of a line, so nested types are left out. The grammar loses whole declarations to newer syntax.
const DECLARATION =
  /^((?:(?:@\w+(?:\([^)\n]*\))?|[a-z]+) +)*)(?:class|struct|enum|actor|protocol|typealias) +`?([\p{L}_][\p{L}\d_]*)/u;
const COMMENT_OR_LONG_STRING = /\/\/.*|\/\*[\s\S]*?\*\/|"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"/g;
const TARGET_FOLDER = /^(?:.*?\/)??(?:Tests\/[^/]+Tests|[^/]*Tests)(?=\/)/;

/** The folder of the test target that holds the file, by the convention that its name ends in Tests. */
function targetFolderOf(file: string): string | undefined {
  return file.match(TARGET_FOLDER)?.[0];
}

function declaredIn(text: string): TypeDeclaration[] {
  const code = text.replace(COMMENT_OR_LONG_STRING, (match) => match.replace(/[^\n]/g, ""));
  let conditions = 0;
  return code.split("\n").flatMap((source, index) => {
    conditions += /^\s*#if\b/.test(source) ? 1 : /^\s*#endif\b/.test(source) ? -1 : 0;
    const [, modifiers = "", name] = source.match(DECLARATION) ?? [];
    // Under #if, two declarations may never be compiled together.
    if (!name || conditions > 0 || /\bimport\b/.test(modifiers)) return [];
    return { name, line: index + 1, isPrivate: /private\b/.test(modifiers) };
  });
}

export const sharedTypes: SharedTypes = { targetFolderOf, declaredIn };
