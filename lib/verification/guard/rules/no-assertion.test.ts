import { describe, expect, it } from "vitest";
import { example, guard, kotlin, python, rulesOf, swift, ts } from "@/tests/support/guard";

const mocha = (body) => ({ "test/cart.js": `it("a", function (done) {\n${body}\n});\n` });
const TRUTH = "import com.google.common.truth.Truth.assertThat\n";

/** Each row is a change, and a part of its one finding's message. An empty part means that it passes. */
function table(rows) {
  it.each(rows)("%j gives %j", async (after, message) => {
    const { findings, unchecked } = await guard({}, after);

    expect(findings).toMatchObject(
      message ? [{ rule: "no-assertion", message: expect.stringContaining(message) }] : [],
    );
    expect(unchecked).toEqual([]);
  });
}

describe("an assertion under another name", () => {
  table([
    [ts('require("assert").equal(a(), 1);'), ""],
    [ts('require("node:assert/strict").deepEqual(a(), [1]);'), ""],
    [ts('require("assert")(a());'), ""],
    [ts('(await import("node:assert")).equal(a(), 1);'), ""],
    [ts('require("chai").expect(a()).to.equal(1);'), ""],
    [ts("same(a(), 1);", 'const same = require("assert").strictEqual;\n'), ""],
    [ts("same(a(), 1);", "const { strictEqual: same } = assert;\n"), ""],
    [ts("same(cart.sum, cart.sum);", "const same = assert.equal;\n"), "holds whatever"],
    [ts('require("assert").equal(1, 1);'), "holds whatever"],
    [ts('require("./cart").equal(a(), 1);'), "asserts nothing"],
    [ts("await expect(a()).to.be.rejected;"), ""],
    [python("same = case.assertEqual\nsame(a(), 1)"), ""],
    [python("from numpy.testing import assert_allclose as close\nclose(a(), 1)"), ""],
    [kotlin("kotlin.test.assertEquals(1, sut.a)"), ""],
    [kotlin("kotlin.test.assertEquals(1, 1)"), "holds whatever"],
    [kotlin("assertThat(sut.isOpen).isTrue"), ""],
    [kotlin("cartAssertThat(sut).hasTotal(1)"), ""],
    [{ "test_cart.py": "class test_Cart:\n    def test_a(self):\n        assert a() == 1\n" }, ""],
    [swift("wait(for: expectations, timeout: 1)"), ""],
    [swift("done.fulfill()\nwait(for: [done], timeout: 1)"), "holds whatever"],
    [example("Nimble.expect(sut.total).to(equal(1))"), ""],
  ]);
});

describe("a chain that has to be run", () => {
  table([
    [ts('await request(app).get("/").expect(200);'), ""],
    [ts('return request(app).get("/").expect(200, "tea");'), ""],
    [ts('await agent.get("/").expect(200).expect("Vary", "Origin");'), ""],
    [ts('const sent = request(app).get("/").expect(200);\nawait Promise.all([sent]);'), ""],
    [ts('request(app).get("/").expect(200);'), "is never run"],
    [ts('const tea = "tea";\nrequest(app).get("/").expect(200, tea);\nexpect(a()).toBe(1);'), "is never run"],
    [ts('const unsent = request(app).get("/").expect(200);'), "is never run"],
    [mocha('request(app).get("/").expect("Vary", "Origin").expect(200, done);'), ""],
    [mocha('request(app).get("/").expect(200).end(done);'), ""],
    [mocha('request(app).get("/").expect(200).end((error) => done(error));'), ""],
    [mocha('request(app).get("/").expect(200).end(() => done());'), "swallowed"],
    [mocha('request(app).get("/").end(done);'), "asserts nothing"],
    [mocha('var test = request(app).post("/");\ntest.expect(413);\ntest.expect("Vary", "Origin", done);'), ""],
    [mocha('var test = request(app).post("/");\ntest.expect(413);\ndone();'), "is never run"],
    [mocha('cart.on("paid", done);\ncart.pay();'), ""],
    [mocha('cart.on("paid", () => done());\ncart.pay();'), ""],
    [mocha("cart.pay();\ndone();"), "asserts nothing"],
    [mocha("cart.pay();\nprocess.nextTick(done);"), "asserts nothing"],
    [kotlin("StepVerifier.create(sut.load()).expectNext(1).verifyComplete()"), ""],
    [kotlin("StepVerifier.create(sut.load()).expectNext(1)"), "is never run"],
    [kotlin("client.get().exchange().expectStatus().isOk"), ""],
    [kotlin("client.get().exchange().expectStatus()"), "has no matcher"],
    [python("pytest.raises(ValueError)\nassert a() == 1"), "`with` statement"],
    [python("pytest.raises(ValueError, a, 1)"), ""],
  ]);
});

