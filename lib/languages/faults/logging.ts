import { kindOf, partsOf, type SyntaxNode, unwrap } from "../code/syntax-node";
import type { StatementKinds } from "./edit";

const LEVEL =
  "trace|debug|verbose|silly|http|fine[rst]*|a?info|notice|success|msg|warn|warning|error|exception|severe|critical|fatal|fault|" +
  "wtf|[vdiwe]";

// Each is matched against what is called, written as in `this.logger.child().info`.
const LOGS_OR_WAITS = [
  /(^|\.)_*(\w*logger|logging|console|timber|stderr)(\(\))?\./i,
  // An app may also have a list or a table that is called `log`.
  new RegExp(`(^|\\.)_*(log|LOG|Log|logService|\\w+LogService)(\\(\\))?\\.(.*\\.)?(${LEVEL})$`),
  /(^|\.)_*(log|\w*logger|nslog|os_log|os_signpost|println|printStackTrace|debugPrint)$/i,
  /(^|\.)(log(?!_?([Ii]n|[Oo]ut|[Oo]n|[Oo]ff)$)[A-Z_]\w*|DDLog\w+|debugLog|u?sleep|assertionFailure)$/,
  /^((Swift|rich|System\.(out|err))\.)?print$|^warnings\.warn$|^((this|self|kotlinx\.coroutines)\.)?delay$/,
  /(^|\.)assert(\.\w+)?$/,
];
const MATHEMATICS = /^(Math|math|np|numpy|Foundation|Darwin)\./;
/** The closure of such a call makes a message or a condition. That of `logDuration { … }` is the app's own logic. */
const TAKES_LAZY_MESSAGE = /(trace|debug|verbose|info|warn|warning|error|fatal|assert|\.log|\.[vdiwe])$/i;
const MEMBER = /^(member_expression|attribute|navigation_expression)$/;
const CLOSURE = /lambda|arrow_function|function_expression/;
const ONLY_TEXT = /^(\{|\(\)\s*=>|lambda:)\s*(f?"[^\n]*"|'[^\n]*'|`[^`]*`)\s*\}?$/;

/** The calls and member accesses that lead up to a call, the call itself first. */
function chainOf(node: SyntaxNode, rules: StatementKinds): SyntaxNode[] {
  const [inner] = kindOf(node) === rules.call || MEMBER.test(kindOf(node)) ? partsOf(node) : [];
  return [node, ...(inner ? chainOf(inner, rules) : [])];
}

/** Leaves out arguments, since a callback may hold any name. */
function nameOf(link: SyntaxNode, rules: StatementKinds): string {
  if (kindOf(link) === rules.call) return "()";
  if (MEMBER.test(kindOf(link))) return `.${partsOf(link).at(-1)?.text().replace(/^\W+/, "")}`;
  return link.text().match(/^([\w.]+)[?!]*$/)?.[1] ?? "?";
}

function runsClosure(call: SyntaxNode): boolean {
  return partsOf(partsOf(call).at(-1)).some((each) => CLOSURE.test(kindOf(each)) && !ONLY_TEXT.test(each.text()));
}

function isLogCall(node: SyntaxNode | undefined, rules: StatementKinds): boolean {
  if (!node || kindOf(node) !== rules.call) return false;
  const chain = chainOf(node, rules);
  const names = chain.map((link) => nameOf(link, rules));
  // Kotlin's grammar takes `f(a) { … }` for a call of a call.
  const called = names
    .reverse()
    .join("")
    .replace(/(\(\))+$/, "");
  if (MATHEMATICS.test(called) || !LOGS_OR_WAITS.some((pattern) => pattern.test(called))) return false;
  return !chain
    .slice(TAKES_LAZY_MESSAGE.test(called) ? 1 : 0)
    .some((link) => kindOf(link) === rules.call && runsClosure(link));
}

function statementsIn(node: SyntaxNode, rules: StatementKinds): SyntaxNode[] {
  const holdsStatements = rules.blocks.includes(kindOf(node)) || /^else(_clause)?$/.test(kindOf(node));
  return holdsStatements ? partsOf(node).flatMap((part) => statementsIn(part, rules)) : [node];
}

/**
 * Whether the node only logs, waits or makes a debug assertion, or is an `if` that does nothing else. No fault is
 * planted there, because no unit test should have to check such code.
 */
export function isLogging(node: SyntaxNode, rules: StatementKinds): boolean {
  if (!/^if_(statement|expression)$/.test(kindOf(node))) return isLogCall(unwrap(node, rules.callWrappers), rules);
  const parts = partsOf(node);
  const firstBranch = parts.findIndex((part) => rules.blocks.includes(kindOf(part)));
  const statements = parts.slice(Math.max(firstBranch, 1)).flatMap((part) => statementsIn(part, rules));
  return (
    statements.length > 0 && statements.every((statement) => isLogCall(unwrap(statement, rules.callWrappers), rules))
  );
}
