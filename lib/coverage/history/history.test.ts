import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { db } from "@/lib/platform/database";
import { queryRows, sql } from "@/lib/platform/sql";
import { useDatabase } from "@/tests/support/database";
import { lcov, reportedRepository, xccov } from "@/tests/support/intake";
import { drain } from "@/tests/support/loop";
import { coverageTrend, snapshotAt } from "../snapshots";
import { fileHistory } from "./file-history";
import { loadHistory } from "./load-history";
import { moduleAtDepth, moduleDepthOf, moduleOf, moduleTotals } from "./module-totals";
import { packLines, unpackLines } from "./packed-lines";

useDatabase();

const CART = "Shop/Cart/CartViewModel.swift";
const PRICE = "Shop/Price.swift";
const USER = "Account/UserRepository.swift";
const PATHS = [CART, PRICE, USER];

const countChanges = (repositoryId) => db().coverageChange.count({ where: { path: { repositoryId } } });
const counts = (coveredLines, executableLines) => ({ coveredLines, executableLines });

it.each([
  ["Price.swift", ""],
  [PRICE, "Shop"],
  [CART, "Shop/Cart"],
  ["Shop/Cart/Views/Row.swift", "Shop/Cart"],
])("puts %s in the module '%s', in a query and outside one", async (path, module) => {
  const [row] = await queryRows(sql`select ${moduleOf("", sql`${path}`)} as module, ${moduleDepthOf("")} as depth`);

  expect([row.module, moduleAtDepth(path, row.depth)]).toEqual([module, module]);
});

it("sums lines by layer, where an average of percentages would give 50%", async () => {
  const app = await reportedRepository([CART, "Shop/ListViewModel.swift", PRICE]);

  await app.send(lcov({ [CART]: "1", "Shop/ListViewModel.swift": "000000000", [PRICE]: "10" }));

  expect((await snapshotAt(app.id)).totals).toEqual({ view_model: counts(1, 10), other: counts(1, 2) });
});

it("stores only the files that a report changes, adds or drops", async () => {
  const many = Array.from({ length: 200 }, (_, index) => `Shop/File${index}.swift`);
  const app = await reportedRepository([...many, CART]);
  const files = Object.fromEntries(many.map((path) => [path, "100"]));
  await app.send(lcov(files));
  const rowVersions = () =>
    db().$queryRaw`select xmin::text from "SourceFile" where "repositoryId" = ${app.id} group by 1`;

  await app.send(lcov(files), { commit: app.commit({}) });
  expect(await countChanges(app.id)).toBe(200);
  expect(await rowVersions()).toHaveLength(1);

  const { [many[0]]: _dropped, ...kept } = files;
  await app.send(lcov({ ...kept, [many[1]]: "110", [CART]: "01" }), { commit: app.commit({}) });
  expect(await countChanges(app.id)).toBe(203);
  expect(await app.trend()).toEqual(["200/600", "200/600", "201/599"]);
  expect(await app.present()).not.toHaveProperty([many[0]]);
  expect(await db().receivedReport.count({ where: { repositoryId: app.id, content: { not: null } } })).toBe(0);
});

describe("several reports for one commit", () => {
  it("merge by line, whichever machine made them", async () => {
    const app = await reportedRepository(PATHS);

    await app.send(lcov({ [CART]: "1100", [PRICE]: "10" }), { commit: app.head() });
    await app.send(lcov({ [CART]: "0110", [USER]: "0" }, "/other/runner/"), { commit: app.head().slice(0, 8) });

    expect(await app.present()).toEqual({ [CART]: "3/4", [PRICE]: "1/2", [USER]: "0/1" });
    expect(await app.trend()).toEqual(["4/7"]);
    expect((await db().sourceFile.findFirst({ where: { repositoryId: app.id, path: CART } })).gaps).toEqual({
      lines: [[4, 4]],
    });
  });

  it("keep the better covered summary, with its uncovered functions", async () => {
    const app = await reportedRepository(PATHS);

    await app.send(xccov({ [CART]: [8, 10, "pay()"], [PRICE]: [1, 10, "round()"] }));
    await app.send(xccov({ [CART]: [2, 10, "add()"], [PRICE]: [5, 10, "format()"] }));

    const files = await db().sourceFile.findMany({
      where: { repositoryId: app.id, reported: true },
      orderBy: { path: "asc" },
    });
    expect(files.map(({ coveredLines, gaps }) => [coveredLines, gaps.functions[0].name])).toEqual([
      [8, "pay()"],
      [5, "format()"],
    ]);
  });
});

