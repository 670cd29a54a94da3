// A scripted xcodebuild and xcrun. They take Apple's flags and print Apple's formats, but compile and run nothing:
// a comment in a test file says what would happen. Usage: scripted-tools.mjs STATE_FOLDER TOOL ARGUMENTS...
import fs from "node:fs";
import path from "node:path";

const [state, tool, ...args] = process.argv.slice(2);
const RUNTIME = "com.apple.CoreSimulator.SimRuntime.iOS-18-2";
const PHONE = {
  name: "iPhone 16",
  identifier: "com.apple.CoreSimulator.SimDeviceType.iPhone-16",
  productFamily: "iPhone",
};
const NO_BOOT = "Unable to boot the Simulator. launchd failed to respond.";
const VALUED =
  /^-(project|workspace|scheme|destination|derivedDataPath|enableCodeCoverage|resultBundlePath|parallel-testing-enabled|collect-test-diagnostics)$/;
const PLAIN =
  /^(build-for-testing|test-without-building|-quiet|-skip(Macro|PackagePlugin)Validation|-only-testing:[^/]+(\/.+)?)$/;

const option = (name) => args[args.indexOf(name) + 1];
const is = (condition) => fs.existsSync(path.join(state, condition));
const readJson = (file) => JSON.parse(fs.readFileSync(file, "utf8"));
const nameOf = (file) => path.basename(file, ".swift");
const devices = () => fs.readdirSync(path.join(state, "devices"));

function writeJson(file, value) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify(value));
}

function end(status, text) {
  fs.writeSync(status === 0 ? 1 : 2, `${typeof text === "string" ? text : JSON.stringify(text, null, 2)}\n`);
  process.exit(status);
}

function build(products) {
  const project = fs.readFileSync(`${option("-project")}/project.pbxproj`, "utf8");
  const compiled = ["Shop", "ShopTests"]
    .flatMap((folder) => fs.readdirSync(folder).map((name) => `${folder}/${name}`))
    .filter((file) => project.includes(`${path.basename(file)} in Sources */,`))
    .map((file) => ({ file: path.resolve(file), text: fs.readFileSync(file, "utf8") }));
  const declared = new Set();
  const errors = compiled.flatMap(({ file, text }) =>
    text.split("\n").flatMap((line, index) => {
      const type = line.match(/^(?:final )?(?:class|struct) (\w+)/)?.[1];
      const again = type && declared.has(type) && `invalid redeclaration of '${type}'`;
      declared.add(type);
      const needed = line.match(/compiles only with (.+)$/)?.[1];
      const error = again || (needed && !line.split("//")[0].includes(needed) && "cannot compile this");
      return error ? `${file}:${index + 1}:1: error: ${error}` : [];
    }),
  );
  if (errors.length > 0) end(65, `${errors.join("\n")}\n** TEST BUILD FAILED **`);
  writeJson(products, compiled);
  end(0, "** TEST BUILD SUCCEEDED **");
}

