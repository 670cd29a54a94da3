import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, it, vi } from "vitest";
import { parseRepositoryConfig } from "@/lib/settings/repository-config";
import { temporaryFolder, writeFiles } from "@/tests/support/folders";
import { gitRepository } from "@/tests/support/git";
import { changedFiles } from "./changes";
import { Commands } from "./commands";
import { Mirror } from "./mirror";
import { withWorkspace } from "./workspace";

function addSubmodule(parent, child, folder) {
  parent.git(
    "-c",
    "protocol.file.allow=always",
    "submodule",
    "add",
    path.relative(parent.folder, child.folder),
    folder,
  );
  return parent.commit({});
}

it("checks nested submodules out at their pinned commits, and keeps edits in them out of the change", async () => {
  const [app, kit, core] = ["app", "kit", "core"].map((name) => gitRepository({ [`${name}.txt`]: "pinned" }));
  addSubmodule(kit, core, "Core");
  const tip = addSubmodule(app, kit, "Vendor/Some Kit");
  kit.commit({ "kit.txt": "newer" });
  const mirror = new Mirror(temporaryFolder(), async () => ({ url: app.folder }));
  await mirror.fetch();

  await withWorkspace(mirror, async (workspace) => {
    const read = (file) => readFileSync(path.join(workspace.root, "Vendor/Some Kit", file), "utf8");
    await workspace.checkout(tip);
    expect([read("kit.txt"), read("Core/core.txt")]).toEqual(["pinned", "pinned"]);

    writeFiles(workspace.root, { "Vendor/Some Kit/kit.txt": "edited" });
    expect(await changedFiles(mirror.git, tip, await workspace.snapshot())).toEqual([]);
    await workspace.checkout(tip);
    expect(read("kit.txt")).toBe("pinned");
  });
});

it.each(["a link", "nothing"])("restores a submodule in whose place an agent left %s", async (left) => {
  const [app, kit] = ["app", "kit"].map((name) => gitRepository({ [`${name}.txt`]: "pinned" }));
  const tip = addSubmodule(app, kit, "Kit");
  const mirror = new Mirror(temporaryFolder(), async () => ({ url: app.folder }));
  await mirror.fetch();
  const outside = temporaryFolder();
  writeFiles(outside, { "mine.txt": "" });

  await withWorkspace(mirror, async (workspace) => {
    const folder = path.join(workspace.root, "Kit");
    await workspace.checkout(tip);
    rmSync(folder, { recursive: true });
    if (left === "a link") symlinkSync(outside, folder);
    await workspace.snapshot();
    await workspace.checkout(tip);

    expect([readdirSync(folder).includes("kit.txt"), readdirSync(outside)]).toEqual([true, ["mine.txt"]]);
  });
});

it("shows the credentials for private dependencies to setup alone", async () => {
  vi.stubEnv("PODS_TOKEN", "made-up");
  vi.stubEnv("COVERLOOP_SETUP_ENV", "PODS_TOKEN");
  const { folder } = gitRepository({});
  const mirror = new Mirror(temporaryFolder(), async () => ({ url: folder }));
  await mirror.fetch();
  const config = parseRepositoryConfig('commands:\n  setup: test "$PODS_TOKEN"\n  test: test "$PODS_TOKEN"', "test");

  const passed = await withWorkspace(mirror, async (workspace) => {
    const commands = new Commands(workspace, config, { timeoutMs: 60_000, trustedCommit: "main" });
    return [(await commands.run("setup")).passed, (await commands.run("test")).passed];
  });
  vi.unstubAllEnvs();

  expect(passed).toEqual([true, false]);
});
