import type { LogPatterns } from "../toolchain";

/** The output of the Swift compiler, XCTest and Swift Testing, which SwiftPM and Xcode both pass on. */
export const SWIFT_LOG: LogPatterns = {
  compileErrors: [
    // XCTest's failures look the same, but have no column.
    /\.swift:\d+:\d+: error: /,
    /^error: (link|emit-module) command failed/,
  ],
  outages: [],
  limits: [],
  testFailures: [/' failed (\(|on )/, /recorded an issue/],
  progressLines: [/\bstarted\b/, /^\s*[✔◇]/, /\bCompil(e|ing)/],
  errorLines: [/' failed (\(|on )/, /recorded an issue/, /^\s*✘/, /Undefined symbols/],
};
