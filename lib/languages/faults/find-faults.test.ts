import { expect, it } from "vitest";
import { decodeSource } from "./encoding";
import { findFaults } from "./find-faults";

const AROUND = {
  ts: "function f(a) {\nLINE\n}",
  py: "def f(self, a):\n    LINE\n",
  swift: "func f(a: Int) throws(E) -> [Int] {\nLINE\nreturn []\n}",
  kt: "fun f(a: Int): Shape {\nLINE\nreturn shape\n}",
};

/** What becomes of the line, apart from the emptying of the function around it. */
function faultyLines(extension, line) {
  const faults = findFaults(
    `A.${extension}`,
    AROUND[extension].replace("LINE", () => line),
  );
  return faults.filter(({ original }) => original === line).map(({ mutated }) => mutated);
}

it.each([
  ["ts", "b = a < 1;", ["", "b = true;", "b = false;", "b = a <= 1;", "b = a >= 1;"]],
  ["ts", "return a ?? b ?? c;", ["return (a ?? b) && c;", "return (a && b) ?? c;"]],
  [
    "ts",
    "return a || b;",
    ["return a && b;", "return true;", "return false;", "return false || b;", "return a || false;"],
  ],
  ["ts", "return a?.b.trim();", ["return a.b.trim();", "return a?.b;"]],
  ["ts", "return /^\\d+/;", ["return /\\d+/;", "return /^\\D+/;", "return /^\\d/;"]],
  [
    "ts",
    'return [{ "k": a }].some(b);',
    ["return [].some(b);", "return [{}].some(b);", 'return [{ "k": a }].every(b);'],
  ],
  ["ts", 'throw new E("no");', ["", 'throw new E("");']],
  [
    "ts",
    "const { n = 1, o = d } = a+-b;",
    [
      "const { n = 2, o = d } = a+-b;",
      "const { n = 1, o = undefined } = a+-b;",
      "const { n = 1, o = d } = a- -b;",
      "const { n = 1, o = d } = a+b;",
    ],
  ],
  [
    "ts",
    "if (a > max) a = max;",
    ["if (true) a = max;", "if (false) a = max;", "if (a <= max) a = max;", "if (a > max) {}"],
  ],
  ["ts", 'if (a) console.log("a" + 1);', []],
  ["ts", 'let b: "x" = require("y");', []],
  ["py", "b = a not in (1, 2)", ["b = True", "b = False", "b = a in (1, 2)", "b = a not in ()"]],
  ["py", "self.n = min(a, b.strip())", ["pass", "self.n = max(a, b.strip())", "self.n = min(a, b)"]],
  ["py", 'return re.match(r"a+", b"c")', ["return None", 'return re.match(r"a", b"c")', 'return re.match(r"a+", b"")']],
  [
    "py",
    "b = self.send(a.to, a + 1, *c, cc=d)",
    [
      "b = self.send(None, a + 1, *c, cc=d)",
      "b = self.send(a.to, a - 1, *c, cc=d)",
      "b = self.send(a.to, a + 1, *c, cc=None)",
    ],
  ],
  ["py", "b = sorted(a, key=len)", ["b = sorted(a, key=None)"]],
  ["py", "b = wait(days=14, timeout=5)", ["b = wait(days=15, timeout=5)"]],
  ["py", "b = a, c", ["b = ()"]],
  ["py", "b = (a, c)", ["b = ()"]],
  ["py", "b, c = c, b", []],
  ["py", "(b, c) = [c, b]", []],
  ["py", "del b, c", []],
  ["py", 'b = f"{a + 1=} {a * 2}"', ['b = ""', 'b = f"{a + 1=} {a / 2}"']],
  ["py", 'raise E(f"{a}")', ["pass", 'raise E("")']],
  ["py", '"""Says what it does."""', []],
  ["py", "logger.info(a + 1)", []],
  [
    "swift",
    "while !a || b { }",
    ["while false { }", "while false || b { }", "while a || b { }", "while !a && b { }", "while !a || false { }"],
  ],
  ["swift", "if a { throw E.x }", ["if true { throw E.x }", "if false { throw E.x }", "if a {  }"]],
  ["swift", 'b?.save([a, c], ",")', ["", 'b!.save([a, c], ",")', 'b?.save([c], ",")', 'b?.save([a, c], "~")']],
  ["swift", 'let b = c.hasPrefix("ab")', ['let b = c.hasSuffix("ab")', 'let b = c.hasPrefix("")']],
  ["swift", "print(a + 1)", []],
  ["kt", "b?.save(listOf(a, c))", ["", "b!!.save(listOf(a, c))", "b?.save(listOf(c))"]],
  ["kt", "val b = c.trim().isEmpty()", ["val b = c.isEmpty()", "val b = c.trim().isNotEmpty()"]],
  ["kt", "val b = 2L", ["val b = 3L"]],
  ["kt", "if (b != null && b.c) return d", []],
  ["kt", 'if (b && c) { Log.d("t", "x") }', []],
])("plants in %s `%s` the faults %j", (extension, line, expected) => {
  expect(faultyLines(extension, line)).toEqual(expected);
});

