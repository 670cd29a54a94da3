// Usage: npm run bench -- faults [FILES [SEED]]. The agent is scripted, and GitHub is the tests' stand-in.
import { packagePath } from "@/lib/platform/paths";

const TAKEOVER_TARGET_SECONDS = 20;

const [files = 1000, seed = 1] = process.argv.slice(3).map(Number);

// Loaded by path, since the tests are not type-checked.
const { weatherStorm } = await import(packagePath("tests/support/fleet/storm.ts"));
const startedAt = performance.now();
const elapsed = (): string => `${Math.round((performance.now() - startedAt) / 1000)} s`;
const storm = await weatherStorm({ files, seed, onProgress: (text: string) => console.error(`${elapsed()}: ${text}`) });
const { counts, takeoversMs, askedForPerson, problems } = storm;

const count = (ending: string): string => `${storm.endings.filter((each: string) => each === ending).length} ${ending}`;
const slowestSeconds = (timesMs: number[]): number => Math.max(...timesMs) / 1000;
const describeTakeovers = (timesMs: number[]): string =>
  timesMs.length > 0 ? `at most ${slowestSeconds(timesMs).toFixed(1)} s (of ${timesMs.length})` : "not measured";
const asked = (fault: string): string => `${counts[fault]} (a person was asked in ${askedForPerson[fault] ?? 0})`;

if (slowestSeconds([...takeoversMs.SIGKILL, ...takeoversMs.SIGSTOP]) > TAKEOVER_TARGET_SECONDS)
  problems.push(`A dead worker's job took over ${TAKEOVER_TARGET_SECONDS} s to resume.`);
for (const fault of ["fullDisks", "revocations"])
  if (counts[fault] > 1 && !askedForPerson[fault]) problems.push(`Nobody was ever asked for help with ${fault}.`);

console.log(`${files} files through three workers in ${elapsed()}, seed ${seed}
Workers killed: ${counts.kills}. Workers frozen and woken: ${counts.freezes}. Postgres restarts: ${counts.postgresRestarts}
Full disks: ${storm.hasSmallDisk ? asked("fullDisks") : "none, because this machine allows no tmpfs in a user namespace"}
Revoked permissions: ${asked("revocations")}
Renames of the base: ${counts.renames}. Force-pushes: ${counts.forcePushes}. Cancelled runs: ${storm.cancelledRuns}
Rate limits: ${counts.rateLimits}. Rounds of writes set to fail after they applied: ${counts.failedWrites}
Webhooks were dropped, repeated and reordered throughout
Endings: ${["merged", "closed", "open", "rejected"].map(count).join(", ")}
Branches of ended pull requests that could not be deleted: ${storm.branchesLeft}
Rounds written again: ${storm.writtenAgain}. Workers that exited by themselves: ${storm.workersThatGaveUp}
A dead worker's jobs resumed (target: at most ${TAKEOVER_TARGET_SECONDS} s)
  when its heartbeats stopped: ${describeTakeovers(takeoversMs.SIGSTOP)}
  when its process ended on the same machine: ${describeTakeovers(takeoversMs.SIGKILL)}
${problems.join("\n") || "Nothing is lost, doubled or merged without approval, and nothing waits without a deadline."}`);
if (problems.length > 0) {
  console.error(`The workers' log ends:\n${storm.logs.slice(-5000)}`);
  process.exitCode = 1;
}
