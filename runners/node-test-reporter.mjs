// A reporter for node:test that writes one line of JSON for each result. Node.js has a JUnit reporter, but its output
// does not tell a case from a file that failed to load.
import path from "node:path";

export async function* resultsIn(events) {
  const parents = [];
  for await (const { type, data } of events) {
    if (type === "test:start") parents[data.nesting] = data.name;
    if (type !== "test:pass" && type !== "test:fail") continue;
    const { name, nesting, file, skip, todo, details } = data;
    const thrown = details.error?.cause ?? details.error;
    // A file is reported under its own path if it failed outside its cases, or if it has none. One that passes counts as
    // a case, as it does for Node.js, since it may hold the cases of another library.
    const isBrokenFile = type === "test:fail" && nesting === 0 && path.resolve(name) === file;
    yield {
      file: file && path.relative("", file),
      name: [...parents.slice(0, nesting), name].join(" "),
      isCase: !isBrokenFile && details.type !== "suite",
      status: skip || todo ? "skipped" : type === "test:pass" ? "passed" : "failed",
      durationMs: details.duration_ms,
      message: String(thrown?.message ?? thrown ?? ""),
    };
  }
}

export default async function* report(events) {
  for await (const result of resultsIn(events)) yield `${JSON.stringify(result)}\n`;
  yield "end\n";
}
