import type { FileConventions, LayerConventions, LineSign } from "../conventions";

export const files: FileConventions = {
  // An `ABTests` folder or file is about experiments, and holds no tests.
  testFile: /(^|\/)[^/]*(?<!AB)Tests\/(.*\/)?[^/]*(Tests?|Spec)(\+[^/]+)?\.swift$|[^/](?<!(^|\/)AB)Tests\.swift$/,
  testAffix: /(Tests?|Spec)$/,
  testedFrom: [".m"],
  unmistakableTests: [/Tests?\.swift$/],
  endToEndTests: [/(?:^|\/)[^/]*UITests\//, /UITests\.swift$/],
  testFolders: [],
  appFolders: [],
  testSetupNames: [],
  loadedUnasked: [],
  indexNames: [],
  rootFolderNames: [],
  settingsFiles: [
    /^(Package(@.*)?|Project)\.swift$|^Package\.resolved$|^Podfile$|^project\.ya?ml$|^Info\.plist$/,
    /\.(xcconfig|xctestplan|xcscheme|pbxproj|entitlements|podspec)$/,
  ],
  buildScripts: [/^(Package|Project|Workspace|Dangerfile)\.swift$/],
};

const PRESENTATION_FOLDER =
  /(?:^|\/)(?:views?|view ?(?:related|models?|controllers?)|screens?|ui|presentation)\/(?!(?:.*\/)?data\/)/i;
const LIST_VIEW = /\b(?:UI|NS)(?:Table|Collection|Picker|Outline)View/;
const LIST_DATA_SOURCE = /\b(?:UI|NS)(?:Table|Collection|Picker|Outline)View(?:Controller)?(?:Diffable)?DataSource\b/;
const VIEW_DECLARATIONS = [
  /(?<!previews: )\bsome (?:View|Scene|WidgetConfiguration|ToolbarContent)\b/,
  /[:,] *(?:UI|NS)View(?:Controller)?Representable\b/,
  /\bstruct \w+(?:<.*>)? *: View\b/,
  /\b(?:class|@interface) \w+(?:<.*>)? *: *(?:UI|NS)(?:\w*View(?:Controller|Cell)?|(?:Hosting|Navigation|TabBar)Controller|Button|Label|Control|TextField)\b/,
];

/** In UIKit and AppKit, a "data source" often supplies the rows of a list view, which makes it UI. */
const suppliesListView: LineSign = {
  words: ["TableView", "CollectionView", "PickerView", "OutlineView"],
  holds(line, namedLayer) {
    if (namedLayer === "data_source") return LIST_VIEW.test(line);
    return !namedLayer && /\b(?:class|extension|@interface) /.test(line) && LIST_DATA_SOURCE.test(line);
  },
};

const declaresView: LineSign = {
  words: ["some ", "Representable", ": UI", ":UI", ": NS", ": View"],
  holds: (line) => VIEW_DECLARATIONS.some((declaration) => declaration.test(line)),
};

export const layers: LayerConventions = {
  neighbourExtensions: [".m", ".mm"],
  typePerFileExtensions: [".swift", ".m", ".mm", ".h"],
  dependencyFolders: [/Pods|Carthage|SourcePackages|checkouts|Tuist\/Dependencies|Xcode[^/]*\.app/],
  generatedPaths: [
    /(?:^|\/)(?:SwiftGen|Derived(?:Data|Sources)|\.build)\//,
    /(?:^|\/)Generated(?![A-Z]\w*(?:ViewModel|Repository|DataSource|View)\.)[^/]*\.swift$/,
    /(?:^|\/)resource_bundle_accessor\.swift$/,
    /\.graphql\.swift$|\+CoreData(?:Class|Properties)\.\w+$/,
  ],
  generators: ["swiftgen", "sourcery", "tuist"],
  testSupportPaths: [/(?:^|\/)(?:\w+Screenshots|Preview Content)\//, /[a-z]Tests\.mm?$/],
  testImports: ["XCTest", "Testing", "Quick", "Nimble"],
  repositoryPaths: [],
  isViewByName: () => undefined,
  mayFeedListView: (path) => /\.(?:swift|mm?)$/.test(path) && PRESENTATION_FOLDER.test(path),
  uiSigns: [suppliesListView],
  viewSigns: [declaresView],
};
