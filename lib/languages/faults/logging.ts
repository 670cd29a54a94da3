import { kindOf, partsOf, type SyntaxNode, unwrap } from "../code/syntax-node";
import type { StatementKinds } from "./edit";

const LEVEL = "trace|debug|verbose|info|notice|warn|warning|error|exception|critical|fatal|fault|log|wtf|[vdiwe]";

// Each is matched against what is called, written as in `this.logger.child().info`.
const LOGS = [
  new RegExp(`(^|\\.)_*(log|\\w*logger|logging|console|timber)(\\(\\))?\\.(.*\\.)?(${LEVEL})$`, "i"),
  /^((Swift|System\.(out|err))\.)?(print|println|debugPrint|NSLog|os_log|os_signpost)$/,
  /^warnings\.warn$|\bstderr\.\w+$|\.printStackTrace$/,
];
const WAITS_OR_CHECKS_ITSELF = /^((\w+\.)*u?sleep|delay|assert(\.\w+)?|assertionFailure)$/;
/** One of these that is given a closure may run the app's own logic, as `logDuration { … }` does. */
const MAY_LOG = [
  /(^|\.)_*(\w*logger|logging|console|timber)(\(\))?\.\w+$/i,
  /^(?!(Math|math|np|numpy|Foundation|Darwin)\.)(\w+\.)*_*(log|\w*logger)$/i,
  /^(\w+\.)*(log(?!_?([Ii]n|[Oo]ut|[Oo]n|[Oo]ff)$)[A-Z_]\w*|DDLog\w+|debugLog)$/,
];
const MEMBER = /^(member_expression|attribute|navigation_expression)$/;
const CLOSURE = /lambda|arrow_function|function_expression/;

/** Leaves out arguments, since a callback may hold any name. */
function chainOf(node: SyntaxNode | undefined, rules: StatementKinds): string {
  const parts = partsOf(node);
  if (kindOf(node) === rules.call) return `${chainOf(parts[0], rules)}()`;
  if (MEMBER.test(kindOf(node))) return `${chainOf(parts[0], rules)}.${parts.at(-1)?.text().replace(/^\W+/, "")}`;
  return node?.text().match(/^([\w.]+)[?!]*$/)?.[1] ?? "?";
}

function isLogCall(node: SyntaxNode | undefined, rules: StatementKinds): boolean {
  if (kindOf(node) !== rules.call) return false;
  // Kotlin's grammar takes `f(a) { … }` for a call of a call.
  const called = chainOf(node, rules).replace(/(\(\))+$/, "");
  if (WAITS_OR_CHECKS_ITSELF.test(called) || LOGS.some((pattern) => pattern.test(called))) return true;
  const hasClosure = (): boolean => partsOf(partsOf(node).at(-1)).some((argument) => CLOSURE.test(kindOf(argument)));
  return MAY_LOG.some((pattern) => pattern.test(called)) && !hasClosure();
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