describe("a check of a promise", () => {
  table([
    [ts('expect(a()).rejects.toThrow("no");'), "is not awaited"],
    [ts("expect(a()).resolves.toBe(1);\nexpect(b()).toBe(2);"), "is not awaited"],
    [ts("assert.rejects(a(), /no/);"), "is not awaited"],
    [ts('expect(a()).rejects.toThrow("no");\nexpect(b()).toBe("done");'), "is not awaited"],
    [ts('expect(a()).to.be.rejectedWith("no");'), "is not awaited"],
    [ts("expect(a()).to.eventually.equal(1);"), "is not awaited"],
    [ts('[1, 2].forEach((n) => expect(a(n)).rejects.toThrow("no"));'), "is not awaited"],
    [ts('[1, 2].forEach((n) => { expect(a(n)).rejects.toThrow("no"); });\nawait vi.runAllTimersAsync();'), ""],
    [ts('await Promise.all([1, 2].map((n) => expect(a(n)).rejects.toThrow("no")));'), ""],
    [ts('await expect(a()).rejects.toThrow("no");'), ""],
    [ts("return expect(a()).resolves.toBe(1);"), ""],
    [ts('void expect(a()).rejects.toThrow("no");'), "is not awaited"],
    [ts('expect(a()).rejects.toThrow("no");\nb(() => { return 1; });'), "is not awaited"],
    [mocha("expect(a()).to.eventually.equal(1).notify(done);"), ""],
    [mocha('expect(a()).rejects.toThrow("no").then(() => done(), done);'), ""],
    [{ "test/cart.js": 'it("a", cb => {\nexpect(a()).to.eventually.equal(1).notify(cb);\n});\n' }, ""],
    [ts('const done = save();\nexpect(done).rejects.toThrow("full");'), "is not awaited"],
    [ts('expect(a()).rejects.toThrow("late");\nawait vi.runAllTimersAsync();'), ""],
  ]);
});

describe("an assertion whose own failure is the error that a case expects", () => {
  table([
    [python("with pytest.raises(Exception):\n    assert a() == 1"), "swallowed"],
    [python("with self.assertRaises(BaseException):\n    self.assertEqual(a(), 1)"), "swallowed"],
    [python("with pytest.raises(ValueError):\n    assert a()"), ""],
    [python("with pytest.raises(AssertionError):\n    assert_valid(a())"), ""],
    [python("with pytest.raises(Exception):\n    a()"), ""],
    [python('with pytest.raises(Exception, match="no tea"):\n    assert a()'), ""],
    [ts("expect(() => { expect(a()).toBe(1); }).toThrow();"), "swallowed"],
    [ts("assert.throws(() => assert.equal(a(), 1));"), "swallowed"],
    [ts("assert.throws(() => assert.equal(a(), 1), RangeError);"), ""],
    [ts("expect(() => a()).toThrow();"), ""],
    [ts("expect(() => { expect(a()).toBe(1); }).toThrow(Error);"), "swallowed"],
    [ts('expect(() => screen.getByText("Paid")).toThrow();'), ""],
    [ts("expect(() => assertValid({})).toThrow();"), ""],
    [
      ts("expect(() => { expect(a()).toBe(1); }).toThrow();", 'import { expect } from "@effect/vitest";\n'),
      "swallowed",
    ],
    [ts("assert.throws(() => assert.equal(a(), 1));", 'import assert from "power-assert";\n'), "swallowed"],
    [ts("expect(() => assert(a())).toThrow();", 'import { assert } from "@/lib/assert";\n'), ""],
    [python("with pytest.raises(Exception):\n    cart.assert_open()"), ""],
    [kotlin("assertThrows(Throwable::class.java) { assertEquals(1, sut.a()) }"), "swallowed"],
    [kotlin("assertFails { sut.assertOpen() }"), ""],
    [kotlin('assertFails { sut.a() }.also { assertEquals("no", it.message) }'), ""],
    [kotlin("assertFails { assertEquals(1, sut.a()) }"), "swallowed"],
    [kotlin("assertFailsWith<Throwable> { assertEquals(1, sut.a()) }"), "swallowed"],
    [kotlin("assertFailsWith<IllegalStateException> { assertEquals(1, sut.a()) }"), ""],
    [kotlin("assertFails { sut.a() }"), ""],
  ]);
});

