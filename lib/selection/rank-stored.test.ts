import { rmSync } from "node:fs";
import { expect, it } from "vitest";
import { DEFAULT_CAMPAIGN } from "@/lib/campaigns";
import { reclassify } from "@/lib/coverage/history/reclassify";
import { openRepository } from "@/lib/forge/open-repository";
import { db } from "@/lib/platform/database";
import { repositoryFolder } from "@/lib/platform/paths";
import { DEFAULT_SETTINGS, Settings } from "@/lib/settings/settings";
import { useDatabase } from "@/tests/support/database";
import { reportedRepository, xccov } from "@/tests/support/intake";
import { backfill } from "./backfill";
import { rankStored, storedRanker } from "./rank-stored";

useDatabase();

const [CART, USER, PRICE, BADGE] = ["CartViewModel", "UserRepository", "Price", "Badge"].map(
  (name) => `Modules/Shop/${name}.swift`,
);
const LOOSE = "App/Loose.swift";

async function reported() {
  const app = await reportedRepository([CART, USER, PRICE, LOOSE], {
    [BADGE]: 'import SwiftUI\n\nstruct Badge: View {\n  var body: some View { Text("1") }\n}\n',
    ".coverloop.yml": 'commands:\n  test: "true"\nmodules:\n  - path: Modules/*\n',
  });
  await app.send(xccov({ [CART]: [0, 20], [USER]: [5, 20], [PRICE]: [0, 20], [BADGE]: [0, 20], [LOOSE]: [0, 20] }));
  return app;
}

const summary = ({ selected, skipped }) => ({
  selected: selected.map(({ path }) => path),
  skipped: Object.fromEntries(skipped.map(({ path, reason }) => [path, reason])),
});

it("ranks without a clone, under saved or unsaved settings, and stores nothing", async () => {
  const app = await reported();
  rmSync(repositoryFolder(app.id), { recursive: true });
  const skipped = { [BADGE]: "ui", [LOOSE]: "no-test-target" };

  const unsaved = Settings.parse({ layers: { legacy: ["**/Cart*"] } });
  expect(summary(await rankStored(app.repository, unsaved))).toEqual({ selected: [USER, PRICE, CART], skipped });
  expect(summary(await rankStored(app.repository, DEFAULT_SETTINGS))).toEqual({
    selected: [CART, USER, PRICE],
    skipped,
  });
});

it("gives a preview the very ranking that saving its settings gives", async () => {
  const app = await reported();
  const previews = [
    { selector: { weights: { type: 0, gap: 3 } } },
    { layers: { view_model: ["Price.swift"], ui: ["User*", "!Badge.swift"] } },
    { layers: { legacy: ["Cart*"] }, selector: { weights: { type: 5 } } },
    { selector: { modulePriorities: [{ pattern: "Price.swift", priority: 1 }], weights: { module: 9 } } },
  ].map((changes) => Settings.parse(changes));
  const rank = await storedRanker(app.repository);
  const saved = await rank(DEFAULT_SETTINGS);
  const rankings = [];
  for (const settings of previews) rankings.push(await rank(settings, { isPreview: true }));

  expect(await rank(DEFAULT_SETTINGS)).toEqual(saved);
  for (const [index, settings] of previews.entries()) {
    await app.configure({ layers: settings.layers });
    await reclassify(app.id);
    expect(rankings[index]).not.toEqual(saved);
    expect(rankings[index]).toEqual(await rankStored(app.repository, settings));
  }
});

it("previews a pattern that only takes a file out of a convention", async () => {
  const app = await reported();

  const { selected } = await rankStored(app.repository, Settings.parse({ layers: { ui: ["!Badge.swift"] } }));

  expect(selected).toContainEqual(expect.objectContaining({ path: BADGE, layer: "other" }));
});

it("holds back what is cooling down or excluded, but not once a cooldown is over", async () => {
  const app = await reported();
  const hold = { repositoryId: app.id, campaign: DEFAULT_CAMPAIGN, reason: "", author: "test" };
  await db().cooldown.create({ data: { ...hold, path: CART, until: new Date(Date.now() + 3_600_000) } });
  await db().cooldown.create({ data: { ...hold, path: USER, until: new Date(0) } });
  await db().exclusion.create({ data: { ...hold, path: PRICE } });

  expect(summary(await rankStored(app.repository, DEFAULT_SETTINGS))).toMatchObject({
    selected: [USER],
    skipped: { [CART]: "cooldown", [PRICE]: "excluded" },
  });
});

it("has the backfill pass over files that gained tests or went since the last report", async () => {
  const app = await reported();
  app.commit({ [USER]: null, "Modules/Shop/Tests/CartViewModelTests.swift": "import XCTest\n" });

  const { runs } = await backfill(await openRepository(app.id), DEFAULT_CAMPAIGN);

  expect(runs.map(({ paths }) => paths)).toEqual([[PRICE]]);
  expect(summary(await rankStored(app.repository, DEFAULT_SETTINGS))).toEqual({
    selected: [],
    skipped: { [CART]: "has-tests", [PRICE]: "in-progress", [BADGE]: "ui", [LOOSE]: "no-test-target" },
  });
});

it("has the backfill pass over a file whose pull request merged after the fetch, until a newer report", async () => {
  const app = await reported();
  const opened = await openRepository(app.id);
  const pull = {
    repositoryId: app.id,
    campaign: DEFAULT_CAMPAIGN,
    number: 1,
    paths: [CART],
    title: "",
    body: "",
    diff: "",
  };
  const merged = { branch: "tests", baseBranch: "main", head: "", state: "merged", endedAt: new Date() };
  await db().pullRequest.create({ data: { ...pull, ...merged } });

  const { runs } = await backfill(opened, DEFAULT_CAMPAIGN);
  expect(runs.flatMap(({ paths }) => paths)).toEqual([USER, PRICE]);

  app.commit({ "Modules/Shop/Tests/CartViewModelTests.swift": "import XCTest\n" });
  await app.send(xccov({ [CART]: [8, 20] }));
  expect(summary(await rankStored(app.repository, DEFAULT_SETTINGS)).selected).toContain(CART);
});

it("has the backfill pass over a file with newer tests, though a force-push has dropped the report's commit", async () => {
  const app = await reported();
  const lost = { commit: "a".repeat(40), takenAt: new Date(Date.now() - 60_000) };
  await db().coverageSnapshot.updateMany({ where: { repositoryId: app.id }, data: lost });
  app.commit({ "Modules/Shop/Tests/CartViewModelTests.swift": "import XCTest\n" });

  const { runs } = await backfill(await openRepository(app.id), DEFAULT_CAMPAIGN);

  expect(runs.flatMap(({ paths }) => paths)).toContain(PRICE);
  expect(runs.flatMap(({ paths }) => paths)).not.toContain(CART);
});
