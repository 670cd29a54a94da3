import type { OpenRepository } from "@/lib/forge/open-repository";
import { previewRun } from "@/lib/generation/preview";
import { type CostEstimate, estimateCost } from "@/lib/insights/runs/cost-estimate";
import { db } from "@/lib/platform/database";
import { paragraphs, plural } from "@/lib/platform/text";
import { LIVE } from "@/lib/records/runs/runs";
import type { Target } from "@/lib/verification/target";
import { listFunctions } from "../branch/changed-code";
import type { Choice } from "./choose";

export interface DryRun {
  /** Empty, as no run has started. */
  runs: [];
  planned: { path: string; baseBranch: string; target: Target; why: string; prompt: string }[];
  /** Null without a past run to go by. */
  cost: CostEstimate | null;
  budgetPerRunUsd: number;
  notes: string[];
}

/** What the batch would do. It calls no agent, queues no run and claims no file. */
export async function dryRun(opened: OpenRepository, choice: Choice, agent: string | null): Promise<DryRun> {
  const { repository, settings } = opened;
  const planned: DryRun["planned"] = [];
  for (const run of choice.runs) {
    const { target, prompt } = await previewRun(opened, run);
    planned.push({ path: run.paths.join(", "), baseBranch: run.baseBranch, target, why: run.brief, prompt });
  }
  const unfinished = await db().run.count({
    where: { repositoryId: repository.id, task: "write", status: { in: LIVE } },
  });
  const notes = unfinished > 0 ? [`It would first finish ${plural(unfinished, "run")} from an earlier batch.`] : [];
  const [first] = choice.runs;
  const like = first && { repositoryId: repository.id, campaign: first.campaign, agent: agent ?? settings.agent.kind };
  return {
    runs: [],
    planned,
    cost: like ? await estimateCost(like, planned.length) : null,
    budgetPerRunUsd: settings.budget.perRunUsd,
    notes: [...notes, ...choice.notes],
  };
}

/** The prompts are long, so they come first, and what a person decides on stays on the screen. */
export function describeDryRun({ planned, cost, budgetPerRunUsd, notes }: DryRun): string {
  const files = planned.map(({ path, target: [file], why }, index) => {
    const part = file?.instalment ? `\n    This part tests ${listFunctions(file.functions ?? [])}.` : "";
    return `${`${index + 1}.`.padEnd(4)}${path}\n${why.replace(/^/gm, "    ")}${part}`;
  });
  return paragraphs(
    ...planned.map(({ path, prompt }) => `──── The prompt for ${path} ────\n\n${prompt}`),
    planned.length > 0 && `──── ${plural(planned.length, "run")} would start from ${planned[0]?.baseBranch} ────`,
    files.join("\n"),
    planned.length > 0 &&
      `${describeCost(cost)} A run gets no further call to its agent once it has cost $${budgetPerRunUsd}.`,
    notes.join("\n"),
    "This was a dry run. No agent was called.",
  );
}

function describeCost(cost: CostEstimate | null): string {
  if (!cost) return "Likely cost: not known yet, since no past run of this kind has reported one.";
  const { likely, least, most, unit, pastRuns, fromOtherRepositories } = cost;
  const show = (amount: number): string =>
    unit === "usd" ? `$${amount.toFixed(2)}` : plural(Math.round(amount), "token");
  const basis = `${plural(pastRuns, "past run")}${fromOtherRepositories ? " in other repositories" : ""}`;
  return `Likely cost: about ${show(likely)}${least < most ? ` (${show(least)} to ${show(most)})` : ""}, going by ${basis}.`;
}
