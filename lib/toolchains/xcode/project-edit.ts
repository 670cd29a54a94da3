import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse } from "@bacons/xcode/json";
import { isTestFile, testCodeMatcher } from "@/lib/languages/test-files";
import { codeSpan } from "@/lib/platform/text";

type ProjectObject = Record<string, unknown> & { isa: string };
type Objects = Record<string, ProjectObject>;

/** The one list of each kind of object that registering a file adds to. */
const GROWING_LIST: Record<string, string> = {
  PBXGroup: "children",
  PBXSourcesBuildPhase: "files",
  PBXResourcesBuildPhase: "files",
};

/** Why a project.pbxproj edit is more than the registration of the new files, if it is. Order and comments are free. */
export function whyNotOnlyRegistered(oldText: string, newText: string, newFiles: string[]): string | undefined {
  const [old, now] = [oldText, newText].map(readProject);
  if (!old || !now) return "it cannot be read as an Xcode project";
  if (!isDeepStrictEqual({ ...old, objects: null }, { ...now, objects: null }))
    return "its format or root object changed";

  const fresh: Objects = Object.fromEntries(Object.entries(now.objects).filter(([id]) => !old.objects[id]));
  const fileOf = (object: ProjectObject | undefined): string | undefined => {
    const reference = object?.isa === "PBXBuildFile" ? fresh[String(object.fileRef)] : object;
    const tail = `/${path.posix.normalize(String(reference?.path)).replace(/^(\.\.\/)+/, "")}`;
    return reference?.isa === "PBXFileReference" ? newFiles.find((file) => `/${file}`.endsWith(tail)) : undefined;
  };

  for (const object of Object.values(fresh)) {
    const registers =
      object.isa === "PBXGroup"
        ? listOf(object, "children").every((id) => fresh[id])
        : fileOf(object) && !object.settings && !object.platformFilter && !object.platformFilters;
    if (!registers) return `it adds ${describe(object)}`;
  }
  for (const [id, before] of Object.entries(old.objects)) {
    const after = now.objects[id];
    if (!after) return `it removes ${describe(before)}`;
    if (isDeepStrictEqual(before, after)) continue;
    const list = GROWING_LIST[before.isa] ?? "";
    const [had, has] = [new Set(listOf(before, list)), new Set(listOf(after, list))];
    const gained = [...has].filter((entry) => !had.has(entry));
    const onlyGrew =
      isDeepStrictEqual({ ...before, [list]: null }, { ...after, [list]: null }) &&
      [...had].every((entry) => has.has(entry));
    if (!onlyGrew || !gained.every((entry) => fresh[entry])) return `it changes ${describe(before)}`;

    const target = Object.values(now.objects).find((object) => listOf(object, "buildPhases").includes(id));
    const stray = target && !isForTests(target) && gained.map((entry) => fileOf(fresh[entry])).find(belongsToTests);
    if (stray) return `it builds ${codeSpan(stray)} into ${describe(target)}, which is no test target`;
  }
  return undefined;
}

function readProject(text: string): { objects: Objects } | undefined {
  try {
    const project = parse(text) as unknown as { objects?: Objects };
    return project.objects && { ...project, objects: project.objects };
  } catch {
    return undefined;
  }
}

function listOf(object: ProjectObject, key: string): string[] {
  const list = object[key];
  return Array.isArray(list) ? list.map(String) : [];
}

function isForTests({ productType, name }: ProjectObject): boolean {
  return /\.(unit-test|ui-testing)$/.test(String(productType)) || /Test|Mock|Fake/.test(String(name));
}

/** Many apps build their `Mocks` folder into the app, for previews. Nothing from a test folder belongs there. */
function belongsToTests(file: string | undefined): boolean {
  return (
    file !== undefined && (isTestFile(file) || testCodeMatcher()(file.replace(/(Mocks?|Fakes|Stubs)\/|[^/]*$/g, "")))
  );
}

function describe({ isa, name, path: location }: ProjectObject): string {
  return codeSpan([isa, name ?? location].filter(Boolean).join(" "));
}
