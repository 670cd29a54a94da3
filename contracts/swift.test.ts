import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { beforeEach, expect, it } from "vitest";
import { db } from "@/lib/platform/database";
import { packagePath } from "@/lib/platform/paths";
import { parseRepositoryConfig } from "@/lib/settings/repository-config";
import { TestRunner } from "@/lib/toolchains/test-runner";
import { isCaught } from "@/lib/verification/verdict";
import { useDatabase } from "@/tests/support/database";
import { temporaryFolder } from "@/tests/support/folders";
import { gitRepository } from "@/tests/support/git";
import { fullLoop } from "@/tests/support/loop";
import { proveChange } from "@/tests/support/proof";
import { withCommands } from "@/tests/support/sandbox";
import { forThisSwift } from "@/tests/support/swift";
import { numberedCopies, withAllFaults } from "@/tests/support/switched";

useDatabase();

const SWIFT_TESTING = `import Testing

@testable import Cart

struct CartViewModelTests {
  let model = CartViewModel(repository: CartRepository(store: FakeCartStore()))

  @Test func shipsFreeFromFiftyDollars() {
    model.add(Item(name: "Pot", cents: 4999))
    #expect(model.shipping == 499)
    model.add(Item(name: "Tea", cents: 1))
    #expect(model.subtotal == 5000)
    #expect(model.shipping == 0)
  }
}
`;

const XCTEST = `import XCTest

@testable import Cart

final class CartRepositoryTests: XCTestCase {
  func testKeepsOnlyItemsWithAPrice() {
    let repository = CartRepository(store: FakeCartStore())
    repository.add(Item(name: "Air", cents: 0))
    repository.add(Item(name: "Tea", cents: 1))
    XCTAssertEqual(repository.items.map(\\.name), ["Tea"])
  }
}
`;

const TILL_PACKAGE = `// swift-tools-version:5.9
import PackageDescription
let package = Package(name: "Till", targets: [.target(name: "Till")])
`;

function exampleFiles() {
  const folder = packagePath("examples", "swift-cart");
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const files = entries.map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)));
  return Object.fromEntries(
    files.filter((file) => !file.startsWith(".build")).map((file) => [file, readFileSync(path.join(folder, file))]),
  );
}

const DISK_TOO_SMALL = 3;

const PATH = process.env.PATH;

beforeEach(async ({ skip }) => {
  process.env.PATH = PATH;
  const swift = await execa(packagePath(".ci", "swift"), { reject: false, stderr: "inherit" });
  if (swift.exitCode === DISK_TOO_SMALL) {
    const banner = "!".repeat(72);
    process.stderr.write(`\n${banner}\nSWIFT WAS NOT TESTED: this disk is too small for its toolchain.\n${banner}\n`);
    skip();
  }
  expect(swift.exitCode).toBe(0);
  // On a Mac, the first folder leads the sandbox's PATH. Here it shows that the real SwiftPM takes what it adds.
  process.env.PATH = `${packagePath("runners", "mac")}:${swift.stdout}:${PATH}`;
});

