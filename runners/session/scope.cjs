const { Session } = require("node:inspector");

const MOST_FRAMES = 8;
const MOST_FIELDS = 2000;

/** The debugger describes a list as `Array(3)`, and a map as `Map(3)`. */
function sizeOf({ type, subtype, value, description }) {
  if (subtype === "date") return Date.parse(description);
  if (type === "string") return value.length;
  if (type === "number" || type === "bigint") return Math.abs(Number.parseFloat(description));
  return type === "object" ? Number(description?.match(/^\w+\((\d+)\)$/)?.[1]) : Number.NaN;
}

function isIterator({ subtype, className = "" }) {
  return subtype === "generator" || /Iterator\b/.test(className);
}

/**
 * What the running functions of a switched source can see, by the name of each variable or field: the `sizes` of numbers and
 * lists, and which are `opaque` callbacks and iterators. The sizes are undefined if the debugger does not tell. It runs no getter.
 */
exports.readScope = () => {
  const session = new Session();
  const opaque = new Set();
  let sizes;

  /** The debugger would describe every field of it, which takes seconds for a large table. */
  function isTable(objectId) {
    let count;
    const call = { objectId, functionDeclaration: "function () { return Object.keys(this).length; }" };
    session.post("Runtime.callFunctionOn", call, (_, answer) => {
      count = answer?.result.value;
    });
    return count > MOST_FIELDS;
  }

  /** The functions in a module's own scope are its imports, and no callbacks. */
  function visit({ type, subtype, objectId }, depth, isOfModule) {
    if (type !== "object" || subtype === "proxy" || !objectId || depth < 0 || isTable(objectId)) return;
    session.post("Runtime.getProperties", { objectId, ownProperties: true }, (_, found) => {
      const fields = [...(found?.privateProperties ?? []), ...(found?.result ?? [])];
      for (const { name, value = {} } of fields) {
        if (isIterator(value) || (value.type === "function" && !isOfModule)) opaque.add(name);
        const size = sizeOf(value);
        if (Number.isFinite(size)) sizes.set(name, Math.max(size, sizes.get(name) ?? 0));
        else visit(value, depth - 1, isOfModule);
      }
    });
  }

  // In the program's own thread, the debugger answers at once, and resumes as soon as the listener returns.
  session.on("Debugger.paused", ({ params: { callFrames } }) => {
    const asker = callFrames.find(({ functionName }) => functionName === "coverloopIsOn");
    const frames = callFrames.filter(
      (frame) => frame !== asker && frame.location.scriptId === asker?.location.scriptId,
    );
    if (asker) sizes = new Map();
    for (const frame of frames.slice(0, MOST_FRAMES)) {
      if (frame.this.className !== "global") visit(frame.this, 1);
      const scopes = frame.scopeChain.filter(({ type }) => type !== "global");
      for (const [at, { type, object }] of scopes.entries())
        visit(object, type === "local" ? 2 : 1, at === scopes.length - 1 && type !== "local");
    }
  });
  session.connect();
  session.post("Debugger.enable");
  session.post("Debugger.pause");
  session.disconnect();
  return { sizes: sizes && Object.fromEntries(sizes), opaque: [...opaque] };
};
