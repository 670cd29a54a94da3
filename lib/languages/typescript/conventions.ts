import type { FileConventions, LayerConventions, LineSign } from "../conventions";
import { anyOf } from "../patterns";

/** The files that Vitest and Jest run unless they are configured otherwise. */
export const TEST_FILE =
  /\.(test|spec)\.[cm]?[jt]sx?$|(^|\/)__tests__\/(?!(.*\/)?_*(fixtures|mocks|helpers|utils|support)_*[/.]).+$/;
/** AVA, Mocha and node:test also run a package's `test.js`. Among the sources, that name may be a command's. */
export const PACKAGE_TEST_FILE = /^(packages\/[^/]+\/)?test\.[cm]?[jt]s$/;
const DENO_TEST_FILE = /[^/](?<!(^|[/_])ab)_test\.[jt]sx?$/;
/** Usual with node:test, Mocha and Tape. Among the sources, `load-test.js` may be a feature. */
const HYPHENATED_TEST_FILE = /^(packages\/[^/]+\/)?tests?\/(.+\/)?(?!setup-)[^/]+-test\.[cm]?[jt]sx?$/;

export const files: FileConventions = {
  testFile: anyOf(TEST_FILE, PACKAGE_TEST_FILE, DENO_TEST_FILE, HYPHENATED_TEST_FILE),
  testAffix: /\.(test|spec)$|[-_]test$/,
  testedFrom: [],
  unmistakableTests: [/\.(test|spec)\.\w+$/],
  endToEndTests: [/(?:^|\/)cypress\//],
  testFolders: [],
  // In Next.js, a folder's name is part of a page's address.
  appFolders: [/(^|\/)app\/(?=(.*\/)?(page|route|layout)\.[jt]sx?$)/, /^(src\/)?pages\/(?=tests?\/)/],
  testSetupNames: [/^(vitest|jest)[.-]setup$/, /^setup-?[tT]ests$/],
  loadedUnasked: [/(^|\/)__mocks__\//],
  indexNames: ["index"],
  rootFolderNames: [],
  settingsFiles: [
    /\.config\.([cm]?[jt]s|json)$|^(vitest\.workspace|karma\.conf)\./,
    /^([jt]sconfig.*|package(-lock)?|biome|deno)\.jsonc?$|^pnpm-.*\.yaml$/,
  ],
  buildScripts: [/.\.config\.[cm]?[jt]s$/],
};

const SCRIPT = /\.[cm]?[jt]sx?$/;
/** A React hook is tested without a screen, even if its file also holds a provider. */
const HOOK = /(?:^|\/)use[-_A-Z][^/]*$/;
const QUOTED = /(?<!\w)(["'`])(?:\\.|(?!\1).)*\1|(?<=[(,=] ?)\/(?:\\.|[^/])+\/|\s\/\/ .*/g;
const TAG_END = /<\/[\w.]*>|\/>/;
/** In plain JavaScript, a tag may as well be HTML in a long string. These are not. */
const SURELY_JSX = /(?:\breturn|=>|[=(?]|&&) *<[\w>]|<\/?[A-Z][\w.]*(?: *\/>|.* \w+=\{)|\w=\{|<\/>/;
const BUILDS_ELEMENTS = anyOf(
  /\b(?:document|React)\.createElement\(|\.innerHTML *\+?= /,
  /\bextends +(?:HTML\w*Element|LitElement)\b|\bdefineComponent\(|^\s*@Component\(/,
);

const holdsJsx: LineSign = {
  words: ["</", "/>", "className="],
  holds(line, _, path) {
    if (!/\.(?:[cm]?js|[jt]sx)$/.test(path) || HOOK.test(path)) return false;
    const code = line.replace(QUOTED, '""');
    return /\sclassName=["{]/.test(code) || (TAG_END.test(code) && (path.endsWith("x") || SURELY_JSX.test(code)));
  },
};

const buildsElements: LineSign = {
  words: ["createElement", "innerHTML", "extends HTML", "LitElement", "defineComponent", "@Component"],
  holds: (line, namedLayer, path) =>
    !namedLayer && SCRIPT.test(path) && !HOOK.test(path) && BUILDS_ELEMENTS.test(line.replace(QUOTED, '""')),
};

export const layers: LayerConventions = {
  neighbourExtensions: [],
  typePerFileExtensions: [],
  dependencyFolders: [/node_modules|bower_components|\.yarn/],
  generatedPaths: [/\.d\.[cm]?ts$/],
  generators: [],
  testSupportPaths: [/(?:^|\/)cypress\//],
  testImports: [],
  repositoryPaths: [],
  isViewByName(path) {
    if (/\.(?:vue|svelte|astro|component\.ts|stories\.\w+)$/.test(path)) return true;
    // On a server, a file that is named as a view is plain code. So only its content makes it UI.
    return SCRIPT.test(path) ? false : undefined;
  },
  mayFeedListView: () => false,
  uiSigns: [],
  viewSigns: [holdsJsx, buildsElements],
};
