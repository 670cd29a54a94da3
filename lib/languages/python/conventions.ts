import type { FileConventions, LayerConventions, LineSign } from "../conventions";

export const files: FileConventions = {
  // These are the files that pytest and unittest collect unless they are configured otherwise.
  testFile: /(^|\/)(test_[^/]+|[^/]+_test|tests)\.py$/,
  testAffix: /^test_|_test$/,
  testedFrom: [],
  unmistakableTests: [/(^|\/)test_[^/]+\.py$/],
  endToEndTests: [],
  testFolders: [],
  appFolders: [],
  testSetupNames: [/^conftest$/],
  loadedUnasked: [/(^|\/)conftest\.py$/],
  indexNames: ["__init__"],
  rootFolderNames: [],
  settingsFiles: [
    /^(pytest|tox|mypy)\.ini$|^(pyproject|ruff|pytest)\.toml$|^setup\.cfg$|^pylintrc$|^pyrightconfig\.jsonc?$/,
    /^requirements.*\.txt$|^(noxfile|sitecustomize)\.py$/,
  ],
  buildScripts: [/^setup\.py$/],
};

/** A class that extends a widget of Qt, Tkinter, wxPython or GTK. */
const WIDGET =
  /^\s*class \w+\(.*\b(?:Q(?:\w*(?:Widget|Window|Dialog|View|Button)|Frame|Label)|(?:t?tk|tkinter|wx|Gtk)\.\w*(?:Tk|Toplevel|Frame|Canvas|Panel|Dialog|Window|Box))\b/;

const declaresWidget: LineSign = {
  words: ["(Q", "(tk", "(ttk", "(wx", "(Gtk"],
  holds: (line, _, path) => path.endsWith(".py") && WIDGET.test(line),
};

export const layers: LayerConventions = {
  neighbourExtensions: [],
  typePerFileExtensions: [],
  dependencyFolders: [/(?:site|dist)-packages|\.?venv|\.tox/],
  generatedPaths: [/_pb2(?:_grpc)?\.\w+$/],
  generators: ["django"],
  testSupportPaths: [],
  testImports: [],
  repositoryPaths: [/(?:^|\/)repositories\.py$/],
  // In Django and Flask, a view answers requests. So only its content makes a file UI.
  isViewByName: (path) => (path.endsWith(".py") ? false : undefined),
  mayFeedListView: () => false,
  uiSigns: [],
  viewSigns: [declaresWidget],
};
