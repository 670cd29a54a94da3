import { childAfter, kindOf, partsOf, type SyntaxNode } from "../code/syntax-node";
import { type Edit, spanOf } from "../faults/edit";
import type { Site } from "../faults/fault";
import { blockSite, defaultValueAround, harmlessEdit, initialValueAround } from "../faults/operators/compiled";
import type { Form, Switching } from "../faults/rules";
import { SWITCH_PREFIX } from "../faults/switches";
import { isConstant, textOfPart, withDerivedConstants, withGetters } from "./constants";

/** As kotlinc and as Gradle print them. */
const COMPILE_ERROR = /([^/\n]+\.kt):(\d+):\d+: error: |^e: .*?([^/\n]+\.kt):(\d+):\d+/gm;
/** Some scopes, such as `SequenceScope`, let a function suspend only through them, which rules out a local one. */
const RESTRICTED_SCOPE = /(?<!Coroutine)Scope\b/;
const AFTER_THE_TYPE = /^(type_constraints|function_body)$|comment$/;

function isOn(id: number): string {
  return `java.lang.System.getenv("${SWITCH_PREFIX}${id}") != null`;
}

/**
 * The JVM allows a method 64 KB, which the copies of a long body would pass. So each copy is a local function, except in
 * functions that allow none, or whose code would mean something else in one.
 */
function headerOfCopies(body: SyntaxNode): string | undefined {
  const owner = body.parent();
  if (!owner || kindOf(owner) !== "function_declaration") return undefined;
  const [modifiers, name] = [textOfPart(owner, "modifiers"), textOfPart(owner, "simple_identifier")];
  if (/\b(inline|tailrec|Composable)\b/.test(modifiers) || body.text().includes(`return@${name}`)) return undefined;
  const receiver = childAfter(owner, ".")?.prev()?.prev()?.text() ?? "";
  if (/\bsuspend\b/.test(modifiers) && RESTRICTED_SCOPE.test(receiver)) return undefined;
  const type = owner
    .children()
    .filter(
      (part) =>
        spanOf(part).start >= spanOf(childAfter(owner, ":") ?? body).start && !AFTER_THE_TYPE.test(kindOf(part)),
    )
    .map((part) => part.text())
    .join(" ");
  return `${/\bsuspend\b/.test(modifiers) ? "suspend " : ""}fun coverloopCopy()${type ? `: ${type}` : ""}`;
}

/** Each fault gets its own copy of its function's whole body, in which the compiler's smart casts still hold. */
function siteOf({ node }: Edit, source: string): Site | undefined {
  const body = [node, ...node.ancestors()].findLast((each) => /^(statements|function_body)$/.test(kindOf(each)));
  const value = body && kindOf(body) === "function_body" ? (childAfter(body, "=") ?? partsOf(body)[0]) : body;
  if (body && value) {
    const site = kindOf(value) === "statements" ? blockSite(value) : { kind: "body", ...spanOf(value) };
    return { ...site, header: headerOfCopies(body) };
  }
  const delegation = node.ancestors().find((each) => kindOf(each) === "constructor_delegation_call");
  const whole = initialValueAround(node) ?? defaultValueAround(node) ?? delegation;
  if (!whole) return undefined;
  const declaration = whole.parent();
  if (declaration && isConstant(declaration)) {
    const constants = withDerivedConstants(declaration, source);
    return constants && { kind: "expression", ...spanOf(whole), constants };
  }
  // Copies of a whole table would pass the JVM's limit on the size of a method.
  const argument = [node, ...node.ancestors()].find((each) =>
    /^(value_argument|spread_expression)$/.test(kindOf(each.parent())),
  );
  return {
    kind: "expression",
    ...spanOf(argument && spanOf(argument).start >= spanOf(whole).start ? argument : whole),
  };
}

function formOf({ kind, header }: Site): Form {
  if (kind === "expression")
    return { opening: "(", faulty: (id) => [`if (${isOn(id)}) (\n`, "\n) else "], original: ["(\n", "))"] };
  const [open, close] = kind === "block" ? "{}" : "()";
  const original: Form["original"] = [`${open}\n`, `\n${close}`];
  const asFunction =
    kind === "block"
      ? [`{ ${header} {\n`, "\n}\nreturn coverloopCopy() }"]
      : [`{ ${header} = (\n`, "\n)\ncoverloopCopy() }"];
  const [before, after] = header ? asFunction : original;
  // A chain of `else if` would overflow the compiler's stack in a long function.
  return {
    opening: " when {\n",
    faulty: (id) => [`${isOn(id)} -> ${before}`, `${after}\n`],
    original: [`else -> ${original[0]}`, `${original[1]} }`],
  };
}

export const switching: Switching = {
  siteOf,
  formOf,
  harmlessEdit,
  withSupport: (text, sites = []) =>
    withGetters(
      text,
      sites.flatMap(({ constants = [] }) => constants),
    ),
  compiler: {
    behindSwitch: (id, statement) => `if (${isOn(id)}) { ${statement} };`,
    errorsIn: (output) =>
      [...output.matchAll(COMPILE_ERROR)].map((match) => ({
        file: match[1] ?? match[3] ?? "",
        line: Number(match[2] ?? match[4]),
      })),
  },
  loops: null,
};
