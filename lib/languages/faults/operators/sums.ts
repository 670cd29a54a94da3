// For Swift and Kotlin, where `+` also joins texts and lists, and a `-` in its place would not compile.
import type { Edit, FindEdits } from "../edit";
import { swapArithmetic } from "./tokens";

type Sort = "subtractable" | "joined";

/** How a value or a type begins. Kotlin's lists and sets do have a `-`. */
const BEGINNINGS: [Sort, RegExp][] = [
  [
    "subtractable",
    /^(-?\d|(U?Int\d*|Long|Double|Float|CGFloat|(Big)?Decimal|TimeInterval|Duration|Date)\b(?!\.\w+\())/,
  ],
  ["subtractable", /^(mutable)?(list|set)(<|Of\b)/i],
  ["joined", /^(#?"|\[|(String|Substring|(NS)?AttributedString|Text|Data|Array|(Mutable|Linked|Hash)*Map)\b)/],
];
/** What a name that the file does not declare usually stands for, with `_` between its words. */
const NAMES: [Sort, RegExp][] = [
  ["subtractable", /(^|_)(count|size|length|index|offset|width|height|total|amount|price)$/],
  ["joined", /(^|_)(string|text|names?|title|message|description|path|prefix|suffix|separator|array|tags|ids)$/],
  // Kotlin joins the parts of a coroutine's context with a `+`.
  ["joined", /(^|_)(job|context|dispatcher|handler|scope|io|main|immediate)$/],
  [
    "joined",
    /^(joined|(upp|low)ercased?|drop_(first|last)|trim\w*|replac\w+|capitalized|(flat_|compact_)?map|filter)$/,
  ],
];
/** `name: Type`, `name = value`, or a function's name and result. A label with its argument tells as much. */
const DECLARATION = /\b(\w+)(?=(: *| = |\([^(){}]*\)(?: async| throws)*(?: -> |: ))(.{1,80}))/g;

/** A name with its members and calls, in a text whose brackets and strings have been emptied. */
const OPERAND = String.raw`(?:[\w.$?!"#]|\(\)|\[\]| ?\{\})+`;
const SUM_BEFORE = new RegExp(String.raw`(?<![\w.$?!"#)\]}])(?:${OPERAND}\s*\+=?\s*)*${OPERAND}\s*$`);
const SUM_AFTER = new RegExp(String.raw`^\s*${OPERAND}(?:\s*\+\s*${OPERAND})*`);
/** So much of the text on each side of a `+` is read. */
const NEARBY = 300;

function sortOf(table: [Sort, RegExp][], text: string): Sort | undefined {
  return table.find(([, pattern]) => pattern.test(text))?.[0];
}

function lastNameOf(operand: string): string {
  return operand.match(/(\w+)(?:[?!]|\(\)| ?\{\})*$/)?.[1] ?? "";
}

function guessFromName(operand: string): Sort | undefined {
  return sortOf(
    NAMES,
    lastNameOf(operand)
      .replace(/(?<=[a-z])(?=[A-Z])/g, "_")
      .toLowerCase(),
  );
}

function withEmptyBrackets(code: string): string {
  const kept: string[] = [];
  const open: number[] = [];
  for (const [token] of code.matchAll(/"(?:\\.|[^"\\\n])*"|./gs)) {
    if (")]}".includes(token) && open.length > 0) kept.length = open.pop() ?? 0;
    kept.push(token.length > 1 ? '""' : token);
    if ("([{".includes(token)) open.push(kept.length);
  }
  return kept.join("");
}

/** Tells numbers from texts and lists as well as one file's text allows. */
class Sorts {
  private readonly declared = new Map<string, Set<Sort>>();

  constructor(readonly source: string) {
    const declarations = [...source.matchAll(DECLARATION)];
    const declare = (name: string, sort: Sort | undefined): void => {
      if (sort) this.declared.set(name, (this.declared.get(name) ?? new Set<Sort>()).add(sort));
    };
    for (const [, name = "", , value = ""] of declarations) declare(name, sortOf(BEGINNINGS, value));
    // A variable without a type is what its value is.
    for (const [, name = "", sign, value = ""] of declarations)
      if (sign === " = " && !this.declared.has(name)) declare(name, this.ofSum("", value));
  }

  /** The sort of the sum that the texts on both sides of a `+` make. One text among its operands makes it a text. */
  ofSum(before: string, after: string): Sort | undefined {
    const sum = [withEmptyBrackets(before).match(SUM_BEFORE)?.[0], withEmptyBrackets(after).match(SUM_AFTER)?.[0]];
    const operands = sum.flatMap((side) => side?.split(/\+=?/) ?? []).map((operand) => operand.trim());
    const ofAll = (sorts: (Sort | undefined)[]): Sort | undefined =>
      sorts.includes("joined") ? "joined" : sorts.find(Boolean);
    return ofAll(operands.map((operand) => this.ofOperand(operand))) ?? ofAll(operands.map(guessFromName));
  }

  private ofOperand(operand: string): Sort | undefined {
    if (/^("".*""|""|\[\]|[\d._]+[fFL]?)$/.test(operand)) return sortOf(BEGINNINGS, operand);
    const name = lastNameOf(operand);
    const [declared, other] = this.declared.get(name) ?? [];
    return other ? undefined : (declared ?? sortOf(BEGINNINGS, name));
  }
}

let sorts: Sorts | undefined;

/** Like `swapArithmetic`, for what is not known to be joined. A `+=` has a second fault, so it must be known to add numbers. */
export const swapNumbersArithmetic: FindEdits = (node, { source }) => {
  const addsNumbers = ({ start, end }: Edit): boolean => {
    if (sorts?.source !== source) sorts = new Sorts(source);
    const sort = sorts.ofSum(source.slice(Math.max(0, start - NEARBY), start), source.slice(end, end + NEARBY));
    return sort === "subtractable" || (sort === undefined && source.slice(start, end) === "+");
  };
  return swapArithmetic(node).filter((edit) => !/^\+=?$/.test(source.slice(edit.start, edit.end)) || addsNumbers(edit));
};
