// Usage: npm run bench -- dashboard [--screens "home,coverage"] [--size 1000]
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import getPort from "get-port";
import { addGeneratedHistory } from "@/cli/history/add-generated-history";
import { startWebServer } from "@/cli/web-server";
import { createApiToken } from "@/lib/auth/api-tokens";
import { db } from "@/lib/platform/database";
import { withDatabase } from "@/lib/platform/open-database";
import { type Call, screensOf } from "./screens";

const SIZES = [
  { pullRequests: 1000, targetMs: 100 },
  { pullRequests: 10_000, targetMs: 250 },
];
const WARM_UPS = 3;
const SAMPLES = 40;

const { values: asked } = parseArgs({
  options: { screens: { type: "string" }, size: { type: "string" } },
  allowPositionals: true,
});
const sizes = SIZES.filter(({ pullRequests }) => !asked.size || Number(asked.size) === pullRequests);
if (sizes.length === 0) throw new Error(`--size takes ${SIZES.map(({ pullRequests }) => pullRequests).join(" or ")}.`);
const words = (asked.screens ?? "").toLowerCase().split(",");
const isAskedFor = (screen: string): boolean => words.some((word) => screen.toLowerCase().includes(word.trim()));

async function send(origin: string, repositoryId: string, secret: string, call: Call): Promise<void> {
  const { path, body } = typeof call === "string" ? { path: call, body: undefined } : call;
  const response = await fetch(
    origin + (path.startsWith("/api/") ? path : `/api/v1/repositories/${repositoryId}${path}`),
    {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${secret}` },
      body: JSON.stringify(body),
    },
  );
  const text = await response.text();
  if (!response.ok) throw new Error(`${path} answered ${response.status}: ${text}`);
}

/** The loads take turns. So none has the cold server to itself, and a slow spell of the machine falls on all alike. */
async function sortedTimes(loads: (() => Promise<unknown>)[]): Promise<number[][]> {
  const times = loads.map((): number[] => []);
  for (let round = 0; round < WARM_UPS + SAMPLES; round++)
    for (const [index, load] of loads.entries()) {
      const start = performance.now();
      await load();
      times[index]?.push(performance.now() - start);
    }
  return times.map((own) => own.slice(WARM_UPS).sort((a, b) => a - b));
}

async function measure(origin: string, { pullRequests, targetMs }: (typeof SIZES)[number]): Promise<void> {
  const start = performance.now();
  const { id: repositoryId } = await addGeneratedHistory({ pullRequests });
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  const { secret } = await createApiToken(db(), {
    name: "bench",
    role: "admin",
    repositoryId: null,
    createdBy: "bench",
  });
  console.log(
    `\n${await db().sourceFile.count()} files, ${pullRequests} pull requests and ${await db().run.count()} runs,`,
    `generated in ${seconds} s. Target: under ${targetMs} ms at the 95th percentile.`,
  );
  const screens = Object.entries(await screensOf(repositoryId)).filter(([screen]) => isAskedFor(screen));
  if (screens.length === 0) throw new Error(`No screen's name holds "${asked.screens}".`);
  const open = (calls: Call[]): Promise<unknown> =>
    Promise.all(calls.map((call) => send(origin, repositoryId, secret, call)));
  const times = await sortedTimes(
    screens.map(
      ([, calls]) =>
        () =>
          open(calls),
    ),
  );
  for (const [index, [screen]] of screens.entries()) {
    const percentile = (share: number): number => times[index]?.[Math.ceil(share * SAMPLES) - 1] as number;
    const shown = (share: number): string => `${percentile(share).toFixed(0).padStart(5)} ms`;
    const met = percentile(0.95) < targetMs;
    if (!met) process.exitCode = 1;
    console.log(`${screen.padEnd(24)} median ${shown(0.5)}   p95 ${shown(0.95)}   ${met ? "met" : "MISSED"}`);
  }
}

const home = mkdtempSync(path.join(tmpdir(), "coverloop-bench-"));
// Postgres may run as another user.
chmodSync(home, 0o755);
process.env.COVERLOOP_HOME = home;
delete process.env.DATABASE_URL;
delete process.env.NEXTAUTH_URL;
try {
  await withDatabase(async () => {
    const server = await startWebServer({ host: "127.0.0.1", port: await getPort({ host: "127.0.0.1" }) });
    try {
      for (const size of sizes) await measure(server.origin, size);
    } finally {
      await server.stop();
    }
  });
} finally {
  rmSync(home, { recursive: true, force: true, maxRetries: 3 });
}
