// For Swift and Kotlin, where `+` also joins texts and lists, and a `-` in its place would not compile.
import type { Edit, FindEdits } from "../edit";
import { swapArithmetic } from "./tokens";

type Sort = "number" | "joined";

/** How a value or a type begins. Kotlin's lists are missing, since they do have a `-`. */
const BEGINNINGS: [Sort, RegExp][] = [
  ["number", /^(-?\d|(U?Int\d*|Long|Double|Float|CGFloat|(Big)?Decimal|TimeInterval|Duration|Date)\b(?!\.\w+\())/],
  ["joined", /^(#?"|\[|(String|Substring|(NS)?AttributedString|Text|Data|Array|(Mutable|Linked|Hash)*Map)\b)/],
];
/** What such a name usually stands for, where the file does not declare it. */
const NAMES: [Sort, RegExp][] = [
  ["number", /(count|size|length|index|offset|width|height|total|amount|price)$/i],
  ["joined", /(string|text|name|title|message|description|path|prefix|suffix|separator)$/i],
  ["joined", /(list|array|items|tags|names|ids|rows|sections|elements|children)$/i],
  // Kotlin joins the parts of a coroutine's context with a `+`.
  ["joined", /(job|context|dispatcher|handler|scope|^IO|^Main|^immediate)$/i],
  [
    "joined",
    /^(joined|(upp|low)ercased?|drop(First|Last)|trim\w*|replac\w+|capitalized|(flat|compact)Map|map|filter)$/,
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
    const sorts = sum.flatMap((side) => side?.split(/\+=?/) ?? []).map((operand) => this.ofOperand(operand.trim()));
    return sorts.includes("joined") ? "joined" : sorts.find(Boolean);
  }

  private ofOperand(operand: string): Sort | undefined {
    if (/^("".*""|""|\[\]|[\d._]+[fFL]?)$/.test(operand)) return sortOf(BEGINNINGS, operand);
    const [, name] = operand.match(/(\w+)(?:[?!]|\(\)| ?\{\})*$/) ?? [];
    if (!name) return undefined;
    const declared = [...(this.declared.get(name) ?? [])];
    if (declared.length > 0) return declared.length === 1 ? declared[0] : undefined;
    return sortOf(BEGINNINGS, name) ?? sortOf(NAMES, name);
  }
}

let sorts: Sorts | undefined;

/** Like `swapArithmetic`, for what is not known to be joined. A `+=` has a second fault, so it must be known to add numbers. */
export const swapNumbersArithmetic: FindEdits = (node, { source }) => {
  const addsNumbers = ({ start, end }: Edit): boolean => {
    if (sorts?.source !== source) sorts = new Sorts(source);
    const sort = sorts.ofSum(source.slice(Math.max(0, start - NEARBY), start), source.slice(end, end + NEARBY));
    return sort === "number" || (sort === undefined && source.slice(start, end) === "+");
  };
  return swapArithmetic(node).filter((edit) => !/^\+=?$/.test(source.slice(edit.start, edit.end)) || addsNumbers(edit));
};
