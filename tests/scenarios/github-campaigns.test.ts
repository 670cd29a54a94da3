// The pull requests of refactorings and flakes on the stand-in GitHub, with a scripted agent.
import { expect, it, vi } from "vitest";
import { repositoryApi } from "../support/api";
import {
  BLOCKED_FILES,
  CLOCK,
  CLOCK_WITH_SEAM,
  REFACTORING,
  SALE,
  SALE_TEST,
  SALE_TESTS,
} from "../support/blocked-app";
import { recordFlakyCases } from "../support/flakes";
import { useGitHub } from "../support/github/loop";
import { CONFIG, GOOD_TEST, TEST } from "../support/tiny-app";

const github = useGitHub();
const NAME = "ships free from 50";

const checkOn = ({ remote, pull }) =>
  remote.checkRuns.findLast(({ name, sha }) => name === "Coverloop verification" && sha === pull.head);

/** CI is red on the base too, and then the base is mended. */
async function updateFromBase(loop) {
  const { remote } = loop;
  remote.job(remote.branches.get("main"), "test", "FAILURE");
  await loop.ci("FAILURE");
  remote.job(remote.push("main", { "notes.txt": "mended" }), "test", "SUCCESS");
  await loop.sweep();
  expect(loop.file("notes.txt")).toBe("mended");
}

it("takes a refactoring through a repair, an update and a reopening to its merge", async () => {
  const shifted = { [SALE]: `// Sales.\n${BLOCKED_FILES[SALE]}` };
  const loop = await github.connected({
    files: { ...BLOCKED_FILES, [CLOCK]: "", ".coverloop.yml": CONFIG, ".gitignore": "lcov.info\n" },
    prepare: (remote) => remote.push("main", { [CLOCK]: BLOCKED_FILES[CLOCK] }, { by: "bob" }),
    script: {
      [`write ${SALE}`]: [{ say: JSON.stringify({ blocker: { name: "hour()", reason: "It reads the time." } }) }],
      [`write ${SALE}\n${CLOCK}`]: [{ files: REFACTORING }],
      repair: [
        { files: { ...shifted, [SALE_TEST]: SALE_TESTS.replace("1, 18", "1, 19") } },
        { files: { [SALE_TEST]: SALE_TESTS } },
      ],
    },
    settings: {
      unblock: { enabled: true },
      verification: { level: "full", repeats: 1 },
      agent: { rounds: 2, strengtheningRounds: 0 },
    },
  });
  const { remote } = loop;
  const api = repositoryApi(loop.repository.id);
  await loop.write(SALE);
  const [{ id }] = (await api("GET", "/blockers")).body.items;

  await api("POST", `/blockers/${id}/refactoring`, { testedFile: SALE, otherFiles: [CLOCK] });
  await loop.settle();

  const [pull] = remote.pulls;
  loop.pull = pull;
  expect(pull.labels).toEqual(["app-change"]);
  expect(checkOn(loop)).toMatchObject({ conclusion: "SUCCESS" });

  await loop.ci("FAILURE", { log: `not ok 1 - ${SALE_TEST}` });
  expect(loop.agent.calls("repair").at(-1).prompt).toMatch(/no longer caught:[^#]*\+ if \(now > 18\)/);
  await updateFromBase(loop);
  await loop.ci("SUCCESS");

  expect(await loop.tasks()).toEqual(["write blocked", "write succeeded", "repair succeeded", "replay succeeded"]);
  expect(checkOn(loop)).toMatchObject({ conclusion: "SUCCESS" });
  expect(loop.requested()).toEqual(["bob"]);
  expect(loop.comments()).toEqual([expect.stringContaining("It waits for a review.")]);

  remote.close(pull, "bob");
  await loop.settle();
  remote.setBranch(pull.branch, pull.head, "bob");
  remote.reopen(pull, "bob");
  await loop.sweep({ webhooks: false });
  expect(await loop.record()).toMatchObject({ state: "open" });

  await loop.review("bob", "APPROVED");

  expect(loop.file(CLOCK, "main")).toBe(CLOCK_WITH_SEAM.trim());
  expect((await api("GET", "/blockers")).body.total).toBe(0);
});

async function flakyLoop(text, script) {
  const settings = { verification: { level: "tests", repeats: 1 }, flakes: { reproductionRuns: 2 } };
  const loop = await github.connected({ files: { [TEST]: text }, script, settings });
  const [flake] = await recordFlakyCases(loop.repository.id, [NAME]);
  await loop.sweep();
  return Object.assign(loop, { flake, pull: loop.remote.pulls[0] });
}

it("takes a flake's fix through a repair and an update to its merge", async ({ onTestFinished }) => {
  vi.stubEnv("TZ", "UTC");
  onTestFinished(() => vi.unstubAllEnvs());
  const repaired = GOOD_TEST.replace("(49)", "(49.5)");
  const loop = await flakyLoop(GOOD_TEST.replace("(49)", "(48 + new Date(0).getDate())"), {
    repair: [{ files: { [TEST]: repaired } }],
  });
  expect(loop.pull).toMatchObject({ title: `Fix the flaky test "${NAME}"`, labels: ["generated-test"] });

  await loop.ci("FAILURE", { log: `not ok 1 - ${TEST}` });
  await updateFromBase(loop);
  await loop.ci("SUCCESS");

  expect(await loop.tasks()).toEqual(["write succeeded", "repair succeeded", "replay succeeded"]);
  expect(checkOn(loop)).toMatchObject({ conclusion: "SUCCESS" });
  expect(loop.comments()).toEqual([expect.stringContaining("It waits for a review.")]);

  await loop.review("alice", "APPROVED");

  expect(loop.file(TEST, "main")).toBe(repaired.trim());
  expect(await loop.flake()).toMatchObject({ stage: "fixed" });
});

it("takes a flake's removal through an update to its merge", async () => {
  const loop = await flakyLoop(GOOD_TEST);

  await updateFromBase(loop);
  await loop.ci("SUCCESS");
  await loop.review("alice", "APPROVED");

  expect(loop.file(TEST, "main")).not.toContain(NAME);
  expect(await loop.flake()).toMatchObject({ stage: "removed" });
});
