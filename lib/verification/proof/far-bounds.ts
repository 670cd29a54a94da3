import type { Span } from "@/lib/languages/faults/fault";
import type { Overrun } from "@/lib/toolchains/session";

type Sizes = Pick<Overrun, "sizesBefore" | "sizes">;

/** A loop would have reached a smaller bound before the step limit. */
const FAR = 1000;
/** `50_000`, `1e7`, `0xfffff`, `10 ** 7`, `1 << 24` or `1000 * 60`. Shorter ones in hex are mostly the codes of characters. */
const FAR_LITERAL = /\b(\d[\d_]{4}|[\d.]+e\+?([4-9]|\d\d)|0x[\da-f_]{5}|\d+ *(\*\*|<<) *\d|\d{3,} *\* *\d)/i;

const CHANCE = /^[\w.$]*([Rr]andom[\w.]*|\b(rand(int|range)|choice|uniform|uuid\d|secrets\.\w+))\(/;
const CLOCK = /^(new Date\(\)|[\w.$]*\b((utc)?now|time|hrtime(\.bigint)?|monotonic|perf_counter)(_ns)?\()/;

const OPERAND_LENGTH = 100;

function namesIn(code: string): string[] {
  return code.match(/#?[\p{L}\d_$]+/gu) ?? [];
}

/**
 * Whether the running code has something large to count to or to use up: a limit, a long list or a time on the clock. A number or
 * a collection that is still growing is only what the loop has made.
 */
export function hasFarBound(code: string, { sizesBefore, sizes }: Sizes): boolean {
  if (!sizesBefore || !sizes || FAR_LITERAL.test(code)) return true;
  const [before, now] = [new Map(Object.entries(sizesBefore)), new Map(Object.entries(sizes))];
  return namesIn(code).some((name) => {
    const [was, is] = [before.get(name), now.get(name)];
    const isGrowing = was !== undefined && is !== undefined && is > was;
    return Math.max(was ?? 0, is ?? 0) >= FAR && !isGrowing;
  });
}

/** Whether a loop whose end depends on these calls may end by chance, by the clock, or as a callback or an iterator likes. */
export function endsOutOfSight(calls: string[], { opaque }: Pick<Overrun, "opaque">): boolean {
  return calls.some(
    (call) => CHANCE.test(call) || CLOCK.test(call) || namesIn(call).some((name) => opaque?.includes(name)),
  );
}

/**
 * Whether the `<` or `>` at this place in a loop's text has a side of which nothing could be read, such as a call or an imported constant. That may
 * be a bound of any size. Beside a literal, it would be the literal.
 */
export function comparesUnread(text: string, { start, end }: Span, { sizesBefore, sizes }: Sizes): boolean {
  if (!/^[<>]=?$/.test(text.slice(start, end))) return false;
  const left =
    text
      .slice(Math.max(0, start - OPERAND_LENGTH), start)
      .trimEnd()
      .split(/\s/)
      .at(-1) ?? "";
  const right = text
    .slice(end, end + OPERAND_LENGTH)
    .trimStart()
    .split(/\s/, 1)
    .join();
  if ([left, right].some((side) => /^[(-]*[\d"'`]/.test(side))) return false;
  // The loop's own variables exist during only a part of each turn.
  const own = [...text.matchAll(/\b(?:const|let) ([\w$]+)/g)].map(([, name]) => name);
  const isRead = (name: string): boolean =>
    own.includes(name) || [sizesBefore, sizes].some((each) => Object.hasOwn(each ?? {}, name));
  return [left, right].some((side) => !namesIn(side).some(isRead));
}
