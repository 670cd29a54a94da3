import { db } from "@/lib/platform/database";

/** Below the repository's routes, unless it starts with /api. With a body it is a POST. */
export type Call = string | { path: string; body: object };

/** What each screen asks for when it opens, with the widest range where it has one. */
export async function screensOf(repositoryId: string): Promise<Record<string, Call[]>> {
  const pull = await db().pullRequest.findFirstOrThrow({ where: { repositoryId, state: "open" } });
  const rejection = await db().verification.findFirstOrThrow({ where: { repositoryId, outcome: "failed" } });
  const run = `/runs/${rejection.runId}`;
  const preview = (changes: object): Call => ({ path: "/ranking/preview?limit=25", body: { changes } });
  const coverage = (range: string): Call[] => [`/coverage/trend?range=${range}`, `/coverage/strength?range=${range}`];
  return {
    Shell: ["", "/counts"],
    Home: ["/home", "/stuck", "/workers", "/results?range=30d", "/coverage/trend?range=30d"],
    "Coverage by module": [...coverage("all"), "/coverage/modules?range=all", "/goals"],
    "Coverage, last quarter": [...coverage("last-quarter"), "/coverage/modules?range=last-quarter"],
    "Coverage tree": [...coverage("3m"), "/coverage/tree?folder=Modules", "/goals"],
    Results: ["/results?range=all"],
    "Results, one layer": ["/results?range=last-quarter&group=view_model"],
    "After the merge": ["/after-merge?range=all", "/after-merge/failures?range=all&limit=20"],
    "After the merge, flakes": ["/after-merge?range=all", "/flakes?range=all&limit=20"],
    "After the merge, states": ["/after-merge?range=all", "/after-merge/pulls?range=all&limit=20"],
    "After the merge, CI time": ["/after-merge?range=all", "/after-merge/slowest?limit=20"],
    Inbox: ["/pulls", "/pulls?state=merged&limit=5", "/reviewers?limit=1", "/suspected-bugs?mine=true&limit=1"],
    "Merged pull requests": ["/pulls?state=merged&search=checkout"],
    "Pull request": [`/pulls/${pull.number}`, "/pulls?limit=2"],
    Runs: ["/runs"],
    Run: [run, `${run}/events`, `${run}/rounds/1`],
    Files: ["/files"],
    "Files, searched": ["/files?search=checkout+viewmodel&sort=uncovered"],
    File: [`/files/detail?${new URLSearchParams({ path: pull.paths[0] ?? "" })}`, "/schedule", "/settings"],
    Cooldowns: ["/cooldowns", "/exclusions"],
    Workers: ["/workers", "/stuck", "/schedule"],
    Selector: ["/settings", "/ranking?limit=25"],
    "Selector, outcomes": ["/settings", "/ranking?limit=25", "/results/split?range=all&by=size&limit=12"],
    "Selector, new weights": [preview({ selector: { weights: { gap: 2 } } })],
    "Selector, new patterns": [preview({ layers: { view_model: ["**/*Policy.swift"] } })],
    Rejections: ["/rejections/summary?range=all", "/rejections?range=all&limit=20", `/rejections/${rejection.id}`],
    "CI failures": ["/ci-failures/summary?range=all", "/ci-failures?range=all&limit=20"],
    Lessons: ["/lessons", "/results/versions?range=all"],
    Blockers: ["/blockers", "/suspected-bugs"],
    Classifier: ["/settings", "/decisions/opinions?range=all"],
    Replay: [{ path: "/decisions/replay?range=all&limit=25", body: { changes: { lifecycle: { staleDays: 3 } } } }],
    Campaigns: ["/campaigns?limit=200", "/campaigns/unit-tests/candidates?limit=25"],
    Settings: ["/settings", "/settings/versions", "/tokens", "/api/v1/tokens"],
    "Audit log": ["/audit"],
    Connect: ["/api/v1/me", "/api/v1/repositories?limit=200", "/api/v1/github"],
    "Set-up": ["/settings", "/schedule", "/last-report", "/ranking?limit=5"],
  };
}