describe("a late report for an older commit", () => {
  it("fills the history and leaves the present alone", async () => {
    const app = await reportedRepository(PATHS);
    const [first, second, third] = [app.head(), app.commit({}), app.commit({})];
    await app.send(lcov({ [CART]: "1000" }), { commit: first });
    await app.send(lcov({ [CART]: "1000" }), { commit: third });

    await app.send(lcov({ [CART]: "1110", [PRICE]: "1" }), { commit: second });

    expect(await app.trend()).toEqual(["1/4", "4/5", "1/4"]);
    expect(await app.present()).toEqual({ [CART]: "1/4" });
    expect(await fileHistory(app.id, PRICE)).toMatchObject([
      { commit: second, ...counts(1, 1) },
      { commit: third, ...counts(0, 0) },
    ]);
  });

  it("is older by git's order, even if a wrong clock dated its child before it", async () => {
    const app = await reportedRepository(PATHS);
    const [parent, child] = [app.head(), app.commitAt("2001-01-01T00:00:00Z")];

    await app.send(lcov({ [CART]: "11" }), { commit: child });
    await app.send(lcov({ [CART]: "10" }), { commit: parent, date: new Date().toISOString() });

    expect(await app.present()).toEqual({ [CART]: "2/2" });
  });

  it("is mapped to the files of its own commit", async () => {
    const app = await reportedRepository(PATHS);
    const old = app.head();
    await app.send(lcov({ [CART]: "1" }), { commit: app.commit({ [PRICE]: null }) });

    await app.send(lcov({ [CART]: "1", [PRICE]: "00" }), { commit: old });

    expect(await app.trend()).toEqual(["1/3", "1/1"]);
  });
});

it("follows a default branch that was rewritten to fewer commits", async () => {
  const app = await reportedRepository(PATHS);
  const root = app.head();
  app.commit({});
  await app.send(lcov({ [CART]: "10" }), { commit: app.commit({}) });
  app.git("reset", "--hard", root);

  await app.send(lcov({ [CART]: "11" }), { commit: app.commitAt(new Date(Date.now() + 5000).toISOString()) });

  expect(await app.present()).toEqual({ [CART]: "2/2" });
});

it("gives the same history in any order of arrival, as a plain model says", async () => {
  const marks = fc.stringMatching(/^[01][01-]{0,2}$/);
  const report = fc.record({ at: fc.nat(3), files: fc.dictionary(fc.constantFrom(...PATHS), marks, { minKeys: 1 }) });
  const arrivals = fc
    .array(report, { minLength: 3, maxLength: 6 })
    .chain((reports) => fc.shuffledSubarray([...reports, reports[0]], { minLength: reports.length + 1 }));
  const app = await reportedRepository(PATHS);
  const commits = [app.head(), app.commit({}), app.commit({}), app.commit({})];

  await fc.assert(
    fc.asyncProperty(arrivals, async (reports) => {
      await loadHistory(app.id, { steps: [] });
      for (const { at, files } of reports) {
        await app.post(lcov(files), { commit: commits[at] });
      }
      await app.record();

      const merged = (at, path) => {
        const given = reports.filter((other) => other.at === at).map(({ files }) => files[path] ?? "");
        return [0, 1, 2]
          .map((line) => ["1", "0"].find((mark) => given.some((text) => text[line] === mark)) ?? "-")
          .join("");
      };
      const ratio = (text) => `${text.replace(/[^1]/g, "").length}/${text.replaceAll("-", "").length}`;
      const reported = [0, 1, 2, 3].filter((at) => reports.some((other) => other.at === at));
      const changesOf = (path, view) =>
        reported.filter(
          (at, index) => view(merged(at, path)) !== view(index ? merged(reported[index - 1], path) : "---"),
        );

      expect(await app.trend()).toEqual(reported.map((at) => ratio(PATHS.map((path) => merged(at, path)).join(""))));
      const present = PATHS.map((path) => [path, ratio(merged(reported.at(-1), path))]);
      expect(await app.present()).toEqual(Object.fromEntries(present.filter(([, value]) => value !== "0/0")));
      expect(await countChanges(app.id)).toBe(PATHS.flatMap((path) => changesOf(path, String)).length);
      for (const at of reported) {
        const { position } = await db().coverageSnapshot.findFirst({
          where: { repositoryId: app.id, commit: commits[at] },
        });
        const modules = await moduleTotals(app.id, { position });
        expect(modules.map((row) => `${row.files} ${row.coveredLines}/${row.executableLines}`)).toEqual(
          [USER, PRICE, CART].map((path) => `1 ${ratio(merged(at, path))}`).filter((text) => text !== "1 0/0"),
        );
      }
      for (const path of PATHS) {
        expect(
          (await fileHistory(app.id, path)).map((point) => [
            point.commit,
            `${point.coveredLines}/${point.executableLines}`,
          ]),
        ).toEqual(changesOf(path, ratio).map((at) => [commits[at], ratio(merged(at, path))]));
      }
    }),
    { numRuns: 20 },
  );
});

it("packs any lines without loss", () => {
  fc.assert(
    fc.property(
      fc.uniqueArray(fc.tuple(fc.nat(2 ** 31 - 1), fc.boolean()), { selector: ([line]) => line }),
      (marks) => {
        const those = (covered) => marks.flatMap(([line, is]) => (is === covered ? line : [])).sort((a, b) => a - b);
        const lines = { covered: those(true), uncovered: those(false) };
        expect(unpackLines(packLines(lines))).toEqual(lines);
      },
    ),
  );
});

