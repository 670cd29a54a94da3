// Sends generated test results through the real intake and the worker's job, into a Postgres of their own.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { Readable } from "node:stream";
import { db, disconnectDatabase } from "@/lib/platform/database";
import { migrate } from "@/lib/platform/migrate";
import { startPostgres } from "@/lib/platform/postgres";
import { sha256 } from "@/lib/platform/secrets";
import { lastResults } from "@/lib/test-results/receipts";
import { KEPT_RECEIPTS, receiveResults } from "@/lib/test-results/receive";
import { recordResults } from "@/worker/coverage-tasks";
import { median, printTarget } from "../coverage/figures";
import { CASES_IN_FILE, type GeneratedShop, generateShop, OUR_FILES, pathOf, reportOf } from "./shop";

const RESULTS = 50_000;
const RUNS_AT_ONCE = 50;
const FURTHER_RUNS = 100;

async function send({ repository }: GeneratedShop, commit: string, report: Buffer): Promise<void> {
  const chunks = Array.from({ length: Math.ceil(report.length / 2 ** 16) }, (_, index) =>
    report.subarray(index * 2 ** 16, (index + 1) * 2 ** 16),
  );
  await receiveResults(repository, { source: "upload", commit, branch: "main" }, Readable.from(chunks));
}

function record({ repository }: GeneratedShop): Promise<void> {
  return recordResults({ repositoryId: repository.id }, new AbortController().signal);
}

/** The live rows of every table, so that the figure does not depend on when Postgres vacuums. */
async function storedBytes(): Promise<number> {
  let bytes = 0;
  for (const { name } of await db().$queryRaw<
    { name: string }[]
  >`select relid::regclass::text as name from pg_stat_user_tables`) {
    const [row] = await db().$queryRawUnsafe<{ bytes: number }[]>(
      `select coalesce(sum(pg_column_size(t.*)), 0)::float as bytes from ${name} t`,
    );
    bytes += row?.bytes ?? 0;
  }
  return bytes;
}

async function benchSpeed(shop: GeneratedShop): Promise<void> {
  const files = RESULTS / CASES_IN_FILE;
  const [green, red] = [reportOf(files, false), reportOf(files, true)];
  console.log(
    `JUnit XML of ${RESULTS} results, ${OUR_FILES * CASES_IN_FILE} of them of merged cases, ${(green.length / 1e6).toFixed(1)} MB (generated)`,
  );
  const [times, readTimes]: [number[], number[]] = [[], []];
  // Every second commit breaks a case, and the next one mends it.
  for (const [index, commit] of shop.commits.splice(0, 7).entries()) {
    const startedAt = performance.now();
    await send(shop, commit, index % 2 === 1 ? red : green);
    readTimes.push(performance.now() - startedAt);
    await record(shop);
    times.push(performance.now() - startedAt);
    const receipt = await lastResults(shop.repository.id);
    if (receipt?.state !== "recorded" || receipt.results !== RESULTS || receipt.cases !== OUR_FILES * CASES_IN_FILE)
      throw new Error(`The results were not recorded: ${JSON.stringify(receipt)}`);
  }
  if ((await db().caseFailure.count({ where: { outcome: "regression" } })) !== 3)
    throw new Error("Three regressions were due.");
  console.log(`  median ${median(readTimes).toFixed(0)} ms until the upload is answered`);
  const slowest = Math.max(...times);
  printTarget(
    `median ${median(times).toFixed(0)} ms, slowest ${slowest.toFixed(0)} ms to read, match and record`,
    "under 2000",
    slowest < 2000,
  );
}

/** Copies the last run's rows for as many commits as are kept, which is quicker than sending each. */
async function fillWindows(shop: GeneratedShop): Promise<void> {
  const newest = { orderBy: { id: "desc" }, omit: { id: true } } as const;
  const receipt = await db().receivedResults.findFirstOrThrow(newest);
  const tested = await db().testedCommit.findFirstOrThrow(newest);
  const commits = shop.commits.splice(0, KEPT_RECEIPTS);
  await db().receivedResults.createMany({
    data: commits.map((commit) => ({ ...receipt, commit, digest: sha256(commit) })),
  });
  await db().testedCommit.createMany({
    data: commits.map((commit) => ({ ...tested, commit, failures: [], runs: [] })),
  });
}

async function benchGrowth(shop: GeneratedShop): Promise<void> {
  const [green, red] = [reportOf(5, false), reportOf(5, true)];
  // With fewer merged cases, the many runs take a fraction of the time.
  await db().mergedCase.deleteMany({ where: { path: { notIn: [0, 1, 2, 3, 4].map(pathOf) } } });
  const run = async (count: number, reportFor: (index: number) => Buffer = () => green): Promise<number> => {
    for (const [index, commit] of shop.commits.splice(0, count).entries()) {
      await send(shop, commit, reportFor(index));
      if ((index + 1) % RUNS_AT_ONCE === 0) await record(shop);
    }
    await record(shop);
    return storedBytes();
  };
  console.log(`Storage, with a new commit for each run of ${5 * CASES_IN_FILE} merged cases`);
  const start = await storedBytes();
  await run(1);
  await fillWindows(shop);
  const full = await run(1);
  console.log(`  ${((full - start) / 1e3).toFixed(0)} KB for the full windows of recent results and receipts`);
  const later = await run(FURTHER_RUNS);
  const perRun = (later - full) / FURTHER_RUNS;
  printTarget(`${perRun.toFixed(1)} bytes for each of ${FURTHER_RUNS} further green runs`, "under 1", perRun < 1);
  const changed = await run(20, (index) => (index % 2 === 0 ? red : green));
  if ((await db().caseFailure.count({ where: { outcome: "regression" } })) !== 13)
    throw new Error("Ten more regressions were due.");
  console.log(`  ${((changed - later) / 10).toFixed(0)} bytes for each regression`);
}

const home = await mkdtemp(path.join(tmpdir(), "coverloop-bench-"));
const postgres = await startPostgres(home);
const before = { DATABASE_URL: process.env.DATABASE_URL, COVERLOOP_HOME: process.env.COVERLOOP_HOME };
try {
  await disconnectDatabase();
  Object.assign(process.env, { DATABASE_URL: postgres.url, COVERLOOP_HOME: home });
  await migrate(postgres.url);
  const shop = await generateShop(await mkdtemp(path.join(home, "shop-")), 9 + KEPT_RECEIPTS + FURTHER_RUNS + 20);
  await benchSpeed(shop);
  await benchGrowth(shop);
} finally {
  await disconnectDatabase();
  for (const [name, value] of Object.entries(before)) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
  await postgres.stop();
  await rm(home, { recursive: true, force: true });
}
