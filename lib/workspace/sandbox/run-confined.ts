import { mkdirSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import path from "node:path";
import { secretMasker } from "@/lib/platform/mask";
import { packagePath } from "@/lib/platform/paths";
import { workerConfig } from "@/lib/settings/worker-config";
import { type ProcessResult, runProcess } from "../process";
import type { WorkingSandbox } from "./availability";
import type { Place, SandboxedOptions, SandboxedResult, Trusted } from "./confinement";
import { populateHome } from "./files/home";
import { ifPresent, isFolder } from "./files/paths";
import { programsNamedIn } from "./files/programs";
import { installedToolchains, isInstalledInto, isOwnFileOf } from "./files/toolchains";
import { give, viewFor } from "./files/view";
import { machineSettings } from "./network/machine-settings";
import { describeRefusal, hostsMissedIn } from "./network/refusals";
import { NO_REGISTRIES, registriesOf } from "./network/registries";
import { SIMULATOR_FOLDERS } from "./seatbelt";
import { atHome, runtimeOptions } from "./variables";

const DRIVES_XCODE = /xcodebuild|xcrun|tuist|fastlane|\{destination\}/;
const WROTE_OUTSIDE = /Read-only file system|\bEROFS\b|sandbox_apply|^bwrap: /im;
const ADVICE =
  "This ran in Coverloop's sandbox, which shows only the workspace and the toolchains. On the worker, " +
  "COVERLOOP_SANDBOX_READ and COVERLOOP_SANDBOX_WRITE name more folders.";

/** Works out what one command may reach, and runs it with no more than that. */
export async function runConfined(
  { tool, program }: WorkingSandbox,
  place: Place,
  trusted: Trusted | undefined,
  command: string[],
  options: SandboxedOptions,
): Promise<SandboxedResult> {
  const worker = workerConfig();
  const commands = trusted?.commands ?? [];
  const isSignedIn = options.registries === "signed-in";
  const registries = trusted ? await registriesOf(trusted) : NO_REGISTRIES;
  const machine = machineSettings(registries, options.registries);

  const [home, tmp] = [ownFolder(place, "home"), ownFolder(place, "tmp")];
  const usesXcode = process.platform === "darwin" && DRIVES_XCODE.test(commands.join());
  const named = programsNamedIn(commands);
  const checkout = await place.userCheckout?.();
  const toolchains = installedToolchains(options.env).filter((tool) => !isOwnFileOf(checkout, tool));
  const programs = [...named, ...(options.programs ?? []), ...machine.paths];
  const simulators = usesXcode ? SIMULATOR_FOLDERS.map((folder) => path.join(homedir(), folder)) : [];
  for (const folder of worker.writablePaths) ifPresent(() => mkdirSync(folder, { recursive: true }));
  const view = viewFor({
    tools: [...toolchains, ...programs],
    checkout,
    own: [
      ...give("read", [place.objects ?? "", ...ownPrograms()]),
      ...give("scratch", named.flatMap(viteFolderIn)),
      ...give("write", [place.root, home, tmp, ...simulators]),
      ...(options.rules ?? []),
    ],
  });
  const linked = toolchains.filter((folder) => !isInstalledInto(folder));
  const shown = [...linked, ...programs, ...worker.readablePaths, ...worker.writablePaths, ...simulators];
  const populate = (files: typeof machine.files): void =>
    populateHome(home, path.join(place.sandboxFolder, "links.json"), { shown, files });

  // A test has no proxy unless the worker names a host. That starts it sooner, and a proxy confuses libraries that mock HTTP.
  const hosts = [...worker.hosts, ...machine.hosts, ...(options.hosts ?? [])];
  const hasGateway = hosts.length > 0 || options.registries === "signed-in";
  const gateway = hasGateway
    ? new (await import("./network/gateway")).Gateway(
        hosts,
        options.proxy ? { url: options.proxy, except: [] } : machine.proxy,
      )
    : undefined;
  try {
    populate(machine.files);
    const usual = atHome(home, options.env, isSignedIn);
    const confined = await tool.confine({ view, home, tmp, notes: place.sandboxFolder, gateway, usesXcode }, usual);
    const env = { ...usual, ...confined.env, ...runtimeOptions({ ...usual, ...confined.env }) };
    const { args, onMessage } = confined;
    const own = { ...options, cwd: place.root, env, onMessage };
    // A command's own rules may name a folder that is made afresh for it. So is a link that lies directly in /tmp.
    const isMadeAfresh = options.rules || view.links.some(([link]) => path.dirname(link) === "/tmp");
    const result = await (place.standby && tool.canStandBy && !isMadeAfresh
      ? place.standby.run(program, args, command, own)
      : runProcess(program, [...args, ...command], own));

    const missed = await hostsMissedIn(result, gateway?.addresses ?? []);
    const refused = [...new Set([...(gateway?.refused ?? []), ...missed])];
    return withAdvice(
      result,
      refused.map((host) => secretMasker({ ...process.env, ...env })(describeRefusal(host))),
    );
  } finally {
    gateway?.close();
    if (isSignedIn) populate(machineSettings(NO_REGISTRIES).files);
  }
}

function ownFolder({ sandboxFolder }: Place, name: string): string {
  const folder = path.join(sandboxFolder, name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return realpathSync(folder);
}

/** The small programs of Coverloop's that run inside. */
function ownPrograms(): string[] {
  return [packagePath("runners"), path.dirname(createRequire(packagePath("package.json")).resolve("undici"))];
}

/** A setup command may link to packages that are installed elsewhere, and Vitest does not start unless it can write there. */
function viteFolderIn(folder: string): string[] {
  if (path.basename(folder) !== "node_modules" || !isFolder(path.join(folder, "vite"))) return [];
  const temporary = path.join(folder, ".vite-temp");
  ifPresent(() => mkdirSync(temporary));
  return [temporary];
}

function withAdvice(result: ProcessResult, refusals: string[]): SandboxedResult {
  const notes = [...refusals, ...(result.exitCode !== 0 && WROTE_OUTSIDE.test(result.output) ? [ADVICE] : [])];
  const output = notes.length > 0 ? `${[result.output.trimEnd(), ...notes].join("\n")}\n` : result.output;
  return { ...result, output, refusals };
}
