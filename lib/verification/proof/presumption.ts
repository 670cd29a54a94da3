// A fault that only looks endless counts as caught, unless a decision rests on that.
import type { Fault } from "@/lib/languages/faults/fault";
import { faultId } from "../improvement";
import { type Evidence, isCaught } from "../verdict";
import { isStrongEnough, joinPasses, type Pass, strengthOf } from "./score";
import type { Trial } from "./trials";

function ifLoopsEnd(passes: Pass[]): Pass[] {
  const ended = (trial: Trial): Trial => (trial.isPresumed ? { outcome: "survived" } : trial);
  return passes.map((pass) => ({
    ...pass,
    trials: new Map([...pass.trials].map(([fault, trial]) => [fault, ended(trial)])),
  }));
}

/**
 * Whether the tests could be judged differently, if the loops that only look endless came to an end. The base's whole suite
 * may yet turn out to catch the faults `inDoubt`.
 */
export function restsOnPresumption(planned: Fault[], inDoubt: Set<Fault>, passes: Pass[], minPercent: number): boolean {
  const judged = (those: Pass[]): { isStrong: boolean; gains: Fault[] } => {
    const scored = joinPasses(planned, those);
    const strength = strengthOf(scored, planned.length, "time");
    const gains = scored.flatMap((each) => (isCaught(each) && !each.wasCaughtBefore ? each.fault : []));
    return { isStrong: !!strength && isStrongEnough(strength, scored, minPercent), gains };
  };
  const now = judged(passes);
  const ifTheyEnd = judged(ifLoopsEnd(passes));
  const sure = now.gains.filter((fault) => ifTheyEnd.gains.includes(fault));
  const surelyGains = sure.some((fault) => !inDoubt.has(fault));
  const gainsDiffer = sure.length < Math.max(now.gains.length, ifTheyEnd.gains.length);
  return now.isStrong !== ifTheyEnd.isStrong || (gainsDiffer && !surelyGains);
}

/** Whether the tests beat or match an earlier proof's only thanks to faults that it missed, and that now look endless. */
export function leadsOnPresumption(planned: Fault[], passes: Pass[], { mutants }: Evidence): boolean {
  const wasCaught = new Map(mutants.map((fault) => [faultId(fault), isCaught(fault)]));
  const changed = (those: Pass[], to: boolean): number =>
    joinPasses(planned, those).filter((each) => isCaught(each) === to && wasCaught.get(faultId(each.fault)) === !to)
      .length;
  const lost = changed(passes, false);
  return Math.sign(changed(passes, true) - lost) !== Math.sign(changed(ifLoopsEnd(passes), true) - lost);
}
