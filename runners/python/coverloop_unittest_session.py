"""Keeps unittest open between runs. Takes unittest's own arguments."""

import os
import sys
import unittest

import coverloop_unittest
from coverloop_forks import checkpoints, run


def key_of(test):
    file = getattr(sys.modules.get(type(test).__module__), "__file__", None)
    return "%s\n%s" % (os.path.relpath(file, ROOT) if file else "", test.id())


def wanted(suite):
    members = [wanted(each) if isinstance(each, unittest.TestSuite) else each for each in suite]
    return type(suite)(each for each in members if isinstance(each, unittest.TestSuite) or run.wants(key_of(each)))


class Result(unittest.TextTestResult):
    def count_failures(self):
        return len(self.failures) + len(self.errors) + len(self.unexpectedSuccesses)

    def startTest(self, test):
        super().startTest(test)
        self.failures_before = self.count_failures()
        run.case = key_of(test)

    def stopTest(self, test):
        super().stopTest(test)
        if coverloop_unittest.is_case(test) and self.count_failures() > self.failures_before:
            run.statuses[run.case] = "failed"
        elif coverloop_unittest.is_case(test) and not any(each is test for each, _ in self.skipped):
            run.statuses.setdefault(run.case, "passed")
        # What a class or a module sets up concerns all the cases.
        run.case = ""
        if run.should_stop():
            self.stop()

    def stopTestRun(self):
        run.is_broken = not self.wasSuccessful() and "failed" not in run.statuses.values()
        run.end()


class Runner(unittest.TextTestRunner):
    resultclass = Result

    def run(self, test):
        checkpoints.leave_last()
        self.failfast, self.verbosity = False, 0
        return super().run(wanted(test))


ROOT = os.getcwd()
checkpoints.leave()
try:
    coverloop_unittest.main(Runner)
finally:
    run.give_up()
