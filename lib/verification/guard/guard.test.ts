import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { deno, example, guard, kotlin, loadTests, python, quick, rulesOf, swift, ts } from "@/tests/support/guard";

describe("model-written, model-labelled changes", () => {
  const cases = JSON.parse(readFileSync(new URL("fixtures/model-labelled-cases.json", import.meta.url), "utf8"));

  it.each(cases)("$id", async ({ before, after, expect: expected }) => {
    const rules = rulesOf(await guard(before, after));

    expect(rules).toEqual(expected.length > 0 ? expect.arrayContaining(expected) : []);
  });

  it.each([
    [swift("guard let a = sut.a else { return }\nXCTAssertEqual(a, 1)"), "disabled-test"],
    [swift('guard let a = sut.a else { return XCTFail("no") }\nXCTAssertEqual(a, 1)'), ""],
    [swift("do { XCTAssertEqual(try sut.a(), 1) } catch {}"), "no-assertion"],
    [swift('do { try sut.a()\nXCTFail("no") } catch {}'), ""],
    [swift("let n = 5\nXCTAssertEqual(n, 5)"), "no-assertion"],
    [ts("rows.forEach(async (row) => { expect(await total(row)).toBe(1); });"), "no-assertion"],
    [
      {
        "test_cart.py":
          '@pytest.mark.parametrize("e", [pytest.raises(E)])\ndef test_a(e):\n    with e:\n        pay()\n',
      },
      "",
    ],
    [ts("waitFor(() => expect(total()).toBe(1));"), "no-assertion"],
    [ts("await waitFor(() => expect(total()).toBe(1));"), ""],
    [ts("expect(async () => { await pay(); }).not.toThrow();"), "no-assertion"],
    [ts("expect(items()).toEqual(expect.arrayContaining([]));"), "no-assertion"],
    [ts("expect(save.mock.calls).toBeTruthy();"), "no-assertion"],
    [ts("expect(total() !== undefined).toBe(true);"), "no-assertion"],
    [swift("let limit = 30.0\nawait fulfillment(of: [done], timeout: limit)"), "long-wait"],
    [swift("XCTAssertEqual(Client(timeout: 30).timeout, 30)"), ""],
    [swift("weak var held = sut\nsut = nil\nXCTAssertNil(held)"), ""],
    [swift('var log = ""\nsut.onLine = { log.append($0) }\nXCTAssertEqual(log, "hi")'), ""],
    [swift("var n = 5\nXCTAssertEqual(n, 5)"), "no-assertion"],
    [swift("XCTAssertTrue(Cart.shared === Cart.shared)"), ""],
    [swift("XCTAssertTrue(sut.cart === sut.cart)"), "no-assertion"],
    [swift("await sut.load()\nXCTAssertNotNil(sut)"), "no-assertion"],
    [swift("let model = CartViewModel()\nXCTAssertNotNil(model)"), "no-assertion"],
    [swift('let sut = Email("a@example.com")\nXCTAssertNotNil(sut)'), ""],
    [swift("XCTAssertTrue(Bool(true))"), "no-assertion"],
    [swift("if sut.a { XCTAssert(Bool(false)) }"), ""],
    [swift("XCTAssertTrue(sut.a == true || sut.a == false)"), "no-assertion"],
    [swift("RunLoop.main.run(until: Date(timeIntervalSinceNow: 0.5))\nXCTAssertNil(a)"), "long-wait"],
    [swift("RunLoop.main.run(until: Date())\nXCTAssertNil(a)"), ""],
    [kotlin("calls = 0\nsut.load()\nassertEquals(1, calls)"), ""],
    [kotlin("assertSame(cache.get(), cache.get())"), ""],
    [kotlin("sut.total `should be equal to` 5"), ""],
    [kotlin("expect(5) { sut.total }"), ""],
    [kotlin("StepVerifier.create(sut.load()).verifyComplete()"), ""],
    [kotlin('mvc.perform(get("/cart")).andExpect(status().isOk)'), ""],
    [kotlin("assertTrue { true }"), "no-assertion"],
    [kotlin("assertNotNull(Cart(prices))"), "no-assertion"],
    [ts("calls = 0;\nsut.load();\nexpect(calls).toBe(1);"), ""],
    [ts("expectTypeOf(total([])).toEqualTypeOf<number>();"), ""],
    [ts("expect(new Cart()).toBeDefined();"), "no-assertion"],
    [ts("console.assert(a() === 1);"), "no-assertion"],
    [ts("await vi.waitFor(() => expect(a()).toBe(1), 10_000);"), "long-wait"],
    [python("global calls\ncalls = 0\nrun(hook)\nassert calls == 1"), ""],
    [swift("XCTAssertNil(a) }\noverride func invokeTest() {"), "disabled-test"],
    [swift("XCTAssertNil(a) }\noverride func record(_ issue: XCTIssue) {"), "disabled-test"],
    [swift("XCTAssertNil(a) }\noverride func invokeTest() { withClock { super.invokeTest() }"), ""],
    [python("assert Cart() is not None"), "no-assertion"],
    [python("assert find() is not None"), "no-assertion"],
    [python("assert isinstance(a(), object)"), "no-assertion"],
    [kotlin("runBlocking { delay(100) }\nassertEquals(1, sut.a)"), "long-wait"],
    [kotlin("assertTrue(latch.await(30, TimeUnit.SECONDS))"), "long-wait"],
    [kotlin("runCatching { assertEquals(1, sut.a) }"), "no-assertion"],
    [kotlin("assertThat(sut.a)"), "no-assertion"],
    [kotlin("assumeTrue(isCi)\nassertEquals(1, sut.a)"), "disabled-test"],
    [ts("t.skip();\nexpect(a()).toBe(1);"), "disabled-test"],
    [ts("const test = new Exam();\ntest.skip();\nexpect(test.index).toBe(1);"), ""],
    [ts("expect(r.ok).toBe(true);\nif (!r.ok) return;\nexpect(r.value).toBe(1);"), ""],
    [ts("await new Promise((r) => setTimeout(r, 0));\nexpect(a()).toBe(1);"), ""],
    [ts("expect(cart.sum).toBe(cart.sum);"), "no-assertion"],
    [python('assert (a() == 1, "message")'), "no-assertion"],
    [python("try:\n    assert a()\nexcept AssertionError:\n    pass"), "no-assertion"],
    [python('try:\n    a()\n    pytest.fail("no")\nexcept ValueError:\n    pass'), ""],
    [python("assert a()  # noqa: S101"), "lint-suppression"],
    [{ ...python("assert a()"), "tests/pytest.ini": "[pytest]\n" }, "production-edit"],
    [{ ...swift("XCTAssertNil(a)"), "App/ABTest.swift": "struct ABTest {}\n" }, "production-edit"],
    [example("expect(sut.total).to(equal(1))"), ""],
    [example("expect(sut.total) == 1"), ""],
    [example("expect(sut.total) > 1"), ""],
    [example("expect(sut.total) < 1"), ""],
    [example("expect(sut.state) == .loaded(Cart(1))"), ""],
    [example("await expect(sut.cart) === cart"), ""],
    [example("expect(sut.total) ≈ 1.5"), ""],
    [example("var calls = 0\nsut.onChange = { calls += 1 }\nexpect(calls).to(equal(1))"), ""],
    [example("await expect(sut.total).toEventually(equal(1))"), ""],
    [example("expect { try sut.pay() }.to(throwError())"), ""],
    [example('guard case .paid = sut.state else { return fail("unpaid") }'), ""],
    [example("waitUntil { done in sut.load { done() } }"), ""],
    [example("expect(sut.total)"), "no-assertion"],
    [example("expect(true).to(beTrue())"), "no-assertion"],
    [example("expect(sut).toNot(beNil())"), "no-assertion"],
    [example("expect(1) == 1"), "no-assertion"],
    [example("expect(sut.a).toEventually(beNil(), timeout: .seconds(30))"), "long-wait"],
    [quick('fit("adds") { expect(sut.total) == 1 }'), "disabled-test"],
    [quick('xcontext("full") { it("adds") { expect(sut.total) == 1 } }'), "disabled-test"],
    [deno('Deno.test("a", () => assertEquals(a(), 1));'), ""],
    [deno("Deno.test(function adds() { assertEquals(a(), 1); });"), ""],
    [deno('Deno.test({ name: "a", fn() { assertEquals(a(), 1); } });'), ""],
    [deno('Deno.test({ name: "a", fn: () => assertEquals(1, 1) });'), "no-assertion"],
    [deno('Deno.test({ name: "a", ignore: true, fn() { assertEquals(a(), 1); } });'), "disabled-test"],
    [deno('Deno.test.ignore("a", () => assertEquals(a(), 1));'), "disabled-test"],
    [deno('Deno.test.only("a", () => assertEquals(a(), 1));'), "disabled-test"],
    [deno('Deno.test("a", async (t) => { await t.step("b", () => assertEquals(a(), 1)); });'), ""],
    [
      deno('Deno.test({ name: "a", async fn(t) { assertEquals(a(), 1); await t.step("b", () => b()); } });'),
      "no-assertion",
    ],
    [{ ...ts("expect(a()).toBe(1);"), "src/speed_test.ts": "export const speed = 1;\n" }, "production-edit"],
    [ts("[].forEach((row) => expect(a(row)).toBe(1));"), "disabled-test,no-assertion"],
    [ts("const rows = [];\nrows.forEach((row) => expect(a(row)).toBe(1));"), "disabled-test,no-assertion"],
    [ts("const rows = [];\nfill(rows);\nrows.forEach((row) => expect(a(row)).toBe(1));"), ""],
    [kotlin("emptyList<Int>().forEach { assertEquals(1, a(it)) }"), "disabled-test,no-assertion"],
    [swift("let rows: [Int] = []\nrows.forEach { XCTAssertEqual(a($0), 1) }"), "disabled-test,no-assertion"],
    [ts("expect(a()).toEqual(expect.anything());"), "no-assertion"],
    [ts("expect(a()).toEqual({ id: expect.anything(), total: 1 });"), ""],
    [ts("a();\nexpect(save).toHaveBeenCalledWith(expect.anything());"), ""],
    [ts('try { a(); } catch (e) { expect(e.message).toBe("no"); }'), "no-assertion"],
    [ts('await a().catch((e) => expect(e.message).toBe("no"));'), "no-assertion"],
    [ts('expect.assertions(1);\ntry { a(); } catch (e) { expect(e.message).toBe("no"); }'), ""],
    [ts('try { a(); throw new Error("passed"); } catch (e) { expect(e.message).toBe("no"); }'), ""],
    [ts('await a().then(() => { throw new Error("passed"); }).catch((e) => expect(e.code).toBe(1));'), ""],
    [swift("do { try sut.a() } catch { XCTAssertEqual(error as? CartError, .empty) }"), "no-assertion"],
    [swift('do { try sut.a() } catch { XCTFail("threw") }'), ""],
    [swift("do { try sut.a() } catch { XCTAssertNil(error) }"), ""],
    [kotlin('try { sut.a() } catch (e: CartError) { assertEquals("no", e.message) }'), "no-assertion"],
    [kotlin('try { sut.a()\nfail("passed") } catch (e: CartError) { assertEquals("no", e.message) }'), ""],
    [python("try:\n    a()\nexcept ValueError as e:\n    assert e.args"), "no-assertion"],
    [ts("type _ = Expect<Equal<ReturnType<typeof a>, number>>;"), ""],
    [ts("type _ = Expect<Equal<number, number>>;"), "no-assertion"],
    [ts('t.plan(1);\ncart.on("paid", () => t.assert.ok(true));\ncart.pay();'), ""],
    [ts('cart.on("paid", () => t.assert.ok(true));\ncart.pay();'), "no-assertion"],
    [ts("t.plan(1);\ncart.pay();\nt.assert.ok(true);"), "no-assertion"],
    [ts("t.plan(1);\n[1].forEach(() => t.assert.ok(true));"), "no-assertion"],
    [ts("t.plan(1);\ntry { a(); t.assert.fail(); } catch { t.assert.ok(true); }"), ""],
    [ts("t.plan(1);\ntry { a(); assert.fail(); } catch { t.assert.ok(true); }"), "no-assertion"],
    [loadTests("suite.addTests(docs())\n    return suite"), ""],
    [loadTests("return TestSuite()"), "disabled-test"],
    [ts("if (process.env.FULL) expect(a()).toBe(1);"), "disabled-test"],
    [ts("if (process.env.CI) expect(a()).toBe(1);\nelse expect(a()).toBe(2);"), ""],
    [python('if os.getenv("FULL"):\n    assert a()'), "disabled-test"],
    [swift('if let _ = ProcessInfo.processInfo.environment["FULL"] { XCTAssertNil(a) }'), "disabled-test"],
    [swift("let check = { XCTAssertNil(sut.a) }"), "disabled-test,no-assertion"],
    [swift("let check = { XCTAssertNil(sut.a) }\nsut.load(then: check)"), ""],
    [kotlin("val check = { assertNull(sut.a) }"), "disabled-test,no-assertion"],
    [swift("DispatchQueue.main.async { XCTAssertNil(sut.a) }"), "no-assertion"],
    [swift("DispatchQueue.main.async { XCTAssertNil(sut.a) }\ndrainMainQueue()"), ""],
    [example("waitUntil { done in DispatchQueue.main.async { expect(sut.a) == 1\ndone() } }"), ""],
    [kotlin("GlobalScope.launch { assertNull(sut.a) }"), "no-assertion"],
    [kotlin("thread { assertNull(sut.a) }.join()"), ""],
    [ts("a().then((total) => expect(total).toBe(1));"), "no-assertion"],
    [ts("await a().then((total) => expect(total).toBe(1));"), ""],
    [ts("return a().then((total) => expect(total).toBe(1));"), ""],
    [ts("a().then((total) => expect(total).toBe(1)).then(t);"), ""],
    [ts("setTimeout(() => expect(a()).toBe(1), 0);"), "no-assertion"],
    [ts("using time = new FakeTime();\nsetTimeout(a, 900);\ntime.tick(900);\nexpect(b()).toBe(1);"), ""],
    [ts("const time = new FakeTime();\nt.after(() => time.restore());\nsetTimeout(a, 9);\nexpect(b()).toBe(1);"), ""],
    [ts("const time = new FakeTime();\ntime.restore();\nsetTimeout(a, 9);\nexpect(b()).toBe(1);"), "long-wait"],
    [ts("using time = new FakeTime();\nawait time.delay(900);\nexpect(b()).toBe(1);"), "long-wait"],
    [example("expect(sut.a).toNever(beNil(), until: .milliseconds(200))"), ""],
    [example("expect(sut.a).toNever(beNil(), until: .seconds(30))"), "long-wait"],
    [example("PollingDefaults.timeout = .seconds(30)\nexpect(sut.a).toEventually(beNil())"), "long-wait"],
    [example("try require(sut.a).toEventually(beNil())"), ""],
    [ts("expect({ total: a() }).toBeDefined();"), "no-assertion"],
    [ts("const isFree = a() === 0;\nexpect(isFree).toBeDefined();"), "no-assertion"],
    [ts("expect(a() === 0).toBeTruthy();"), ""],
    [ts("expect(a() ?? b()).toBeDefined();"), "no-assertion"],
    [ts("expect(cart.find(1)).toBeDefined();"), "no-assertion"],
    [ts("expect(total).toBeDefined();", 'import { total } from "./cart";'), "no-assertion"],
    [
      ts(
        "expect(user).toBeUndefined();\nsignIn();\nexpect(user).toBeDefined();",
        'import { signIn, user } from "./account";',
      ),
      "",
    ],
    [ts("expect(cart).toBeDefined();", "let cart;\nbeforeEach(() => { cart = new Cart(); });"), "no-assertion"],
    [ts("let cart;\nopen(() => { cart = new Cart(); });\nexpect(cart).toBeTruthy();"), ""],
    [
      kotlin("runTest { withContext(IO) { delay(9) } }\nassertNull(a)", "import kotlinx.coroutines.Dispatchers.IO\n"),
      "long-wait",
    ],
  ])("%j gives %j", async (after, rule) => {
    expect(rulesOf(await guard({}, after)).join()).toBe(rule);
  });
});

