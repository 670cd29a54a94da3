"""Keeps a test runner open, and forks it for each run. lib/toolchains/session.ts describes the messages.

The runner leaves a copy of itself at each checkpoint on its way to the tests, and a run starts from the last copy that has
not reached its fault. For most faults, that one has collected the tests. Those that are reached while the sources are imported
need an earlier one.
"""

import builtins
import gc
import json
import os
import random
import resource
import sys
from time import CLOCK_MONOTONIC, clock_gettime

from coverloop_frames import is_recursing, read_scope

# A shorter time off the processor is usual on a quiet machine too.
MOST_DELAY_SECONDS = 0.01
# Before a run is ended at its step limit, it takes so many more steps, to show where the code is busy and what it changes.
LAST_STEPS = 20000
# How Python's audit events begin when code uses a file, a port or another program.
MACHINE_EVENTS = ("open", "os.", "socket.", "sqlite3.", "subprocess.", "shutil.", "tempfile.", "mmap.")
OWN_EVENTS = ("os.putenv", "os.unsetenv")


def count_waits():
    """How often this process has blocked, and a clock that runs only while it is off the processor."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_nvcsw, clock_gettime(CLOCK_MONOTONIC) - usage.ru_utime - usage.ru_stime


class Run:
    """One run's request and findings. It is also the probe that a source with switched faults asks at each of them."""

    def __init__(self):
        self.switch_id = None
        self.step_limit = float("inf")
        self.is_survey = True
        self.request = None
        self.waits_at_start = None
        self.uses_machine = True
        self.steps = 0
        self.reach = {}
        self.case = ""
        self.statuses = {}
        self.is_broken = False
        self.last_switches = set()
        self.sizes_before = None
        self.overrun = None

    def begin(self, request):
        self.request = request
        self.switch_id = request.get("switchId")
        self.step_limit = request.get("stepLimit", float("inf"))
        self.is_survey = request.get("isSurvey")
        os.environ.update(request["env"])
        self.waits_at_start = count_waits()
        if self.is_survey and hasattr(sys, "addaudithook"):
            self.uses_machine = False
            sys.addaudithook(self.note_event)

    def note_event(self, name, _):
        if name.startswith(MACHINE_EVENTS) and name not in OWN_EVENTS:
            self.uses_machine = True

    def is_on(self, switch_id):
        self.steps += 1
        if self.steps > self.step_limit:
            self.go_past_limit(switch_id, sys._getframe(1))
        if self.is_survey:
            self.reach.setdefault(switch_id, set()).add(self.case)
        return switch_id == self.switch_id

    def go_past_limit(self, switch_id, frame):
        if self.steps == self.step_limit + 1:
            self.sizes_before = read_scope(frame).get("sizes")
        self.last_switches.add(switch_id)
        if self.steps > self.step_limit + LAST_STEPS:
            self.overrun = self.overrun or dict(
                lastSwitches=list(self.last_switches),
                isRecursing=is_recursing(frame),
                sizesBefore=self.sizes_before,
                **read_scope(frame),
            )
            raise RuntimeError("The code under test does not come to an end.")

    def has_waited(self):
        """If not, a busy machine has had no way to change the run's result."""
        (blocks, delay), (blocks_at_start, delay_at_start) = count_waits(), self.waits_at_start
        return blocks > blocks_at_start or delay - delay_at_start > MOST_DELAY_SECONDS

    def wants(self, key):
        only = self.request.get("only")
        return only is None or key in only

    def should_stop(self):
        return "failed" in self.statuses.values() and (self.request.get("bail") or self.overrun)

    def give_up(self):
        """For a runner that ends before it has run any case."""
        if self.request:
            self.is_broken = True
            self.end()

    def end(self):
        cases = [dict(zip(("file", "name"), key.split("\n", 1)), status=status) for key, status in self.statuses.items()]
        reach = [[switch_id, list(keys)] for switch_id, keys in self.reach.items()] if self.is_survey else []
        answer = dict(cases=cases, isBroken=self.is_broken, overrun=self.overrun, steps=self.steps, reach=reach)
        answer.update(hasWaited=self.has_waited(), usesMachine=self.uses_machine)
        answers.write("\n%s %s\n" % (self.request["mark"], json.dumps(answer)))
        answers.flush()
        os._exit(0)


def fork():
    """A child would get a new seed, in place of one that the tests have set while they were imported."""
    state = random.getstate()
    child = os.fork()
    if child == 0:
        random.setstate(state)
    return child


def fork_for(request):
    """Returns True in the child, which has to answer. If it dies instead, so does the session."""
    child = fork()
    if child == 0:
        run.begin(request)
        return True
    if os.waitpid(child, 0)[1] != 0:
        os._exit(1)
    return False


class Checkpoints:
    """Each passes on the requests that a later one can serve. Its methods return only in a child."""

    def __init__(self):
        self.requests = os.fdopen(os.dup(0))
        self.replies = open(os.devnull, "w", 1)

    def leave(self):
        """The child either goes on to the next checkpoint, or has a run to make."""
        if run.request:
            return
        self.arrive()
        forwarded, forward = os.pipe()
        replies, reply = os.pipe()
        if fork() == 0:
            os.close(forward)
            os.close(replies)
            self.replace_pipes(os.fdopen(forwarded), os.fdopen(reply, "w", 1))
            return
        os.close(forwarded)
        os.close(reply)
        with os.fdopen(forward, "w", 1) as forward, os.fdopen(replies) as replies:
            reached_later = set(json.loads(replies.readline() or os._exit(1)))
            for line in self.requests:
                request = json.loads(line)
                if request.get("inPlaceOf", request.get("switchId")) not in reached_later:
                    forward.write(line)
                    if not replies.readline():
                        os._exit(1)
                elif fork_for(request):
                    return
                self.replies.write("done\n")
        os._exit(0)

    def leave_last(self):
        """The child has a run to make."""
        if run.request:
            return
        self.arrive()
        for line in self.requests:
            if fork_for(json.loads(line)):
                return
            self.replies.write("done\n")
        os._exit(0)

    def arrive(self):
        self.replies.write(json.dumps(list(run.reach)) + "\n")
        # A collection of garbage would make each child copy all the memory that it shares.
        gc.freeze()

    def replace_pipes(self, requests, replies):
        self.requests.close()
        self.replies.close()
        self.requests, self.replies = requests, replies


run = Run()
checkpoints = Checkpoints()
builtins.coverloop_probe = run.is_on
sys.stdout.flush()
answers = os.fdopen(os.dup(1), "w")