it.each([
  ["ts", "this.logger?.child({}).info(a + 1);", false],
  ["ts", "console.table(a + 1);", false],
  ["ts", "await sleep(a + 1);", false],
  ["ts", "logPurchase(a + 1);", false],
  ["ts", "assert.equal(b, a + 1);", false],
  ["ts", `log(() => \`\${a + 1}\`);`, false],
  ["ts", "log.silly(a + 1);", false],
  ["ts", "this.logService.info(a + 1);", false],
  ["ts", "analytics().logEvent(a + 1);", false],
  ["ts", "await this.delay(a + 1);", false],
  ["ts", "b = log.filter((c) => c > a + 1);", true],
  ["ts", "catalogService.refresh(a + 1);", true],
  ["ts", "prisma.log.create(a + 1);", true],
  ["ts", "warnings.push(a + 1);", true],
  ["ts", "log.push(a + 1);", true],
  ["ts", "b = Math.log(a + 1);", true],
  ["ts", "b = logEntries.filter((c) => c > a + 1).map(d);", true],
  ["ts", 'b.then(() => { this.logger.info("paid"); c(a + 1); }).catch(d);', true],
  ["ts", "sleep(b).then(() => c(a + 1));", true],
  ["ts", 'logDuration("sum", () => b(a + 1));', true],
  ["ts", "printer.print(a + 1);", true],
  ["py", "logging.getLogger(b).warning(a + 1)", false],
  ["py", "warnings.warn(a + 1)", false],
  ["py", "time.sleep(a + 1)", false],
  ["py", "sys.stderr.write(a + 1)", false],
  ["py", "warnings.append(a + 1)", true],
  ["py", "send_mail.delay(a + 1)", true],
  ["swift", "Logger.network.error(a + 1)", false],
  ["swift", "self.logger?.debug(a + 1)", false],
  ["swift", "try await Task.sleep(nanoseconds: a + 1)", false],
  ["swift", "Crashlytics.crashlytics().log(a + 1)", false],
  ["swift", "try await Task<Never, Never>.sleep(nanoseconds: a + 1)", false],
  ["swift", "b.map { $0 + 1 }.print()", true],
  ["swift", "logDuration { b(a + 1) }", true],
  ["kt", "Timber.tag(b).d(a + 1)", false],
  ["kt", "logger!!.info { a + 1 }", false],
  ["kt", "assert(b) { a + 1 }", false],
  ["kt", "System.err.println(a + 1)", false],
  ["kt", `log(b) { "\${a + 1}" }`, false],
  ["kt", "logDebug { b(a + 1) }", false],
  ["kt", "logger.log(b) { c(a + 1) }", false],
  ["kt", "b.map { it + 1 }.delay(c)", true],
  ["kt", "logDuration(b) { c(a + 1) }", true],
])("tells logging and waits from logic in %s: `%s` gets a fault: %s", (extension, line, expected) => {
  expect(faultyLines(extension, line).some((mutated) => mutated.includes(" - 1"))).toBe(expected);
});

