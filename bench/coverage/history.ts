import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { Readable } from "node:stream";
import { changeCoverage } from "@/lib/coverage/history/reclassify";
import { lastReport } from "@/lib/coverage/intake/receipts";
import { receiveReport } from "@/lib/coverage/intake/receive";
import { recordWaitingReports } from "@/lib/coverage/intake/record-waiting";
import { db, disconnectDatabase } from "@/lib/platform/database";
import { migrate } from "@/lib/platform/migrate";
import { startPostgres } from "@/lib/platform/postgres";
import { connectRepository } from "@/lib/records/repositories";
import { rankStored } from "@/lib/selection/rank-stored";
import { DEFAULT_SETTINGS } from "@/lib/settings/settings";
import { Git } from "@/lib/workspace/git";
import { medianMilliseconds, printTarget } from "./figures";
import { type GeneratedFile, type GeneratedFormat, generateFiles, REFERENCE_FILES, reportOf } from "./generate";

const CHANGED_FILES = 20;
const MEASURED_REPORTS = 10;

/** Tables and indexes on disk. Dead rows are first freed for reuse, as autovacuum does in time; nothing is compacted. */
async function databaseBytes(): Promise<number> {
  await db().$executeRaw`vacuum (analyze, index_cleanup on)`;
  const [row] = await db().$queryRaw<{ bytes: number }[]>`
    select sum(pg_total_relation_size(relid))::float as bytes from pg_stat_user_tables`;
  return row?.bytes ?? 0;
}

/** Spread over the whole app, as is worst for the indexes. */
function changeFiles(files: GeneratedFile[], merge: number): void {
  for (let change = merge * CHANGED_FILES; change < (merge + 1) * CHANGED_FILES; change++) {
    const index = (change * 7919) % files.length;
    const file = files[index] as GeneratedFile;
    files[index] = { ...file, coveredLines: (file.coveredLines + 5) % (file.executableLines + 1) };
  }
}

/** Writes each version of a file once. */
function remembering(format: GeneratedFormat): GeneratedFormat {
  const entries = new Map<GeneratedFile, string>();
  return {
    ...format,
    entry: (file) => entries.get(file) ?? (entries.set(file, format.entry(file)).get(file) as string),
  };
}

async function printGrowth(format: GeneratedFormat, location: string): Promise<void> {
  const files = generateFiles(REFERENCE_FILES);
  const git = new Git(location, {}, ["user.name=Bench", "user.email=bench@example.com"]);
  await git.run(["init", "--quiet", "--bare"]);
  const blob = await git.run(["hash-object", "-w", "--stdin"], { input: "import Foundation\n" });
  const input = files.map((file) => `100644 ${blob}\t${file.path}\n`).join("");
  await git.run(["update-index", "--index-info"], { input });
  const tree = await git.run(["write-tree"]);
  const repository = await connectRepository({ name: "shop", forge: "local", location, defaultBranch: "main" });
  let tip = "";

  /** Returns the database's size after it. */
  const merge = async (number: number): Promise<number> => {
    changeFiles(files, number);
    tip = await git.run(["commit-tree", tree, "-m", "Merge", ...(tip ? ["-p", tip] : [])]);
    const bytes = Readable.from(reportOf(format, files), { objectMode: false });
    await receiveReport(repository, { source: "upload", commit: tip }, bytes);
    await recordWaitingReports(repository.id, async () => ({ git, tip, config: { modules: [], testPaths: [] } }));
    const receipt = await lastReport(repository.id);
    if (receipt?.state !== "recorded" || receipt.files !== files.length)
      throw new Error(`The report was not recorded: ${receipt?.reason}`);
    return databaseBytes();
  };

  console.log(`Recording ${format.name} reports of ${files.length} files (generated)`);
  const empty = await databaseBytes();
  const first = await merge(0);
  console.log(`  ${((first - empty) / 1e6).toFixed(1)} MB of database for the first`);
  let last = first;
  const milliseconds = await medianMilliseconds(MEASURED_REPORTS, async (run) => {
    last = await merge(run + 1);
  });
  if ((await db().coverageChange.count()) !== files.length + MEASURED_REPORTS * CHANGED_FILES)
    throw new Error("The history does not hold each change once.");
  const kilobytes = (last - first) / MEASURED_REPORTS / 1e3;
  printTarget(`${kilobytes.toFixed(1)} KB for each that changes ${CHANGED_FILES} files`, "under 20", kilobytes < 20);
  console.log(`  ${milliseconds.toFixed(0)} ms to commit, receive, record and vacuum one`);
  const ranking = await medianMilliseconds(9, async () => {
    // Without a change, the files would still be in memory.
    await changeCoverage(repository.id, async () => {});
    await rankStored(repository, DEFAULT_SETTINGS);
  });
  console.log(`  ${ranking.toFixed(0)} ms to load every file from the database and rank it`);
}

/** Sends generated reports through the real intake, into a Postgres of their own. */
export async function benchHistory(format: GeneratedFormat): Promise<void> {
  const home = await mkdtemp(path.join(tmpdir(), "coverloop-bench-"));
  const postgres = await startPostgres(home);
  const { DATABASE_URL } = process.env;
  try {
    await disconnectDatabase();
    process.env.DATABASE_URL = postgres.url;
    await migrate(postgres.url);
    await printGrowth(remembering(format), await mkdtemp(path.join(home, "shop-")));
  } finally {
    await disconnectDatabase();
    if (DATABASE_URL) process.env.DATABASE_URL = DATABASE_URL;
    else delete process.env.DATABASE_URL;
    await postgres.stop();
    await rm(home, { recursive: true, force: true });
  }
}
