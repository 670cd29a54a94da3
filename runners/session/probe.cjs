// What a source with switched faults asks at each of them. It says which one is on, notes which ones each case reaches,
// and ends a loop that a fault has made endless. lib/toolchains/session.ts describes requests and answers.
const { readScope } = require("./scope.cjs");

/** A loop that a fault has only made long gets this time to end. */
const GRACE_NS = 200_000_000n;
const STEPS_BETWEEN_LOOKS = 100_000;
/** Before the run is ended, it takes so many more steps, to show where the code is busy and what it changes. */
const LAST_STEPS = 20_000;
// Taken before a test can fake it.
const { bigint: now } = process.hrtime;

/** Whether a call in the source that asked is on the stack twice. */
function isRecursing() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_, frames) => frames, stackTraceLimit: 100 });
  const frames = new Error().stack.filter((frame) => frame.getFileName() !== __filename);
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const calls = frames.filter((frame) => frame.getFileName() === frames[0].getFileName());
  return new Set(calls.map((frame) => frame.getPosition())).size < calls.length;
}

/** A probe for one run. `currentCase` gives the key of the case that is running, if any. */
exports.createProbe = ({ switchId, stepLimit = Number.POSITIVE_INFINITY, isSurvey }, currentCase) => {
  const reach = new Map();
  let [steps, limit] = [0, stepLimit];
  let graceEnds, lastSwitches, sizesBefore, overrun;
  return {
    isOn(id) {
      if (++steps > limit) {
        if (lastSwitches && !overrun)
          overrun = { lastSwitches: [...lastSwitches], isRecursing: isRecursing(), sizesBefore, ...readScope() };
        if (overrun) throw new Error("The code under test does not come to an end.");
        graceEnds ??= now() + GRACE_NS;
        if (now() > graceEnds) [lastSwitches, sizesBefore] = [new Set(), readScope().sizes];
        limit += lastSwitches ? LAST_STEPS : STEPS_BETWEEN_LOOKS;
      }
      lastSwitches?.add(id);
      if (isSurvey) reach.set(id, (reach.get(id) ?? new Set()).add(currentCase() ?? ""));
      return id === switchId;
    },
    hasOverrun: () => overrun !== undefined,
    findings: () => ({ steps, overrun, reach: [...reach].map(([id, cases]) => [id, [...cases]]) }),
  };
};

exports.caseKey = (file, name) => `${file}\n${name}`;
