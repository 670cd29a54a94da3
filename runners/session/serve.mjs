import { createInterface } from "node:readline";

/** Answers each request on standard input, and ends the process after the last. */
export async function serve(run) {
  const write = process.stdout.write.bind(process.stdout);
  const exit = process.exit.bind(process);
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    write(`\n${request.mark} ${JSON.stringify(await run(request))}\n`);
  }
  exit(0);
}

/** Does the work with more variables, which also turn a fault on in any process that a test starts. */
export async function withVariables(variables, work) {
  const before = { ...process.env };
  Object.assign(process.env, variables);
  try {
    return await work();
  } finally {
    for (const name of Object.keys(process.env)) if (!(name in before)) delete process.env[name];
    for (const [name, value] of Object.entries(before)) if (process.env[name] !== value) process.env[name] = value;
  }
}

export function joinAnswers(answers) {
  return {
    cases: answers.flatMap(({ cases = [] }) => cases),
    isBroken: answers.some(({ isBroken }) => isBroken),
    overrun: answers.find(({ overrun }) => overrun)?.overrun,
    steps: answers.reduce((sum, { steps = 0 }) => sum + steps, 0),
    reach: answers.flatMap(({ reach = [] }) => reach),
  };
}
