import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, it, onTestFinished, vi } from "vitest";
import { db } from "@/lib/platform/database";
import { useDatabase } from "@/tests/support/database";
import { lcov, reportedRepository } from "@/tests/support/intake";
import { listJobs } from "@/tests/support/queue";
import { MEBIBYTE_OF_LCOV } from "@/tests/support/reports";
import { junit, testedRepository } from "@/tests/support/test-results";
import { pollBucket } from "./poll";

useDatabase();

/** A stand-in that lists and serves objects, oldest first. contracts/s3.test.ts has a real store. */
async function serveBucket(objects) {
  const downloads = [];
  const entries = objects.map(
    ({ key, body, size = body.length, time }, index) =>
      `<Contents><Key>${key}</Key><Size>${size}</Size><LastModified>${time ?? `2026-01-0${index + 1}T00:00:00Z`}</LastModified></Contents>`,
  );
  const server = createServer(({ method, url, headers }, response) => {
    const object = objects.find(({ key }) => url.startsWith(`/reports/${key}`));
    if (headers.range)
      return response.writeHead(206).end(object.body.slice(0, Number(headers.range.split("-")[1]) + 1));
    if (object && method === "GET") downloads.push(object.key);
    response.end(object ? object.body : `<ListBucketResult>${entries.join("")}</ListBucketResult>`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  vi.stubEnv("COVERLOOP_S3_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv("COVERLOOP_S3_ACCESS_KEY_ID", "made-up-key");
  vi.stubEnv("COVERLOOP_S3_SECRET_ACCESS_KEY", "made-up-secret");
  return downloads;
}

it("refuses objects above 1 GiB unparsed, a plain one without downloading it, and goes on to the next", async () => {
  const app = await reportedRepository(["a.ts"]);
  const good = lcov({ "a.ts": "10" });
  const [plain, packed, small] = ["plain", "packed", "small"].map((name) => `${app.head()}/${name}`);
  const downloads = await serveBucket([
    { key: plain, body: good, size: 2 ** 30 + 1 },
    // Parsing would refuse it for its first row.
    { key: packed, body: Buffer.concat([gzipSync("DA:1,1\n"), ...Array(1024).fill(gzipSync(MEBIBYTE_OF_LCOV))]) },
    { key: small, body: gzipSync(good) },
  ]);

  await pollBucket(app.repository, { bucket: "reports", prefix: "", suffix: "" });

  expect(downloads).toEqual([packed, small]);
  expect(await db().receivedReport.findMany({ where: { repositoryId: app.id }, orderBy: { id: "asc" } })).toMatchObject(
    [
      { state: "refused", reason: expect.stringContaining("plain: it is larger than 1 GiB") },
      { state: "refused", reason: expect.stringContaining("packed: it is larger than 1 GiB") },
      { state: "waiting" },
    ],
  );
});

it("tells test results from coverage by their content, and reads each object once", async () => {
  const app = await testedRepository();
  const failing = junit({ adds: "failed" });
  const downloads = await serveBucket([
    { key: "latest.info", body: lcov({ "src/cart.js": "10" }) },
    { key: `${app.head()}/tests.gz`, body: gzipSync(failing) },
    { key: `${app.head()}/cut.xml`, body: failing.slice(0, -20) },
    { key: "nameless.xml", body: failing },
  ]);

  for (const _ of [1, 2]) await pollBucket(app.repository, { bucket: "reports", prefix: "", suffix: "" });
  await app.recordResults();

  expect(downloads).toHaveLength(3);
  expect(await app.last()).toMatchObject({ state: "waiting", format: "lcov" });
  expect(
    await db().receivedResults.findMany({ where: { repositoryId: app.id }, orderBy: { id: "asc" } }),
  ).toMatchObject([
    { source: "s3", state: "recorded", commit: app.head(), failed: 1 },
    { state: "refused", reason: expect.stringContaining("cut.xml: it is truncated") },
    { state: "refused", reason: expect.stringContaining("name the commit") },
  ]);
  expect(await app.failures()).toMatchObject([{ name: "adds", outcome: "failing" }]);
});

it("takes more objects than one poll holds in further polls, with the coverage report behind them", async () => {
  const app = await testedRepository();
  const objects = [0, 1, 1, 1, 1, 2, 3, 4].map((second, index) => ({
    key: `${app.head()}/${index}`,
    body: index === 0 ? lcov({ "src/cart.js": "10" }) : junit({ adds: "passed" }),
    time: `2026-01-01T00:00:0${second}Z`,
  }));
  const downloads = await serveBucket(objects);
  const poll = () => pollBucket(app.repository, { bucket: "reports", prefix: "", suffix: "" }, undefined, 2);

  await poll();
  expect(downloads).toHaveLength(5);
  expect(await listJobs({ job: "poll-reports", repositoryId: app.id })).toHaveLength(1);
  for (const _ of [1, 2, 3]) await poll();

  expect(downloads).toEqual(objects.map(({ key }) => key));
});
