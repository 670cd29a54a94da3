import { shellQuote } from "@/lib/workspace/placeholders";

/** Does what `python -m unittest` does, and writes JUnit XML to the file that its first argument names. */
const PROGRAM = `
import sys, time, unittest, xml.etree.ElementTree as xml
report, suite, clock = sys.argv.pop(1), xml.Element("testsuite"), time.perf_counter
class Result(unittest.TextTestResult):
    def startTest(self, test):
        self.began = clock(), len(self.failures), len(self.errors), len(self.skipped)
        super().startTest(test)
    def stopTest(self, test):
        super().stopTest(test)
        start, failures, errors, skips = vars(self).pop("began", (clock(), len(self.failures), len(self.errors), -1))
        case = xml.SubElement(suite, "testcase", name=test.id(), time=f"{clock() - start:.6f}")
        for _, message in self.failures[failures:] + self.errors[errors:]:
            xml.SubElement(case, "failure").text = message
        if self.skipped[skips:] and len(case) == 0:
            xml.SubElement(case, "skipped")
class Runner(unittest.TextTestRunner):
    resultclass = Result
result = unittest.main(module=None, testRunner=Runner, exit=False).result
xml.ElementTree(suite).write(report, encoding="utf-8")
sys.exit(not result.wasSuccessful())
`;

const CALL = /^(?<python>.*?python[\d.]*) (?:-m coverage run .*?)?-m unittest(?<options>[^&|;]*)/;

/** unittest writes no report. Of a coverage command, only the way in which it finds the tests is kept. */
export function withCiReport(command: string, file: string): string | undefined {
  const { python, options = "" } = command.match(CALL)?.groups ?? {};
  return python && `${python} -c ${shellQuote(PROGRAM)} ${file}${options.trimEnd()}`;
}
