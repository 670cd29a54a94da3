import { kindOf, partsOf, type SyntaxNode } from "../code/syntax-node";
import { languageOf } from "../index";
import { parseFile } from "../syntax";
import type { Edit, Place } from "./edit";
import type { Fault } from "./fault";
import { isLogging } from "./logging";
import type { FaultRules } from "./rules";

/** How much of a long line is shown on each side of a fault, and of the code that it replaces. */
const SHOWN_CHARACTERS = 100;

interface Scope extends Place {
  rules: FaultRules;
  function: string;
  /** The name is only that of a place, so a function that is declared inside goes by its own. */
  isUnnamed?: boolean;
}

/** Finds every fault that can be planted in a file, in source order. The same text always gives the same faults. */
export function findFaults(file: string, text: string): Fault[] {
  const language = languageOf(file);
  const parsable = language?.grammar.makeParsable(text) ?? text;
  const root = parseFile(file, parsable);
  if (!language || !root) return [];
  const rules = language.faults;

  const faults = new Map<string, Fault>();
  const pending: [SyntaxNode, Scope][] = [[root, { rules, source: text, statement: root, function: "" }]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, outer] = next;
    if (!node.isNamed() || rules.isInert(node) || isLogging(node, rules)) continue;
    const kind = kindOf(node);
    const scope = enter(node, outer);
    for (const edit of rules.operators[kind]?.flatMap((findEdits) => findEdits(node, scope)) ?? []) {
      const { start, end } = edit;
      const written = text.slice(start, end);
      // A replacement must not be made of text that was rewritten only for the parser.
      const replacement = edit.replacement.replace(parsable.slice(start, end), () => written);
      const key = `${start} ${end} ${replacement}`;
      if (replacement !== written && !faults.has(key))
        faults.set(key, describe({ ...edit, replacement }, scope, file, text));
    }
    const holdsStatements = node === root || rules.blocks.includes(kind);
    for (const child of node.children())
      pending.push([child, holdsStatements ? { ...scope, statement: child } : scope]);
  }
  return [...faults.values()].sort((a, b) => a.start - b.start || b.end - a.end);
}

function enter(node: SyntaxNode, outer: Scope): Scope {
  const isFunction = outer.rules.isFunction(node);
  if (!isFunction && !outer.rules.closures.includes(kindOf(node))) return outer;
  const inner = { ...outer, owner: node, statement: node };
  if (isFunction && (!outer.function || outer.isUnnamed)) return { ...inner, function: nameOf(node), isUnnamed: false };
  return outer.function ? inner : { ...inner, function: placeOf(node, outer.rules), isUnnamed: true };
}

/** Names a closure by the variable that holds its call, or else by that call and its first text, as in `router.get("/cart")`. */
function placeOf(closure: SyntaxNode, rules: FaultRules): string {
  const outers = closure.ancestors();
  const holder = outers.find((outer) =>
    /^variable_declarator$|^property_declaration$|field_definition$/.test(kindOf(outer)),
  );
  const name = declaredIn(holder)?.text().replace(/:.*/s, "");
  if (name) return name;
  if (kindOf(outers[0]) === "export_statement") return "default";
  const call =
    kindOf(outers[1]) === rules.call ? outers[1]?.text().match(/^([\w.]+)\(\s*(["'][^"'\n]{1,80}["'])/) : null;
  return call ? `${call[1]}(${call[2]})` : "";
}

function declaredIn(node: SyntaxNode | null | undefined): SyntaxNode | undefined {
  return node
    ?.children()
    .find((child) => /identifier$|^(pattern|variable_declaration|member_expression)$/.test(kindOf(child)));
}

/** An accessor or a closure takes the name of what it belongs to. An initialiser goes by its keyword. */
function nameOf(node: SyntaxNode): string {
  const own = kindOf(node) === "arrow_function" ? undefined : declaredIn(node);
  const isInitialiser = /init|constructor/.test(kindOf(node));
  const name = own ?? (isInitialiser ? undefined : (declaredIn(node.parent()) ?? declaredIn(node.prev())));
  return name?.text().replace(/:.*/s, "") ?? (isInitialiser ? "init" : kindOf(node));
}

function describe(edit: Edit, scope: Scope, path: string, text: string): Fault {
  const { operator, node, start, end, replacement } = edit;
  const before = text.slice(Math.max(0, start - SHOWN_CHARACTERS), start).replace(/^.*\n/s, "");
  const after = text.slice(end, end + SHOWN_CHARACTERS).replace(/\n.*/s, "");
  const shown = (code: string): string => (before + shortened(code) + after).replace(/\s*\n\s*/g, " ").trim();
  const { line, index } = node.range().start;
  // A function's first line counts as covered once its file is loaded, so an emptied block goes by what was in it.
  const emptied = operator === "emptied-block" ? partsOf(node).find((part) => part.range().start.index >= start) : null;
  const ownLine = emptied ? emptied.range().start.line + 1 : line + text.slice(index, start).split("\n").length;
  return {
    path,
    line: ownLine,
    operator,
    start,
    end,
    replacement,
    original: shown(text.slice(start, end)),
    mutated: shown(replacement),
    statementLine: emptied ? ownLine : scope.statement.range().start.line + 1,
    function: scope.function,
    site: scope.rules.switching.siteOf(edit, text),
  };
}

function shortened(code: string): string {
  if (code.length <= 2 * SHOWN_CHARACTERS) return code;
  return `${code.slice(0, SHOWN_CHARACTERS)} … ${code.slice(-SHOWN_CHARACTERS)}`;
}