it.each([
  ["ts", "return a > b ? b : a;", false],
  ["ts", "return a < 0 ? -a : a;", false],
  ["ts", "if (a > this.max) a = this.max; else if (c) d();", false],
  ["ts", "if (a > b) return b; return a;", false],
  ["ts", "return { n: a > b ? b : a, c: 1 };", false],
  ["ts", "if (a > b - 1) a = b - 1;", false],
  ["ts", "for (const c of a) b = c > b ? c : b;", false],
  ["py", "if a > b: a = b  # The cap.", false],
  ["swift", "if a > best { self.best = a }", false],
  ["py", "return b if a > b else a", false],
  ["swift", "if a > b { a = b }", false],
  ["kt", "val c = if (a > b) b else a", false],
  ["ts", "return a >= 50 ? a : a + 5;", true],
  ["ts", "if (a >= b) return a; return null;", true],
  ["ts", "if (a < 0) return 0; return b;", true],
  ["ts", "for (let i = 0; i < a.length; i++) { g(); return i; } return a.length;", true],
  ["ts", "if (a.n > max) { max = a.n; best = a; }", true],
  ["py", "return a if a >= 50 else a + 5", true],
])(
  "moves a boundary unless the comparison only limits a value: in %s `%s` it does: %s",
  (extension, line, expected) => {
    const moved = line.replace(/ ([<>])(=?) /, (_, sign, equals) => ` ${sign}${equals ? "" : "="} `);

    expect(faultyLines(extension, line).includes(moved)).toBe(expected);
  },
);

