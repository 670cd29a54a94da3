import { packagePath } from "@/lib/platform/paths";
import { allowedEnvironment } from "@/lib/workspace/environment";
import { WORD } from "@/lib/workspace/placeholders";
import type { MovedClock } from "../language";

const SETS_OPTIONS = "NODE_OPTIONS=";

/** Moves Node's own clock. */
export function movedClock(command: string): MovedClock | null {
  const preload = `--require ${JSON.stringify(packagePath("runners", "move-clock.cjs"))}`;
  const env = { NODE_OPTIONS: [allowedEnvironment().NODE_OPTIONS, preload].join(" ").trim() };
  const own = command.match(WORD)?.filter((word) => word.includes(SETS_OPTIONS)) ?? [];
  if (own.length === 0) return { env };
  // The command's own value would replace ours. One that stands inside a quoted script cannot safely be added to.
  return own.every((word) => word.startsWith(SETS_OPTIONS)) ? { env, change: keepingNodeOptions } : null;
}

function keepingNodeOptions(command: string): string {
  return command.replace(WORD, (word) => word.replace(SETS_OPTIONS, () => `${SETS_OPTIONS}"$NODE_OPTIONS "`));
}