it("compiles every fault of a reducer, its ranges and its errors", async () => {
  const { text, replaced } = withAllFaults(
    "Till.swift",
    `import Foundation
enum Screen { case idle, busy, done(Int) }
enum Event { case start, finish(Int), stop }
enum Refusal: Error { case unknown }
func reduce(state: Screen, event: Event) -> Screen {
  switch (state, event) {
  case (.idle, .start): return .busy
  case (.busy, .finish(let total)): return .done(total)
  case (_, .stop): return .idle
  default: return state
  }
}
func screen(for count: Int) -> Screen {
  switch count {
  case ..<1: .idle
  case 1...9: .busy
  default: .done(count)
  }
}
func fee(_ cents: Int?, isMember: Bool) -> Int? {
  switch cents ?? 0 {
  case 0: nil
  case 50...: 0
  default: isMember ? cents : 5
  }
}
func price(of name: String, in prices: [String: Int]) throws -> Int {
  guard let price = prices[name] else { throw Refusal.unknown }
  return price
}
struct Rate { let name: Substring; let isOn: Bool }
enum Rates {
  static let day = 24 * 60
  static let all = [Rate(name: "low", isOn: true), Rate(name: "high", isOn: false)]
  static let pairs = [${Array.from({ length: 40 }, (_, n) => `("code ${n}", true)`).join(",\n")}]
  static let names = [${Array.from({ length: 40 }, (_, n) => `"code ${n}": "name ${n}"`).join(",\n")}]
  static let zones = [${Array.from({ length: 40 }, (_, n) => `${n}: [${n}, 99]`).join(",\n")}]
  static let speeds = [[0.5, 1], [2, 3]]
  static let users: [[String: Any]] = [${Array.from({ length: 12 }, (_, n) => `["id": ${n}, "name": "user ${n}", "tags": ["staff", "new"]]`).join(",\n")}]
  static let screens = [Screen.idle, .busy]
}
func country(for code: String) -> Int {
  switch code {
  ${Array.from({ length: 40 }, (_, n) => `case "code ${n}": return ${n}`).join("\n")}
  default: return 0
  }
}
func giveUp() -> Never { fatalError() }
struct Scanner {
  let codes: [Int]
  init(name: String, codes: [Int]) {
    do { self.codes = try codes.dropLast() + [price(of: name, in: [:])] } catch { giveUp() }
  }
  init(codes: [Int]) { self.codes = codes.dropLast() }
  func first() -> Int { while true { if let code = codes.first { return code } } }
  func sum() -> Int {
    var sum = 0
    outer: for code in codes {
      guard code > 0 else { continue }
      defer { sum += 1 }
      ${Array.from({ length: 20 }, (_, n) => `if code == ${n} || sum > ${n} { sum += code * ${n + 2}; continue outer }`).join("\n")}
      switch code {
      case 1:
        guard sum > 1 else { fallthrough }
        sum *= 2
        fallthrough
      case 2:
        #if DEBUG
        sum -= 1
        #endif
        sum *= 3
      default: break outer
      }
    }
    return sum
  }
}
final class Loader {
  var isOpen = false
  var isReady: Bool { get async { isOpen } }
  var screen: Screen { get async { .idle } }
  func load(_ task: Task<Int, Error>) async -> Int {
    if await isReady {
      isOpen = !isOpen
    } else if let count = try? await task.value {
      return count * 2
    }
    switch await screen {
    case .idle:
      ()
    case .busy: isOpen = true
    case .done(let total): return total - 1
    }
    return 0
  }
}
struct Receipt {
  var lines: [String] = []
  var heading = ""
  init(seconds: Int = 5 * 60) throws {}
  init(heading: String) throws { try self.init(); self.heading += heading }
  subscript(index: Int) -> Substring { lines[index].dropFirst() }
  func text(for screen: Screen, end: Character = "\\r\\n") -> String {
    switch screen {
    case .done(let total) where total < 0: fallthrough
    case .idle: return heading + lines.joined()
    default: return (lines + ["/*", "*/"]).filter { !$0.isEmpty && $0 != heading }.joined()
    }
  }
  func count(_ screen: Screen) -> Int {
    let extra = if case .done = screen { 1 } else { lines.count - 1 }
    switch screen {
    case .busy: break
    default: if extra > 2 { return extra }
    }
    return
      lines.prefix(extra).count
  }
}
`,
  );
  const cwd = temporaryFolder({ "Package.swift": TILL_PACKAGE, "Sources/Till/Till.swift": text });

  await execa({ cwd })`swift build`;

  expect(replaced).toEqual(
    expect.arrayContaining([".done(total)", "state", "9", ".idle", "isMember", "Refusal.unknown"]),
  );
});

it("gives each fault the verdict of the plain way", async () => {
  const [source, test] = ["Sources/Cart/Till.swift", "Tests/CartTests/TillTests.swift"];
  const text = `final class Till {
  static let limit = 2 * 25
  private let fees = [5, 3]
  private(set) var isOpen = false
  lazy var label = "Number " + String(fees.count + 1)

  func fee(for cents: Int) -> Int {
    guard cents < Self.limit else { return 0 }
    defer { isOpen = true }
    return fees[isOpen ? 1 : 0]
  }

  func total(_ prices: [Int]) -> Int {
    var sum = 0
    for price in prices where price > 0 { sum += price }
    return prices.isEmpty || sum >= Self.limit ? sum : sum + fee(for: sum)
  }

  func score(_ marks: [Int]) -> Int {
    var score = marks.count
    outer: for mark in marks {
      // ${"So long a loop has switches in its branches. ".repeat(25)}
      defer { score += mark }
      guard mark > 0 else { continue }
      score *= 2
      switch mark {
      case 1:
        score += 3
        fallthrough
      case 2: score -= marks.count
      default: break outer
      }
    }
    return score
  }
}
`;
  const tests = `import XCTest

@testable import Cart

final class TillTests: XCTestCase {
  func testChargesLessTheSecondTime() {
    let till = Till()
    XCTAssertEqual([till.total([40, 9]), till.total([1]), till.fee(for: 60)], [54, 4, 0])
    XCTAssertEqual(till.score([-1, 1, 2, 7, 1]), 29)
    XCTAssertTrue(till.label.hasSuffix("3"))
  }
}
`;
  const files = exampleFiles();
  const { commands, vars } = parseRepositoryConfig(forThisSwift(String(files[".coverloop.yml"])), "config");
  const retest = commands.retest.replace("{testTarget}", vars.testTarget);
  const coverage = `${commands.coverage} && cp .build/coverage.json lcov.info`;

  const { evidence, ran } = await proveChange(
    gitRepository({ ...files, ".gitignore": ".build\nlcov.info\n", [source]: text }),
    { [test]: tests },
    { source, commands: { ...commands, retest, coverage }, baseline: [] },
  );

  const copies = numberedCopies(source, text, tests, "Till");
  const cwd = temporaryFolder({
    "Package.swift": files["Package.swift"],
    [source]: copies.map((copy) => copy.source).join(""),
    [test]: copies.map((copy) => copy.tests).join(""),
  });
  // Side by side, each case has a process of its own, so a crash fails only that one.
  await execa({ cwd, reject: false })`swift test --parallel --xunit-output results.xml`;
  const results = readFileSync(path.join(cwd, "results.xml"), "utf8").split("<testcase").slice(1);
  const fails = (number) => results.find((result) => result.includes(`.Till${number}Tests"`)).includes("<failure");
  expect(evidence.mutants.map((fault) => [fault.mutated, isCaught(fault)])).toEqual(
    copies.map(({ number, mutated }) => [mutated, fails(number)]),
  );
  expect(new Set(evidence.mutants.map(({ outcome }) => outcome))).toEqual(new Set(["killed", "survived"]));
  expect(ran.filter((name) => name === "build")).toHaveLength(2);
});

