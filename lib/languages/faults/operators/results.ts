// For Swift and Kotlin, where a wrong result must still have the right type.
import { childAfter, kindOf, partsOf, type SyntaxNode } from "../../code/syntax-node";
import { type FindEdits, replacing } from "../edit";
import { isLogging } from "../logging";

export interface ResultRules {
  /** Empty if none is declared. */
  returnTypeOf(owner: SyntaxNode): string;
  /** Undefined for a type of which no wrong value is known, such as an enum of the app's. */
  wrongValue(expression: string, type: string): string | undefined;
  /** The expression or block that the function returns without a `return`, if there is one. */
  implicitResultOf(owner: SyntaxNode): SyntaxNode | undefined;
  /** Matches a value that may be written anywhere in the function, such as an enum's case. */
  constant: RegExp;
}

const BRANCHING = /^(switch_statement|if_statement|when_expression|if_expression)$/;
const BRANCH = /^(switch_entry|when_entry)$/;
const BLOCK = /^(statements|control_structure_body)$/;
const OWN_SCOPE = /lambda_literal|anonymous_function|_declaration$(?<!property_declaration)|computed_property/;
/** A test of a table of these would only repeat it. */
const APPEARANCE = /^(UI|NS)?(Color|Font|Image)$/;
export const NO_VALUE = /^(return|throw|break|continue|fallthrough|fatalError|preconditionFailure|error|TODO)\b/;
const HAS_OWN_FAULT = /(boolean|string|integer|real|long)_literal$|_statement$|_declaration$|^assignment$/;

/** The expressions that may be the node's value, through any branches. */
function endsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  const [kind, parts] = [kindOf(node), partsOf(node)];
  if (BLOCK.test(kind) || BRANCH.test(kind)) return endsOf(parts.at(-1));
  if (!BRANCHING.test(kind)) return node && !NO_VALUE.test(node.text()) && !HAS_OWN_FAULT.test(kind) ? [node] : [];
  return parts.filter((part) => [BLOCK, BRANCH, BRANCHING].some((each) => each.test(kindOf(part)))).flatMap(endsOf);
}

function returnedIn(node: SyntaxNode): SyntaxNode[] {
  return partsOf(node).flatMap((part) => {
    if (OWN_SCOPE.test(kindOf(part))) return [];
    return [...endsOf(childAfter(part, "return")), ...returnedIn(part)];
  });
}

function conditionsAround(result: SyntaxNode): string[] {
  const branches = result.ancestors().filter((outer) => BRANCH.test(kindOf(outer)) || /^if_/.test(kindOf(outer)));
  return branches
    .flatMap(partsOf)
    .flatMap((part) => (BLOCK.test(kindOf(part)) || BRANCHING.test(kindOf(part)) ? [] : part.text()));
}

/** Gives each result of a function a wrong value, or else another of its results, as a mixed-up reducer would. */
export function changeEachResult(rules: ResultRules): FindEdits {
  const known = new WeakMap<SyntaxNode, SyntaxNode[]>();
  return (holder, place) => {
    const { owner } = place;
    const type = owner ? rules.returnTypeOf(owner) : "";
    if (!owner || /lambda|anonymous/.test(kindOf(owner)) || APPEARANCE.test(type)) return [];
    const results = known.get(owner) ?? [...endsOf(rules.implicitResultOf(owner)), ...returnedIn(owner)];
    known.set(owner, results);
    const texts = results.map((result) => result.text());
    const isParameter = (text: string): boolean =>
      /^\w+$/.test(text) &&
      [",", ")"].some((end) => owner.text().split("{", 1).join().includes(`${text}: ${type}${end}`));
    const others = [...texts.filter((text) => rules.constant.test(text)), ...texts.filter(isParameter)];

    const own = results.filter((result) => result.parent()?.id() === holder.id() && !isLogging(result, place.rules));
    return own.flatMap((result) => {
      // Where the way to a result names a value, that may be the very one which it returns.
      const words = new Set([result.text(), ...conditionsAround(result)].join().match(/\w+/g));
      const wrong = rules.wrongValue(result.text(), type);
      const other = others.find((text) => !words.has(text.replace(/^.*\./, "")));
      return replacing(result, "return-value", wrong && wrong !== result.text() ? wrong : other);
    });
  };
}
