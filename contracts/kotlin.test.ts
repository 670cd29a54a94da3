import path from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { isCaught } from "@/lib/verification/verdict";
import { temporaryFolder } from "@/tests/support/folders";
import { gitRepository } from "@/tests/support/git";
import { coverageOfAnyLine, proveChange } from "@/tests/support/proof";
import { numberedCopies, withAllFaults } from "@/tests/support/switched";
import { withoutSandbox } from "@/tests/support/without-sandbox";
import { fromCondaForge } from "./conda-forge";
import { fromDebian } from "./debian";
import { putOnPath } from "./package-servers";

const SOURCE = "src/main/kotlin/shop/Cart.kt";

const CART = `package shop

const val FREE_FROM = 50

class Cart {
  private val prices = mutableListOf<Int>()
  private val fee = listOf(2, 3).sum()

  val total: Int
    get() = prices.sum() + shipping(prices.sum())

  fun add(price: Int) {
    if (price < 0) throw IllegalArgumentException("negative")
    prices.add(price)
  }

  fun shipping(sum: Int, isMember: Boolean = false): Int = if (sum >= FREE_FROM || isMember) 0 else fee

  fun label(name: String?): String {
    if (name == null) return "nobody"
    return name.trim().uppercase()
  }

  fun clear() {
    prices.clear()
  }
}
`;

const CART_TEST = `package shop

import org.junit.Assert.assertEquals
import org.junit.Assert.assertThrows
import org.junit.Test

class CartTest {
  private val cart = Cart()

  @Test fun addsShipping() {
    cart.add(0)
    cart.add(49)
    assertEquals(54, cart.total)
    assertEquals(listOf(0, 0), listOf(cart.shipping(50), cart.shipping(1, true)))
    assertThrows(IllegalArgumentException::class.java) { cart.add(-1) }
  }

  @Test fun \`labels a customer\`() = assertEquals(listOf("ADA", "nobody"), listOf(" ada", null).map(cart::label))
}
`;

/** Kotlin's plugin for Gradle is only on Maven Central, so a task calls the compiler itself. */
const buildWith = (jars, kotlin) => `plugins { id "java"; id "jacoco" }
def libraries = fileTree("${jars}") { include "junit4.jar", "hamcrest.jar" } + files("${kotlin}/lib/kotlin-stdlib.jar")
def kotlinClasses = file("build/kotlin")
dependencies {
  testImplementation libraries
  jacocoAgent fileTree("${jars}") { include "org.jacoco.agent-*.jar" }
  jacocoAnt fileTree("${jars}") { include "org.jacoco.*-*.jar", "asm-all.jar" }
}
def compileKotlin = tasks.register("compileKotlin", Exec) {
  inputs.dir "src"
  outputs.dir kotlinClasses
  commandLine "${kotlin}/bin/kotlinc", "-J-XX:TieredStopAtLevel=1", "src", "-cp", libraries.asPath, "-d", kotlinClasses
}
sourceSets.test.output.classesDirs.from(files(kotlinClasses).builtBy(compileKotlin))
testClasses.dependsOn compileKotlin
test.jacoco.includes = ["shop.*"]
jacocoTestReport {
  classDirectories.from(fileTree(kotlinClasses) { exclude "**/*Test*" })
  reports { xml.required = true; html.required = false }
}
`;

