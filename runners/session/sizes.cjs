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

/**
 * The numbers and lengths that the running functions of a switched source can see, by the name of their variable or field.
 * Undefined if the debugger does not tell. It runs no getter.
 */
exports.sizesInScope = () => {
  const session = new Session();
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

  function visit({ type, subtype, objectId }, depth) {
    if (type !== "object" || subtype === "proxy" || !objectId || depth < 0 || isTable(objectId)) return;
    session.post("Runtime.getProperties", { objectId, ownProperties: true }, (_, found) => {
      const fields = [...(found?.privateProperties ?? []), ...(found?.result ?? [])];
      for (const { name, value = {} } of fields) {
        const size = sizeOf(value);
        if (Number.isFinite(size)) sizes.set(name, Math.max(size, sizes.get(name) ?? 0));
        else visit(value, depth - 1);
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
      for (const { type, object } of frame.scopeChain) if (type !== "global") visit(object, type === "local" ? 2 : 1);
    }
  });
  session.connect();
  session.post("Debugger.enable");
  session.post("Debugger.pause");
  session.disconnect();
  return sizes && Object.fromEntries(sizes);
};
