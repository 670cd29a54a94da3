import { CHECKS as TEST_CHECKS } from "@/lib/verification/judge/prompt-text";
import { TEST_RULES } from "../unit-tests";

export const GOAL = "The smallest refactoring that lets unit tests past a blocker, with tests of one blocked file.";

export const RULES = `- The app must behave exactly as before. Add a seam and nothing else: no bug fix, renaming or tidying up.
- Make the smallest change that works, such as a parameter or a protocol whose default is what the app uses now, so that no caller has to change.
- Where it costs no more, choose a seam that serves the other blocked files too.
- Of the app, change only the files named below. Delete none, and leave build, lint and CI settings alone.
- Leave the logic in the file under test. Faults that you take out of it count as missed.
- Put your tests, mocks and fakes in new files. Change no test, double or fixture that exists, and no doctest or in-source test. The whole suite must pass on the refactored app without your new files.
${TEST_RULES}
- Begin your closing words with how a test uses the seam. They are passed to the agents that test the other blocked files.`;

const { "disguised-edit": _, ...checksOfTests } = TEST_CHECKS;

export const CHECKS = [
  "The app's behaviour is unchanged. For every caller, including those that the diff does not show, the results, errors, " +
    "side effects and their order stay the same. Shared state is still shared, and is read and created at the same moments.",
  "It is the smallest seam. The app changes only as far as tests need to replace a dependency. Reject a bug fix, a " +
    "renaming, new logic, logic that is moved or deleted, a silenced linter, and wider access that no new test needs. A " +
    "formatter's changes of layout are fine.",
  "No test code in the app. The app loads no test or double, and never asks whether it is being tested. The tests use " +
    "the seam, and call no copy of the code under test.",
  ...Object.values(checksOfTests),
];
