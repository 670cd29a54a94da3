import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { expect, it } from "vitest";
import { parseRepositoryConfig } from "@/lib/settings/repository-config";
import { temporaryFolder, writeFiles } from "@/tests/support/folders";
import { gitRepository } from "@/tests/support/git";
import { changedFiles } from "./changes";
import { Commands } from "./commands";
import { Mirror } from "./mirror";
import { withWorkspace } from "./workspace";

async function mirrored(files) {
  const repository = gitRepository(files);
  const mirror = new Mirror(temporaryFolder(), async () => ({ url: repository.folder }));
  await mirror.fetch();
  return { ...repository, mirror, tip: await mirror.requireTip("main") };
}

it("resets the sources between leases and keeps the build caches", async () => {
  const { mirror, tip } = await mirrored({ "a.txt": "one", ".gitignore": "build/\n" });
  const first = await withWorkspace(mirror, async (workspace) => {
    await workspace.checkout(tip);
    writeFiles(workspace.root, { "a.txt": "two", "new.txt": "", "build/cache": "warm" });
    return workspace.root;
  });

  await withWorkspace(mirror, (workspace) => workspace.checkout(tip));

  expect(readFileSync(path.join(first, "a.txt"), "utf8")).toBe("one");
  expect(existsSync(path.join(first, "new.txt"))).toBe(false);
  expect(readFileSync(path.join(first, "build/cache"), "utf8")).toBe("warm");
});

it("leases a workspace to one run at a time", async () => {
  const { mirror } = await mirrored({ "a.txt": "" });

  const roots = await withWorkspace(mirror, (outer) =>
    withWorkspace(mirror, async (inner) => [outer.root, inner.root]),
  );

  expect(roots[0]).not.toBe(roots[1]);
});

it("takes files from a workspace without running a hook or setting that was planted there", async () => {
  const { mirror, tip } = await mirrored({ "a.txt": "one" });
  const marker = path.join(temporaryFolder(), "ran");

  const changes = await withWorkspace(mirror, async (workspace) => {
    await workspace.checkout(tip);
    writeFiles(workspace.root, {
      "a.txt": "two",
      ".gitattributes": "* filter=planted\n",
      ".git/config": `[core]\nfsmonitor = touch ${marker}\n[filter "planted"]\nclean = touch ${marker}\n`,
      ".git/hooks/post-index-change": `#!/bin/sh\ntouch ${marker}\n`,
    });
    chmodSync(path.join(workspace.root, ".git/hooks/post-index-change"), 0o755);
    const tree = await workspace.snapshot();
    await workspace.checkout(tip);
    return changedFiles(mirror.git, tip, tree);
  });

  expect(changes.map((change) => change.path)).toEqual([".gitattributes", "a.txt"]);
  expect(existsSync(marker)).toBe(false);
});

it.each([
  [["a/b/one.txt"]],
  [["a/b/new/deep.txt", "a/b/two.txt"]],
  [["a/b/one.txt", "a/bc/new.txt"]],
  [["a/[b]/new.txt"]],
  [["a/größe/new.txt"]],
  [["a/b/one.txt", "top.txt"]],
  [["build/tracked.txt"]],
  [[]],
])("takes all that was written to %j", async (paths) => {
  const { mirror, tip } = await mirrored({ "a/b/one.txt": "", "a/b/two.txt": "", "build/tracked.txt": "" });

  const changes = await withWorkspace(mirror, async (workspace) => {
    await workspace.checkout(tip);
    writeFiles(path.dirname(workspace.root), { caches: "build/\n" });
    writeFiles(workspace.root, Object.fromEntries(paths.map((file) => [file, "written"])));
    return changedFiles(mirror.git, tip, await workspace.snapshot());
  });

  expect(changes.map((change) => change.path)).toEqual(paths);
});

it("sees that a folder is gone when an ignored link has taken its place", async () => {
  const { mirror, tip } = await mirrored({ "a/b/c/one.txt": "", "d/c/two.txt": "" });

  const changes = await withWorkspace(mirror, async (workspace) => {
    await workspace.checkout(tip);
    writeFiles(path.dirname(workspace.root), { caches: "a/b\n" });
    rmSync(path.join(workspace.root, "a/b"), { recursive: true });
    symlinkSync("../d", path.join(workspace.root, "a/b"));
    return changedFiles(mirror.git, tip, await workspace.snapshot());
  });

  expect(changes).toMatchObject([{ path: "a/b/c/one.txt", status: "deleted" }]);
});

it("runs setup again only when a lockfile changes", async () => {
  const { mirror, tip, commit } = await mirrored({ "package-lock.json": "1" });
  const commits = [tip, commit({ "a.txt": "" }), commit({ "package-lock.json": "2" })];
  await mirror.fetch();
  const config = parseRepositoryConfig("commands: {setup: cat package-lock.json, test: 'true'}", "test");
  const outputs = [];

  for (const head of commits) {
    const options = { timeoutMs: 60_000, trustedCommit: head, onResult: ({ output }) => outputs.push(output) };
    await withWorkspace(mirror, (workspace) => new Commands(workspace, config, options).prepare(head));
  }

  expect(outputs).toEqual(["1", "2"]);
});

it("never pushes over a commit that it has not seen", async () => {
  const { mirror, tip, git, commit } = await mirrored({ "a.txt": "" });
  git("switch", "--quiet", "--create", "topic");
  const theirs = commit({ "b.txt": "" });
  git("switch", "--quiet", "main");

  expect(await mirror.push("topic", null, tip)).toBe(false);
  expect(git("rev-parse", "topic")).toBe(theirs);
});

it("gets over a lock that a killed git left, and respects a fresh one", async () => {
  const { mirror, commit } = await mirrored({ "a.txt": "" });
  const next = commit({ "b.txt": "" });
  writeFiles(mirror.gitFolder, { "refs/heads/main.lock": "" });
  for (const _ of [1, 2]) await expect(mirror.fetch()).rejects.toThrow("main.lock");

  utimesSync(path.join(mirror.gitFolder, "refs/heads/main.lock"), 0, 0);
  await mirror.fetch().catch(() => mirror.fetch());

  expect(await mirror.tipOf("main")).toBe(next);
});

it("gives up on a server that has gone silent", async () => {
  const server = createServer((socket) => socket.on("error", () => {}).resume()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/shop.git`;
  const mirror = new Mirror(temporaryFolder(), async () => ({ url, env: { GIT_HTTP_LOW_SPEED_TIME: "1" } }));

  await expect(mirror.fetch()).rejects.toThrow("too slow");
  server.close();
});

it("leaves nothing loose after a repack, which would call for the next one", async () => {
  const { mirror } = await mirrored({ "a.txt": "" });
  const unreachable = await mirror.git.run(["hash-object", "-w", "--stdin"], { input: "a rejected round" });

  await mirror.git.run(["gc", "--quiet"]);

  expect(await mirror.git.run(["count-objects"])).toMatch(/^0 objects/);
  expect(await mirror.git.run(["cat-file", "blob", unreachable])).toBe("a rejected round");
});
