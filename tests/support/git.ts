import { temporaryFolder, writeFiles } from "./folders";
import { runSync } from "./run-sync";

const SETTINGS = ["user.name=Test Person", "user.email=person@example.com", "maintenance.auto=false"].flatMap(
  (setting) => ["-c", setting],
);

/** A real git repository on branch main, with the files as its first commit. */
export function gitRepository(files) {
  const folder = temporaryFolder();
  const git = (...args) => String(runSync("git", [...SETTINGS, ...args], { cwd: folder })).trim();
  const commit = (changes, message = "Change") => {
    writeFiles(folder, changes);
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message", message);
    return git("rev-parse", "HEAD");
  };
  git("init", "--quiet", "--initial-branch=main");
  commit(files, "Start");
  return { folder, git, commit };
}
