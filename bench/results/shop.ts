import { forgeOf } from "@/lib/forge";
import { db, type Repository } from "@/lib/platform/database";
import { connectRepository } from "@/lib/records/repositories";
import { Git } from "@/lib/workspace/git";

export const CASES_IN_FILE = 20;
/** The first files hold merged cases. The rest of a report is of people's tests. */
export const OUR_FILES = 250;

export interface GeneratedShop {
  repository: Repository;
  /** Oldest first. Each changes the source. */
  commits: string[];
}

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
export const pathOf = (file: number): string => `test/feature-${file}/model-${file}.test.ts`;
const suiteOf = (file: number): string => `Model ${file}`;
/** The last case of each file has a table. */
const nameOf = (index: number, row = "%i"): string =>
  index === CASES_IN_FILE - 1 ? `ships ${row} parcels` : `keeps the total right after change ${index}`;

/** As Vitest writes it. In a red one, the first case fails. */
export function reportOf(files: number, isRed: boolean): Buffer {
  const testCase = (file: number, index: number): string => {
    const failure = isRed && file + index === 0 ? '<failure message="expected 4 to be 3">AssertionError</failure>' : "";
    return `<testcase classname="${pathOf(file)}" name="${suiteOf(file)} &gt; ${nameOf(index, "1")}" time="0.0${10 + index}">${failure}\n</testcase>\n`;
  };
  const suites = range(files).map(
    (file) =>
      `<testsuite name="${pathOf(file)}">\n${range(CASES_IN_FILE)
        .map((index) => testCase(file, index))
        .join("")}</testsuite>\n`,
  );
  return Buffer.from(`<?xml version="1.0" encoding="UTF-8" ?>\n<testsuites>\n${suites.join("")}</testsuites>\n`);
}

function history(commits: number): string {
  const data = (text: string): string => `data ${text.length}\n${text}\n`;
  const write = (file: string, text: string): string => `M 100644 inline ${file}\n${data(text)}`;
  const tests = range(OUR_FILES).map((file) => {
    const cases = range(CASES_IN_FILE).map(
      (index) => `  it("${nameOf(index)}", () => expect(total(${index})).toBe(3));\n`,
    );
    return write(pathOf(file), `describe("${suiteOf(file)}", () => {\n${cases.join("")}});\n`);
  });
  const commit = (number: number): string =>
    `commit refs/heads/main\ncommitter Bench <bench@example.com> ${1_700_000_000 + number} +0000\n${data("Change")}` +
    write("src/total.ts", `export const total = (count) => count + ${number};\n`) +
    (number === 0 ? tests.join("") : "");
  return range(commits).map(commit).join("");
}

export async function generateShop(location: string, commits: number): Promise<GeneratedShop> {
  const git = new Git(location);
  await git.run(["init", "--quiet", "--bare", "--initial-branch=main"]);
  await git.run(["fast-import", "--quiet"], { input: history(commits) });
  const repository = await connectRepository({ name: "shop", forge: "local", location, defaultBranch: "main" });
  const repositoryId = repository.id;
  // A worker has its clone before any test merges.
  await forgeOf(repository).mirror.fetch();
  const { id: pullRequestId } = await db().pullRequest.create({
    data: {
      ...{ repositoryId, campaign: "unit-tests", number: 1, title: "Add tests", body: "", diff: "", state: "merged" },
      ...{ branch: "coverloop/tests", baseBranch: "main", head: "0".repeat(40) },
      afterMerge: { create: { repositoryId, state: "kept" } },
    },
  });
  const data = range(OUR_FILES).flatMap((file) =>
    range(CASES_IN_FILE).map((index) => ({
      repositoryId,
      pullRequestId,
      path: pathOf(file),
      suites: [suiteOf(file)],
      name: nameOf(index),
    })),
  );
  await db().mergedCase.createMany({ data });
  return { repository, commits: (await git.run(["rev-list", "--reverse", "main"])).split("\n") };
}