it.each([
  [
    "swift",
    "func f(s: S, e: E) -> S { switch (s, e) { case (.idle, .start): return .busy; case (.busy, .stop): return .idle; default: return s } }",
    [".busy → s", ".idle → s", "s → .busy"],
  ],
  [
    "swift",
    "func f(n: Int) -> Grade { switch n { case 90...100: .a\ndefault: .b } }",
    ["90 → 91", "100 → 99", ".a → .b", ".b → .a"],
  ],
  [
    "swift",
    "func f(p: Plan) -> Int { switch p { case .free: 0\ncase .pro: price } }",
    ["0 → 1", "price → (price) + 1"],
  ],
  [
    "swift",
    "func f() -> Size { let n = m ?? 0; return isWide ? g(n) : h(n) }",
    ["0 → 1", "isWide → true", "isWide → false"],
  ],
  [
    "swift",
    "func f() throws -> U { guard let u = g() else { throw E.x }; return u }",
    [expect.stringMatching(/^E.x → DecodingError/)],
  ],
  ["swift", "func f() {\n#if DEBUG\ng()\n#endif\nh()\n}", ["g() → ", "h() → "]],
  ["swift", "func f() throws(E) -> U { guard let u = g() else { throw E.x }; return u }", []],
  ["swift", "func f() -> D { let p = UnsafeMutablePointer<UInt8>.allocate(capacity: n); return D(p) }", []],
  ["swift", "func f() -> D { switch (a, b) { case (true, _): g()\ncase (false, _): h() } }", []],
  ["swift", "func f(s: S) -> S { if case .busy = s { return s }; return .busy }", [".busy → s"]],
  ["swift", "func f() -> S { do { guard let u = g() else { throw E.x }; return u } catch { return h() } }", []],
  [
    "kt",
    "fun f(n: Int) = when (n) {\n  in a..b -> T.A\n  in c..d -> T.B\n  else -> Timber.d(e)\n}",
    ["T.A → T.B", "T.B → T.A"],
  ],
  ["kt", "fun f(): List<A> = listOf()", []],
  ["swift", "func f() -> D { D(Int.random(in: 1...6)) }", []],
  ["swift", 'struct V { var body: some View { VStack { Text("a"); Spacer() } } }', []],
  [
    "kt",
    "fun f(n: Int) = when (n) { in 0..9 -> Tier.FREE; else -> Tier.PRO }",
    ["0 → 1", "9 → 8", "Tier.FREE → Tier.PRO", "Tier.PRO → Tier.FREE"],
  ],
  [
    "kt",
    "fun f(s: S, e: E): S = when (e) { is Start -> s.copy(e)\nis Stop -> Idle\nelse -> s }",
    ["s.copy(e) → Idle", "Idle → s", "s → Idle"],
  ],
  ["kt", "fun f(x: X) = scope.launch(io) { repo.save(x) }", ["repo.save(x) → "]],
  ["kt", "fun f(x: X) = scope.async { repo.load(x) }", []],
  ["kt", "fun f(x: X): U = g(x) ?: throw Missing()", ["Missing() → kotlin.Throwable()"]],
  ["py", "def f(a):\n    del a[b]\n    yield a\n", ["del a[b] → pass", "a → None"]],
  ["py", 'def f(a):\n    a.b = f"{[]}"\n', ['a.b = f"{[]}" → pass', 'f"{[]}" → ""']],
  ["py", "def f():\n    while (m := g()) is None: ...\n", ["is → is not"]],
  ["py", 'match a:\n    case "b" | 2 | [True, c]: ...\n', ['"b" → ""', "2 → 3", "True → False"]],
  ["swift", "struct A { static let day = 24 * 60\n let tiers = [a, b] }", ["* → /", "a,  → "]],
  ["swift", 'struct A { let queue = DispatchQueue(label: "cart") }', []],
  ["swift", 'struct A { let title = NSLocalizedString("cart", comment: "Its title") }', ['"cart" → ""']],
  ["swift", 'struct A { let review = Review(comment: "Good") }', ['"Good" → ""']],
  ["swift", 'enum A: String { case b = "b" }', []],
  ["swift", 'struct A { let logger = Logger(subsystem: "shop", category: "cart") }', []],
  ["kt", "class A(val b: List<B> = listOf(c, d)) { val isBusy = MutableStateFlow(false) }", ["c,  → ", "false → true"]],
  ["kt", "class A { var isBusy by mutableStateOf(false) }", ["false → true"]],
  ["swift", "func f() throws -> A { let a = b; return try await g(a) }", []],
  ["swift", "func f() throws -> Int { return try await g() }", ["try await g() → (try await g()) + 1"]],
  ["swift", "struct A { init() throws { try self.init(b) } }", []],
  ["swift", "func f() -> D { let a: A; let b: B\n(a, b) = g()\nreturn h(a, b) }", []],
  ["swift", "func f() -> D { g(); return d }", ["g(); → "]],
  ["swift", "func f() -> D { guard let d = e else { fail() }\nif let a = b { fail() } else { h(d) } }", []],
  ["swift", "func f() -> D {\n  g()\n  return\n    h(d)\n}", ["g() → "]],
  ["swift", "struct A { subscript(i: Int) -> Int { g(i) } }", ["g(i) → (g(i)) + 1"]],
  ["swift", "func f() -> D { if case let .a(b, _, c) = d { return g(b) }\nreturn h(d) }", []],
  ["swift", "func f() -> D { AnySequence<D> { g() } }", []],
  ["swift", "func f() -> D { a.map { $0.b && $1.c } }", ["&& → ||"]],
  ["swift", "func f() -> D { a.map { throw E.x($0) } }", []],
  ["swift", 'func f() -> D { let c: [Character] = ["\\r\\n"]; return g("👩‍👧") }', ['"\\r\\n" → "~"', '"👩‍👧" → "~"']],
  ["swift", 'func f() -> D { g("/*", "*/") }', ['"/*" → ""', '"*/" → ""']],
  ["swift", "let a = [0.5, b], c = [Plan.free, .pro], d = [nil, e]", [", b → ", ", .pro → ", ", e → "]],
  ["swift", "let a = [b: nil, c: nil]", ["b: nil,  → "]],
  ["swift", "func removeFirst() {}\nfunc f() -> D { g(removeFirst()) }", []],
  ["kt", "fun f(): List<A> { return entries(a) }", ["entries(a) → emptyList()"]],
  ["kt", "fun f(): List<A> { val a = b ?: return emptyList()\nreturn c }", ["c → emptyList()"]],
  ["kt", "class A(val b: B) : B by b {\n  fun f() = c * d\n}", ["* → /"]],
  ["kt", "val a: () -> A by lazy { c * d }", ["* → /"]],
  ["kt", "val a = mutableMapOf<A, B>()\nval b = listOf<A>(c, d)", ["c,  → "]],
  ["kt", "fun f(): D { state.update { it.copy(a) }\nreturn d }", ["state.update { it.copy(a) } → "]],
  ["kt", "fun f(u: U?): D { if (u?.a == b) return u.d\nreturn d }", ["?. → !!."]],
  ["kt", "fun f(): D { return entry?.a == b && entry.c }", ["?. → !!."]],
  ["swift", "func f() -> D { let a = if let b = c { g(b) } else { h() }\nreturn a }", []],
  ["swift", "func f() -> D { let a = switch b { case .c: g()\ndefault: h() }\nreturn a }", []],
  ["swift", "func f() -> D { while true { if let d = g() { return d } } }", []],
  ["swift", "func f() -> D { repeat { if let d = g() { return d } } while true }", []],
  ["swift", "func f() -> Never {\n#if os(Linux)\nend()\n#else\nstop()\n#endif\n}", []],
  ["swift", "struct A { init() { do { a = try g() } catch { h(); giveUp() } } }", ["h(); → "]],
  ["swift", "func f() -> D { let d: D\nif let e = e { d = e; h() } else { giveUp() }\nreturn d }", ["h() → "]],
  ["swift", "struct A { init(b: [B]) { c = b.dropLast(); d = Array(b.dropLast()) } }", ["dropLast → dropFirst"]],
  ["swift", "func f() -> D { while true { if let d = g() { break } }\nreturn d }", ["true → false"]],
  ["kt", "fun f(): D { while (true) { return g() ?: continue } }", []],
  ["swift", "func f() -> D {\n  a = b\n    % c\n  return d\n}", []],
  ["swift", "func f() { isOn = !isOn }", ["isOn = !isOn → "]],
  ["swift", "let a = /^b+/", ["/^b+/ → /b+/", "/^b+/ → /^b/"]],
  ["kt", 'fun f() {\n  @Suppress("DEPRECATION")\n  a.b = c\n}', [expect.stringMatching(/ → $/), "a.b = c → Unit"]],
  ["kt", "fun f() { button(id).isOn = a }", ["button(id).isOn = a → "]],
  ["kt", "fun f(): D {\n  (a as B).c = d\n  return a.e\n}", []],
  ["kt", 'val a = $$"costs $b"', ['$$"costs $b" → ""']],
  ["kt", "val a = 1..<9", ["1 → 2", "9 → 8"]],
  ["kt", "val a: Int get() = throw Missing()", ["Missing() → kotlin.Throwable()"]],
  ["py", 'Status: TypeAlias = Literal["a", "b"]\n', []],
])("plants in %s `%s` the faults %j", (extension, text, expected) => {
  const faults = findFaults(`A.${extension}`, text);

  expect(faults.map(({ start, end, replacement }) => `${text.slice(start, end)} → ${replacement}`)).toEqual(expected);
});

