import { Readable } from "node:stream";
import { printCases } from "@/lib/languages/printed-cases";
import { db } from "@/lib/platform/database";
import { receiveResults } from "@/lib/test-results/receive";
import { recordResults } from "@/worker/coverage-tasks";
import { reportedRepository } from "./intake";

export const SOURCE = "src/cart.js";
export const TEST = "test/cart.test.js";
export const CASES = `import { total } from "../src/cart.js";
import { PRICES } from "./fakes/prices.js";

describe("cart", () => {
  beforeEach(() => reset(1));
  it("adds", () => expect(total(PRICES)).toBe(3));
  it("rounds", () => expect(total([0.4])).toBe(0));
  it.each([1, 2])("ships %i", (cents) => expect(total([cents])).toBe(cents));
});
`;

/** A version of the source. */
export const source = (version) => ({ [SOURCE]: `export const total = (prices) => sum(prices, ${version});\n` });

/** A report as Vitest writes it, with the status of each case of the suite "cart". */
export function junit(statuses, { file = TEST, message = "expected 4 to be 3" } = {}) {
  const cases = Object.entries(statuses).map(
    ([name, status]) =>
      `<testcase classname="${file}" name="cart &gt; ${name}" time="0.25">${status === "failed" ? `<failure message="${message}"/>` : ""}</testcase>`,
  );
  return `<?xml version="1.0"?>\n<testsuites><testsuite name="${file}">${cases.join("\n")}</testsuite></testsuites>\n`;
}

/** Leaves the rows of a merged pull request that added the cases in these files. */
export async function mergeCases(repositoryId, files) {
  const { id: pullRequestId } = await db().pullRequest.create({
    data: {
      ...{ repositoryId, campaign: "unit-tests", number: 7, url: "https://example.com/pull/7", title: "Add tests" },
      ...{ body: "", branch: "coverloop/cart", baseBranch: "main", head: "0".repeat(40), diff: "", state: "merged" },
      afterMerge: { create: { repositoryId, state: "kept" } },
    },
  });
  for (const [path, text] of Object.entries(files)) {
    const { cases } = await printCases(path, text);
    const data = cases.map(({ suites, name, fingerprint }) => ({
      repositoryId,
      pullRequestId,
      path,
      suites,
      name,
      fingerprint,
    }));
    await db().mergedCase.createMany({ data });
  }
  return pullRequestId;
}

/** A connected git repository in which `ours` are merged tests. Its commits are a minute apart. */
export async function testedRepository({ ours = { [TEST]: CASES }, files = {} } = {}) {
  const others = { ...source(0), "test/fakes/prices.js": "export const PRICES = [1, 2];\n" };
  const app = await reportedRepository([], { ...others, ...ours, ...files });
  const repositoryId = app.id;
  const pullRequestId = await mergeCases(repositoryId, ours);
  const record = () => recordResults({ repositoryId }, new AbortController().signal);
  const deliver = (report, commit, labels = {}) =>
    receiveResults(
      app.repository,
      { source: "upload", commit, branch: "main", ...labels },
      Readable.from([Buffer.from(report)]),
    );
  let time = Date.now();
  const later = (work) => {
    time += 60_000;
    process.env.GIT_AUTHOR_DATE = process.env.GIT_COMMITTER_DATE = new Date(time).toISOString();
    try {
      return work();
    } finally {
      delete process.env.GIT_AUTHOR_DATE;
      delete process.env.GIT_COMMITTER_DATE;
    }
  };
  const named = (rows) => rows.map((row) => ({ ...row, name: row.case.name }));
  const inOrder = { where: { repositoryId }, include: { case: true }, orderBy: { id: "asc" } };

  return {
    ...app,
    later,
    deliver,
    recordResults: record,
    commit: (changes, message) => later(() => app.commit(changes, message)),
    /** Sends results, and does the worker's part. */
    async results(commit, statuses, labels) {
      const receipt = await deliver(typeof statuses === "string" ? statuses : junit(statuses), commit, labels);
      await record();
      return receipt;
    },
    failures: async () => named(await db().caseFailure.findMany(inOrder)),
    flakes: async () => named(await db().flake.findMany(inOrder)),
    state: async () => (await db().afterMerge.findUniqueOrThrow({ where: { pullRequestId } })).state,
  };
}