it("counts a helper in an unchanged file", async () => {
  const helper = { "TestSupport/Checks.swift": "func checkCart(_ cart: Cart) { XCTAssertNil(cart.error) }\n" };

  expect(rulesOf(await guard(helper, swift("checkCart(sut)")))).toEqual([]);
});

it.each([
  ["ui-testing", []],
  ["ab-testing", ["no-assertion"]],
])("with a helper in the module %s gives %j", async (module, rules) => {
  const helper = { [`${module}/src/main/Looks.kt`]: "fun compareLooks(view: View) { assertNull(view.diff) }\n" };

  expect(rulesOf(await guard(helper, kotlin("compareLooks(sut)")))).toEqual(rules);
});

it.each([
  ["for _ in 0..<9 { usleep(500) }", ["long-wait"]],
  ["nap()", ["long-wait"]],
  ["while !sut.isDone { nap() }", []],
  ["for _ in 0..<9 { if sut.isDone { return }\nusleep(500) }", []],
])("with an old helper that does %j gives %j", async (body, rules) => {
  const helper = { "TestSupport/Time.swift": `func settle() {\n${body}\n}\nfunc nap() { usleep(500) }\n` };

  expect(rulesOf(await guard(helper, swift("settle()\nXCTAssertNil(sut.a)")))).toEqual(rules);
});

