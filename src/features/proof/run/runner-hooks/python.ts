import { script } from './script';

/** Python imports `sitecustomize` from PYTHONPATH as it starts. This one waits for pytest or unittest to be imported. */
export const SITE = script`
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))


class Watcher:
    def find_spec(self, name, path=None, target=None):
        if name not in ("_pytest.config", "unittest"):
            return None
        specs = (each.find_spec(name, path) for each in sys.meta_path if each is not self and hasattr(each, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is None or not hasattr(spec.loader, "__dict__"):
            return spec
        load = spec.loader.exec_module

        def load_and_hook(module):
            load(module)
            if module.__name__ == "unittest":
                longhaul_report.hook_unittest(module)
            elif module.__name__ == "_pytest.config":
                module.default_plugins += ("longhaul_pytest",)
                sys.path.append(HERE)

        spec.loader.exec_module = load_and_hook
        return spec


if sys.version_info >= (3, 6) and "BATS_TEST_FILENAME" not in os.environ:
    import longhaul_report

    sys.meta_path.insert(0, Watcher())

# This module hides the installation's own sitecustomize, which must still run.
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]
ours = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = ours
`;

/** Writes a report for pytest or unittest, and holds the hook for unittest, which has no report of its own. */
export const REPORT = script`
import os
import sys

HOOKS = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


class Report:
    # The report of the runner that is at work. A runner that starts meanwhile belongs to a test.
    active = None

    def __init__(self, runner):
        import json
        import tempfile

        Report.active = self
        self.dumps = json.dumps
        self.folder = tempfile.mkdtemp(dir=os.path.join(HOOKS, "runs"))
        self.save("start", runner + "\n" + os.getcwd())
        # The file stays open, because a test may replace open() or the file system.
        self.file = open(os.path.join(self.folder, "report"), "w", buffering=1)
        leave()

    def save(self, name, text):
        with open(os.path.join(self.folder, name), "w", encoding="utf-8") as file:
            file.write(text)

    def write(self, **record):
        self.file.write(self.dumps(record) + "\n")

    def end(self, code):
        self.write(end=True)
        self.file.close()
        self.save("exit", str(code))
        Report.active = None


def leave():
    """Takes the hooks out of the environment, so that a test which starts a runner gets the plain one."""
    env = os.environ
    for name in ("PATH", "PYTHONPATH"):
        env[name] = os.pathsep.join(e for e in env.get(name, "").split(os.pathsep) if os.path.basename(HOOKS) not in e)
    env["NODE_OPTIONS"] = env.get("NODE_OPTIONS", "").replace('--require "%s/node.cjs"' % HOOKS, "").strip()
    for name in ("PYTHONPATH", "NODE_OPTIONS"):
        if not env[name]:
            del env[name]
    env.pop("LONGHAUL_SHIM", None)


def locate(test):
    """Returns the file and the titles of a unittest test."""
    kind = type(test)
    if kind.__name__ == "_FailedTest":
        file = os.path.abspath(test._testMethodName.replace(".", os.sep) + ".py")
        return (file, []) if os.path.exists(file) else (None, [test._testMethodName])
    if kind.__module__.split(".")[0] in ("unittest", "doctest"):
        return None, [test.id()]
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return file and os.path.abspath(file), test.id().replace(kind.__module__ + ".", "", 1).split(".", 1)


def hook_unittest(unittest):
    run, run_program = unittest.TextTestRunner.run, unittest.TestProgram.runTests

    def run_and_report(runner, suite):
        if Report.active:
            return run(runner, suite)
        report, started, make_result = Report("unittest"), [], runner._makeResult

        def make_watched_result():
            result = make_result()
            start = result.startTest
            result.startTest = lambda test: (started.append(test), start(test))[1]
            return result

        runner.failfast, runner._makeResult = False, make_watched_result
        result = run(runner, suite)
        outcomes = {id(test): (test, "passed") for test in started}
        for test, _ in result.skipped + result.expectedFailures:
            if not hasattr(test, "test_case"):
                outcomes[id(test)] = (test, "skipped")
        for test in [test for test, _ in result.failures + result.errors] + list(result.unexpectedSuccesses):
            whole = getattr(test, "test_case", test)
            outcomes[id(whole)] = (whole, "failed")
            if whole is not test:
                file, titles = locate(whole)
                report.write(file=file, titles=titles + [test._subDescription()], outcome="failed")
        for test, outcome in outcomes.values():
            file, titles = locate(test)
            report.write(file=file, titles=titles, outcome=outcome)
        if result.shouldStop:
            report.write(gap="unittest was stopped before all its tests had run.")
        report.end(0 if result.wasSuccessful() else 1)
        result.is_reported = True
        return result

    def run_and_go_on(program):
        try:
            run_program(program)
        except SystemExit:
            result = getattr(program, "result", None)
            if getattr(result, "is_reported", False) and not result.wasSuccessful():
                sys.exit(0)
            raise

    unittest.TextTestRunner.run, unittest.TestProgram.runTests = run_and_report, run_and_go_on
`;

/** A plugin for pytest. Unlike `--junitxml`, it gives the tests' files, and wins over `-x` on the command line. */
export const PYTEST = script`
import json
import os

import pytest
from longhaul_report import HOOKS, Report

NO_TESTS = 5


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config):
    option = config.option
    if Report.active or option.help or option.version or option.collectonly:
        yield
        return
    option.maxfail, option.continue_on_collection_errors = 0, True
    option.stepwise = option.stepwise_skip = option.looponfail = option.lf = False
    report = Report("pytest")
    config.pluginmanager.register(Recorder(report, str(config.rootdir)))
    outcome = yield
    code = int(outcome.get_result())
    report.end(0 if code == NO_TESTS else code)
    if code == 1:
        outcome.force_result(0)


class Recorder:
    def __init__(self, report, root):
        self.report, self.root, self.outcomes = report, root, {}

    def record(self, node, outcome, *more):
        file, _, rest = node.partition("::")
        name, bracket, parameters = rest.partition("[")
        titles = name.split("::") if name else []
        if bracket:
            titles[-1] += bracket + parameters
        self.report.write(file=os.path.join(self.root, file), titles=titles + list(more), outcome=outcome)

    def pytest_collection_modifyitems(self, items):
        listed = os.path.join(HOOKS, "files.json")
        if os.path.exists(listed):
            with open(listed, encoding="utf-8") as file:
                wanted = set(json.load(file))
            items[:] = [item for item in items if str(getattr(item, "path", None) or item.fspath) in wanted]
            self.report.save("selected", "")

    def pytest_collectreport(self, report):
        if not report.passed:
            self.record(report.nodeid, report.outcome)

    def pytest_runtest_logreport(self, report):
        node = report.nodeid
        if hasattr(report, "context"):
            if report.failed:
                self.record(node, "failed", report.head_line.split(" ", 1)[-1])
        elif report.failed or (report.skipped and node not in self.outcomes):
            self.outcomes[node] = report.outcome
        if report.when == "teardown":
            self.record(node, self.outcomes.pop(node, "passed"))

    def pytest_sessionfinish(self, session, exitstatus):
        # A worker of pytest-xdist that crashes reports a failure, and no teardown.
        for node, outcome in self.outcomes.items():
            self.record(node, outcome)
        if session.shouldstop or session.shouldfail or exitstatus not in (0, 1, NO_TESTS):
            self.report.write(gap="pytest was stopped before all its tests had run.")
`;
