"""Records pytest's results. Pytest finds this by its entry point, so a run that cannot see it goes on without it."""

import json
import os

import pytest


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config):
    folder = os.environ.pop("PIPELINE_RESULTS", None)
    if not folder:
        yield
        return
    # A runner that a test starts must not be recorded.
    for name in ("PATH", "PYTHONPATH"):
        kept = [path for path in os.environ.pop(name, "").split(":") if not path.startswith(folder)]
        if any(kept):
            os.environ[name] = ":".join(kept)
    recorder = Recorder(folder, early_config)
    early_config.pluginmanager.register(recorder)
    recorder.record(runner="pytest")
    failure = (yield).excinfo
    if failure:
        recorder.record(broken="conftest.py: {}".format(failure[1]))


class Recorder:
    def __init__(self, folder, config):
        # Opened now, since tests may replace `open` or the file system.
        self.descriptor = os.open(folder + "/results.jsonl", os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        self.reports = {}

    def record(self, write=os.write, dumps=json.dumps, **entry):
        write(self.descriptor, (dumps(entry) + "\n").encode())

    def pytest_collectreport(self, report):
        if report.failed:
            self.record(broken="{}: {}".format(report.nodeid, report.longreprtext[-8000:]))

    def pytest_runtest_logreport(self, report):
        self.reports.setdefault(report.nodeid, []).append(report)

    def pytest_runtest_logfinish(self, nodeid):
        reports = self.reports.pop(nodeid, [])
        failures = [report.longreprtext for report in reports if report.failed]
        # A subtest has a context, and its skip is not the test's.
        own = [report for report in reports if not hasattr(report, "context")]
        passed = any(report.when == "call" and report.passed and not hasattr(report, "wasxfail") for report in own)
        file, _, rest = nodeid.partition("::")
        name, bracket, parameters = rest.partition("[")
        self.record(
            name=name.replace("::", " > ") + bracket + parameters,
            file=os.path.join(self.root, file),
            outcome="failed" if failures else "passed" if passed else "skipped",
            message="\n".join(failures)[-8000:] or None,
        )
