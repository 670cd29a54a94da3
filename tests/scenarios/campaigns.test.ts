import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { openRepository } from "@/lib/forge/open-repository";
import { db } from "@/lib/platform/database";
import { backfillCampaigns } from "@/lib/selection/backfill-campaigns";
import { repositoryApi } from "../support/api";
import { useDatabase } from "../support/database";
import { temporaryFolder } from "../support/folders";
import { drain, localLoop } from "../support/loop";
import { CART, CONFIG, SOURCE } from "../support/tiny-app";

useDatabase();

const MIGRATED = CART.replace(
  / {2}let sum[\s\S]*?return sum;/,
  "  return prices.reduce((sum, price) => sum + price, 0);",
);

function migration(write, { finder = 'contains: "for ("', rounds = 3, config = CONFIG, files } = {}) {
  const campaign = `campaigns:
  no-loops:
    files: [src/**]
    ${finder}
    prompt: Replace loops with array methods.
    allowedPaths: [src/**, test/**]
    judge: [No loop is left.]
    label: refactor
`;
  return localLoop({
    script: { write },
    files: { ".coverloop.yml": config + campaign, ...files },
    settings: { agent: { rounds }, backfill: { pausedCampaigns: ["unit-tests"] } },
  });
}

const progress = async ({ repository }) => (await repositoryApi(repository.id)("GET", "/campaigns")).body.items[1];

it("takes a migration to its merge, after refusing an edit outside its paths", async () => {
  const loop = await migration([
    { files: { [SOURCE]: MIGRATED, "README.md": "Mine now.\n" } },
    { files: { "README.md": null } },
  ]);

  await loop.backfill();
  expect(loop.agent.calls("write")[1].prompt).toContain("outside-paths in `README.md`");
  expect(loop.agent.calls("judge")[0].prompt).toMatch(/Replace loops with array methods.[\s\S]*No loop is left/);
  expect(await loop.pullRequest()).toMatchObject({ campaign: "no-loops", state: "open", assigned: ["admin"] });
  expect(await progress(loop)).toMatchObject({ name: "no-loops", left: 1, open: 1, merged: 0 });

  await loop.review("approved");
  expect(readFileSync(path.join(loop.folder, SOURCE), "utf8")).toBe(MIGRATED);
  expect(await progress(loop)).toMatchObject({ left: 0, open: 0, merged: 1 });
});

it("holds a migration to the existing tests, and to the whole suite", async () => {
  const renamed = MIGRATED.replace("total", "sum");
  const loop = await migration([{ files: { [SOURCE]: renamed } }, { files: { "test/smoke.test.mjs": null } }], {
    finder: "command: grep -rl 'for (' src",
    rounds: 2,
  });

  await loop.backfill();

  expect(loop.agent.calls("write")[1].prompt).toContain("tests-fail");
  expect(await loop.runs()).toMatchObject([
    { status: "rejected", reason: expect.stringContaining("existing-test-changed") },
  ]);
  expect(await loop.cooldowns()).toMatchObject([{ campaign: "no-loops", path: SOURCE }]);
  const api = repositoryApi(loop.repository.id);
  expect((await api("GET", "/campaigns/no-loops/candidates")).body.items).toMatchObject([
    { path: SOURCE, waitsFor: "cooldown" },
  ]);
  expect((await api("POST", "/files/lift", { campaign: "no-loops", paths: [SOURCE] })).body.changed).toEqual([SOURCE]);
});

