import { z } from "zod";
import { TOOLCHAINS } from "./index";

const Manifest = z.object({ scripts: z.record(z.string(), z.string()) });
const SCRIPT_CALL = /\b(?:npm|pnpm|yarn|bun) (?:run )?([\w:-]+)/;

/** The runner that a command calls, by itself or through a script. `read` gives a file of the command's folder. */
export async function runnerNameOf(
  command: string,
  read: (file: string) => Promise<string | null>,
): Promise<string | undefined> {
  const script = SCRIPT_CALL.exec(command)?.[1];
  return runnerIn(command) ?? (script && runnerIn(scriptsIn(await read("package.json"))[script] ?? ""));
}

/** The runner that a command calls anywhere, as after `cd app &&` or `c8`. */
function runnerIn(command: string): string | undefined {
  const calls = command.split(/&&|[;|]/).flatMap((part) => {
    const words = part.trim().split(/\s+/);
    return words.map((_, index) => words.slice(index).join(" "));
  });
  // The toolchain that fits any command has no runner to name.
  return TOOLCHAINS.find(({ isCalledBy }) => !isCalledBy("") && calls.some(isCalledBy))?.name;
}

function scriptsIn(manifest: string | null): Record<string, string> {
  try {
    return Manifest.parse(JSON.parse(manifest ?? "")).scripts;
  } catch {
    return {};
  }
}
