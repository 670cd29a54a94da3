import { setTimeout as delay } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { CreateBucketCommand, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { execa } from "execa";
import getPort from "get-port";
import { afterAll, beforeAll, beforeEach, expect, it, vi } from "vitest";
import { db } from "@/lib/platform/database";
import { lastResults } from "@/lib/test-results/receipts";
import { useDatabase } from "@/tests/support/database";
import { temporaryFolder } from "@/tests/support/folders";
import { lcov, reportedRepository } from "@/tests/support/intake";
import { drain } from "@/tests/support/loop";
import { pollReports } from "@/worker/coverage-tasks";
import { enqueueDueJobs } from "@/worker/schedule";
import { fromCondaForge } from "./conda-forge";

useDatabase();

const CART = "Shop/CartViewModel.swift";
const KEYS = { accessKeyId: "made-up-key", secretAccessKey: "made-up-secret" };

let seaweed: ReturnType<typeof execa> | undefined;
let endpoint = "";
let client: S3Client;

beforeAll(async () => {
  const weed = await fromCondaForge("weed", "seaweedfs=4.18");
  const credentials = [{ accessKey: KEYS.accessKeyId, secretKey: KEYS.secretAccessKey }];
  const identities = [{ name: "ci", credentials, actions: ["Admin", "Read", "List", "Write"] }];
  const folder = temporaryFolder({ "s3.json": JSON.stringify({ identities }) });
  const ports = {};
  for (const part of ["master", "volume", "filer", "s3"])
    for (const name of [`${part}.port`, `${part}.port.grpc`]) ports[name] = await getPort({ host: "127.0.0.1" });
  const flags = {
    dir: folder,
    ip: "127.0.0.1",
    "ip.bind": "127.0.0.1",
    filer: true,
    s3: true,
    "s3.config": "s3.json",
    "s3.port.iceberg": 0,
    "master.telemetry": false,
    "master.volumeSizeLimitMB": 64,
    "volume.max": 100,
    ...ports,
  };
  seaweed = execa(weed, ["server", ...Object.entries(flags).map(([name, value]) => `-${name}=${value}`)], {
    cwd: folder,
    extendEnv: false,
    env: { HOME: folder },
    stdio: "ignore",
    reject: false,
    killSignal: "SIGKILL",
  });
  endpoint = `http://127.0.0.1:${ports["s3.port"]}`;
  client = new S3Client({
    endpoint,
    credentials: KEYS,
    region: "us-east-1",
    forcePathStyle: true,
    defaultsMode: "standard",
  });
  await vi.waitFor(() => client.send(new CreateBucketCommand({ Bucket: "reports" })), {
    timeout: 120_000,
    interval: 500,
  });
});

afterAll(async () => {
  seaweed?.kill();
  await seaweed;
});

beforeEach(() => {
  vi.stubEnv("COVERLOOP_S3_ENDPOINT", endpoint);
  vi.stubEnv("COVERLOOP_S3_ACCESS_KEY_ID", KEYS.accessKeyId);
  vi.stubEnv("COVERLOOP_S3_SECRET_ACCESS_KEY", KEYS.secretAccessKey);
});

/** A repository that polls a folder of its own. */
async function polled(s3 = {}) {
  const app = await reportedRepository([CART], { ".coverloop.yml": 'commands:\n  test: "true"\n' });
  await app.configure({ coverage: { source: "s3", s3: { bucket: "reports", prefix: `${app.id}/`, ...s3 } } });
  return {
    ...app,
    put: (key, Body, Metadata) =>
      client.send(new PutObjectCommand({ Bucket: "reports", Key: `${app.id}/${key}`, Body, Metadata })),
    poll: () => pollReports({ repositoryId: app.id }, new AbortController().signal).then(app.record),
    receipts: () => db().receivedReport.findMany({ where: { repositoryId: app.id }, orderBy: { id: "asc" } }),
  };
}

it("takes the newest report once it is switched on, then each newer one on its schedule", async () => {
  const app = await polled({ suffix: ".gz" });
  await app.put("z-old.gz", gzipSync(lcov({ [CART]: "0001" })));
  await delay(1100);
  await app.put("latest.gz", gzipSync(lcov({ [CART]: "1100" })));
  await app.put("index.html", "<html>");
  await drain(app.id);
  expect(await app.trend()).toEqual(["2/4"]);

  await delay(1100);
  app.commit({});
  await app.put("latest.gz", gzipSync(lcov({ [CART]: "1110" })));
  await enqueueDueJobs();
  await drain(app.id);
  expect(await app.trend()).toEqual(["2/4"]);

  await db().repository.update({ where: { id: app.id }, data: { lastPollAt: new Date(0) } });
  await enqueueDueJobs();
  await drain(app.id);
  expect(await app.trend()).toEqual(["2/4", "3/4"]);
  expect(await app.last()).toMatchObject({ source: "s3", state: "recorded", commit: app.head() });
});

it("places reports by the commit in their key or metadata, merges shards, and reads each once", async () => {
  const app = await polled();
  const [first, second] = [app.head(), app.commit({})];
  await app.put(`${second}/unit tests+1.info`, lcov({ [CART]: "1100" }));
  await app.put("shard.info", lcov({ [CART]: "0010" }), { commit: second });
  await app.put(`${first}.info`, lcov({ [CART]: "1000" }));
  await app.put("feature.info", lcov({ [CART]: "1111" }), { branch: "feature" });

  await app.poll();
  const receipts = await app.receipts();
  await app.poll();

  expect(await app.trend()).toEqual(["1/4", "3/4"]);
  expect(await app.receipts()).toEqual(receipts);
});

it("takes test results from among the coverage reports, with the labels in their metadata", async () => {
  const app = await polled();
  const results = `<testsuite>${'<testcase classname="CartTests" name="testAdds"/>'.repeat(1000)}</testsuite>`;
  await app.put("report.info", lcov({ [CART]: "10" }));
  await app.put("tests.xml", results, { commit: app.head(), branch: "feature", variant: "iPad" });

  await app.poll();

  expect(await app.trend()).toEqual(["1/2"]);
  expect(await lastResults(app.id)).toMatchObject({ source: "s3", results: 1000, branch: "feature", variant: "iPad" });
});

it("finds the newest report beyond the first page of a listing", async () => {
  const app = await polled({ suffix: ".info" });
  for (let batch = 0; batch < 20; batch++)
    await Promise.all(Array.from({ length: 51 }, (_, index) => app.put(`a-${batch}-${index}.log`, "log")));
  await app.put("z.info", lcov({ [CART]: "10" }));

  await app.poll();

  expect(await app.trend()).toEqual(["1/2"]);
});

it("refuses a bad object by name, and keeps the last good coverage", async () => {
  const app = await polled();
  await app.put("report.json", lcov({ [CART]: "10" }));
  await app.poll();

  await app.put("report.json", '{"targets": [{"files": [');
  await app.poll();

  expect(await app.last()).toMatchObject({
    state: "refused",
    reason: expect.stringContaining(`s3://reports/${app.id}/report.json`),
  });
  expect(await app.present()).toEqual({ [CART]: "1/2" });
});

it.each([
  [{}, { COVERLOOP_S3_SECRET_ACCESS_KEY: "wrong" }, /Cannot read the bucket reports: .*signature/i],
  [{}, { COVERLOOP_S3_ACCESS_KEY_ID: undefined }, /COVERLOOP_S3_ACCESS_KEY_ID: is not set/],
  [{ bucket: "absent" }, {}, /Cannot read the bucket absent: .*not exist/],
  [{ bucket: null }, {}, /No bucket is named/],
  [{ suffix: ".xml" }, {}, /Nothing in the bucket reports matches .*\*\.xml/],
])("says why it cannot poll with %o and %o", async (s3, variables, cause) => {
  const app = await polled(s3);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);

  await app.poll();

  expect(await app.last()).toMatchObject({ state: "refused", reason: expect.stringMatching(cause) });
});

it("forgets a failed poll once one works", async () => {
  const app = await polled();
  await app.put("report.info", lcov({ [CART]: "10" }));
  await app.poll();
  vi.stubEnv("COVERLOOP_S3_SECRET_ACCESS_KEY", "wrong");
  await app.poll();

  vi.stubEnv("COVERLOOP_S3_SECRET_ACCESS_KEY", KEYS.secretAccessKey);
  await app.poll();

  expect(await app.last()).toMatchObject({ state: "recorded" });
});
