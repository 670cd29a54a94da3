import { expect, it } from "vitest";
import { findFaults } from "../faults/find-faults";
import { switchedSource } from "../faults/switched-source";
import { switching } from "./switching";

// contracts/kotlin.test.ts compiles such sources.

function switched(text) {
  const faults = findFaults("A.kt", text).filter(({ site }) => site);
  return switchedSource(text, faults, switching).text;
}

it.each([
  ["private const val A = 2 * 3", false],
  ["const private val A = 2 * 3", false],
  ["private object O {\n  const val A = 2 * 3\n}", false],
  ["private const val A = 2 * 3\n@Test fun f() = g(A)", false],
  ["const val A = 2 * 3", false],
  ['@Suppress("unused") const val A = 2 * 3', false],
  ["const val B = 2 * 3\nconst val A = B", false],
  ['const val B = 2 * 3\nconst val C = B\nconst val A = "$C"', false],
  ["const val B = 2 * 3\nconst val A = C", true],
  ["enum class Plan {\n  FREE;\n  fun f() = A\n  companion object {\n    const val A = 2 * 3\n  }\n}", false],
  ["enum class Plan(val n: Int) {\n  FREE(Plan.A);\n  companion object {\n    const val A = 2 * 3\n  }\n}", true],
  ["enum class Plan(val n: Int = A) {\n  FREE;\n  companion object {\n    const val A = 2 * 3\n  }\n}", true],
  ["enum class Plan {\n  FREE;\n  val n = A\n  companion object {\n    const val A = 2 * 3\n  }\n}", true],
  ["const val A = 2 * 3\nenum class Plan(val n: Int) { FREE(A) }", false],
  ["const val A = 2 * 3\nconst val B = A\n@Size(B) class Card", true],
  ["private const val A = 2 * 3\n@Size(A) class Card", true],
  ["private const val A = 2 * 3\n\n@Serializable\n@Size(A)\nclass Card\n\nclass Other", true],
  ["private const val A = 2 * 3\nclass Card(@Size(max = A) val name: String)", true],
])("in %j, A stays a constant: %s", (text, stays) => {
  expect(/const (private )?val A\b/.test(switched(text))).toBe(stays);
});

it.each([
  ["suspend fun Api.sync", true],
  ["suspend fun CoroutineScope.sync", true],
  ["suspend fun syncScope", true],
  ["fun ColumnScope.sync", true],
  ["suspend fun SequenceScope<Int>.sync", false],
])("the copies of `%s` are local functions: %s", (head, areLocal) => {
  expect(switched(`${head}(n: Int) { go(n + 1) }`).includes("coverloopCopy")).toBe(areLocal);
});
