import { expect, it } from "vitest";
import { languageOf } from "@/lib/languages";
import { findFaults } from "@/lib/languages/faults/find-faults";
import { switchedSource } from "@/lib/languages/faults/switched-source";
import { blameErrors } from "./compile-errors";

const SWIFT = `func f() -> D {
  let a = b * c
  if let d = e {
    stop(g % h)
    return d
  }
  return i
}
func j() -> D {
  if let k = l {
    halt(m / n)
    return k
  }
  return o
}`;

/** The compiler reports an error in each line of the switched source that holds one of the texts. */
function blame(file, source, texts, more = "") {
  const { text, regions } = switchedSource(source, findFaults(file, source), languageOf(file).faults.switching);
  const errors = text
    .split("\n")
    .flatMap((line, index) =>
      texts.some((each) => line.includes(each)) ? `/app/${file}:${index + 1}:1: error: no` : [],
    );
  const { refused, unswitchable } = blameErrors([...errors, more].join("\n"), regions);
  const names = (faults) => faults.map(({ start, end }) => source.slice(start, end));
  return { refused: names(refused), unswitchable: names(unswitchable) };
}

it("refuses the fault in whose copy an error is", () => {
  expect(blame("A.swift", SWIFT, ["g * h"])).toEqual({ refused: ["%"], unswitchable: [] });
});

it("refuses none for an error in the original code, and first takes out the faults that remove something there", () => {
  expect(blame("A.swift", SWIFT, ["return d"])).toEqual({ refused: [], unswitchable: ["stop(g % h)"] });
});

it("looks in the function at whose end an error is", () => {
  const source = SWIFT.replace("return o\n}", "let p = o\n  return p\n} // end");

  expect(blame("A.swift", source, ["// end"])).toEqual({ refused: [], unswitchable: ["halt(m / n)"] });
});

it("gives the constants back if another file does not compile", () => {
  const source = "const val LIMIT = 3\nval rate = a * b\n";

  expect(blame("A.kt", source, [], "/app/B.java:4: error: no")).toEqual({ refused: [], unswitchable: ["3"] });
  expect(blame("A.kt", source.replace("const ", ""), [], "/app/B.kt:4:1: error: no").unswitchable).toEqual([]);
});
