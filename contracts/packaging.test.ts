import { chmodSync, cpSync, readFileSync, realpathSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { serve } from "@/e2e/support/app";
import { packagePath } from "@/lib/platform/paths";
import { temporaryFolder, writeFiles } from "@/tests/support/folders";
import { scriptedAgent } from "@/tests/support/scripted-agent";
import { GOOD_TEST, SOURCE, TEST, tinyApp } from "@/tests/support/tiny-app";

const NOBODY = { uid: 65534, gid: 65534 };
const isRoot = process.getuid() === 0;
// Without root there is no other user to be.
const USERS = isRoot ? { root: {}, "an ordinary user": NOBODY } : { "this user": {} };
// What npm hands its own scripts would steer the installs below.
const outsideNpm = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name)),
);
const npm = (args, cwd) => execa("npm", args, { cwd, env: outsideNpm, extendEnv: false });

/** Each installs into the folder, and returns the program. */
const INSTALLS = {
  // Here the dependencies lie beside the package. A global install has them inside it.
  async "npm pack"(folder) {
    const { stdout } = await npm(["pack", "--pack-destination", folder], packagePath());
    writeFiles(folder, { "package.json": "{}" });
    await npm(["install", `./${stdout.split("\n").at(-1)}`], folder);
    return path.join(folder, "node_modules", ".bin", "coverloop");
  },
  // Takes what is committed.
  async "a git address"(folder) {
    await npm(["install", "--global", "--prefix", folder, `git+${pathToFileURL(packagePath())}`], folder);
    return path.join(folder, "bin", "coverloop");
  },
};

/** An empty home and the given folders, all of them the user's own. */
async function homeOf(user, ...folders) {
  const home = temporaryFolder();
  if (user.uid) await execa("chown", ["-R", `${user.uid}:${user.gid}`, home, ...folders]);
  const env = {
    ...outsideNpm,
    HOME: home,
    npm_config_registry: (await npm(["config", "get", "registry"], home)).stdout,
    npm_config_cache: undefined,
    XDG_CACHE_HOME: undefined,
    COVERLOOP_HOME: path.join(home, "coverloop"),
  };
  return { ...user, env, extendEnv: false, cwd: home };
}

it("packs the deployment files, but not the secrets kept beside them", async () => {
  const folder = temporaryFolder();
  const { name, version, files } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  cpSync(packagePath("deploy"), path.join(folder, "deploy"), { recursive: true });
  writeFiles(folder, { "package.json": JSON.stringify({ name, version, files }), "deploy/.env": "KEY=made-up\n" });

  const { stdout } = await npm(["pack", "--dry-run", "--json"], folder);

  expect(stdout).toContain('"deploy/compose.yml"');
  expect(stdout).not.toContain('"deploy/.env"');
});

describe.each(Object.keys(INSTALLS))("installed from %s", (source) => {
  let program = "";
  beforeAll(async () => {
    const folder = temporaryFolder();
    program = await INSTALLS[source](folder);
    chmodSync(folder, 0o755);
  }, 1_800_000);

  it("brings the AWS SDK in the versions of the lockfile, whatever the registry has today", () => {
    const { packages } = JSON.parse(readFileSync(packagePath("package-lock.json"), "utf8"));
    const folders = Object.keys(packages).filter((folder) => /@(aws-sdk|smithy)\//.test(folder));
    const installed = (folder) =>
      JSON.parse(readFileSync(path.join(realpathSync(program), "../..", folder, "package.json"), "utf8")).version;

    expect(folders).toContain("node_modules/@aws-sdk/core");
    expect(folders.map(installed)).toEqual(folders.map((folder) => packages[folder].version));
  });

  describe.each(Object.entries(USERS))("as %s", (_, user) => {
    it("runs a batch", async () => {
      const app = tinyApp();
      const agent = scriptedAgent({ write: [{ files: { [TEST]: GOOD_TEST } }] });
      const options = await homeOf(user, app.folder, path.dirname(agent.command.split(" ")[1]));

      const { stdout } = await execa(program, ["run", app.folder, "--agent-command", agent.command, "--json"], options);

      expect(JSON.parse(stdout).runs).toMatchObject([{ path: SOURCE, outcome: "opened" }]);
    });

    it("serves the demo, and sets its agent to work", async () => {
      const options = await homeOf(user);
      const demo = await serve(["demo", "--no-open"], { ...options, program, home: options.env.COVERLOOP_HOME });
      onTestFinished(demo.stop);

      const page = await (await fetch(`${demo.origin}/sign-in`)).text();
      const script = await fetch(new URL(page.match(/src="(\/_next\/static[^"]+)"/)[1], demo.origin));
      expect(script.status).toBe(200);
      expect((await fetch(`${demo.origin}/api/health`)).status).toBe(200);
      expect((await fetch(`${demo.origin}/api/v1/me`)).status).toBe(401);
      const shop = path.join(options.env.COVERLOOP_HOME, "demo", "shop");
      expect(readFileSync(path.join(shop, ".gitignore"), "utf8")).toContain("node_modules");
      // What follows is the same as in a clone, where e2e/demo.spec.ts walks it.
      const written = async () =>
        (await execa("find", [path.dirname(shop), "-name", "cart-view-model.test.ts"])).stdout;
      await expect.poll(written, { timeout: 300_000, interval: 1000 }).toContain("/checkout/test/");
    });
  });
});
