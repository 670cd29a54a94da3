import { mkdir, realpath } from "node:fs/promises";
import path from "node:path";
import { removeFolder } from "@/lib/platform/remove";
import { runProcess } from "../process";
import { findSandbox, isSample, requireSandbox } from "./availability";
import type { Place, SandboxedOptions, SandboxedResult, Trusted } from "./confinement";
import { outputPath } from "./files/outputs";
import { runConfined } from "./run-confined";

/** How every agent and every repository command is run. docs/security.md says what they can reach. */
export class Sandbox {
  constructor(
    private readonly place: Place,
    private readonly trusted?: Trusted,
  ) {}

  get root(): string {
    return this.place.root;
  }

  runShell(command: string, options: SandboxedOptions): Promise<SandboxedResult> {
    return this.run("/bin/sh", ["-c", command], options);
  }

  async run(program: string, args: string[], options: SandboxedOptions): Promise<SandboxedResult> {
    const found = await requireSandbox({ onlyOwnScripts: isSample(await this.place.userCheckout?.()) });
    if (found.state === "on") return runConfined(found, this.place, this.trusted, [program, ...args], options);
    return { ...(await runProcess(program, args, { ...options, cwd: this.root })), refusals: [] };
  }

  /** Where the worker can safely read or delete a file that a command writes, such as a report. */
  async pathOfOutput(file: string): Promise<string> {
    const isOn = (await findSandbox()).state === "on";
    return isOn ? outputPath(this.place, file) : path.resolve(this.root, file);
  }

  /** Does the work with an empty folder, which a command sees only if a rule shows it. */
  async withFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
    const folder = path.join(this.place.sandboxFolder, "call");
    await removeFolder(folder);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return work(await realpath(folder)).finally(() => removeFolder(folder));
  }
}