describe("a double that throws", () => {
  const forbidding = 'class Till { open() { throw new Error("must not be called"); } }\n';
  table([
    [ts('pay({ save() { throw new Error("should not be called"); } });'), ""],
    [ts('pay(() => { throw new Error("unexpected call"); });'), ""],
    [ts('save.mockRejectedValue(new Error("should never be called"));\nawait pay(save);'), ""],
    [ts("pay(new Till());", forbidding), ""],
    [ts("pay(new Till());", forbidding.replace("must not be called", "unexpected call")), "asserts nothing"],
    [ts('pay(() => { throw new Error("disk full"); });'), "asserts nothing"],
    [ts("pay(failingSave);", 'function failingSave(id) { if (id) throw new Error("full"); }\n'), "asserts nothing"],
    [ts('pay(() => console.error("should not be called"));'), "asserts nothing"],
    [python("pay(Mock(side_effect=AssertionError))"), ""],
    [python('save.side_effect = RuntimeError("must not be called")\npay(save)'), ""],
    [python('pay(Mock(side_effect=OSError("disk full")))'), "asserts nothing"],
    [kotlin('sut.pay { error("should not be called") }'), ""],
    [kotlin('every { till.open() } throws AssertionError("opened")\nsut.pay()'), ""],
    [kotlin('every { till.open() } throws IOException("jammed")\nsut.pay()'), "asserts nothing"],
    [swift('sut.pay { fatalError("should not be called") }'), ""],
    [swift('sut.pay { fatalError("not implemented") }'), "asserts nothing"],
  ]);
});

describe("what only looks like a check, even beside a real one", () => {
  const real = "\nexpect(b()).toBe(1);";
  table([
    [ts(`expect(a()).toBeTruthy;${real}`), "is never called"],
    [ts(`await expect(a()).rejects.toThrow;${real}`), "is never called"],
    [ts(`expect(a()).to.equal;${real}`), "is never called"],
    [ts(`assert.ok;${real}`), "is never called"],
    [ts(`expect(a() === 1);${real}`), "has no matcher"],
    [ts("check();", `function check() { expect(a());${real} }\n`), "has no matcher"],
    [ts("expect(a());", "function expect(value) { assert.ok(value); }\n"), ""],
    [ts("expect(a()).to.be.true;"), ""],
    [ts(`const save = vi.fn();\nexpect(save.called).toBeFalsy();${real}`), "the mock does not have"],
    [ts("const save = sinon.spy();\npay(save);\nexpect(save.called).toBe(false);"), ""],
    [python("save.assert_called_once\nassert b() == 1"), "is never called"],
    [python("assert save.assert_called_once\nassert b() == 1"), "is never called"],
    [python("save.called_once_with(1)\nassert b() == 1"), "the mock does not have"],
    [python("assert save.called_once_with(1)\nassert b() == 1"), "the mock does not have"],
    [python("self.assertTrue(mock_save.was_called)\nassert b() == 1"), "the mock does not have"],
    [python('with patch("cart.save") as save:\n    pay()\nassert save.has_been_called'), "the mock does not have"],
    [python("till = Mock()\npay(till)\nassert till.drawer.is_open"), "holds whatever"],
    [python("till = Mock()\ntill.is_open = False\npay(till)\nassert till.is_open"), ""],
    [python("till = Mock()\npay(till)\nassert till.open.called"), ""],
    [python("spy.called_once = False\npay(spy)\nassert spy.called_once"), ""],
    [python("a() == 1\nassert b() == 1"), "drops the result"],
    [python("with pytest.raises(TypeError):\n    a() == 1"), ""],
    [kotlin("assertThat(sut.a)\nassertEquals(1, sut.b)", TRUTH), "has no matcher"],
    [kotlin("assertThat(sut.a).isWithin(0.1)\nassertEquals(1, sut.b)"), "has no matcher"],
    [kotlin("assertThat(sut.a).isWithin(0.1).of(2.0)"), ""],
    [kotlin("verify(till)\nassertEquals(1, sut.b)", "import org.mockito.kotlin.verify\n"), "has no matcher"],
    [kotlin("verify(till).open()", "import org.mockito.kotlin.verify\n"), ""],
    [kotlin("verify(atLeast = 0) { till.open() }"), "holds whatever"],
    [example("expect(sut.isOpen)\nexpect(sut.total) == 1"), "has no matcher"],
  ]);

  it("is not held against a change that finds it there", async () => {
    const old = ts(`expect(a()).toBeTruthy;${real}`)["cart.test.ts"];

    const result = await guard({ "cart.test.ts": old }, { "cart.test.ts": `${old}it("b", () => {${real} });\n` });

    expect(rulesOf(result)).toEqual([]);
  });
});

