import { expect, it } from "vitest";
import { readPullRequest } from "@/lib/insights/pulls/pull-request";
import { db } from "@/lib/platform/database";
import { migrate } from "@/lib/platform/migrate";
import { enqueue } from "@/lib/queue/jobs";
import { useDatabase } from "../support/database";
import { temporaryFolder } from "../support/folders";
import { drain } from "../support/loop";
import { deleteJobs } from "../support/queue";
import { restoreRelease } from "../support/release";

useDatabase({ template: "template0" });

it("gives a state to what the first release had merged, from the history since", async () => {
  const git = await restoreRelease(temporaryFolder());
  const asAda = (...args) => git("-c", "user.name=Ada", "-c", "user.email=ada@example.com", ...args);
  // The fixture has no merged pull request, so its open one is ended as the release would have done.
  const [{ branch, number }] = await db().$queryRaw`
    update "PullRequest" set state = 'merged', "endedAt" = now() returning branch, number`;
  asAda("merge", "--squash", branch);
  asAda("commit", "--message", "Take the tests");
  git("branch", "-D", branch);
  git("mv", "test/cart-view-model.test.mjs", "test/cart.test.mjs");
  asAda("commit", "--message", "Shorten a name");
  git("rm", "test/cart.test.mjs");
  asAda("commit", "--message", "Drop the tests of the cart");

  await migrate(process.env.DATABASE_URL);
  const repository = await db().repository.findFirstOrThrow();
  const afterMerge = async () => (await readPullRequest(repository.id, number, "me")).afterMerge;
  expect(await afterMerge()).toMatchObject({ state: "kept", isNew: true });

  await deleteJobs();
  await enqueue(db(), repository, "sweep", { repositoryId: repository.id });
  await drain(repository.id);

  const { state, cases } = await afterMerge();
  expect([state, cases.length]).toEqual(["removed", (await db().pullRequestDigest.findFirstOrThrow()).testCases]);
  expect(cases[0]).toMatchObject({
    path: "test/cart.test.mjs",
    changes: [{ kind: "removed", author: "Ada", subject: "Drop the tests of the cart" }],
  });
});
