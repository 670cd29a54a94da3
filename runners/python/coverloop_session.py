"""A pytest plugin that keeps pytest open between runs."""

import collections
import functools

import pytest

from coverloop_forks import checkpoints, run


@functools.lru_cache(maxsize=None)
def key_of(node_id):
    """Names a case as pytest's JUnit report does."""
    address, bracket, parameters = node_id.partition("[")
    file, *names = address.split("::")
    module = file.replace("/", ".")[: -len(".py")]
    return "%s\n%s%s%s" % (file, ".".join([module, *names]), bracket, parameters)


def pytest_load_initial_conftests(early_config, args):
    for plugin, option in (("xdist", "-n0"), ("pytest_cov", "--no-cov")):
        if early_config.pluginmanager.hasplugin(plugin):
            args.append(option)
    args += ["--tb=no", "--maxfail=0"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection():
    checkpoints.leave()


def pytest_collectreport(report):
    run.is_broken |= report.failed


def are_rows_of_one_case(one, other):
    return one.parent is other.parent and one.name.partition("[")[0] == other.name.partition("[")[0]


def do_nothing(*_, **__):
    return None


def prepare(session):
    """Does once what each run would do again, and drops the work of describing results to a person."""
    for item in session.items:
        key_of(item.nodeid)
        item.ihook, item.location
        item.repr_failure = item._repr_failure_py = lambda *_, **__: "failed"
    hooks = session.config.hook
    for hook in (hooks.pytest_runtest_logstart, hooks.pytest_runtest_logreport):
        for each in hook.get_hookimpls():
            if each.plugin_name == "terminalreporter":
                each.function = do_nothing


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    prepare(session)
    checkpoints.leave_last()
    items = collections.deque(item for item in session.items if run.wants(key_of(item.nodeid)))
    while items:
        item = items.popleft()
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=items[0] if items else None)
        if run.statuses.get(key_of(item.nodeid)) != "failed":
            continue
        if run.should_stop():
            items.clear()
        # One row is enough to credit its case, unless a busy machine may have failed it.
        while items and are_rows_of_one_case(item, items[0]) and not run.has_waited():
            items.popleft()
        session._setupstate.teardown_exact(items[0] if items else None)
    run.end()


def pytest_runtest_logstart(nodeid):
    run.case = key_of(nodeid)


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef):
    """What a shared fixture reaches concerns all the cases, and not just the first that asks for it."""
    case = run.case
    if fixturedef.scope != "function":
        run.case = ""
    yield
    run.case = case


def pytest_runtest_logreport(report):
    if report.failed:
        run.statuses[run.case] = "failed"
    elif report.when == "call" and report.passed:
        run.statuses.setdefault(run.case, "passed")


def pytest_unconfigure():
    run.give_up()


# The session runs with --assert=plain, so an optimising Python would skip the tests' assertions.
if not __debug__:
    raise SystemExit(1)
checkpoints.leave()
