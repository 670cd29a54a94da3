// Starts programs for the process that forked it, and ends with it. See lib/workspace/launcher.ts.
import { execFile, spawn } from "node:child_process";

// A signal to the worker's group, such as Ctrl-C, reaches this process too. The worker still needs it while it stops.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});

function runToEnd({ program, args, env, input }, reply) {
  const answer = (error, stdout, stderr) => {
    const exitCode = error ? error.code : 0;
    if (typeof exitCode === "number") reply({ kind: "ended", ended: { exitCode, stdout, stderr } });
    else reply({ kind: "failed", failure: error.message });
  };
  const child = execFile(program, args, { env, encoding: "buffer", maxBuffer: Number.POSITIVE_INFINITY }, answer);
  child.stdin?.on("error", () => {}).end(input);
}

function handOver({ program, args, env, cwd, pipes }, reply) {
  const child = spawn(program, args, { env, cwd, detached: true, stdio: Array(pipes).fill("pipe") });
  child.on("error", (error) => reply({ kind: "failed", failure: error.message }));
  child.on("spawn", () => {
    // If the worker dies before it has taken them, they must not keep this process and the child alive.
    for (const pipe of child.stdio) reply({ kind: "pipe", pid: child.pid }, pipe.unref());
  });
  child.on("exit", (exitCode) => reply({ kind: "exited", exitCode }));
  child.unref();
}

process.on("message", ({ id, ...request }) => {
  const reply = (message, pipe) => process.connected && process.send({ id, ...message }, pipe);
  try {
    (request.pipes ? handOver : runToEnd)(request, reply);
  } catch (error) {
    reply({ kind: "failed", failure: error.message });
  }
});
