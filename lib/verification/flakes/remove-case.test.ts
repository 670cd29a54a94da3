import { expect, it } from "vitest";
import { committedChange } from "@/tests/support/committed-change";
import { readTests } from "./flaky-case";
import { removeCase } from "./remove-case";

async function removed(path, text, others = {}) {
  const { git, head } = committedChange({}, { [path]: text, ...others });
  const source = await readTests(git, head, path);
  const testCase = source.cases.find(({ name }) => /flaky/i.test(name));
  return git.readFile(await removeCase(git, head, { source, testCase }), path);
}

// What stands between « and » has to go.
it.each([
  [
    "a.test.ts",
    `// Licence
«import { clock } from "./clock";
»import { «describe, »expect, it«, vi» } from "vitest";
import { «day, »total«, week as days» } from "./cart";
import { unused } from "./old";«

const NOON = clock(12);

// Freezes the time.
function freeze() {
  vi.setSystemTime(NOON);
}»

it("counts each day", () => expect(total([]).week).toBe(0));«

describe("dates", () => {
  it("is flaky", () => {
    freeze();
    expect(day()).toBe(days(total([])));
  });
});»
`,
  ],
  [
    "a.test.js",
    'const { «a, »b } = require("./a");\r\n«const c = require("./c");\r\n»\r\nit("good", () => b());«\r\nit("flaky", () => a(c));»\r\n',
  ],
  [
    "tests/test_a.py",
    `«import time
»import pytest
from cart import «cart, »total«


@pytest.fixture
def now():
    return time.time()»


@pytest.fixture(autouse=True)
def reset():
    pass


def test_good():
    assert total([]) == 0«


def test_flaky(now, reset):
    assert cart(now)»
`,
  ],
  [
    "Tests/CartTests.swift",
    `import XCTest
@testable import Cart

final class SharedClock {}«

private struct Stub {}»

final class CartTests: XCTestCase {
    override func setUp() { super.setUp() }«

    private func makeCart() -> Cart { Cart(SharedClock(), Stub()) }»

    func testGood() { XCTAssertEqual(total([]), 0) }«

    func testFlaky() { XCTAssertEqual(makeCart().day, 1) }»
}
`,
  ],
  [
    "src/test/CartTest.kt",
    `package shop

«import java.time.Clock
»import org.junit.Test
«import java.time.Instant
»
class CartTest {«
    private val clock = Clock.fixed(Instant.now())
»
    @Test
    fun good() {
        assertEquals(0, total())
    }«

    @Test
    fun flaky() {
        assertEquals(1, day(clock))
    }»
}
`,
  ],
])("removes a case from %s with all that only it used", async (path, marked) => {
  const others = { "Tests/OtherTests.swift": "let clock = SharedClock()\n" };

  expect(await removed(path, marked.replace(/[«»]/g, ""), others)).toBe(marked.replace(/«.*?»/gs, ""));
});

const MOCK = "import XCTest\n\nfinal class MockStore {}";
const ONLY_CASE = `${MOCK}\n\nfinal class CartTests: XCTestCase {\n  func testFlaky() { XCTAssert(MockStore().ok) }\n}\n`;

it.each([
  ["is deleted", {}, null],
  ["keeps what another file uses", { "Tests/BTests.swift": "let store = MockStore()\n" }, `${MOCK}\n`],
  ["stays if a project lists it", { "A.xcodeproj/project.pbxproj": "path = CartTests.swift;" }, "import XCTest\n"],
])("a file with no other case %s", async (_, others, rest) => {
  const none = { "Tests/BTests.swift": null, "A.xcodeproj/project.pbxproj": null };

  expect(await removed("Tests/CartTests.swift", ONLY_CASE, { ...none, ...others })).toBe(rest);
});

it.each([
  [
    "test/shared.test.ts",
    `import { contract } from "./contract";

describe("cart", () => {
  contract(() => []);«
  it("is flaky", () => expect(day()).toBe(1));»
});
`,
  ],
  [
    "test/own.test.ts",
    `import { withCart } from "./cart";

withCart("adds", (cart) => expect(cart.add(1)).toBe(1));«

describe("dates", () => {
  it("is flaky", () => expect(day()).toBe(1));
});»
`,
  ],
  [
    "Tests/DiskTests.swift",
    `import XCTest

final class DiskTests: StoreTests {
    override func makeStore() -> Store { Disk() }«

    func testFlaky() { XCTAssertEqual(makeStore().day, 1) }»
}
`,
  ],
  [
    "tests/test_disk.py",
    `from tests.stores import TestStore


class TestDisk(TestStore):
    def make(self):
        return Disk()«

    def test_flaky(self):
        assert self.make().day == 1»
`,
  ],
])("keeps the tests that %s runs without declaring them", async (path, marked) => {
  const suites = {
    "test/contract.ts": 'export function contract(make) {\n  it("is empty", () => expect(make()).toEqual([]));\n}\n',
    "Tests/StoreTests.swift": "class StoreTests: XCTestCase {\n  func testEmpty() { XCTAssert(makeStore().ok) }\n}\n",
    "tests/stores.py": "class TestStore:\n    def test_empty(self):\n        assert self.make().ok\n",
  };

  expect(await removed(path, marked.replace(/[«»]/g, ""), suites)).toBe(marked.replace(/«.*?»/gs, ""));
});
