"""This is at the root because, with several workers, the process that reports reads no deeper conftest."""

import gc

import pytest


def pytest_collection_finish():
    """The libraries that the tests import hold a million objects, which every full collection would walk again."""
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Each tutorial starts a kernel, so all but the first wait for `make test-slow`."""
    for item in items:
        if item.path.suffix == ".ipynb" and item.path.stem != "quickstart":
            item.add_marker("slow")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter):
    """Ends the run with the tests that were skipped for want of a browser."""
    yield
    skipped = [report for report in terminalreporter.stats.get("skipped", []) if "tests/browser/" in report.nodeid]
    if skipped:
        terminalreporter.section(f"THE PAGE WAS NOT TESTED: {len(skipped)} tests skipped", "!", red=True, bold=True)
        terminalreporter.line(" ".join(sorted({report.fspath for report in skipped})), red=True)
        for reason in {report.longrepr[-1].removeprefix("Skipped: ") for report in skipped}:
            terminalreporter.line(reason, red=True, bold=True)
