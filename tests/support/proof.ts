import { readFileSync } from "node:fs";
import path from "node:path";
import { parseRepositoryConfig } from "@/lib/settings/repository-config";
import { Settings } from "@/lib/settings/settings";
import { prove } from "@/lib/verification/proof/prove";
import { Commands } from "@/lib/workspace/commands";
import { Mirror } from "@/lib/workspace/mirror";
import { withWorkspace } from "@/lib/workspace/workspace";
import { temporaryFolder } from "./folders";
import { CONFIG } from "./tiny-app";

/** Commits the change to the app and proves it, with no repeat runs unless `verification` asks for them. */
export async function proveChange(app, change, { source, commands, modules, verification, ...request }) {
  const revisions = { base: app.git("rev-parse", "HEAD"), head: app.commit(change) };
  const config = parseRepositoryConfig(`${CONFIG}modules: ${JSON.stringify(modules ?? [])}`, "config");
  Object.assign(config.commands, commands);
  const settings = Settings.parse({ verification: { repeats: 1, ...verification } });
  const mirror = new Mirror(temporaryFolder(), async () => ({ url: app.folder }));
  await mirror.fetch();
  return withWorkspace(mirror, async (workspace) => {
    const results = [];
    const runner = new Commands(workspace, config, {
      timeoutMs: 600_000,
      trustedCommit: revisions.base,
      source,
      onResult: (result) => results.push(result),
    });
    const verdict = await prove({
      commands: runner,
      settings,
      ...revisions,
      sources: [source],
      onStep() {},
      ...request,
    });
    const ran = results.map(({ name }) => name);
    const sourceAfter = ran.length > 0 && readFileSync(path.join(workspace.root, source), "utf8");
    return {
      ...verdict,
      codes: verdict.failures.map(({ code }) => code),
      ran,
      results,
      sourceAfter,
      root: workspace.root,
    };
  });
}

/** A coverage command that runs no test. Its report rules out no line, so every fault is tried. */
export function coverageOfAnyLine(source) {
  return `printf 'SF:${source}\\nDA:1,1\\nend_of_record\\n' > lcov.info`;
}
