import { Command } from "commander";
import open from "open";
import { createAgent } from "@/lib/agents";
import { withAwaitedDatabase } from "../await-database";
import { enterDemoHome, prepareDemoHome } from "../demo-home";
import { openSample } from "../demo-sample";
import { addGeneratedHistory, needsGeneratedHistory } from "../history/add-generated-history";
import { interruption, limitTidyingUp } from "../interruption";
import type { LocalOptions } from "../local-repository";
import { agentOption, hostOption, portOption } from "../options";
import { printProgress } from "../output";
import { serveAll } from "../serve";
import { type Address, checkWebCanStart } from "../web-server";

interface Options extends Address, Pick<LocalOptions, "agent"> {
  open: boolean;
  history?: boolean;
  fresh?: boolean;
}

const NEXT_STEPS = `Approve a pull request, and coverage rises.
Then open "After the merge" and press "Commit a scripted bug", to see the merged tests catch a regression.`;

export const command = new Command("demo")
  .description("watch the loop work on a sample app; a later start carries on where you left off")
  .addOption(agentOption())
  .addOption(portOption())
  .addOption(hostOption())
  .option("--history", "add a generated iOS repository with eight months of history")
  .option("--fresh", "erase the earlier demo, and start from the beginning")
  .option("--no-open", "do not open the browser")
  .action(async (options: Options) => {
    const { agent } = options;
    await checkWebCanStart(options);
    if (agent) await createAgent({ kind: agent, model: null }, null).check();
    const home = await enterDemoHome();
    const signal = limitTidyingUp(interruption());
    const sample = await prepareDemoHome(home, options);

    await withAwaitedDatabase(signal, async () => {
      await openSample(sample, { agent, signal, onStep: printProgress });
      if (await needsGeneratedHistory({ isAskedFor: options.history })) {
        printProgress("Generating an iOS repository with eight months of history…");
        await addGeneratedHistory();
      }
      await serveAll(options, signal, async (link) => {
        printProgress(NEXT_STEPS);
        // Without a browser, the printed link is the way in.
        if (options.open) await open(link).catch(() => {});
      });
    }).catch((error) => {
      if (!signal.aborted) throw error;
    });
  });