it("proves Kotlin tests in two builds with Gradle, though its cache holds their results", async () => {
  const program = await fromCondaForge("gradle", "gradle=9.3.1", "kotlin=2.3.20");
  const debian = await fromDebian("junit4", "libhamcrest-java", "libjacoco-java", "libasm-java");
  const [jars, kotlin] = [path.join(debian, "usr/share/java"), path.join(program, "../../libexec/kotlin")];
  const env = { JAVA_HOME: path.join(program, "../../lib/jvm"), GRADLE_USER_HOME: temporaryFolder() };
  const gradle = `JAVA_HOME=${env.JAVA_HOME} GRADLE_USER_HOME=${env.GRADLE_USER_HOME} gradle`;
  putOnPath(program);
  const app = gitRepository({
    ".gitignore": "build\n.gradle\nlcov.info\n",
    "settings.gradle": 'rootProject.name = "shop"\n',
    "build.gradle": buildWith(jars, kotlin),
    "gradle.properties": "org.gradle.caching=true\norg.gradle.jvmargs=-XX:TieredStopAtLevel=1\n",
    [SOURCE]: CART,
  });
  const classes = `build/kotlin:${jars}/junit4.jar:${jars}/hamcrest.jar:${kotlin}/lib/kotlin-stdlib.jar`;
  const commands = {
    build: `${gradle} testClasses`,
    test: `${gradle} test --tests={suites}`,
    retest: `java -XX:TieredStopAtLevel=1 -cp ${classes} org.junit.runner.JUnitCore shop.CartTest`,
    coverage: `${gradle} test jacocoTestReport && cp build/reports/jacoco/test/jacocoTestReport.xml lcov.info`,
  };
  const tests = { "src/test/kotlin/shop/CartTest.kt": CART_TEST };

  // Outside the sandbox Gradle's daemon lives on, so each switch has to reach the tests through that too.
  const { failures, evidence, results } = await withoutSandbox(() =>
    proveChange(app, tests, { source: SOURCE, commands, baseline: [], verification: { repeats: 2 } }),
  ).finally(() => execa({ env, reject: false })`${program} --stop`);

  const outputsOf = (wanted) => results.filter(({ name }) => name === wanted).map(({ output }) => output);
  expect(failures).toEqual([]);
  expect(outputsOf("build")).toHaveLength(2);
  expect(outputsOf("test").filter((output) => !/> Task :test( FAILED)?\n/.test(output))).toEqual([]);
  expect(evidence).toMatchObject({ runs: { passed: 2 }, variations: expect.arrayContaining(["order"]) });
  expect(evidence.strength).toMatchObject({ possible: evidence.mutantsPlanned, sample: null });
  expect(evidence.mutants.filter(({ outcome }) => outcome !== "killed")).toMatchObject([
    { mutated: expect.stringContaining('IllegalArgumentException("")'), outcome: "survived" },
    { original: "prices.clear()", outcome: "unreached" },
  ]);

  const copies = numberedCopies(SOURCE, CART, CART_TEST, "package shop");
  const files = copies.flatMap(({ number, source, tests }) => [
    [`${number}/Cart.kt`, source],
    [`${number}/CartTest.kt`, tests],
  ]);
  const plainly = execa({ env, cwd: temporaryFolder(Object.fromEntries(files)) });
  await plainly`${kotlin}/bin/kotlinc -J-XX:TieredStopAtLevel=1 . -cp ${classes} -d build/kotlin`;
  const suites = copies.map(({ number }) => `shop${number}.CartTest`);
  const { stdout } = await plainly({ reject: false })`java -cp ${classes} org.junit.runner.JUnitCore ${suites}`;
  expect(evidence.mutants.map((fault) => [fault.mutated, isCaught(fault)])).toEqual(
    copies.map(({ number, mutated }) => [mutated, stdout.includes(`(shop${number}.CartTest)`)]),
  );
});

it("gives a constant's faults builds of their own, where a getter would run its object's initialiser", async () => {
  const prefix = path.join(await fromCondaForge("kotlinc", "kotlin=2.3.20"), "../..");
  const jars = path.join(await fromDebian("junit4", "libhamcrest-java"), "usr/share/java");
  const [java, kotlin] = [path.join(prefix, "lib/jvm"), path.join(prefix, "libexec/kotlin")];
  const classes = `build:${jars}/junit4.jar:${jars}/hamcrest.jar:${kotlin}/lib/kotlin-stdlib.jar`;
  const source = `package shop

object Config {
  const val FREE_FROM = 50
  val key = Keys.missing
}

fun isFree(sum: Int) = sum == Config.FREE_FROM
`;
  const test = `package shop

class CartTest {
  @org.junit.Test fun shipsFree() {
    org.junit.Assert.assertEquals(listOf(true, false), listOf(50, 49).map(::isFree))
  }
}
`;
  const app = gitRepository({
    ".gitignore": "build\nlcov.info\n",
    "src/main/kotlin/shop/Keys.kt": 'package shop\n\nobject Keys {\n  val missing: String = error("No key.")\n}\n',
    [SOURCE]: source,
  });
  const commands = {
    build: `JAVA_HOME=${java} ${kotlin}/bin/kotlinc -J-XX:TieredStopAtLevel=1 src -cp ${classes} -d build`,
    test: `${java}/bin/java -XX:TieredStopAtLevel=1 -cp ${classes} org.junit.runner.JUnitCore shop.CartTest`,
    coverage: coverageOfAnyLine(SOURCE),
  };

  const { failures, evidence, ran } = await withoutSandbox(() =>
    proveChange(
      app,
      { "src/test/kotlin/shop/CartTest.kt": test },
      { source: SOURCE, commands, baseline: [], verification: { repeats: 1 } },
    ),
  );

  expect(failures).toEqual([]);
  expect(evidence.mutants.map(({ mutated, outcome }) => [mutated, outcome])).toEqual([
    ["const val FREE_FROM = 51", "killed"],
    ["fun isFree(sum: Int) = sum != Config.FREE_FROM", "killed"],
  ]);
  // The head, all the switches, those without the constant's, and its fault with a run on each side that has none.
  expect(ran.filter((name) => name === "build")).toHaveLength(6);
});