it.each([
  ["swift", "", "a + b", true],
  ["swift", "", "items.count + name.count", true],
  ["swift", "let a: String", "a.count + 1", true],
  ["swift", "let a: [String: Int]", "a[b] + c", true],
  ["swift", "let name: Int", "name + c", true],
  ["swift", "var a = 0", "a += b", true],
  ["swift", "", "a += 1", true],
  ["swift", "", "a += b", false],
  ["swift", "let c: String", "a + b.d(e) + c", false],
  ["swift", "let c: String", "b.d(e + f) + c", true],
  ["swift", "var a = [Item]()", "self.a + b", false],
  ["swift", "func scan() throws -> String? {}\nlet a = scan()", "a + b", false],
  ["swift", "", 'a += "-" + b', false],
  ["swift", "", "a + b.joined()", false],
  ["swift", "", "a.path +\n  b", false],
  ["swift", "", "String(a) + b", false],
  ["kt", "val a: List<Item> = g()", "a + b", true],
  ["kt", "val a: Map<A, B> = g()", "a + b", false],
  ["kt", "fun g(counts: Map<A, B>): D = h", "counts + (a.id to a.size)", false],
  ["swift", "", "a.tags + b.tags", false],
  ["swift", "", "a.userIDs + b", false],
  ["swift", "", "a.bids + a.numItems", true],
  ["swift", "", "a.ids + 1", true],
  ["kt", "val tags: List<Tag> = g()", "tags + b", true],
  ["kt", "val a = mutableListOf<A>()", "a += b", true],
  ["kt", "fun g(a: Int): String = h", "g(a) + b", false],
  ["kt", "", "SupervisorJob() + Dispatchers.IO", false],
])("in %s after `%s`, the sum `%s` becomes a difference: %s", (extension, declarations, sum, does) => {
  const faults = findFaults(`A.${extension}`, `${declarations}\n${extension === "kt" ? "fun" : "func"} f() { ${sum} }`);

  expect(faults.filter(({ operator }) => operator === "arithmetic")).toHaveLength(does ? 1 : 0);
});

