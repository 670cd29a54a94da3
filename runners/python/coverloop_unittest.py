"""Does what `python -m unittest` does. It also takes --coverloop-report=FILE and --coverloop-shuffle=SEED."""

import json
import os
import random
import sys
import unittest
from time import perf_counter

OWN = dict(arg.split("=", 1) for arg in sys.argv[1:] if arg.startswith("--coverloop-"))


def shuffled(suite, chance):
    """Each level is shuffled apart, so that a class or a module is still set up only once."""
    members = [shuffled(each, chance) if isinstance(each, unittest.TestSuite) else each for each in suite]
    chance.shuffle(members)
    return type(suite)(members)


def is_case(test):
    """A module that cannot be imported and a failed setUpClass are reported as if they were tests."""
    return isinstance(test, unittest.TestCase) and type(test).__module__ != "unittest.loader"


class Result(unittest.TextTestResult):
    def startTestRun(self):
        super().startTestRun()
        self.met, self.took = {}, {}
        self.began = perf_counter()

    def startTest(self, test):
        self.began = perf_counter()
        super().startTest(test)

    def stopTest(self, test):
        super().stopTest(test)
        self.met[test.id()] = test
        self.took[test.id()] = (perf_counter() - self.began) * 1000

    def as_data(self):
        messages, errors = {}, []
        surprises = [(test, "It passed, but was expected to fail.") for test in self.unexpectedSuccesses]
        for test, message in self.failures + self.errors + surprises:
            # A subtest's failure belongs to its case.
            case = getattr(test, "test_case", test)
            if is_case(case):
                messages.setdefault(case.id(), []).append(message)
            else:
                errors.append(f"{test}\n{message}")
        skipped = {test.id() for test, _ in self.skipped}
        cases = [
            {
                "file": getattr(sys.modules.get(type(test).__module__), "__file__", None) or "",
                "name": name,
                "status": "failed" if name in messages else "skipped" if name in skipped else "passed",
                "message": "\n".join(messages.get(name, [])),
                "durationMs": self.took[name],
            }
            for name, test in self.met.items()
            if is_case(test)
        ]
        return {"cases": cases, "errors": errors}


class Runner(unittest.TextTestRunner):
    resultclass = Result

    def run(self, test):
        seed, report = OWN.get("--coverloop-shuffle"), OWN.get("--coverloop-report")
        result = super().run(shuffled(test, random.Random(seed)) if seed else test)
        if report:
            with open(report, "w", encoding="utf-8") as file:
                json.dump(result.as_data(), file)
        return result


def main(runner):
    sys.path[0] = os.getcwd()
    arguments = [arg for arg in sys.argv[1:] if not arg.startswith("--coverloop-")]
    unittest.main(module=None, argv=["python -m unittest", *arguments], testRunner=runner)


if __name__ == "__main__":
    main(Runner)
