import { languageOf } from "@/lib/languages";
import { toolchainOf } from "@/lib/toolchains";
import { shellQuote } from "@/lib/workspace/placeholders";
import type { VariationKind } from "../verdict";
import type { Proof } from "./proof";
import type { TestRun } from "./suite";

// The lists' lengths differ, so that the runs meet them in many combinations.
const TIME_ZONES = ["America/St_Johns", "Pacific/Kiritimati", "UTC", "Pacific/Pago_Pago", "Asia/Kathmandu"];
const LOCALES = ["de_DE", "tr_TR", "en_US", "ar_EG"];
/** A moved clock would disagree with the dates of files, and with a database's own. */
const READS_ANOTHER_CLOCK = /\b(st_|get)?[amc]time(Ms|_ns)?\b|birthtime|CURRENT_(TIMESTAMP|DATE)/;

/** One way in which a repeat run differs from the first. */
export interface Variation {
  kind: VariationKind;
  /** Ends the sentence "The new tests fail …". */
  description: string;
  env?: Record<string, string>;
  /** Changes the test command. */
  change?(command: string): string;
}

/** Awkward dates: the ends of a year and of months, a leap day, a Sunday, and years from now. */
function awkwardDates(now: Date): Date[] {
  const year = now.getUTCFullYear() + 1;
  const leapYear = 4 * Math.ceil(year / 4);
  const firstSunday = 7 - new Date(Date.UTC(year, 7, 0)).getUTCDay();
  const dates = [
    [year, 11, 31, 23],
    [leapYear, 1, 29, 12],
    [year + 10, 0, 1, 0],
    [year, 7, firstSunday, 6],
    [year, 2, 31, 18],
    [year, 0, 31, 9],
    [year, 6, 15, 15],
  ];
  return dates.map(([y = year, month, day, hour]) => new Date(Date.UTC(y, month, day, hour)));
}

/** Null where the clock cannot be moved. */
function clockAt({ commands, tests, suite }: Proof, date: string): Variation | null {
  if (suite.code.some((text) => READS_ANOTHER_CLOCK.test(text))) return null;
  const moved = { kind: "date", description: `with the clock at ${date}`, env: { COVERLOOP_CLOCK: date } } as const;
  const line = commands.line("test", tests.files) ?? "";
  const { withMovedClock } = toolchainOf(line);
  if (withMovedClock) return { ...moved, change: withMovedClock };
  const [language, ...others] = new Set(tests.files.map(languageOf));
  const ofLanguage = others.length === 0 && language?.movedClock?.(line);
  return ofLanguage ? { ...moved, ...ofLanguage, env: { ...moved.env, ...ofLanguage.env } } : null;
}

/** Python picks a seed by chance in every run. A run with a known one can be repeated. */
function hashedWith({ tests }: Proof, line: string, seed: number): Variation | null {
  const variable = tests.files.map((file) => languageOf(file)?.hashSeedVariable).find(Boolean);
  if (!variable || line.includes(`${variable}=`)) return null;
  return { kind: "hash seed", description: `with the hash seed ${seed}`, env: { [variable]: String(seed) } };
}

/** Null where the runner cannot shuffle. */
export function shuffledBy({ commands, tests }: Proof, seed: number): Variation | null {
  const { shuffled } = toolchainOf(commands.line("test", tests.files) ?? "");
  return shuffled && { kind: "order", description: "in another order", change: (command) => shuffled(command, seed) };
}

/** All the ways in which the repeat run with this number, counted from 0, differs. */
export function variationsFor(proof: Proof, repeat: number): Variation[] {
  const pick = <Value>(values: Value[]): Value => values[repeat % values.length] as Value;
  const [timeZone, locale, date] = [pick(TIME_ZONES), pick(LOCALES), pick(awkwardDates(new Date())).toISOString()];

  // What the test command sets is the same in CI, and cannot be varied from outside.
  const line = proof.commands.line("test", proof.tests.files) ?? "";
  const variations: (Variation | null | false)[] = [
    !/\bTZ=/.test(line) && { kind: "time zone", description: `in the time zone ${timeZone}`, env: { TZ: timeZone } },
    !/\bLC_ALL=/.test(line) && {
      kind: "locale",
      description: `in the locale ${locale}`,
      env: { LC_ALL: `${locale}.UTF-8` },
    },
    clockAt(proof, date),
    hashedWith(proof, line, repeat + 1),
    shuffledBy(proof, repeat + 1),
  ];
  return variations.filter((variation) => !!variation);
}

/** Where a runner cannot shuffle its cases, each is run alone instead. The last ones have most to depend on. */
export function casesAlone({ commands, tests }: Proof): Variation[] {
  const line = commands.line("test", tests.files) ?? "";
  const { shuffled, commandForCase } = toolchainOf(line);
  if (shuffled || !commandForCase || tests.cases.length < 2) return [];
  const names = [...new Set(tests.cases.map(({ testCase }) => testCase.name).reverse())];
  return names
    .filter((name) => commandForCase(line, name) !== line)
    .map((name) => ({
      kind: "order",
      description: `when the case ${JSON.stringify(name)} is run alone`,
      change: (command) => commandForCase(command, name),
    }));
}

export function variedRun({ commands }: Proof, files: string[], variations: Variation[]): TestRun {
  const env = Object.fromEntries(variations.flatMap(({ env = {} }) => Object.entries(env)));
  const line = variations.reduce(
    (command, { change }) => change?.(command) ?? command,
    commands.line("test", files) ?? "",
  );
  return { command: "test", files, env, line };
}

/** A line for a shell, to see the same run again. A retry would hide the failure. */
export function commandFor(proof: Proof, variations: Variation[]): string {
  const variables = variations.flatMap(({ env = {} }) => Object.entries(env));
  const exports = variables.map(([name, value]) => `export ${name}=${shellQuote(value)}; `);
  const { line = "" } = variedRun(proof, proof.tests.files, variations);
  const { withoutRetries } = toolchainOf(proof.commands.line("test", proof.tests.files) ?? "");
  return exports.join("") + proof.commands.fromRoot("test", withoutRetries?.(line) ?? line);
}
