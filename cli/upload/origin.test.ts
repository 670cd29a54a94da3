import { expect, it } from "vitest";
import { findVariant } from "./origin";

const python = (version) => ({ pythonLocation: `/opt/hostedtoolcache/Python/${version}/x64` });

it.each([
  [python("3.11.9"), python("3.12.4")],
  [{ JAVA_HOME: "/usr/lib/jvm/temurin-17-jdk-amd64" }, { JAVA_HOME: "/usr/lib/jvm/temurin-21-jdk-amd64" }],
  [{ DEVELOPER_DIR: "/Applications/Xcode_16.2.app" }, { DEVELOPER_DIR: "/Applications/Xcode_16.4.app" }],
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
