import { lstatSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import type { Server } from "node:net";
import path from "node:path";
import which from "which";
import { packagePath } from "@/lib/platform/paths";
import { shellQuote } from "../placeholders";
import { MESSAGE_DESCRIPTOR } from "../process";
import type { Confined, Confinement, SandboxTool } from "./confinement";
import { isFolder } from "./files/paths";
import { outermostFirst, type Rule, type View } from "./files/view";
import type { Gateway } from "./network/gateway";
import { type Address, isLoopback, isName } from "./network/hosts";

/** What root needs to unpack archives, drop to another user and nest a sandbox. None of them can undo a mount. */
const ROOT_KEEPS = ["CHOWN", "DAC_OVERRIDE", "FOWNER", "KILL", "SETFCAP", "SETGID", "SETUID"];

/** With namespaces of its own, a command cannot see the worker or the host's network, and nothing outlives it. */
const ISOLATION = [
  ...["--unshare-pid", "--unshare-ipc", "--unshare-net", "--dev", "/dev", "--proc", "/proc"],
  ...(process.getuid?.() === 0
    ? ["--cap-drop", "ALL", ...ROOT_KEEPS.flatMap((cap) => ["--cap-add", `CAP_${cap}`])]
    : []),
];

const INSTALL_COMMANDS = {
  "apt-get": "sudo apt-get install bubblewrap",
  dnf: "sudo dnf install bubblewrap",
  pacman: "sudo pacman -S bubblewrap",
  zypper: "sudo zypper install bubblewrap",
  apk: "sudo apk add bubblewrap",
};

/** Above the ports that Linux hands out, so that no test's server wants it. */
const PROXY_PORT = 61_080;
/** Lower ports take a privilege, so those hosts are reached through the proxy. */
const FIRST_PORT = 1024;

export const bubblewrap: SandboxTool = {
  name: "bubblewrap",
  program: "bwrap",
  probe: ["--ro-bind", "/", "/", ...ISOLATION, "/bin/sh", "-c", ":"],
  howToMend: "Allow user namespaces, as docs/security.md shows for containers and for Ubuntu.",
  canStandBy: true,

  howToInstall() {
    const found = Object.entries(INSTALL_COMMANDS).find(([manager]) => which.sync(manager, { nothrow: true }));
    return `Install it with \`${found?.[1] ?? INSTALL_COMMANDS["apt-get"]}\`.`;
  },

  async confine({ view, tmp, notes, gateway }: Confinement): Promise<Confined> {
    const entrance = gateway && entranceTo(gateway, notes);
    return {
      args: [...mountsOf(view, tmp), ...(entrance?.args ?? ["--"])],
      env: { TMPDIR: "/tmp", ...gateway?.variables(PROXY_PORT) },
      onMessage: entrance?.onMessage,
    };
  },
};

/** The root starts empty, so whatever no rule names is not there. */
function mountsOf(view: View, tmp: string): string[] {
  const rules = outermostFirst([["/var/tmp", "scratch"], ...mountPointsUnderTmp(view, tmp), ...view.rules]);
  const emptyFolders = rules.filter(([file, access]) => access === "none" && isFolder(file)).map(([file]) => file);
  return [
    ...rules.filter(([file]) => file === "/").flatMap(mountOf),
    ...ISOLATION,
    ...["--bind", tmp, "/tmp"],
    ...rules.filter(([file]) => file !== "/").flatMap(mountOf),
    ...view.links.flatMap(([link, target]) => ["--symlink", target, link]),
    ...["/", ...emptyFolders].flatMap((folder) => ["--remount-ro", folder]),
  ];
}

function mountOf([file, access]: Rule): string[] {
  if (access === "write") return ["--bind", file, file];
  if (access === "read") return ["--ro-bind", file, file];
  return access === "scratch" || isFolder(file) ? ["--tmpfs", file] : ["--ro-bind", "/dev/null", file];
}

/**
 * What is shown under /tmp needs a mount point in the sandbox's own temporary folder, where an earlier command may have
 * left a link for bubblewrap to follow. So such a link is removed, and all that is deeper goes on an empty file system.
 */
function mountPointsUnderTmp({ rules, links }: View, tmp: string): Rule[] {
  if (rules.some(([file]) => file === "/tmp")) return [];
  const tops = new Map<string, boolean>();
  for (const [file] of [...rules, ...links]) {
    const [, top, deeper] = file.match(/^\/tmp\/([^/]+)(\/.)?/) ?? [];
    if (top) tops.set(top, tops.get(top) || deeper !== undefined);
  }
  return [...tops].flatMap(([top, hasDeeper]): Rule[] => {
    const point = path.join(tmp, top);
    const [own, shown] = [point, `/tmp/${top}`].map((file) => lstatSync(file, { throwIfNoEntry: false }));
    // Removing a point that fits would unmount it in a command that is still running.
    const isFit = hasDeeper || shown?.isDirectory() ? own?.isDirectory() : shown?.isFile() && own?.isFile();
    if (!isFit) rmSync(point, { recursive: true, force: true });
    return hasDeeper ? [[`/tmp/${top}`, "none"]] : [];
  });
}

/**
 * The sandbox has a network of its own, with nothing on it. Before the command starts, a small program opens ports there
 * and hands them to the worker: one for the proxy, and one for each host that is named with a port, such as a database.
 */
function entranceTo(gateway: Gateway, notes: string): Omit<Confined, "env"> {
  const direct = gateway.addresses.filter(({ name, port }) => (isLoopback(name) || isName(name)) && port >= FIRST_PORT);
  const names = [...new Set(direct.map(({ name }) => name).filter((name) => !isLoopback(name)))];
  const standInFor = (name: string): string => `127.61.0.${names.indexOf(name) + 1}`;
  const ports: { host: string; port: number; leadsTo?: Address }[] = [
    { host: "127.0.0.1", port: PROXY_PORT },
    ...direct.flatMap((address) => {
      const { name, port } = address;
      const hosts = name === "localhost" ? ["127.0.0.1", "::1"] : [isLoopback(name) ? name : standInFor(name)];
      return hosts.map((host) => ({ host, port, leadsTo: address }));
    }),
  ];

  const mounts: string[] = [];
  if (names.length > 0) {
    const hostsFile = path.join(notes, "hosts");
    const lines = names.map((name) => `${standInFor(name)} ${name}\n`);
    writeFileSync(hostsFile, lines.join("") + readFileSync("/etc/hosts", "utf8"));
    mounts.push("--ro-bind", hostsFile, realpathSync("/etc/hosts"));
  }
  const listen = [process.execPath, packagePath("runners", "listen.cjs"), JSON.stringify(ports)].map(shellQuote);
  const script = [
    // With certificates to load, Node takes longer to start than all the rest.
    `NODE_OPTIONS= NODE_EXTRA_CA_CERTS= ${listen.join(" ")} </dev/null || exit 125`,
    "unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE",
    `exec "$@" ${MESSAGE_DESCRIPTOR}>&-`,
  ];
  return {
    args: [...mounts, "--", "/bin/sh", "-c", script.join("\n"), "sh"],
    onMessage: (index, server) => gateway.serve(server as Server, ports[Number(index)]?.leadsTo),
  };
}
