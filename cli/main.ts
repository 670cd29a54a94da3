import { Command, CommanderError } from "commander";
import { config as configureZod } from "zod/v4/core";
import { CoverloopError } from "@/lib/platform/errors";
import { version } from "../package.json";
import { wasInterrupted } from "./interruption";

/** Only the one that is named is loaded, so that it starts quickly. The list in `--help` shows the summaries. */
const COMMANDS: Record<string, { summary: string; load(): Promise<{ command: Command }> }> = {
  demo: { summary: "watch the loop work on a sample app", load: () => import("./commands/demo") },
  init: { summary: "write a repository's .coverloop.yml and workflows", load: () => import("./commands/init") },
  coverage: { summary: "read a coverage report and count its lines", load: () => import("./commands/coverage") },
  select: { summary: "rank a repository's files by how much they need tests", load: () => import("./commands/select") },
  doctor: { summary: "check this machine and a repository's set-up", load: () => import("./commands/doctor") },
  guard: {
    summary: "check that a branch only adds tests, and that they do not cheat",
    load: () => import("./commands/guard"),
  },
  prove: { summary: "prove that a branch's new tests catch faults", load: () => import("./commands/prove") },
  run: { summary: "have an agent write proven tests", load: () => import("./commands/run") },
  upload: { summary: "send a coverage report from CI", load: () => import("./commands/upload") },
  connect: { summary: "add a local repository to the dashboard", load: () => import("./commands/connect") },
  disconnect: { summary: "remove a repository from the dashboard", load: () => import("./commands/disconnect") },
  start: { summary: "run the database, the dashboard and a worker", load: () => import("./commands/start") },
  web: { summary: "run the dashboard and the API alone", load: () => import("./commands/web") },
  worker: { summary: "run a worker alone", load: () => import("./commands/worker") },
  migrate: { summary: "bring the database up to this version", load: () => import("./commands/migrate") },
};

const program = new Command("coverloop")
  .description("Raises unit test coverage with coding agents, and shows people only pull requests that are proven.")
  .version(version)
  .exitOverride();

const named = process.argv.slice(2).find((word) => word !== "help" && !word.startsWith("-"));

// Zod compiles each schema when it is first used. These commands use theirs too seldom to gain from that.
if (named === "guard" || named === "select" || named === "prove") configureZod({ jitless: true });

// A reader that has seen enough, such as `head`, must not end a batch and leave Postgres running.
for (const stream of [process.stdout, process.stderr])
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });

try {
  for (const [name, { summary, load }] of Object.entries(COMMANDS)) {
    const command = name === named ? (await load()).command : new Command(name);
    program.addCommand(command.summary(summary).exitOverride());
  }
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(error);
}

/** Says what went wrong, and returns the exit status. */
function report(error: unknown): number {
  if (wasInterrupted()) {
    console.error("Interrupted. Run the same command again to finish.");
    return 130;
  }
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  console.error(error instanceof CoverloopError ? `coverloop: ${error.message}` : error);
  return 2;
}
