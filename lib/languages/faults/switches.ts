import { sha256 } from "@/lib/platform/secrets";
import type { Fault } from "./fault";

/** With a switch's number after it, this is the environment variable that turns the switch on. */
export const SWITCH_PREFIX = "COVERLOOP_SWITCH_";

/** The number is a hash, so that a test cannot tell a fault's switch from one that does nothing. */
export function switchNamed(name: string): number {
  return Number.parseInt(sha256(name).slice(0, 12), 16);
}

/** Is on in every run without a fault, so that a test cannot tell such a run by its variables. */
export const DECOY_SWITCH = switchNamed("no fault");

export function switchOf({ path, start, end, replacement }: Fault): number {
  return switchNamed(`${path}:${start}:${end}:${replacement}`);
}

export function switchingOn(switchIds: number[]): Record<string, string> {
  return Object.fromEntries(switchIds.map((id) => [`${SWITCH_PREFIX}${id}`, "1"]));
}
