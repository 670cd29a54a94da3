import type { Git } from "../git";
import type { ProcessOptions, ProcessResult } from "../process";
import type { Rule, View } from "./files/view";
import type { Gateway } from "./network/gateway";
import type { Standby } from "./standby";

/** Where a sandbox stands. A workspace is one. */
export interface Place {
  /** The folder that commands work in. */
  root: string;
  /** Holds the sandbox's own home and temporary folders, which are kept from one command to the next. */
  sandboxFolder: string;
  /** Git's objects, which the checkout's own .git borrows. */
  objects?: string;
  /** The user's own folder of the repository, where that is on this machine. */
  userCheckout?(): Promise<string | undefined>;
  /** Where many commands are run: has the next one's sandbox ready. */
  standby?: Standby;
}

/** What people have reviewed, and so may say which registries and programs the repository needs. */
export interface Trusted {
  git: Git;
  commit: string;
  commands: string[];
}

/** What one command gets, beyond its workspace, its toolchains and the hosts that the worker names. */
export interface Grant {
  /** Whether it reaches the repository's package registries, and whether with the user's credentials for them. */
  registries?: "anonymous" | "signed-in";
  hosts?: string[];
  /** The proxy that its own settings name. */
  proxy?: string;
  /** Programs and the files that they need, shown read-only. */
  programs?: string[];
  rules?: Rule[];
}

export type SandboxedOptions = Omit<ProcessOptions, "cwd"> & Grant;

export interface SandboxedResult extends ProcessResult {
  /** A sentence for each host that it was kept from, with the setting that would allow it. The output ends with them. */
  refusals: string[];
}

/** All that one command may reach. */
export interface Confinement {
  view: View;
  /** The sandbox's own home and temporary folders. */
  home: string;
  tmp: string;
  /** A folder for files that the tool itself needs. The command cannot write there. */
  notes: string;
  /** Undefined when the command may reach no host. */
  gateway?: Gateway;
  /** Whether it drives Xcode, which needs the simulator's services. */
  usesXcode: boolean;
}

export interface Confined extends Pick<ProcessOptions, "onMessage"> {
  /** The tool's arguments. The command and its own arguments follow them. */
  args: string[];
  env: Record<string, string>;
}

/** An operating system's program that confines a command. */
export interface SandboxTool {
  name: string;
  program: string;
  /** Arguments that succeed only where it works. */
  probe: string[];
  howToInstall(): string;
  howToMend: string;
  /** Whether a sandbox may be started before its command is known. */
  canStandBy: boolean;
  confine(confinement: Confinement, env: Record<string, string>): Promise<Confined>;
}
