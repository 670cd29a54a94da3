import {
  ChartColumn,
  ChartLine,
  Construction,
  Files,
  Flag,
  GitCompareArrows,
  GitMerge,
  GitPullRequest,
  GraduationCap,
  House,
  type LucideIcon,
  Play,
  ScrollText,
  Server,
  Settings,
  ShieldCheck,
  SlidersHorizontal,
  Snowflake,
} from "lucide-react";
import type { Tone } from "@/components/ui/badge";
import type { Counts } from "@/lib/insights/home/counts";

export interface Destination {
  label: string;
  /** The path, relative to the repository's URL. */
  path: string;
  icon: LucideIcon;
  /** The key to press after `g` to open this screen. */
  key: string;
  /** The count beside its name, and the words that say what is counted. */
  count?: { of: keyof Counts; means: string; tone: Tone };
}

/** The screen on which a repository opens. */
export function homeOf(repositoryId: string): string {
  return `/r/${repositoryId}/home`;
}

export const DESTINATION_GROUPS: { label?: string; destinations: Destination[] }[] = [
  {
    destinations: [
      { label: "Home", path: "/home", icon: House, key: "h" },
      { label: "Coverage", path: "", icon: ChartLine, key: "c" },
      { label: "Results", path: "/results", icon: ChartColumn, key: "e" },
      {
        label: "Pull requests",
        path: "/pulls",
        icon: GitPullRequest,
        key: "p",
        count: { of: "myReviews", means: "for you to review", tone: "accent" },
      },
      { label: "After the merge", path: "/after-merge", icon: GitMerge, key: "t" },
    ],
  },
  {
    label: "Operate",
    destinations: [
      { label: "Campaigns", path: "/campaigns", icon: Flag, key: "m" },
      {
        label: "Runs",
        path: "/runs",
        icon: Play,
        key: "r",
        count: { of: "liveRuns", means: "under way", tone: "neutral" },
      },
      { label: "Files", path: "/files", icon: Files, key: "f" },
      {
        label: "Blockers",
        path: "/blockers",
        icon: Construction,
        key: "b",
        count: { of: "blockers", means: "open", tone: "neutral" },
      },
      { label: "Cooldowns", path: "/cooldowns", icon: Snowflake, key: "d" },
      {
        label: "Workers",
        path: "/workers",
        icon: Server,
        key: "w",
        count: { of: "stuck", means: "stuck", tone: "warning" },
      },
    ],
  },
  {
    label: "Tune",
    destinations: [
      { label: "Selector", path: "/selector", icon: SlidersHorizontal, key: "l" },
      { label: "Quality", path: "/quality", icon: ShieldCheck, key: "q" },
      {
        label: "Lessons",
        path: "/lessons",
        icon: GraduationCap,
        key: "n",
        count: { of: "draftedLessons", means: "drafted", tone: "neutral" },
      },
      { label: "Decisions", path: "/decisions", icon: GitCompareArrows, key: "i" },
      { label: "Settings", path: "/settings", icon: Settings, key: "s" },
      { label: "Audit log", path: "/audit", icon: ScrollText, key: "a" },
    ],
  },
];

export const DESTINATIONS: Destination[] = DESTINATION_GROUPS.flatMap((group) => group.destinations);
