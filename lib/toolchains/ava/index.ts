import { shellQuote } from "@/lib/workspace/placeholders";
import { callsProgram } from "../npm/runners";
import { npmToolchain } from "../npm/toolchain";
import type { Toolchain } from "../toolchain";
import { detectAva } from "./detect";
import { withCiReport, withReport } from "./report";
import { parseAvaTap } from "./tap";

export const ava: Toolchain = npmToolchain({
  name: "AVA",
  detect: detectAva,
  isCalledBy: (command) => callsProgram(command, "ava"),
  commandForCase: (command, name) => `${command} --match=${shellQuote(`*${name}*`)}`,
  shuffled: null,
  withoutRetries: null,
  promptAdvice: () =>
    "AVA has no `describe` or `expect`: assert with the `t` that each test is given. The tests of a file run at the same time, so use `test.serial` for those that share state.",
  withReport,
  withCiReport,
  ownFormat: { name: "ava-tap", start: /^\s*TAP version 13\s/, parse: parseAvaTap },
  session: null,
  log: { testFailures: [/^ +✘ \[fail\]/, /^ +\d+ tests? failed$/], progressLines: [/^\s*✔/], errorLines: [/^\s*✘/] },
});
