import { readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { testCodeMatcher } from "@/lib/languages/test-files";
import { DEFAULT_SETTINGS, Settings } from "@/lib/settings/settings";
import { Git } from "@/lib/workspace/git";
import { BLOCKED_FILES, CLOCK, OLD_TEST, REFACTORING, SALE, SALE_TEST, SHOP } from "@/tests/support/blocked-app";
import { committedChange } from "@/tests/support/committed-change";
import { gitRepository } from "@/tests/support/git";
import { unblock } from ".";
import { weakerThan } from "./earlier-faults";
import { importsTestCode } from "./loaded-tests";
import { countLostFaults, withLostFaults } from "./lost-faults";
import { refusalOfFiles, whyNotAppCode } from "./named-files";
import { splitChange } from "./split-change";

const LAYOUT = { layers: DEFAULT_SETTINGS.layers, testPaths: ["Support/**"] };

describe("the named files", () => {
  it.each(["App/Session.swift", "App/Legacy/Session.m", "app/[id]/page.tsx", "app/src/main/java/Clock.java"])(
    "may be %s",
    (file) => expect(whyNotAppCode(file, LAYOUT)).toBeUndefined(),
  );

  it.each([
    ["outside", ["../other/a.ts", "/etc/a.ts", "~/a.ts", "C:/a.ts", ".."]],
    ["one file", ["src/*.ts", "src/", "src/a\n.ts"]],
    ["settings", ["Package.swift", "vite.config.ts", "setup.py", ".coverloop.yml", ".github/a.js", "buildSrc/A.kt"]],
    ["settings", ["App.xcodeproj/project.pbxproj", ".git/a.js", "app/build.gradle.kts"]],
    ["test code", ["AppTests/CartTests.swift", "src/a.test.ts", "Support/Helper.swift", "src/__mocks__/a.ts"]],
    ["generated code", ["App/Generated/Api.swift"]],
    ["vendored code", ["Pods/Lib/A.swift"]],
    ["no source file", ["README.md", "deploy.sh", "src"]],
  ])("are refused as %s: %j", (reason, files) => {
    for (const file of files) expect(whyNotAppCode(file, LAYOUT), file).toContain(reason);
  });

  it("are checked against the commit, and may be new unless an Xcode project would have to list them", async () => {
    const classic = readFileSync(path.resolve("lib/toolchains/xcode/fixtures/classic.pbxproj"), "utf8");
    const app = gitRepository({
      "ios/Shop.xcodeproj/project.pbxproj": classic.replace("path = WidgetTests;", "path = Widget;"),
      "ios/Shop/CartViewModel.swift": "",
      "ios/Widget/Widget.swift": "",
      "ios/Kit/Sources/Kit/Kit.swift": "",
    });
    symlinkSync("CartViewModel.swift", path.join(app.folder, "ios/Shop/Link.swift"));
    const commit = app.commit({});
    const refusal = (...files) => refusalOfFiles(new Git(app.folder), commit, files, LAYOUT);

    const allowed = ["ios/Shop/CartViewModel.swift", "ios/Widget/New.swift", "ios/Kit/Sources/Kit/Time/New.swift"];
    expect(await refusal(...allowed)).toBeUndefined();
    expect(await refusal("ios/Shop/Time/Clock.swift")).toContain("`ios/Shop.xcodeproj/project.pbxproj` would have to");
    expect(await refusal("ios/Shop/Link.swift")).toContain("symbolic link");
    expect(await refusal("ios/Shop/Link.swift/A.swift")).toContain("is no folder");
    expect(await refusal("ios/shop/CartViewModel.swift")).toContain("spells it `ios/Shop/CartViewModel.swift`");
  });
});

describe("a change", () => {
  const FAKE = "test/fakes/clock.mjs";
  const requestFor = (edits) => {
    const { git, base, head } = committedChange({ ...BLOCKED_FILES, [FAKE]: "" }, edits);
    const settings = Settings.parse({ guard: { off: ["production-edit", "existing-test-changed", "no-new-tests"] } });
    const commands = { workspace: { git }, config: { testPaths: [] } };
    return { commands, settings, base, head, sources: [SALE, CLOCK, "src/new.mjs"], onStep() {} };
  };

  it("is split into the refactoring and the tests", async () => {
    const request = requestFor({ ...REFACTORING, "src/new.mjs": "export {};\n" });

    const { files, commit } = await splitChange(request);

    const changed = (from, to) =>
      request.commands.workspace.git.list(["diff-tree", "-r", "-z", "--name-only", from, to]);
    expect(files).toEqual([CLOCK, "src/new.mjs"]);
    expect([await changed(request.base, commit), await changed(commit, request.head)]).toEqual([files, [SALE_TEST]]);
  });

  it.each([
    ["outside-paths", { [SHOP]: "" }],
    ["outside-paths", { "src/other.mjs": "" }],
    ["outside-paths", { "package.json": "{}" }],
    ["outside-paths", { [SALE]: null }],
    ["outside-paths", { [SALE]: 'export * from "./testing/sale.mjs";\n', "src/testing/sale.mjs": "export {};\n" }],
    ["existing-test-changed", { [OLD_TEST]: `${BLOCKED_FILES[OLD_TEST]}// More.\n` }],
    ["existing-test-changed", { [OLD_TEST]: null }],
    ["existing-test-changed", { [FAKE]: "export {};\n" }],
    ["production-edit", { "test/package.json": "{}" }],
    ["production-edit", { "App.xcodeproj/project.pbxproj": "{}" }],
    ["no-change", { [CLOCK]: BLOCKED_FILES[CLOCK] }],
    ["no-new-tests", { [SALE_TEST]: "" }],
    ["no-assertion", { [SALE_TEST]: 'import { test } from "node:test";\ntest("runs", () => {});\n' }],
  ])("fails as %s before anything is run, with %j", async (code, edits) => {
    const { outcome, failures } = await unblock.verify(requestFor({ ...REFACTORING, ...edits }));

    expect([outcome, failures.map((failure) => failure.code)]).toEqual(["failed", [code]]);
  });

  const DOCTEST = 'def hour():\n    """The hour.\n\n    >>> hour() < 24\n    True\n    """\n    return now()\n';
  const IN_SOURCE = `export const hour = () => now();
if (import.meta.vitest) {
  it("is early", () => expect(hour()).toBeLessThan(24));
}
`;

  it.each([
    ["clock.py", "now()", "clock.now()", DOCTEST, false],
    ["clock.py", "The hour.", "The clock's hour.", DOCTEST, false],
    ["clock.py", /\n/g, "\r\n", DOCTEST, false],
    ["clock.py", "True", "False", DOCTEST, true],
    ["clock.py", "24", "24  # doctest: +SKIP", DOCTEST, true],
    ["clock.ts", "now()", "clock.now()", IN_SOURCE, false],
    ["clock.ts", /"/g, "'", IN_SOURCE, false],
    ["clock.ts", "24", "25", IN_SOURCE, true],
    ["clock.ts", /if.*/s, "", IN_SOURCE, true],
  ])("leaves the tests inside %s as they are: %s to %j", async (file, from, to, text, isRefused) => {
    const { git, base, head } = committedChange({ [file]: text }, { [file]: text.replace(from, to) });
    const commands = { workspace: { git }, config: { testPaths: [] } };

    expect(await splitChange({ commands, base, head, sources: [file] })).toMatchObject(
      isRefused ? [{ code: "existing-test-changed", path: file }] : { files: [file] },
    );
  });

  it("is not verified once the proof level has been lowered", async () => {
    const settings = Settings.parse({ verification: { level: "tests" } });

    await expect(unblock.verify({ ...requestFor(REFACTORING), settings })).rejects.toThrow("needs the full proof");
  });
});

it.each([
  ['import { now } from "@/fakes/clock";', "src/fakes/clock.ts", true],
  ['import { now } from "./testing";', "src/testing/index.ts", true],
  ["from tests.fakes import clock", "tests/fakes/clock.py", true],
  ['import { now } from "./clock";', "test/fakes/clock.ts", false],
  ['import { sum } from "../cart/total";', "test/cart/total.ts", false],
])("tells whether %s loads %s", (code, file, loads) => {
  expect(importsTestCode(code, file, testCodeMatcher())).toBe(loads);
});

describe("lost faults", () => {
  const swift = (members, body) => `final class Cart {\n${members}\n  func isLate() -> Bool {\n${body}\n  }\n}\n`;
  const before = swift("", "return Clock.shared.hour() >= 18");
  const lost = (after) => countLostFaults({ path: "Cart.swift" }, before, after);

  it("are none after a seam", () => {
    const members = "let clock: Clock\ninit(clock: Clock = .shared) { self.clock = clock }";

    expect(lost(swift(members, "return clock.hour() >= 18"))).toBe(0);
  });

  it("are those of logic that was moved, whatever else was added", () => {
    const moved = lost(swift("", "return Rules.isLate()"));

    expect(moved).toBeGreaterThan(0);
    expect(lost(swift('func names() -> [String] { ["a", "b", "c", "d"] }', "return Rules.isLate()"))).toBe(moved);
  });

  it("count as missed, and in a sample by their share", () => {
    const strength = { caught: 10, possible: 10, caughtBefore: 0, sample: null };
    const sample = { of: 100, marginPercent: 9, cause: "time" };

    expect(withLostFaults(strength, 5)).toMatchObject({ caught: 10, possible: 15 });
    expect(withLostFaults({ ...strength, sample }, 50)).toMatchObject({ possible: 15, sample: { of: 150 } });
    expect(withLostFaults(null, 3)).toMatchObject({ caught: 0, possible: 3 });
  });
});

describe("a repair", () => {
  /** One letter for each fault's code. A capital is caught. */
  const evidenceOf = (letters, firstLine, sample) => {
    const mutants = [...letters].map((letter, index) => ({
      ...{ path: "a.js", line: firstLine + index, original: "", mutated: letter.toLowerCase() },
      outcome: /[A-Z]/.test(letter) ? "killed" : "survived",
    }));
    return { mutants, strength: { caught: letters.replace(/[a-z]/g, "").length, possible: letters.length, sample } };
  };
  const SAMPLE = { of: 100, marginPercent: 9, cause: "time" };

  it.each([
    ["ABc", "ABc", null, 0],
    ["aAa", "aAa", null, 0],
    ["ABc", "Abc", SAMPLE, 1],
    ["ABc", "Axc", null, 1],
    ["ABc", "Axc", SAMPLE, 0],
    ["ABc", "Ac", null, 0],
  ])("from %s to %s on moved lines, in the sample %j, has %i failures", (before, after, sample, failures) => {
    expect(weakerThan(evidenceOf(before, 1, sample), evidenceOf(after, 2, sample))).toHaveLength(failures);
  });
});

it("expects the tests in a new file beside the old one", async () => {
  const source = "App/Cart.swift";
  const { git, base } = committedChange({ [source]: "", "AppTests/CartTests.swift": "" }, {});

  const { test } = await unblock.exampleFiles({ git, commit: base, sources: [{ path: source }] });

  expect(test).toEqual(["AppTests/CartIsolatedTests.swift"]);
});
