import { expect, it } from "vitest";
import { findRun, findVariant } from "./origin";

const python = (version) => ({ pythonLocation: `/opt/hostedtoolcache/Python/${version}/x64` });

it.each([
  [python("3.11.9"), python("3.12.4")],
  [{ JAVA_HOME: "/usr/lib/jvm/temurin-17-jdk-amd64" }, { JAVA_HOME: "/usr/lib/jvm/temurin-21-jdk-amd64" }],
  [{ DEVELOPER_DIR: "/Applications/Xcode_16.2.app" }, { DEVELOPER_DIR: "/Applications/Xcode_16.4.app" }],
  [{ TZ: "UTC" }, { TZ: "Asia/Tokyo" }],
  [{ GITHUB_WORKFLOW: "CI" }, { GITHUB_WORKFLOW: "Nightly" }],
])("tells a job with %o from one of the same name with %o", (one, other) => {
  expect(findVariant({ GITHUB_JOB: "test", ...one })).not.toBe(findVariant({ GITHUB_JOB: "test", ...other }));
});

it.each([
  [python("3.12.3"), python("3.12.4")],
  [{ CI_JOB_NAME: "test 1/4" }, { CI_JOB_NAME: "test 3/4" }],
])("gives a job with %o the variant of one with %o", (one, other) => {
  expect(findVariant(one)).toBe(findVariant(other));
});

it.each([
  [{ GITHUB_RUN_ID: "41", GITHUB_RUN_ATTEMPT: "2" }, "41 2"],
  [{ BUILDKITE_BUILD_ID: "f62a", BUILDKITE_RETRY_COUNT: "0" }, "f62a 0"],
  [{ CI_PIPELINE_ID: "41", CI_JOB_ID: "907" }, "907"],
  [{}, undefined],
])("names the run and attempt of a job with %o", (env, run) => {
  expect(findRun(env)).toBe(run);
});
