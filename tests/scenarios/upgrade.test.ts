import { expect, it } from "vitest";
import { localAdmin } from "@/lib/auth/local-admin";
import { sumModules } from "@/lib/coverage/history/module-totals";
import { followTip } from "@/lib/coverage/history/survey";
import { loadFileRows } from "@/lib/insights/files/files";
import { explain } from "@/lib/lifecycle/decisions/causes";
import { reviewPullRequest } from "@/lib/lifecycle/pulls/submit-review";
import { db } from "@/lib/platform/database";
import { migrate } from "@/lib/platform/migrate";
import { MINUTE_MS } from "@/lib/platform/time";
import { releaseDeadWorkers } from "@/lib/records/operations/workers";
import { fetchClone } from "@/lib/selection/refresh-coverage";
import { useDatabase } from "../support/database";
import { temporaryFolder } from "../support/folders";
import { drainWithWorker } from "../support/loop";
import { listJobs } from "../support/queue";
import { restoreRelease } from "../support/release";

useDatabase({ template: "template0" });

it("finishes the runs and the pull request that the first release left in mid-flight", async () => {
  const git = await restoreRelease(temporaryFolder());
  // The fixture has no follow-up run, so one of its runs is given answers as the release joined them.
  await db().$executeRaw`update "Run" set answers = 'PRRT_a PRRT_b' where status = 'succeeded'`;
  await db().$executeRaw`insert into "GitHubConnection" ("webUrl", "apiUrl", login, "appId", secrets)
    values ('https://github.com', 'https://api.github.com', 'coverloop-acme[bot]', 1, '')`;
  // A close that was under way, and a delivery that names its repository only by GitHub's id.
  await db().$executeRaw`update "PullRequest"
    set closing = '{"action": "close", "closeReason": "stale", "reason": "Nobody has acted on it."}'`;
  await db().$executeRaw`insert into "GitHubRepository" ("repositoryId", "githubId") select id, '7' from "Repository"`;
  await db().$executeRaw`insert into "WebhookDelivery" (id, event, notice) values ('1', 'push', '{"githubId": "7"}')`;
  await migrate(process.env.DATABASE_URL);
  expect(await db().gitHubConnection.findFirst()).toMatchObject({
    appUrl: "https://github.com/apps/coverloop-acme",
    recentWrites: [],
  });
  const { id: repositoryId } = await db().repository.findFirstOrThrow();
  const moduleChanges = () =>
    db().moduleChange.findMany({ orderBy: [{ module: "asc" }, { layer: "asc" }, { position: "asc" }] });
  const migrated = await moduleChanges();
  await sumModules(db(), repositoryId);
  expect(migrated).not.toEqual([]);
  expect(migrated).toEqual(await moduleChanges());
  const runs = () => db().run.findMany({ where: { task: "write" }, orderBy: { paths: "asc" } });
  const pullRequests = () => db().pullRequest.findMany({ orderBy: { number: "asc" } });
  expect(await runs()).toMatchObject([{ status: "succeeded" }, { status: "running" }, { status: "queued" }]);
  expect((await runs()).map(({ answers }) => answers)).toEqual([["PRRT_a", "PRRT_b"], [], []]);
  expect(await pullRequests()).toMatchObject([{ state: "open" }]);
  expect(explain((await pullRequests())[0].closing.cause)).toBe("Nobody has acted on it.");
  expect(await db().webhookDelivery.findMany()).toMatchObject([{ repositoryId }]);
  expect(await listJobs()).toHaveLength(3);

  // Its files are ranked as before until a worker has read them, and with their logic from then on.
  const viewModels = async () => (await loadFileRows(repositoryId)).filter(({ layer }) => layer === "view_model");
  expect(await viewModels()).toMatchObject(Array(3).fill({ untestedLogic: 0, reported: true }));
  await followTip(repositoryId, await fetchClone(await db().repository.findFirstOrThrow()));
  expect(await viewModels()).toMatchObject(Array(3).fill({ untestedLogic: 4 }));

  // A worker does this by itself, but only after it has been connected for ten seconds.
  await releaseDeadWorkers(MINUTE_MS);
  await drainWithWorker(repositoryId);

  expect(await runs()).toMatchObject(Array(3).fill({ status: "succeeded" }));
  expect(await pullRequests()).toMatchObject([{ state: "merged" }, { state: "open" }, { state: "open" }]);
  // The interrupted run went on from its stored round, so the agent was asked only once for each file.
  expect(await db().runEvent.count({ where: { text: "Prompt sent" } })).toBe(3);

  for (const { number, head } of (await pullRequests()).slice(1))
    await reviewPullRequest(localAdmin, { repositoryId, number, head, verdict: "approved", body: "" });
  await drainWithWorker(repositoryId);

  expect(await pullRequests()).toMatchObject(Array(3).fill({ state: "merged" }));
  expect(await db().claim.count()).toBe(0);
  for (const name of ["cart", "order", "profile"])
    expect(git("show", `main:test/${name}-view-model.test.mjs`)).toContain("ships free from 50");
});