it("runs only the Swift Testing cases of the files that it is given", async () => {
  const declarations = {
    ATests: "struct ATests { @Test func inSuite() {} }",
    BTests: "@Test func free() {}\nstruct Other { @Test func inOtherSuite() {} }",
    CTests: "struct CTests { @Test func unrelated() {} }",
  };
  const fileOf = (name) => `Tests/CartTests/${name}.swift`;
  const files = exampleFiles();
  for (const [name, code] of Object.entries(declarations)) files[fileOf(name)] = `import Testing\n${code}\n`;
  const config = parseRepositoryConfig(String(files[".coverloop.yml"]), "config");

  const [both, none] = await withCommands(gitRepository(files), config, async (commands) => {
    await commands.run("build");
    const runner = new TestRunner(commands);
    return [await runner.run([fileOf("ATests"), fileOf("BTests")]), await runner.run([fileOf("Missing")])];
  });

  expect(both.tests.cases.map(({ name }) => name.match(/(\w+)\(\)$/)[1]).sort()).toEqual([
    "free",
    "inOtherSuite",
    "inSuite",
  ]);
  expect([both.passed, none.passed, none.tests?.ran ?? 0]).toEqual([true, true, 0]);
});

it("takes a Swift package through the loop with both test frameworks", async () => {
  const write = (suite, text) => ({ files: { [`Tests/CartTests/${suite}.swift`]: text } });
  const files = exampleFiles();
  const loop = await fullLoop({
    app: gitRepository({ ...files, ".coverloop.yml": forThisSwift(String(files[".coverloop.yml"])) }),
    script: {
      "write Sources/Cart/CartViewModel.swift": [write("CartViewModelTests", SWIFT_TESTING)],
      "write Sources/Cart/CartRepository.swift": [
        // The filter matches no suite of this name, and `swift test` then passes.
        write("CartRepositoryTests", XCTEST.replace("class CartRepositoryTests", "class StoreTests")),
        write("CartRepositoryTests", XCTEST),
      ],
    },
    settings: { verification: { level: "full", repeats: 2 } },
  });

  await loop.backfill();

  expect((await loop.runs()).map(({ status, reason }) => reason ?? status)).toEqual(["succeeded", "succeeded"]);
  expect(loop.agent.calls("write").filter(({ prompt }) => prompt.includes("no-tests-ran"))).toHaveLength(1);
  expect((await loop.pullRequest()).body).toMatch(/Faults caught:\*\* (\d+) of \1 \(100%\); 0 before this change\n/);
  for (const { id, paths } of await loop.runs()) {
    const builds = await db().runEvent.count({ where: { runId: id, text: { startsWith: "build " } } });
    // The repository's first round ran no test, which one build was enough to find.
    expect(builds).toBe(paths[0].includes("Repository") ? 3 : 2);
    const { evidence } = await db().verification.findFirstOrThrow({ where: { runId: id, outcome: "passed" } });
    expect(evidence.behaviours).toMatchObject([{ catches: evidence.strength.caught }]);
    // One of them is the tripwires'; the others are faults that the test program caught by itself.
    expect(await db().runEvent.count({ where: { runId: id, text: { startsWith: "retest exited" } } })).toBeGreaterThan(
      2,
    );
  }

  await loop.review("approved");
  expect(await loop.pullRequest()).toMatchObject({ state: "merged" });
});