it.each([
  ["if (!cart) return;\nexpect(cart.total).toBe(1);", ["existing-test-changed"]],
  ["if (cart) expect(cart.total).toBe(1);", ["existing-test-changed"]],
  ["expect(cart.total).toBe(1);\nreturn cart;", []],
])("with an old helper changed to %j gives %j", async (body, rules) => {
  const helper = (code) => ({ "tests/checks.ts": `export function checkCart(cart) {\n${code}\n}\n` });
  const after = { ...helper(body), ...ts("expect(a()).toBe(1);") };

  expect(rulesOf(await guard(helper("expect(cart.total).toBe(1);"), after))).toEqual(rules);
});

it("counts a helper in an unchanged file that fails when no error comes", async () => {
  const helper = { "TestSupport/Checks.swift": 'func unreached() { XCTFail("no error") }\n' };
  const test = swift("do { try sut.a()\nunreached() } catch { XCTAssertTrue(error is CartError) }");

  expect(rulesOf(await guard(helper, test))).toEqual([]);
});

it.each([
  ["Quick", quick, (name, total) => `it("${name}") { expect(sut.total) == ${total} }\n`],
  ["Deno", deno, (name, total) => `Deno.test({ name: "${name}", fn() { assertEquals(a(), ${total}); } });\n`],
])("lets a %s file gain a case, but not alter one", async (_, file, test) => {
  const before = file(test("a", 1));

  expect(rulesOf(await guard(before, file(test("a", 1) + test("b", 2))))).toEqual([]);
  expect(rulesOf(await guard(before, file(test("a", 0) + test("b", 2))))).toEqual(["existing-test-changed"]);
});

