import { expect, it } from "vitest";
import { temporaryFolder } from "./folders";
import { attemptSync, runSync } from "./run-sync";

it("passes arguments, variables, the folder and the input unchanged", () => {
  const [cwd, text] = [temporaryFolder(), `it's "$HOME" \\ \`é\`\n*`];
  const script = 'printf "%s|" "$0" "$TEXT" "$(pwd)"; cat';

  const output = runSync("sh", ["-c", script, text], { cwd, env: { TEXT: text }, input: text });

  expect(String(output)).toBe([text, text, cwd, text].join("|"));
});

it("reports a failure, and goes on", () => {
  expect(() => runSync("sh", ["-c", "echo $((6 * 7)) >&2; exit 3"])).toThrow("exited with 3:\n42");
  expect(attemptSync("true", [], { cwd: "/no/such/folder" }).status).not.toBe(0);
  expect(attemptSync("true", []).status).toBe(0);
});