it.each([
  ["ts", 'router.get("/cart", auth, (request) => request.n + 1);', 'router.get("/cart")'],
  ["ts", "export const Cart = memo((props) => props.n + 1);", "Cart"],
  ["ts", "export default function (n) { return n + 1; }", "default"],
  ["ts", "const useCart = create(() => ({ add: (n) => n + 1 }));", "add"],
  ["ts", "(function () { function next(n) { return n + 1; } })();", "next"],
  ["kt", "val total = prices.map { it + 1 }", "total"],
])("names the code in %s `%s` %s", (extension, text, name) => {
  expect(findFaults(`A.${extension}`, text).find(({ operator }) => operator === "arithmetic").function).toBe(name);
});

it.each([
  ["a = b", true],
  ["b = a", false],
  ["b = a\n    if a:\n        b = c", true],
  ["if a:\n        b = a\n    else:\n        b = c", false],
  ["b: int\n    b = a", false],
  ["global b\n    b = a", true],
  ["for b in a:\n        b = c", true],
  ["b = a\n    def g():\n        b = c", false],
])("removes a Python variable's assignment only where it has an earlier value: %j", (code, isRemoved) => {
  const faults = findFaults("a.py", `def f(a):\n    ${code}\n`).filter(({ operator }) => operator === "assignment");

  expect(faults.map(({ original }) => original)).toEqual(isRemoved ? [code.split("\n").at(-1).trim()] : []);
});

it.each([
  [
    "a.ts",
    "const N = 1;\nclass A { get size() { return 1; } }\nconst twice = (n) => [n].map((m) => m * 2);",
    ["", "size", "twice"],
  ],
  ["a.py", "N = 1\ndef outer():\n    def inner():\n        return 1\n", ["", "outer"]],
  ["A.swift", "struct A { let n = 1\n var size: Int { n * 2 }\n init() { go() } }", ["", "size", "init"]],
  ["A.kt", "class A { val n = 1\n fun size() = n * 2 }", ["", "size"]],
])("names the function of each fault in %s, and plants in constants too", (file, text, names) => {
  expect([...new Set(findFaults(file, text).map((fault) => fault.function))]).toEqual(names);
});

it.each([
  ["func f(n: Int) -> Int {", "}"],
  ["let f = { (n: Int) -> Int in", "}"],
  ["struct A { var f: Int {", "} }"],
])("takes a body with the directives that open and end it, after `%s`", (opening, closing) => {
  const body = "\n // Why.\n #if A\n return n + 2\n #else\n return n + 3;\n #endif\n";
  const text = opening + body + closing;

  expect(new Set(findFaults("A.swift", text).map(({ site }) => text.slice(site.start, site.end)))).toEqual(
    new Set([body]),
  );
});

it.each([
  ["utf8", ""],
  ["utf8", "\uFEFF"],
  ["latin1", ""],
  ["utf16le", "\uFEFF"],
])("changes no other byte of a file in %s (%#)", (encoding, mark) => {
  const { text, encode } = decodeSource(Buffer.from(`${mark}// café\r\na + b`, encoding));

  expect(encode(text.replace("+", "-"))).toEqual(Buffer.from(`${mark}// café\r\na - b`, encoding));
});
