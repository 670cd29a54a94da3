import { renameSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { createApiToken } from "@/lib/auth/api-tokens";
import { db } from "@/lib/platform/database";
import { enqueue } from "@/lib/queue/jobs";
import { DEFAULT_SETTINGS } from "@/lib/settings/settings";
import { useDatabase } from "@/tests/support/database";
import { lcov, reportedRepository, xccov } from "@/tests/support/intake";
import { drain } from "@/tests/support/loop";
import { deleteJobs, listJobs } from "@/tests/support/queue";
import { enqueueDueJobs } from "@/worker/schedule";
import { coverageTrend } from "../snapshots";
import { ReportLabels } from "./labels";
import { coverageSource } from "./source";

useDatabase();

const CART = "Shop/CartViewModel.swift";
const GOOD = lcov({ [CART]: "1100" });
const BETTER = lcov({ [CART]: "1110" });

it("answers at once, and a worker records the report, even before there is a .coverloop.yml", async () => {
  const app = await reportedRepository([CART]);

  expect(await app.post(GOOD)).toMatchObject({
    status: 200,
    state: "waiting",
    format: "lcov",
    files: 1,
    duplicate: false,
  });
  expect(await app.present()).toEqual({});

  await drain(app.id);
  expect(await app.last()).toMatchObject({ state: "recorded", commit: app.head(), source: "upload" });
  expect(await app.present()).toEqual({ [CART]: "2/4" });
});

it("takes only this repository's uploader or admin", async () => {
  const [app, other] = [await reportedRepository([CART]), await reportedRepository([CART])];
  const viewer = await createApiToken(db(), { name: "v", role: "viewer", repositoryId: app.id, createdBy: "test" });
  const statusWith = async (token) => (await app.post(GOOD, {}, { authorization: `Bearer ${token}` })).status;

  expect([await statusWith("wrong"), await statusWith(viewer.secret), await statusWith(other.token)]).toEqual([
    401, 403, 404,
  ]);
  expect(await app.last()).toBeNull();
});

describe("the same upload twice", () => {
  it("counts once, plain or gzipped, one after the other or at once", async () => {
    const app = await reportedRepository([CART]);
    const labels = { commit: app.head() };

    const [first, racing] = await Promise.all([app.post(GOOD, labels), app.post(GOOD, labels)]);
    await Promise.all([app.record(), app.record()]);
    const again = await app.send(gzipSync(GOOD), labels);

    expect([racing.id, again.id, again.duplicate]).toEqual([first.id, first.id, true]);
    expect(await app.trend()).toEqual(["2/4"]);
  });

  it("counts once without a commit too, unless another report came between", async () => {
    const app = await reportedRepository([CART]);
    await app.send(GOOD);
    app.commit({});
    await app.post(GOOD);
    await app.send(GOOD);
    expect(await app.trend()).toEqual(["2/4"]);

    await app.send(BETTER);
    app.commit({});
    await app.send(GOOD);
    expect(await app.trend()).toEqual(["2/4", "3/4", "2/4"]);
  });
});

describe("a bad report", () => {
  it.each([
    ["an empty body", "", /empty/i],
    ["truncated JSON", xccov({ [CART]: [1, 4] }).slice(0, 90), /cut|trunc|end/i],
    ["truncated gzip", gzipSync(GOOD).subarray(0, 30), /cut|trunc|end/i],
    ["xccov's error", 'Error: Error Domain=XCCovErrorDomain Code=0 "Failed to load result bundle"', /Failed to load/],
  ])("such as %s is refused with its cause, and the last good coverage stays", async (_name, body, cause) => {
    const app = await reportedRepository([CART]);
    await app.send(GOOD);

    const { status, error } = await app.send(body, { commit: app.commit({}) });

    expect([status, error.code]).toEqual([400, "bad-input"]);
    expect(error.message).toMatch(cause);
    expect(await app.last()).toMatchObject({ state: "refused", reason: error.message });
    expect(await app.present()).toEqual({ [CART]: "2/4" });
    expect(await app.trend()).toEqual(["2/4"]);
  });

  it("is refused unread if it is a form", async () => {
    const app = await reportedRepository([CART]);
    const form = new FormData();
    form.set("report", GOOD);

    expect((await app.post(form)).error.message).toContain("--data-binary");
  });

  it("is not blamed for a broken connection", async () => {
    const app = await reportedRepository([CART]);
    const body = new ReadableStream({
      start: (controller) => controller.enqueue(Buffer.from(GOOD)),
      pull: (controller) => controller.error(new Error("aborted")),
    });

    expect(await app.post(body)).toMatchObject({
      status: 503,
      error: { message: expect.stringContaining("did not arrive whole") },
    });
    expect(await app.last()).toBeNull();
  });

  it("is refused by the worker if it is another repository's", async () => {
    const app = await reportedRepository([CART]);
    await app.send(GOOD);

    await app.send(lcov({ "Else/Thing.swift": "1" }), { commit: app.commit({}) });

    expect(await app.last()).toMatchObject({ state: "refused", unmatched: ["/home/ci/work/Else/Thing.swift"] });
    expect(await app.trend()).toEqual(["2/4"]);
  });

  it("is refused for a commit that was never pushed", async () => {
    const app = await reportedRepository([CART]);

    await app.send(GOOD, { commit: "abcdef1234" });

    expect(await app.last()).toMatchObject({
      state: "refused",
      reason: expect.stringContaining("no commit abcdef1234"),
    });
  });
});

it("lists unmatched and ambiguous paths, and maps them once a prefix is set", async () => {
  const app = await reportedRepository([CART, "apps/one/src/api.ts", "apps/two/src/api.ts"]);
  await app.send(lcov({ [CART]: "10", "src/api.ts": "110", "gone.ts": "0" }, ""));
  expect(await app.last()).toMatchObject({
    state: "recorded",
    files: 1,
    unmatched: ["gone.ts"],
    unmatchedCount: 1,
    ambiguous: [{ path: "src/api.ts", candidates: ["apps/one/src/api.ts", "apps/two/src/api.ts"] }],
  });

  await app.configure({ paths: { prefixes: [{ from: "src", to: "apps/two/src" }] } });
  await drain(app.id);

  expect(await app.last()).toMatchObject({ files: 2, ambiguousCount: 0 });
  expect(await app.present()).toEqual({ [CART]: "1/2", "apps/two/src/api.ts": "2/3" });
});

it("leaves the trend alone for other branches, named or not, merged or not", async () => {
  const app = await reportedRepository([CART]);
  await app.send(GOOD, { branch: "refs/heads/main" });
  app.git("switch", "--create", "feature");
  const commit = app.commit({ "a.txt": "" });
  app.git("switch", "main");

  expect(await app.send(BETTER, { commit, branch: "feature" })).toMatchObject({ status: 200, state: "ignored" });
  await app.send("", { commit, branch: "feature" });
  await app.send(BETTER, { commit });
  await app.send(BETTER, { commit, branch: "main" });
  app.git("merge", "--no-ff", "feature");
  await app.send(BETTER, { commit });

  expect(await app.trend()).toEqual(["2/4"]);
  expect(await app.last()).toMatchObject({ state: "recorded" });
});

it("loads past reports with their dates, by commit, by date alone, or for a commit that is gone", async () => {
  process.env.GIT_COMMITTER_DATE = "2025-01-01T00:00:00Z";
  const app = await reportedRepository([CART]);
  const [march, april] = [app.commitAt("2025-03-01T12:00:00Z"), app.commitAt("2025-04-01T12:00:00Z")];
  const today = app.commitAt("2025-09-01T12:00:00Z");
  await app.send(lcov({ [CART]: "1111" }), { commit: today });

  await app.send(BETTER, { commit: april, date: "2025-04-02T08:00:00+02:00" });
  await app.send(GOOD, { date: "2025-03-01" });
  await app.send(lcov({ [CART]: "1000" }), { commit: "0123456789", date: "2024-06-01" });

  expect((await coverageTrend(app.id)).map(({ commit, takenAt }) => [commit, takenAt.toISOString()])).toEqual([
    ["0123456789", "2024-06-01T23:59:59.000Z"],
    [march, "2025-03-01T23:59:59.000Z"],
    [april, "2025-04-02T06:00:00.000Z"],
    [today, "2025-09-01T12:00:00.000Z"],
  ]);
  expect(await app.trend()).toEqual(["1/4", "2/4", "3/4", "4/4"]);
  expect(await app.present()).toEqual({ [CART]: "4/4" });
});

it.each([
  ["2026-03-01T09:30:00Z", "2026-03-01T09:30:00.000Z"],
  ["2026-03-01T09:30:00 02:00", "2026-03-01T07:30:00.000Z"],
  ["2026-03-01 09:30:00 -0500", "2026-03-01T14:30:00.000Z"],
  ["2026-03-01 09:30:00 +0100", "2026-03-01T08:30:00.000Z"],
  ["2026-03-01T09:30:00", undefined],
  ["03/01/2026", undefined],
  ["2026-02-30", undefined],
  ["2999-01-01", undefined],
])("reads the date %s as %s", (date, expected) => {
  expect(ReportLabels.safeParse({ date }).data?.date.toISOString()).toBe(expected);
});

it.each([[{ commit: "" }], [{ commit: "--all" }], [{ brnach: "feature" }], [{ branch: "a\0b" }]])(
  "refuses the labels %o",
  (labels) => {
    expect(ReportLabels.safeParse(labels).success).toBe(false);
  },
);

it("keeps a report while the repository cannot be fetched, and records it later, even when paused", async () => {
  const app = await reportedRepository([CART]);
  await db().repository.update({ where: { id: app.id }, data: { pausedAt: new Date() } });
  renameSync(app.folder, `${app.folder}-away`);
  await app.post(GOOD);
  await drain(app.id);
  expect(await app.last()).toMatchObject({ state: "waiting", reason: expect.stringContaining("Cannot fetch") });
  const problem = async () => (await db().repository.findUniqueOrThrow({ where: { id: app.id } })).problem;
  expect(await problem()).toContain("Cannot fetch");

  renameSync(`${app.folder}-away`, app.folder);
  await deleteJobs(await listJobs({ repositoryId: app.id }));
  await db().jobProblem.updateMany({ where: { repositoryId: app.id }, data: { seenAt: new Date(0) } });
  await enqueueDueJobs();
  await drain(app.id);

  expect(await app.present()).toEqual({ [CART]: "2/4" });
  expect(await app.last()).toMatchObject({ state: "recorded", reason: null });
  expect(await problem()).toBeNull();
});

describe("the repository's own command", () => {
  async function measured(coverage) {
    const config = `commands:\n  test: "true"\n  coverage: ${coverage}\ncoverageReport: out.info\n`;
    const app = await reportedRepository([CART], { ".coverloop.yml": config, "good.info": GOOD });
    const sweep = () => enqueue(db(), app.repository, "sweep", { repositoryId: app.id }).then(() => drain(app.id));
    return { ...app, sweep };
  }

  it("is a local repository's source unless set, and never a hosted one's", () => {
    expect(["local", "github"].map((forge) => coverageSource({ forge }, DEFAULT_SETTINGS))).toEqual([
      "command",
      "upload",
    ]);
  });

  it("measures each new commit, only while it is the source", async () => {
    const app = await measured("cp good.info out.info");
    await app.sweep();
    await app.sweep();
    expect(await app.last()).toMatchObject({ source: "command", state: "recorded", format: "lcov" });

    app.commit({ "good.info": BETTER });
    await app.configure({ coverage: { source: "upload" } });
    await app.sweep();
    expect(await app.trend()).toEqual(["2/4"]);

    await app.configure({ coverage: { source: "command" } });
    await drain(app.id);
    expect(await app.trend()).toEqual(["2/4", "3/4"]);
  });

  it("shows why it failed", async () => {
    const app = await measured("echo no simulator; exit 1");

    await app.sweep();

    expect(await app.last()).toMatchObject({ state: "refused", reason: expect.stringContaining("no simulator") });
  });
});
