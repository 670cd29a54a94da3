import type { Gaps } from "@/lib/coverage/report";
import type { RepositoryConfig } from "@/lib/settings/repository-config";
import type { Settings } from "@/lib/settings/settings";
import type { ShownFailure } from "@/lib/verification/show-failure";
import type { Target, TargetFile } from "@/lib/verification/target";
import type { Verdict } from "@/lib/verification/verdict";
import type { VerificationRequest } from "@/lib/verification/verify-change";
import type { Commands } from "@/lib/workspace/commands";
import type { Git } from "@/lib/workspace/git";

export interface Assignment {
  git: Git;
  /** The commit that the agent starts from. */
  commit: string;
  config: RepositoryConfig;
  /** The config's skill is read here, on the default branch, where no agent has written. */
  trustedCommit: string;
  sources: (TargetFile & { gaps: Gaps | null })[];
  /** Why the files were chosen. */
  brief: string;
}

/** A run that is about to play its first round. */
export interface Start {
  commands: Commands;
  settings: Settings;
  commit: string;
  paths: string[];
  onStep(text: string): void;
}

export interface Search {
  git: Git;
  commit: string;
  config: RepositoryConfig;
  settings: Settings;
  /** Runs a command in a checkout of the commit, and returns the lines that it prints. */
  run(command: string): Promise<string[]>;
}

export interface Found {
  path: string;
  reason: string;
}

/** Candidates come from the ranking of the coverage report, or from a search of the code. */
export type Finder =
  | { kind: "coverage"; description: string }
  | { kind: "search"; description: string; find(search: Search): Promise<Found[]> };

/** What to change, and how to check it. */
export interface Campaign {
  name: string;
  goal: string;
  finder: Finder;
  /** How its runs are started, if the command line cannot start one. */
  startedBy?: string;
  /** Its pull requests say that they change the app, and lack the label of generated tests. */
  changesApp?: boolean;
  title(paths: string[], target?: Target): string;
  /** What the audit log says of a file that a dry run would have started. */
  dryRunAction: string;
  /** Opens the pull request's description. */
  disclosure: string;
  /** Its pull requests carry these beside the label of all generated ones. */
  labels: string[];
  /** They take the place of the repository's. */
  commands: Partial<RepositoryConfig["commands"]>;
  /** What `{tests}` stands for in the commands that a first prompt shows. Null where it runs none. */
  exampleFiles: ((assignment: Assignment) => Promise<Record<"lint" | "test", string[]>>) | null;
  /** Whether its changes are held to the faults in a target. A large file is then done in instalments. */
  measuresStrength?: boolean;
  /** Throws if no change could be verified, so that no agent is paid for one. */
  requireVerifiable(settings: Settings, commands: Commands): void;
  /** The tree of a first round that needs no agent. An agent gets the later rounds if that one is turned down. */
  draft?(git: Git, commit: string, target?: Target): Promise<string>;
  /** Its agent is not asked for blockers, because the campaign has its own way to give up. */
  takesNoReports?: boolean;
  /** Checks the base before an agent is paid. It returns why the run is cancelled, or throws to make it wait. */
  checkStart?(start: Start): Promise<string | undefined>;
  /** The part of its instructions that is the same for every file. It names the prompt's version. */
  wording(assignment: Assignment): Promise<string>;
  /** The rules and the context that every prompt of the campaign carries. */
  instructions(assignment: Assignment): Promise<string>;
  verify(request: VerificationRequest): Promise<Verdict>;
  /** Where a failing test may stand for a suspected bug: checks that the change holds one. */
  showBug?(request: VerificationRequest): Promise<ShownFailure>;
}