it("compiles every fault of a reducer, its ranges, its errors, its coroutines and a long function", async () => {
  const prefix = path.join(await fromCondaForge("kotlinc", "kotlin=2.3.20"), "../..");
  const { text, replaced } = withAllFaults(
    "Till.kt",
    `import kotlinx.coroutines.*
import kotlinx.coroutines.flow.*
sealed interface Screen
object Idle : Screen
object Error : Screen
data class Done(val total: Int) : Screen
fun reduce(state: Screen, count: Int): Screen = when (count) {
  in 1..9 -> Done(count)
  in 10..99 -> Error
  0 -> {
    save(count)
    Idle
  }
  -1 -> if (state is Done) Error else state
  else -> state
}
fun price(name: String, prices: Map<String, Int>): Int = prices[name] ?: throw IllegalStateException(name)
fun fee(cents: Int?) = cents ?: 5
fun save(count: Int) = check(count >= 0)
fun saveLater(scope: CoroutineScope, counts: List<Int>) = scope.launch(Dispatchers.IO) { counts.forEach { save(it) } }
open class Drawer { open fun size(): Int = 1 }
class Till<T>(val rates: List<Int> = listOf(1, 2)) : Drawer() {
  private val limit by lazyOf(rates.size * 2)
  override fun size(): Int = super.size() + limit
  suspend fun load(item: T?): T? {
    if (limit > 2) yield()
    return item
  }
  inline fun each(visit: (Int) -> Unit) { for (rate in rates) if (rate > 0) visit(rate) }
  fun String.isLong(): Boolean { return@isLong this@isLong.length > limit }
}
private const val DAY =
  24 * 60
private val RATES = mapOf(${Array.from({ length: 80 }, (_, n) => `"rate ${n}" to DAY * ${n + 2}`).join(",\n  ")})
private const val WIDTH = 2 * 3
const val HEIGHT =
  WIDTH
const val TITLE = "Till of $HEIGHT"
class Counted(private val drawer: Comparable<Int>, val step: Int = HEIGHT + 1) : Comparable<Int> by drawer {
  constructor(step: Int) : this(0, step * 2)
  private val scope = CoroutineScope(SupervisorJob() + Dispatchers.IO)
  private val names = mutableMapOf<Int, String>()
  private val state = MutableStateFlow(Done(0))
  fun add(done: Done?, name: String): List<String> {
    val entries = names[step] ?: return emptyList()
    state.update { it.copy(total = it.total + step) }
    if (done?.total == step) names[done.total] = name + entries
    return entries.split(TITLE)
  }
}
enum class Plan(val seats: Int) {
  FREE(1);
  fun price() = seats * CENTS
  companion object {
    const val CENTS = 2 * 3
  }
}
class Cell(var size: Int)
fun resize(cells: List<Cell>, at: Int) {
  cells.get(at + 1).size = at * 2
}
fun firstOf(rates: Iterator<Int?>): Int { while (true) { return rates.next() ?: continue } }
private val SIZES = listOf(*RATES.keys.sorted().toTypedArray(), "large")
suspend fun SequenceScope<Int>.walk(step: Int) { yield(step + 1) }
suspend fun Till<Int>.reload(step: Int) { if (step > 1) load(step) }
fun later(cents: Int): suspend () -> Int = if (cents > 0) ({ cents }) else ({ RATES.size })
// With a copy for each fault, this is several times the size that the JVM allows a method.
fun describe(counts: List<Int>, lines: MutableList<String>) {
${Array.from({ length: 20 }, (_, n) => `  if (counts.any { it > ${n} }) lines.add("over " + counts.sum() * ${n})`).join("\n")}
}
`,
  );
  const kotlin = path.join(prefix, "libexec/kotlin");
  const inProject = execa({
    env: { JAVA_HOME: path.join(prefix, "lib/jvm") },
    cwd: temporaryFolder({ "Till.kt": text }),
  });

  await inProject`${kotlin}/bin/kotlinc -J-XX:TieredStopAtLevel=1 -cp ${kotlin}/lib/kotlinx-coroutines-core-jvm.jar Till.kt`;

  expect(replaced).toEqual(
    expect.arrayContaining(["Done(count)", "Idle", "9", "IllegalStateException(name)", "5", "save(it)"]),
  );
});
