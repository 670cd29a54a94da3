import type { Fault, Site } from "./fault";
import type { Insertion, Switching } from "./rules";
import { switchOf } from "./switches";

/** A range of lines in a switched source. It tells which fault caused a compiler's error. */
export interface Region {
  first: number;
  last: number;
  /** True for a copy of a site with one fault in it. False for the whole site, with all its copies. */
  isCopy: boolean;
  faults: Fault[];
}

interface SiteWithFaults extends Site {
  faults: Fault[];
}

/**
 * The source with all the faults in it. Each site becomes a choice between one copy for each of its faults and the
 * original, in which the sites inside it are treated the same way.
 */
export function switchedSource(
  text: string,
  faults: Fault[],
  switching: Switching,
): { text: string; regions: Region[] } {
  const sites = sitesOf(faults);
  const pending = sites.toReversed();
  const regions: Region[] = [];
  const parts: string[] = [];
  let line = 1;

  function write(part: string): void {
    parts.push(part);
    line += part.split("\n").length - 1;
  }

  function writeSpan(start: number, end: number): void {
    let done = start;
    for (let site = pending.at(-1); site && site.start < end; site = pending.at(-1)) {
      pending.pop();
      write(text.slice(done, site.start));
      writeSite(site);
      done = site.end;
    }
    write(text.slice(done, end));
  }

  function writeSite(site: SiteWithFaults): void {
    const { start, end, faults } = site;
    const form = switching.formOf(site, indentAt(text, start));
    const opening = line;
    write(form.opening);
    for (const fault of faults) {
      const [before, after] = form.faulty(switchOf(fault));
      write(before);
      const first = line;
      write(text.slice(start, fault.start) + fault.replacement + text.slice(fault.end, end));
      regions.push({ first, last: line, faults: [fault], isCopy: true });
      write(after);
    }
    write(form.original[0]);
    writeSpan(start, end);
    write(form.original[1]);
    // The compiler reports some errors at the function's own braces, so the region includes them.
    regions.push({ first: opening - 1, last: line + 1, faults, isCopy: false });
  }

  writeSpan(0, text.length);
  return { text: switching.withSupport(parts.join(""), sites), regions };
}

/** The source with another text at each fault's site, and the same behaviour. Only a test that reads it can tell. */
export function harmlesslyEdited(text: string, faults: Fault[], switching: Switching): string {
  const openings: Insertion[] = [];
  const closings: Insertion[] = [];
  for (const { start, end, kind } of sitesOf(faults)) {
    const [before, after] = switching.harmlessEdit(kind, indentAt(text, start));
    openings.push([start, before]);
    closings.push([end, after]);
  }
  const insertions = [...closings.reverse(), ...openings].sort(([a], [b]) => a - b);
  const parts = insertions.map(([index, inserted], at) => text.slice(insertions[at - 1]?.[0] ?? 0, index) + inserted);
  return parts.join("") + text.slice(insertions.at(-1)?.[0] ?? 0);
}

function indentAt(text: string, index: number): string {
  return text.slice(text.lastIndexOf("\n", index - 1) + 1, index);
}

/** In source order, with each site before those inside it. */
function sitesOf(faults: Fault[]): SiteWithFaults[] {
  const sites = new Map<string, SiteWithFaults>();
  for (const fault of faults) {
    if (!fault.site) continue;
    const key = `${fault.site.start} ${fault.site.end} ${fault.site.kind}`;
    const site = sites.get(key) ?? { ...fault.site, faults: [] };
    site.faults.push(fault);
    sites.set(key, site);
  }
  // Of sites with the same text, a block holds the statement, and the statement holds the expression.
  const depth = ({ kind }: Site): number => (kind === "block" ? 0 : kind === "statement" ? 1 : 2);
  return [...sites.values()].sort((a, b) => a.start - b.start || b.end - a.end || depth(a) - depth(b));
}
