import { childAfter, kindOf, partsOf, type SyntaxNode } from "../code/syntax-node";
import { type Edit, spanOf } from "../faults/edit";
import type { Site } from "../faults/fault";
import { blockSite, harmlessEdit, initialValueAround } from "../faults/operators/compiled";
import type { Form, Switching } from "../faults/rules";
import { SWITCH_PREFIX } from "../faults/switches";

/** As kotlinc and as Gradle print them. */
const COMPILE_ERROR = /([^/\n]+\.kt):(\d+):\d+: error: |^e: .*?([^/\n]+\.kt):(\d+):\d+/gm;
const CONSTANT = /^([\w ]*)\bconst val (\w+)/;
const AFTER_THE_TYPE = /^(type_constraints|function_body)$|comment$/;

function isOn(id: number): string {
  return `java.lang.System.getenv("${SWITCH_PREFIX}${id}") != null`;
}

/** Whether the declaration has to stay `const`: another constant or an annotation may be made from it. */
function mustStayConstant(declaration: SyntaxNode | null): boolean {
  const [, modifiers = "", name] = declaration?.text().match(CONSTANT) ?? [];
  if (!name) return false;
  const [file, ...holders] = declaration?.ancestors().reverse() ?? [];
  const isPrivate = [modifiers, ...holders.map((holder) => partsOf(holder)[0]?.text())].some(
    (text) => text?.trim() === "private",
  );
  const needsConstant = (outer: SyntaxNode): boolean =>
    kindOf(outer) === "annotation" || (outer.id() !== declaration?.id() && CONSTANT.test(outer.text()));
  const uses = file?.findAll({ rule: { regex: `^${name}$` } }) ?? [];
  return !isPrivate || uses.some((use) => use.ancestors().slice(0, -1).some(needsConstant));
}

/**
 * The JVM allows a method 64 KB, which the copies of a long body would pass. So each copy is a local function, except in
 * functions that allow none, or whose code would mean something else in one.
 */
function headerOfCopies(body: SyntaxNode): string | undefined {
  const owner = body.parent();
  if (!owner || kindOf(owner) !== "function_declaration") return undefined;
  const [modifiers = "", name] = ["modifiers", "simple_identifier"].map((kind) =>
    partsOf(owner)
      .find((part) => kindOf(part) === kind)
      ?.text(),
  );
  if (/\b(inline|tailrec|Composable)\b/.test(modifiers) || body.text().includes(`return@${name}`)) return undefined;
  // One with a receiver, such as a `SequenceScope`, may be allowed to suspend only through that.
  if (/\bsuspend\b/.test(modifiers) && childAfter(owner, ".")) return undefined;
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
function siteOf({ node }: Edit): Site | undefined {
  const body = [node, ...node.ancestors()].findLast((each) => /^(statements|function_body)$/.test(kindOf(each)));
  const value = body && kindOf(body) === "function_body" ? (childAfter(body, "=") ?? partsOf(body)[0]) : body;
  if (body && value) {
    const site = kindOf(value) === "statements" ? blockSite(value) : { kind: "body", ...spanOf(value) };
    return { ...site, header: headerOfCopies(body) };
  }
  const whole = initialValueAround(node) ?? (kindOf(node).endsWith("_literal") ? node : undefined);
  if (!whole || mustStayConstant(whole.parent())) return undefined;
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
  return { opening: " ", faulty: (id) => [`if (${isOn(id)}) ${before}`, `${after} else `], original };
}

export const switching: Switching = {
  siteOf,
  formOf,
  harmlessEdit,
  withSupport: (text) => text.replace(/\bconst (?=val [^=]*=\s*\(if \(java\.lang\.System\.getenv)/g, ""),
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
