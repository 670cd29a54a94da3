import { readFile, realpath, writeFile } from "node:fs/promises";
import path from "node:path";
import { execa } from "execa";
import which from "which";
import { type Measurement, type Peer, type Subject, timed } from "./comparison";

/** By default it waits 15 seconds for a fault that loops. It also plants faults in logging, which the proof leaves out. */
const SETTINGS = "[mutmut]\nsource_paths=sample\ntimeout_multiplier=2.0\ndo_not_mutate_patterns=print\\(\n";
const DESCRIBE = `import importlib.metadata, platform, sysconfig
print(sysconfig.get_path("stdlib"), importlib.metadata.version("mutmut"), platform.python_version(), sep="\\n")`;

/** The mutmut on the PATH, on modules of the standard library of the Python beside it. Undefined if there is none. */
export async function findMutmut(): Promise<Peer | undefined> {
  const program = await which("mutmut").catch(() => null);
  if (!program) return undefined;
  const python = path.join(path.dirname(await realpath(program)), "python");
  const [library = "", version, pythonVersion] = (await execa({ lines: true })`${python} -c ${DESCRIBE}`).stdout;
  const subjectOf = (name: string): Subject => {
    const source = `sample/${name}.py`;
    return { name, copy: [path.join(library, `${name}.py`), source], source, test: `test_${name}.py` };
  };

  async function measure(cwd: string): Promise<Measurement> {
    await writeFile(path.join(cwd, "setup.cfg"), SETTINGS);
    const ms = await timed(() => execa({ cwd })`${program ?? ""} run`);
    await execa({ cwd })`${program ?? ""} export-cicd-stats`;
    const counts = JSON.parse(await readFile(path.join(cwd, "mutants/mutmut-cicd-stats.json"), "utf8"));
    return { caught: counts.killed + counts.timeout + counts.segfault, possible: counts.total, ms };
  }

  return {
    name: `mutmut ${version}, with Python ${pythonVersion}`,
    config: `commands:
  test: ${python} -m pytest {tests}
  coverage: ${python} -m coverage run --source=sample -m pytest {tests} && ${python} -m coverage lcov -o coverage/lcov.info
coverageReport: coverage/lcov.info
`,
    subjects: ["colorsys", "graphlib", "shlex"].map(subjectOf),
    measure,
  };
}
