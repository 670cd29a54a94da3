import type { FileConventions, LayerConventions } from "../conventions";

export const files: FileConventions = {
  testFile:
    /^(?!(.*\/)?src\/(main|\w+Main)\/)(.*\/)?(src\/(test([A-Z]\w*)?|\w+Test([A-Z]\w*)?)|tests?)\/(.*\/)?[^/]*(Tests?|Spec)\.kt$/,
  testAffix: /(Tests?|Spec)$/,
  testedFrom: [".java"],
  unmistakableTests: [/Tests?\.kt$/],
  endToEndTests: [],
  // Gradle's source sets, such as `src/testDemo` and `src/androidTest`.
  testFolders: [/(^|\/)src\/(test[A-Z]\w*|[a-z]\w*Test([A-Z]\w*)?)\//],
  appFolders: [/(^|\/)src\/(main|\w+Main)\//],
  testSetupNames: [],
  loadedUnasked: [],
  indexNames: [],
  rootFolderNames: ["java", "kotlin"],
  settingsFiles: [
    /\.(gradle|gradle\.kts)$/,
    /^(gradle|junit-platform)\.properties$|^(pom|lint|detekt.*)\.(xml|ya?ml)$/,
  ],
  buildScripts: [],
};

const ANDROID_UI_SUFFIX = / (?:activity|fragment|dialog|composable)$/;

export const layers: LayerConventions = {
  neighbourExtensions: [".java"],
  typePerFileExtensions: [".kt", ".java"],
  dependencyFolders: [/\.gradle|\.m2/],
  generatedPaths: [
    /(?:^|\/)(?:BuildConfig\.\w+|R\.java)$/,
    /_(?:Factory|MembersInjector|HiltModules|Impl)\.(?:java|kt)$/,
  ],
  generators: [],
  testSupportPaths: [
    /(?:^|\/)(?:macrobenchmarks?|src\/test[A-Z]\w*)\//,
    /(?:^|\/)[\w-]+-test(?:ing)?\/src\//,
    /[a-z]Tests\.java$/,
  ],
  testImports: ["org.junit", "kotlin.test", "io.mockk", "io.kotest"],
  repositoryPaths: [],
  isViewByName: (path, words) => (/\.(?:kt|java)$/.test(path) && ANDROID_UI_SUFFIX.test(words) ? true : undefined),
  mayFeedListView: () => false,
  uiSigns: [],
  viewSigns: [{ words: ["@Composable"], holds: (line) => /^\s*(?:@\w+ +)*@Composable\b/.test(line) }],
};