it.each([
  ["outside every module", `${CONFIG}modules: [{ path: src, commands: { test: "true" } }]\n`, {}],
  [
    "in another module's test target",
    `${CONFIG.replace("{tests}", "{testTarget}/*.mjs")}modules: [{ path: "{src,pay}", vars: { testTarget: "{module}Tests" } }]\n`,
    {
      "pay/pay.mjs": "export const FEE = 1;\n",
      "srcTests/own.test.mjs": "",
      "payTests/pay.test.mjs": `import { total } from "../${SOURCE}";\ntotal([1]);\n`,
    },
  ],
])("counts tests %s among the whole suite", async (_, config, files) => {
  const loop = await migration([{ files: { [SOURCE]: MIGRATED.replace("total", "sum") } }], {
    rounds: 1,
    config,
    files,
  });

  await loop.backfill();

  expect(await loop.runs()).toMatchObject([{ status: "rejected", reason: expect.stringContaining("tests-fail") }]);
});

it("shows a finder's failure on its campaign", async () => {
  const loop = await migration([{}], { finder: "command: echo no such tool >&2; exit 3" });

  await repositoryApi(loop.repository.id)("POST", "/campaigns/search");
  await drain(loop.repository.id);

  expect((await progress(loop)).problem).toMatch(/exited with status 3[\s\S]*no such tool/);
});

it("refuses a finder's pattern that is no code", async () => {
  const loop = await migration([{}], { finder: "pattern: fetch($$$" });

  await repositoryApi(loop.repository.id)("POST", "/sweep");
  await drain(loop.repository.id);

  expect((await progress(loop)).problem).toContain("The pattern of the campaign no-loops is not valid");
});

it("finds candidates in a sweep that a person starts, and searches the same commit again when asked", async () => {
  const list = path.join(temporaryFolder(), "list");
  writeFileSync(list, "");
  const loop = await migration([{}], { finder: `command: cat ${list}` });
  const api = repositoryApi(loop.repository.id);
  await api("POST", "/sweep");
  await drain(loop.repository.id);
  expect(await progress(loop)).toMatchObject({ left: 0, searching: false });

  writeFileSync(list, SOURCE);
  await api("POST", "/campaigns/search");
  expect((await progress(loop)).searching).toBe(true);
  await drain(loop.repository.id);

  expect(await progress(loop)).toMatchObject({ left: 1, searching: false });
});

it("gives campaigns turns under a small limit, and says why one starts nothing", async () => {
  const loop = await migration([{}], { files: { "src/loop.mjs": "for (const a of []) a;\n" } });
  const { id } = loop.repository;
  const api = repositoryApi(id);
  await loop.set({ backfill: { maxOpen: 1, pausedCampaigns: [] } });
  await api("POST", "/campaigns/search");
  await drain(id);
  /** Starts the runs, and leaves them in the queue. */
  const backfill = async () => backfillCampaigns(await openRepository(id));
  const lastBatches = async () =>
    (await api("GET", "/schedule")).body.backfill.lastBatches.map(({ message }) => message);

  await backfill();
  expect(await lastBatches()).toEqual([expect.stringMatching(/^Started nothing.*another's turn/), "Started 1 run."]);
  expect((await api("POST", "/campaigns/unit-tests/backfill")).body).toMatchObject({
    outcome: "held-up",
    message: expect.stringContaining("The limit of 1 open pull request is reached."),
  });

  await api("POST", `/runs/${(await db().run.findFirstOrThrow({ where: { repositoryId: id } })).id}/cancel`);
  await backfill();
  expect((await loop.runs()).map(({ campaign }) => campaign)).toEqual(["no-loops", "unit-tests"]);
});

it("lets a batch that a person starts go beyond the campaign's share", async () => {
  const loops = Object.fromEntries(["a", "b"].map((name) => [`src/${name}.mjs`, "for (const a of []) a;\n"]));
  const loop = await migration([{ exit: 1 }], { files: loops, rounds: 1 });
  await loop.set({ backfill: { maxOpen: 2, pausedCampaigns: [] } });

  for (const action of ["/campaigns/search", "/campaigns/no-loops/backfill"]) {
    await repositoryApi(loop.repository.id)("POST", action);
    await drain(loop.repository.id);
  }

  expect((await progress(loop)).lastBatch).toMatchObject({ runs: 2, message: "Started 2 runs." });
});
