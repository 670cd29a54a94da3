import { UnreadableResults } from "@/lib/toolchains/results";

/** Holds for a report as it is sent, and again once it is unpacked. */
export const MAX_RESULTS_BYTES = 256 * 2 ** 20;
/** For the formats that have to be held in memory whole. */
export const MAX_WHOLE_MIB = 64;
export const MAX_RESULTS = 500_000;

export function pastSizeLimit(): UnreadableResults {
  return UnreadableResults.tooLarge("it is larger than 256 MiB unpacked");
}
