import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { runSync } from "../run-sync";

export const FOLDER_MODE = "40000";

/** Objects that git had to read from a pack. */
const packed = new Map();

/** Reads and writes git's loose objects. Starting git for each one would be most of what the stand-in costs. */
export class Objects {
  constructor(gitFolder) {
    this.gitFolder = gitFolder;
  }

  fileOf(oid) {
    return path.join(this.gitFolder, "objects", oid.slice(0, 2), oid.slice(2));
  }

  read(type, oid) {
    if (!existsSync(this.fileOf(oid))) {
      if (!packed.has(oid)) packed.set(oid, runSync("git", ["--git-dir", this.gitFolder, "cat-file", type, oid]));
      return packed.get(oid);
    }
    const object = inflateSync(readFileSync(this.fileOf(oid)));
    return object.subarray(object.indexOf(0) + 1);
  }

  write(type, content) {
    const object = Buffer.concat([Buffer.from(`${type} ${Buffer.byteLength(content)}\0`), Buffer.from(content)]);
    const oid = createHash("sha1").update(object).digest("hex");
    // git may be serving a fetch meanwhile, and must not find half a file.
    const draft = path.join(this.gitFolder, "draft");
    mkdirSync(path.dirname(this.fileOf(oid)), { recursive: true });
    writeFileSync(draft, deflateSync(object));
    renameSync(draft, this.fileOf(oid));
    return oid;
  }

  readCommit(oid) {
    const [headers] = this.read("commit", oid).toString().split("\n\n");
    return {
      tree: headers.match(/^tree (\w+)/)[1],
      parents: headers.match(/(?<=^parent )\w+/gm) ?? [],
      email: headers.match(/^author .*<(.*)>/m)[1],
    };
  }

  /** Returns `{ mode, oid }` by name. */
  readTree(oid) {
    const entries = new Map();
    for (let rest = oid ? this.read("tree", oid) : []; rest.length > 0; ) {
      const end = rest.indexOf(0);
      const [, mode, name] = rest.toString("utf8", 0, end).match(/^(\d+) (.*)$/s);
      entries.set(name, { mode, oid: rest.toString("hex", end + 1, end + 21) });
      rest = rest.subarray(end + 21);
    }
    return entries;
  }

  writeTree(entries) {
    const sortKey = ([name, { mode }]) => Buffer.from(mode === FOLDER_MODE ? `${name}/` : name);
    const lines = [...entries]
      .sort((first, second) => Buffer.compare(sortKey(first), sortKey(second)))
      .flatMap(([name, { mode, oid }]) => [Buffer.from(`${mode} ${name}\0`), Buffer.from(oid, "hex")]);
    return this.write("tree", Buffer.concat(lines));
  }
}