describe("layers", () => {
  it("follow a changed pattern through the whole history, and back", async () => {
    const app = await reportedRepository(PATHS);
    await app.send(lcov({ [CART]: "10", [PRICE]: "100" }));
    await app.send(lcov({ [CART]: "10", [PRICE]: "110" }), { commit: app.commit({}) });
    await app.send(lcov({ [CART]: "11" }), { commit: app.commit({ [PRICE]: null }) });
    const before = await coverageTrend(app.id);

    await app.configure({ layers: { legacy: ["Shop/**"] } });
    await drain(app.id);
    expect((await coverageTrend(app.id)).map(({ totals }) => totals)).toEqual([
      { legacy: counts(2, 5) },
      { legacy: counts(3, 5) },
      { legacy: counts(2, 2) },
    ]);
    expect(await db().sourceFile.findMany({ where: { repositoryId: app.id, reported: true } })).toMatchObject([
      { layer: "legacy" },
    ]);
    expect(await moduleTotals(app.id, { layers: ["legacy"] })).toMatchObject([counts(2, 2)]);

    await app.configure({ layers: { legacy: [] } });
    await drain(app.id);
    expect(await coverageTrend(app.id)).toEqual(before);
  });

  it("follow a file's content, so that becoming a SwiftUI view makes no step in the trend", async () => {
    const app = await reportedRepository(PATHS);
    await app.send(lcov({ [PRICE]: "10" }));
    const view = 'import SwiftUI\n\nstruct Price: View {\n  var body: some View { Text("1") }\n}\n';

    await app.send(lcov({ [PRICE]: "10" }), { commit: app.commit({ [PRICE]: view }) });

    expect((await coverageTrend(app.id)).map(({ totals }) => totals)).toEqual([
      { ui: counts(1, 2) },
      { ui: counts(1, 2) },
    ]);
  });
});

describe("a history loaded in bulk", () => {
  const file = (path, coveredLines, executableLines) => ({ path, coveredLines, executableLines });
  const step = (commit, date, ...changed) => ({ commit, takenAt: new Date(date), changed });
  async function loaded() {
    const app = await reportedRepository(PATHS);
    await loadHistory(app.id, {
      steps: [
        step(
          "a",
          "2026-03-01T09:00Z",
          file(CART, 1, 10),
          file(PRICE, 0, 5),
          file("Pods/A/A.swift", 0, 7),
          file("Main.swift", 0, 1),
        ),
        step("b", "2026-03-01T15:00Z", file(CART, 2, 10)),
        step("c", "2026-03-02T09:00Z", file(USER, 4, 4)),
        step("d", "2026-03-05T09:00Z", file(PRICE, 0, 0), file(CART, 9, 10)),
      ],
    });
    return app;
  }

  it("has a trend for any range, which starts from how things stood", async () => {
    const app = await loaded();

    expect(await app.trend()).toEqual(["1/23", "2/23", "6/27", "13/22"]);
    expect(await app.trend({ daily: true })).toEqual(["2/23", "6/27", "13/22"]);
    expect(await app.trend({ from: new Date("2026-03-03") })).toEqual(["6/27", "13/22"]);
    expect(await app.trend({ from: new Date("2026-01-01"), to: new Date("2026-03-01T10:00Z") })).toEqual(["1/23"]);
  });

  it("has totals by module, now and earlier, without others' code", async () => {
    const { id } = await loaded();
    const totals = async (query) =>
      (await moduleTotals(id, query)).map(
        (row) => `${row.module} ${row.files} ${row.coveredLines}/${row.executableLines}`,
      );

    const { position } = await snapshotAt(id, new Date("2026-03-02"));

    expect(await totals()).toEqual([" 1 0/1", "Account 1 4/4", "Shop/Cart 1 9/10"]);
    expect(await totals({ position })).toEqual([" 1 0/1", "Shop 1 0/5", "Shop/Cart 1 2/10"]);
    expect(await totals({ position, layers: ["view_model"] })).toEqual(["Shop/Cart 1 2/10"]);
    expect(await totals({ position: 0n })).toEqual([]);
  });
});

it("groups the whole history anew when .coverloop.yml puts the modules at another depth", async () => {
  const app = await reportedRepository(PATHS);
  await app.send(lcov({ [CART]: "10", [PRICE]: "100" }));
  const { position } = await snapshotAt(app.id);
  const commit = app.commit({ ".coverloop.yml": 'commands:\n  test: "true"\nmodules:\n  - path: Shop\n' });

  await app.send(lcov({ [CART]: "11", [PRICE]: "100" }), { commit });

  expect(await moduleTotals(app.id, { position })).toEqual([{ module: "Shop", files: 2, ...counts(2, 5) }]);
  expect(await moduleTotals(app.id)).toEqual([{ module: "Shop", files: 2, ...counts(3, 5) }]);
});
