import type { Behaviour, FaultResult } from "@/lib/verification/verdict";
import { type AppFile, testPathOf } from "./app-files";

/** Every generated file has this body under its own name. */
export function sourceOf({ type }: AppFile): string {
  return `import Foundation

final class ${type} {
    private let service: EntryService
    private(set) var entries: [Entry] = []
    private(set) var error: Error?
    private(set) var isLoading = false

    init(service: EntryService) {
        self.service = service
    }

    var total: Decimal {
        entries.reduce(0) { $0 + $1.amount }
    }

    var canSubmit: Bool {
        !entries.isEmpty && total <= 500
    }

    func load() async {
        isLoading = true
        defer { isLoading = false }
        do {
            entries = try await service.fetch().filter { $0.amount > 0 }
            error = nil
        } catch {
            self.error = error
        }
    }

    func remove(_ id: Entry.ID) {
        entries.removeAll { $0.id == id }
        service.forget(id)
    }
}
`;
}

export const COVERED_LINES = [
  9, 10, 11, 13, 14, 15, 17, 18, 19, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 32, 33, 34, 35,
];

/** Each function by its first line. */
const FUNCTIONS = [
  [13, "total"],
  [17, "canSubmit"],
  [21, "load"],
  [32, "remove"],
] as const;

export const FAULTS: Omit<FaultResult, "path" | "outcome">[] = (
  [
    [14, "arithmetic", "entries.reduce(0) { $0 + $1.amount }", "+", "-"],
    [18, "logic", "!entries.isEmpty && total <= 500", "&&", "||"],
    [18, "comparison", "!entries.isEmpty && total <= 500", "<=", "<"],
    [18, "constant", "!entries.isEmpty && total <= 500", "500", "501"],
    [22, "assignment", "isLoading = true", "true", "false"],
    [23, "assignment", "defer { isLoading = false }", "false", "true"],
    [25, "comparison", "entries = try await service.fetch().filter { $0.amount > 0 }", ">", ">="],
    [28, "assignment", "self.error = error", "error = error", "error = nil"],
    [33, "comparison", "entries.removeAll { $0.id == id }", "==", "!="],
    [34, "removed-call", "service.forget(id)", "service.forget(id)", ""],
  ] as const
).map(([line, operator, original, from, to]) => ({
  ...{ line, operator, original, mutated: original.replace(from, to) },
  function: FUNCTIONS.findLast(([first]) => first <= line)?.[1],
}));

/** A name, the service's amounts, what follows the load, and the indexes of the faults that this catches. */
const CASES: [name: string, amounts: string, assertion: string, catches: number[]][] = [
  ["LoadKeepsPositiveAmounts", "[12, 0, 30]", "XCTAssertEqual(subject.entries.map(\\.amount), [12, 30])", [6]],
  ["TotalAddsEveryEntry", "[12, 30]", "XCTAssertEqual(subject.total, 42)", [0]],
  ["CannotSubmitAboveTheLimit", "[501]", "XCTAssertFalse(subject.canSubmit)", [0, 1, 3]],
  ["LoadingEnds", "[5]", "XCTAssertFalse(subject.isLoading)", [5]],
  ["RemoveTakesOnlyThatEntry", "[3, 4]", "subject.remove(0); XCTAssertEqual(subject.total, 4)", [0, 8]],
  ["CanSubmitExactlyAtTheLimit", "[200, 300]", "XCTAssertTrue(subject.canSubmit)", [2]],
  ["FailedLoadKeepsItsError", "nil", "XCTAssertNotNil(subject.error)", [7]],
  ["RemoveTellsTheService", "[3]", "subject.remove(0); XCTAssertEqual(FakeEntryService.forgotten, [0])", [9]],
  ["NothingToSubmitWhenEmpty", "[]", "XCTAssertFalse(subject.canSubmit)", [1]],
];

/** Fewer cases would catch too few faults to pass the proof. */
export const MIN_CASES = 6;
export const MAX_CASES = CASES.length;

export function behavioursOf(file: AppFile, cases: number): Behaviour[] {
  return CASES.slice(0, cases).map(([name, , , faults]) => ({
    name: `${file.type}Tests › test${name}`,
    file: testPathOf(file),
    catches: faults.length,
    faults,
  }));
}

/** Where `testDiff` puts a flawed line. */
export const FLAW_LINE = 8;

/** One case of a generated test file. A flaw takes the place of its assertion. */
export function caseOf(
  file: AppFile,
  index: number,
  flaw?: string,
): { name: string; lines: string[]; faults: number[] } {
  const [name, amounts, assertion, faults] = CASES[index] as (typeof CASES)[number];
  const text = `    func test${name}() async throws {
        let subject = ${file.type}(service: FakeEntryService(amounts: ${amounts}))
        await subject.load()
        ${flaw || assertion}
    }`;
  return { name: `test${name}`, lines: text.split("\n"), faults };
}

/** A case's lines as a diff shows them, with one more before its load. */
export function withLine(lines: string[], added: string): string[] {
  return lines.map((line) => ` ${line}`).toSpliced(2, 0, `+        ${added}`);
}

/** The change to one case, from its lines as a diff shows them. */
export function caseDiff(file: AppFile, index: number, lines: string[]): string {
  const path = testPathOf(file);
  const [before, after] = ["+", "-"].map((mark) => lines.filter((line) => !line.startsWith(mark)).length + 1);
  const blankLineAbove = 4 + 6 * index;
  return `diff --git a/${path} b/${path}
--- a/${path}
+++ b/${path}
@@ -${blankLineAbove},${before} +${blankLineAbove},${after} @@
${[" ", ...lines].join("\n")}
`;
}

export function testDiff(file: AppFile, cases: number, flaw?: string): string {
  const bodies = Array.from({ length: cases }, (_, index) =>
    caseOf(file, index, index === 0 ? flaw : "").lines.join("\n"),
  );
  const text = `import XCTest
@testable import ${file.module}

final class ${file.type}Tests: XCTestCase {
${bodies.join("\n\n")}
}`;
  const lines = text.split("\n");
  const path = testPathOf(file);
  return `diff --git a/${path} b/${path}
new file mode 100644
--- /dev/null
+++ b/${path}
@@ -0,0 +1,${lines.length} @@
${lines.map((line) => `+${line}`).join("\n")}
`;
}

export function sourceEditDiff({ path }: AppFile): string {
  return `diff --git a/${path} b/${path}
--- a/${path}
+++ b/${path}
@@ -4,3 +4,3 @@
     private let service: EntryService
-    private(set) var entries: [Entry] = []
+    var entries: [Entry] = []
     private(set) var error: Error?
`;
}
