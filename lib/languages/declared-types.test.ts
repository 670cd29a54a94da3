import { expect, it } from "vitest";
import { Git } from "@/lib/workspace/git";
import { gitRepository } from "@/tests/support/git";
import { addedTypes, clashesAt, declaredTypes } from "./declared-types";

it("finds top-level types, and none in comments, strings, conditions or other types", () => {
  const text = `import struct Foundation.URL
@MainActor final class MockClient {
  struct Nested {}
}
/*
class Commented {}
*/
let fixture = """
struct Quoted {}
"""
#if os(iOS)
typealias Colour = UIColor
#endif
private actor Spy {}
extension MockClient {}`;

  expect(declaredTypes("A.swift", text)).toEqual([
    { name: "MockClient", path: "A.swift", line: 2, isPrivate: false },
    { name: "Spy", path: "A.swift", line: 14, isPrivate: true },
  ]);
});

it.each([
  ["class MockUserClient {}", "AppTests/Mocks/B.swift", "final class MockUserClient {}", 1],
  ["private class MockUserClient {}", "AppTests/B.swift", "class MockUserClient {}", 1],
  ["private class MockUserClient {}", "AppTests/B.swift", "fileprivate class MockUserClient {}", 0],
  ["class MockUserClient {}", "KitTests/B.swift", "class MockUserClient {}", 0],
  ["class MockUserClient {}", "AppTests/B.swift", "let client = MockUserClient()", 0],
])("`%s` against %s with `%s` clashes %i times", async (ours, path, theirs, count) => {
  const app = gitRepository({});
  app.git("switch", "--quiet", "--create", "topic");
  const head = app.commit({ "AppTests/A.swift": ours });
  app.git("switch", "--quiet", "main");
  const base = app.commit({ [path]: theirs });
  const git = new Git(app.folder);

  expect(await clashesAt(git, base, await addedTypes(git, base, head))).toHaveLength(count);
});

async function clashesAfter(start, ours, theirs) {
  const app = gitRepository(start);
  app.git("switch", "--quiet", "--create", "topic");
  const head = app.commit(ours);
  app.git("switch", "--quiet", "main");
  const base = app.commit(theirs);
  const git = new Git(app.folder);
  return (await clashesAt(git, base, await addedTypes(git, base, head))).map(({ ours }) => ours.name);
}

it.each(["class MockClient {}\n", "private class MockClient {}\n"])(
  "sees %j added at both ends of one file, which git merges",
  async (added) => {
    const file = "AppTests/Mocks.swift";
    const old = "class MockA {}\n\nclass MockB {}\n";

    expect(await clashesAfter({ [file]: old }, { [file]: added + old }, { [file]: old + added })).toEqual([
      "MockClient",
    ]);
  },
);

it("does not take a type that moves to another file for a second one", async () => {
  const start = { "AppTests/A.swift": "class MockClient {}\n" };
  const moved = { "AppTests/A.swift": "\n", "AppTests/B.swift": "class MockClient {}\n" };

  expect(await clashesAfter(start, moved, { "README.md": "New.\n" })).toEqual([]);
});
