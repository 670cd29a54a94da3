import type { Overrun } from "@/lib/toolchains/session";

/** A loop would have reached a smaller bound before the step limit. */
const FAR = 1000;
/** `50_000`, `1e7`, `0xfffff`, `10 ** 7`, `1 << 24` or `1000 * 60`. Shorter ones in hex are mostly the codes of characters. */
const FAR_LITERAL = /\b(\d[\d_]{4}|[\d.]+e\+?([4-9]|\d\d)|0x[\da-f_]{5}|\d+ *(\*\*|<<) *\d|\d{3,} *\* *\d)/i;

/**
 * Whether the running code has something large to count to or to use up: a limit, a long list or a time on the clock. A number or
 * a collection that is still growing is only what the loop has made.
 */
export function hasFarBound(code: string, { sizesBefore, sizes }: Pick<Overrun, "sizesBefore" | "sizes">): boolean {
  if (!sizesBefore || !sizes || FAR_LITERAL.test(code)) return true;
  const [before, now] = [new Map(Object.entries(sizesBefore)), new Map(Object.entries(sizes))];
  return (code.match(/#?[\p{L}\d_$]+/gu) ?? []).some((name) => {
    const [was, is] = [before.get(name), now.get(name)];
    const isGrowing = was !== undefined && is !== undefined && is > was;
    return Math.max(was ?? 0, is ?? 0) >= FAR && !isGrowing;
  });
}