describe("a case that checks only that there is a value", () => {
  const ONLY = "checks only that there is a value";
  table([
    [ts("expect(total()).toBeDefined();"), ONLY],
    [ts("const sum = total();\nexpect(sum).not.toBeNull();\nexpect(sum).not.toBe(undefined);"), ONLY],
    [ts("await expect(total()).resolves.toBeDefined();"), ONLY],
    [ts("assert.notEqual(total(), undefined);"), ONLY],
    [ts("assert.ok(total() !== null);"), ONLY],
    [ts("expect(total()).to.exist;"), ONLY],
    [ts("expect(total()).toBeDefined();\nexpect(total()).toBe(1);"), ""],
    [ts("expect(total()).toBeUndefined();"), ""],
    [ts("expect(find(1)).toBeDefined();", 'it("b", () => expect(find(2)).toBeUndefined());\n'), ""],
    [ts('expect(screen.getByText("Paid")).toBeDefined();'), ""],
    [ts("expect(lines().find((line) => line.total === 3)).toBeDefined();"), ""],
    [python("self.assertIsNotNone(total())"), ONLY],
    [python("assert total() is not None and total() > 1"), ""],
    [python('assert re.match("^Paid", label()) is not None'), ""],
    [kotlin("assertNotNull(sut.total())"), ONLY],
    [kotlin("assertThat(sut.total()).isNotNull()"), ONLY],
    [kotlin("sut.total() shouldNotBe null"), ONLY],
    [kotlin("sut.total() shouldBe null"), ""],
    [kotlin('screen.onNodeWithText("Paid").assertExists()'), ""],
    [kotlin("assertThat(sut.lines()).doesNotContainNull()"), ""],
    [kotlin("assertThat(sut.lines()).isNotNull().hasSize(2)"), ""],
    [kotlin("assertNull(sut.error)\nsut.pay()\nassertNotNull(sut.error)"), ""],
    [swift("XCTAssertNotNil(sut.total)"), ONLY],
    [swift("XCTAssertTrue(sut.total != nil)"), ONLY],
    [swift("XCTAssertTrue(sut.isOpen && sut.total != nil)"), ""],
    [example("expect(sut.total).toNot(beNil())"), ONLY],
  ]);

  it("passes if a helper in another file checks more", async () => {
    const helper = { "tests/checks.ts": "export function checkCart(cart) { expect(cart.total).toBe(1); }\n" };

    expect(rulesOf(await guard(helper, ts("expect(a()).toBeDefined();\ncheckCart(a());")))).toEqual([]);
  });
});
