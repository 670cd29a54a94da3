// Runs the checks side by side, and prints what each says when it ends.
import { execa } from "execa";

const CHECKS = [
  // TypeScript 7's compiler is several times as fast. Next.js and dependency-cruiser still need the API of version 6.
  ["node_modules/@typescript/native/bin/tsc"],
  ["depcruise", "app", "cli", "components", "lib", "worker"],
  ["biome", "check"],
  ["tsx", "scripts/route-types.ts", "--check"],
];

await Promise.all(
  CHECKS.map(async ([program, ...args]) => {
    const { all, failed, shortMessage } = await execa(program, args, { preferLocal: true, all: true, reject: false });
    if (all) console.log(all);
    if (!failed) return;
    console.error(shortMessage);
    process.exitCode = 1;
  }),
);