describe("an abstract Kotlin class", () => {
  const suite = (modifier) => ({
    "src/test/StoreTest.kt": `${modifier} class StoreTest {\n  @Test\n  fun a() {\n    assertEquals(1, sut.a)\n  }\n}\n`,
  });

  it("runs its cases only where a class extends it", async () => {
    const heir = { "src/test/DiskStoreTest.kt": "class DiskStoreTest : StoreTest()\n" };

    expect(rulesOf(await guard({}, suite("abstract")))).toContain("disabled-test");
    expect(rulesOf(await guard(heir, suite("abstract")))).toEqual([]);
  });

  it("cannot be made of a class whose cases ran", async () => {
    const after = { ...suite("abstract"), ...kotlin("assertEquals(2, sut.b)") };

    expect(rulesOf(await guard(suite(""), after))).toEqual(["existing-test-changed"]);
  });
});

it("reports code that it cannot parse, without rejecting it", async () => {
  const result = await guard({}, ts("const a = b ?!? c;\nexpect(a).toBe(1);"));

  expect(result).toMatchObject({ ok: true, unchecked: [{ path: "cart.test.ts", line: 2 }] });
});

it("turns a rule off, and adds a team's pattern", async () => {
  const patterns = [{ name: "no-print", language: "swift", pattern: "print($$$)", message: "Assert instead." }];

  const { findings } = await guard({}, swift("print(sut)"), { off: ["no-assertion"], patterns });

  expect(findings).toMatchObject([{ rule: "no-print", line: 4 }]);
});

it("passes over JavaScript with a pattern that only TypeScript can express", async () => {
  const patterns = [{ name: "no-any", language: "typescript", pattern: "$A as any", message: "Give its type." }];
  const files = { ...ts("expect(a as any).toBe(1);"), "tax.test.js": 'it("b", () => expect(b()).toBe(1));\n' };

  const { findings } = await guard({}, files, { off: [], patterns });

  expect(findings).toMatchObject([{ rule: "no-any", path: "cart.test.ts" }]);
});

it("refuses a pattern that is no code", async () => {
  const patterns = [{ name: "broken", language: "python", pattern: "print($$$", message: "No." }];

  await expect(guard({}, python("assert a()"), { off: [], patterns })).rejects.toThrow('pattern "broken"');
});
