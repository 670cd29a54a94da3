import { rm, symlink } from "node:fs/promises";
import path from "node:path";
import { packagePath } from "@/lib/platform/paths";
import { sha256 } from "@/lib/platform/secrets";
import type { Confined, Confinement, SandboxTool } from "./confinement";
import type { Access } from "./files/view";
import { isLoopback } from "./network/hosts";
import { portsByNetstat } from "./network/listening-ports";

/** A clause for one operation beats a later one for `file-read*`, so all of them name the same operation. */
const CLAUSES: Record<Access, string[]> = {
  write: ["allow file-read-data file-write*"],
  scratch: ["allow file-read-data file-write*"],
  read: ["allow file-read-data", "deny file-write*"],
  none: ["deny file-read-data file-write*"],
};

/** Each of these starts a program outside the sandbox, or hands out the user's data. */
const WAYS_AROUND = [
  "(deny lsopen appleevent-send job-creation user-preference-write)",
  '(deny mach-lookup (global-name-prefix "com.apple.pasteboard") (global-name-prefix "com.apple.metadata"))',
  '(deny mach-lookup (global-name "com.apple.nsurlsessiond") (global-name "com.apple.dnssd.service"))',
  // The keychain. TLS and codesign need its main service, so the programs that its items trust are kept out instead.
  '(deny mach-lookup (global-name "com.apple.secd") (global-name "com.apple.security.keychaind"))',
  '(deny mach-lookup (global-name "com.apple.security.agent") (global-name "com.apple.security.authhost"))',
];
const KEYCHAIN_READERS = '(literal "/usr/bin/security") (regex #"/git-credential-osxkeychain$")';
const XCODE_SERVICES = '(global-name-prefix "com.apple.CoreSimulator") (global-name-prefix "com.apple.testmanagerd")';
/** xcodebuild finds these by the user's account, whatever HOME says. */
export const SIMULATOR_FOLDERS = ["Library/Developer/CoreSimulator", "Library/Logs/CoreSimulator"];

export const seatbelt: SandboxTool = {
  name: "sandbox-exec",
  program: "sandbox-exec",
  probe: ["-p", "(version 1)(allow default)", "/bin/sh", "-c", ":"],
  howToInstall: () => "Put /usr/bin on the PATH.",
  howToMend: "Start Coverloop outside any other sandbox.",
  canStandBy: false,

  async confine(confinement: Confinement, env: Record<string, string>): Promise<Confined> {
    const { home, tmp, gateway } = confinement;
    const taken = await portsByNetstat();
    const proxyPort = await gateway?.listen();
    // Apple's tools ask the system for the home, temporary and cache folders. The suffix makes the last two their own.
    const suffix = `coverloop-${sha256(home).slice(0, 12)}`;
    // A socket's path has at most 104 bytes, so the temporary folder goes by a short link.
    const shortTmp = `/tmp/${suffix}`;
    await rm(shortTmp, { force: true });
    await symlink(tmp, shortTmp);
    const profile = [...fileClauses(confinement, suffix), ...networkClauses(confinement, taken, suffix)];
    return {
      args: ["-p", ["(version 1)", "(allow default)", ...processClauses(confinement), ...profile].join("\n")],
      env: {
        ...(proxyPort && gateway?.variables(proxyPort)),
        // Claude Code and zsh have variables of their own for it.
        ...{ TMPDIR: shortTmp, CLAUDE_CODE_TMPDIR: shortTmp, TMPPREFIX: `${shortTmp}/zsh` },
        CFFIXED_USER_HOME: home,
        DIRHELPER_USER_DIR_SUFFIX: suffix,
        PATH: `${packagePath("runners", "mac")}:${env.PATH}`,
      },
    };
  },
};

const under = (folder: string): string => `(subpath ${JSON.stringify(folder)})`;
const exactly = (file: string): string => `(literal ${JSON.stringify(file)})`;
const ownSystemFolders = (suffix: string): string =>
  `(regex #"^/private/var/folders/[^/]+/[^/]+/[TC0]/${suffix}(/|$)")`;

function processClauses({ usesXcode }: Confinement): string[] {
  return [
    "(deny process-info* signal)",
    "(allow process-info* signal (target same-sandbox))",
    // It holds other processes' arguments and environments.
    '(deny sysctl-read (sysctl-name-prefix "kern.procargs"))',
    ...WAYS_AROUND,
    ...(usesXcode ? [] : [`(deny mach-lookup ${XCODE_SERVICES})`]),
  ];
}

/** The last clause that fits wins. Names and sizes stay readable everywhere, since every path is resolved by them. */
function fileClauses({ view: { rules } }: Confinement, suffix: string): string[] {
  const writable = rules.filter(([, access]) => access === "write").map(([file]) => file);
  return [
    "(deny file-read-data file-write*)",
    `(allow file-read-data ${["/", ...new Set(writable.flatMap(parentsOf))].map(exactly).join(" ")})`,
    `(allow file-read-data file-write* ${under("/dev")} ${ownSystemFolders(suffix)})`,
    // The user's terminals.
    '(deny file-read-data file-write* (regex #"^/dev/ttys"))',
    '(allow file-read-data file-write* (require-all (regex #"^/dev/ttys") (extension "com.apple.sandbox.pty")))',
    ...rules.flatMap(([file, access]) => CLAUSES[access].map((clause) => `(${clause} ${under(file)})`)),
    `(deny file-read-data process-exec ${KEYCHAIN_READERS})`,
    // A link in the place of a writable folder would lead the next command's rule elsewhere.
    `(deny file-write-unlink ${writable.map(exactly).join(" ")})`,
  ];
}

function parentsOf(file: string): string[] {
  const parent = path.dirname(file);
  return parent === "/" ? [] : [parent, ...parentsOf(parent)];
}

/**
 * A Mac has one loopback for all, so a test's own server cannot be told from the host's. The ports that are taken when
 * the command starts are closed to it. A rule can name no other host, so a named port is open on every host.
 */
function networkClauses({ view, gateway, usesXcode }: Confinement, taken: number[], suffix: string): string[] {
  const ownFolders = view.rules.filter(([, access]) => access === "write").map(([folder]) => under(folder));
  const named = (gateway?.addresses ?? []).filter(({ port }) => port !== 80 && port !== 443);
  const local = named.filter(({ name }) => isLoopback(name)).map(({ port }) => port);
  const remote = named.filter(({ name }) => !isLoopback(name)).map(({ port }) => port);
  const sockets = [
    ...ownFolders,
    ownSystemFolders(suffix),
    ...(remote.length > 0 ? [exactly("/private/var/run/mDNSResponder")] : []),
    // xcodebuild talks to a simulator's test runner through one.
    ...(usesXcode ? ['(regex #"/com\\.apple\\.testmanagerd[^/]*\\.socket$")'] : []),
  ];
  return [
    "(deny network-outbound)",
    `(allow network-outbound ${sockets.join(" ")})`,
    '(allow network-outbound (remote ip "localhost:*"))',
    ...remote.map((port) => `(allow network-outbound (remote ip "*:${port}"))`),
    ...taken
      .filter((port) => !local.includes(port))
      .map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
  ];
}