/** A fault is noticed if it is switched on, or written into the source, unless the test says that it is hollow. */
function failureOf(test, subject, switches) {
  const tripwire = [...test.text.matchAll(/(?:getenv\("(\w+)"\) != nil \{ )?XCTFail\("coverloop-ran-\\\((\d+)/g)].find(
    ([, name]) => !name || switches.includes(name),
  );
  if (tripwire) return `failed - coverloop-ran-${tripwire[2]}.`;
  const original =
    subject && fs.readFileSync(path.join(state, "source.swift"), "utf8").replace("NAME", nameOf(subject.file));
  const isFaulty = subject?.text.includes("COVERLOOP_SWITCH_")
    ? switches.some((name) => subject.text.includes(`"${name}"`))
    : subject && !subject.text.replaceAll(" /* No fault. */ ", "").startsWith(original);
  const fails = test.text.includes("// fails") || (isFaulty && !test.text.includes("// hollow"));
  return fails ? 'XCTAssertEqual failed: ("1") is not equal to ("2")' : undefined;
}

function test(products) {
  const bundle = option("-resultBundlePath");
  if (fs.existsSync(bundle)) end(64, `xcodebuild: error: Existing file at -resultBundlePath "${bundle}"`);
  if (!fs.existsSync(products))
    end(65, "Cannot test target: the bundle couldn't be loaded.\n** TEST EXECUTE FAILED **");
  const compiled = readJson(products);
  const wanted = args.flatMap((arg) => arg.match(/^-only-testing:.+\/(.+)/)?.[1] ?? []);
  const suites = compiled.filter(({ text }) => {
    const name = text.match(/class (\w+): XCTestCase/)?.[1];
    return name && (wanted.length === 0 || wanted.includes(name));
  });
  const subjectOf = (suite) => compiled.find(({ file }) => `${nameOf(file)}Tests` === nameOf(suite.file));
  const switches = is("deaf")
    ? []
    : Object.keys(process.env).flatMap((name) => name.match(/^TEST_RUNNER_(.+)/)?.[1] ?? []);
  const launchFailure = `Failed to prepare device 'iPhone 16' for impending launch. (Underlying Error: ${NO_BOOT})`;
  const testFailures = is("no-launch")
    ? [{ testName: "Shop encountered an error", targetName: "ShopTests", failureText: launchFailure }]
    : suites.flatMap((suite) => {
        const failureText = failureOf(suite, subjectOf(suite), switches);
        return failureText ? { testName: "testIt()", targetName: "ShopTests", failureText } : [];
      });
  const failedTests = testFailures.length;
  const totalTestCount = Math.max(suites.length, failedTests);
  const result = failedTests > 0 ? "Failed" : totalTestCount > 0 ? "Passed" : "unknown";
  const counts = { totalTestCount, failedTests, passedTests: totalTestCount - failedTests, skippedTests: 0 };
  writeJson(`${bundle}/summary.json`, { title: "Test - Shop", result, ...counts, expectedFailures: 0, testFailures });

  const children = suites.map((suite) => {
    const name = failureOf(suite, subjectOf(suite), switches);
    const outcome = name
      ? { result: "Failed", children: [{ nodeType: "Failure Message", name }] }
      : { result: "Passed" };
    return { nodeType: "Test Case", name: "testIt()", nodeIdentifier: `${nameOf(suite.file)}/testIt()`, ...outcome };
  });
  writeJson(`${bundle}/tests.json`, { testNodes: [{ nodeType: "Unit test bundle", name: "ShopTests", children }] });

  const files = compiled
    .filter(({ file }) => file.includes("/Shop/"))
    .map(({ file }) => {
      const coveredLines = suites.some((suite) => subjectOf(suite)?.file === file) ? 12 : 0;
      const lines = { coveredLines, executableLines: 12, lineCoverage: coveredLines / 12 };
      return {
        path: file,
        name: path.basename(file),
        ...lines,
        functions: [{ name: "shipping(for:)", lineNumber: 2, ...lines }],
      };
    });
  writeJson(`${bundle}/coverage.json`, { targets: [{ name: "Shop.app", files }] });
  end(failedTests > 0 ? 65 : 0, `** TEST EXECUTE ${failedTests > 0 ? "FAILED" : "SUCCEEDED"} **`);
}

function xcodebuild() {
  const unknown = args.find((arg, index) => !PLAIN.test(arg) && !VALUED.test(arg) && !VALUED.test(args[index - 1]));
  if (unknown) end(64, `xcodebuild: error: invalid option '${unknown}'`);
  if (!devices().includes(option("-destination").replace("platform=iOS Simulator,name=", "")))
    end(70, "xcodebuild: error: Unable to find a device matching the provided destination specifier");
  const products = `${option("-derivedDataPath")}/Build/Products/${option("-scheme")}.xctestrun`;
  (args.includes("build-for-testing") ? build : test)(products);
}

function xcrun() {
  const line = args.join(" ");
  if (line.startsWith("xcresulttool get test-results summary --path ")) end(0, readJson(`${args.at(-1)}/summary.json`));
  if (line.startsWith("xcresulttool get test-results tests --path ")) end(0, readJson(`${args.at(-1)}/tests.json`));
  if (line.startsWith("xccov view --report --json ")) end(0, readJson(`${args.at(-1)}/coverage.json`));
  if (line === "simctl list --json") {
    end(0, {
      runtimes: [{ identifier: RUNTIME, version: "18.2", isAvailable: true, supportedDeviceTypes: [PHONE] }],
      devices: { [RUNTIME]: devices().map((name) => ({ name, udid: `ID ${name}`, isAvailable: true })) },
    });
  }
  if (line === `simctl create ${args[2]} ${PHONE.identifier} ${RUNTIME}`) {
    fs.writeFileSync(path.join(state, "devices", args[2]), "", { flag: "wx" });
    end(0, `ID ${args[2]}`);
  }
  if (/^simctl bootstatus ID .+ -b$/.test(line)) end(is("no-boot") ? 60 : 0, is("no-boot") ? NO_BOOT : "Finished");
  end(64, `xcrun: error: unknown arguments: ${line}`);
}

fs.appendFileSync(
  path.join(state, "calls"),
  `${JSON.stringify({ line: [tool, ...args].join(" "), cwd: process.cwd() })}\n`,
);
({ xcodebuild, xcrun })[tool]();
