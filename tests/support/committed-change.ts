import { Git } from "@/lib/workspace/git";
import { gitRepository } from "./git";
import { runSync } from "./run-sync";

let shared = null;

function commit(mark, files) {
  const edits = Object.entries(files).flatMap(([file, content]) =>
    content === null ? `D ${file}\n` : [`M 100644 inline ${file}\ndata ${Buffer.byteLength(content)}\n`, content, "\n"],
  );
  const header = `commit refs/heads/change\nmark :${mark}\ncommitter Test <person@example.com> 0 +0000\ndata 0\n`;
  return [header, ...edits, `\nget-mark :${mark}\n`];
}

/**
 * Two real commits, for code that reads only commits: one with the files `before`, and one with the edits `after` on
 * top. All calls share one repository and take one git command each, so a large table of cases stays cheap.
 */
export function committedChange(before, after) {
  if (!shared) {
    shared = gitRepository({});
    shared.git("config", "core.compression", "0");
  }
  const input = Buffer.concat([...commit(1, before), ...commit(2, after)].map((piece) => Buffer.from(piece)));
  const marks = runSync("git", ["fast-import", "--quiet", "--force"], { cwd: shared.folder, input });
  const [base, head] = String(marks).split("\n");
  return { git: new Git(shared.folder), base, head };
}
