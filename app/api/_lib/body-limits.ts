import { MAX_REPORT_BYTES } from "@/lib/coverage/report-size";
import { MAX_RESULTS_BYTES } from "@/lib/test-results/limits";

export interface BodyLimit {
  bytes: number;
  /** As messages and the docs state it. */
  stated: string;
  fix?: string;
  /** Too large to hold: the route reads the body as it arrives, and must stop at the limit itself. */
  streamed?: true;
}

const KIB = 2 ** 10;
const MIB = 2 ** 20;

/** Enough for a sign-in form. It holds for every address that is not listed below, so no route is without a limit. */
const SMALLEST: BodyLimit = { bytes: 64 * KIB, stated: "64 KiB" };

const LARGER: [request: RegExp, limit: BodyLimit][] = [
  [
    /^POST \/api\/v1\/repositories\/[\w-]+\/reports$/,
    {
      bytes: MAX_REPORT_BYTES,
      stated: "1 GiB",
      fix: "Split the report, and send each part for the same commit.",
      streamed: true,
    },
  ],
  [
    /^POST \/api\/v1\/repositories\/[\w-]+\/test-results$/,
    {
      bytes: MAX_RESULTS_BYTES,
      stated: "256 MiB",
      fix: "Send the results in parts, each for the same commit.",
      streamed: true,
    },
  ],
  [/^(POST|PUT|PATCH|DELETE) \/api\/v1\//, { bytes: 16 * MIB, stated: "16 MiB" }],
  // GitHub sends nothing larger.
  [/^POST \/api\/webhooks\/github$/, { bytes: 25 * MIB, stated: "25 MiB" }],
  [/^POST \/api\/webhooks\/slack$/, { bytes: MIB, stated: "1 MiB" }],
];

/** The web server applies it before Next.js sees the request. */
export function bodyLimitOf(method: string, address: string): BodyLimit {
  const [path = ""] = address.split("?");
  // Where a path such as `/api/v1/../auth` leads depends on who reads it.
  if (URL.parse(path, "http://localhost")?.pathname !== path) return SMALLEST;
  return LARGER.find(([pattern]) => pattern.test(`${method} ${path}`))?.[1] ?? SMALLEST;
}
