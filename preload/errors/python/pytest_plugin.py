"""Tells libfaultline-errors.so which exceptions have failed a test.

The library runs this text while pytest's plugin manager is on the stack. It only watches: no hook returns anything.
"""
from __future__ import annotations

import sys
from types import FrameType
from typing import Any, Callable

# The library puts these two among the globals.
report_exception: Callable[[BaseException, str], None] = globals()["report_exception"]
count_assertion: Callable[[], None] = globals()["count_assertion"]

HELPER_MARKS = ("@pytest_ar", "__unittest", "__tracebackhide__")
HELPER_PACKAGES = {"testing", "_testing", "mock"}


def is_of_test_or_helper(frame: FrameType, test_file: str) -> bool:
    packages = str(frame.f_globals.get("__name__")).split(".")
    return (
        frame.f_code.co_filename.endswith("/" + test_file)
        or any(mark in frame.f_globals or mark in frame.f_code.co_varnames for mark in HELPER_MARKS)
        or not HELPER_PACKAGES.isdisjoint(packages)
    )


def unwrapped(exception: BaseException) -> BaseException:
    """doctest wraps what an example has raised."""
    if type(exception).__module__ == "doctest" and hasattr(exception, "exc_info"):
        raised: BaseException = exception.exc_info[1]
        return raised
    return exception


def is_pytests_business(exception: BaseException, test: str) -> bool:
    """An assert in the code under test is an error like any other."""
    if str(type(exception).__module__).split(".")[0] in ("_pytest", "pytest", "doctest"):
        return True
    if type(exception).__name__ == "Failed" and not isinstance(exception, Exception):
        return True
    entry = exception.__traceback__
    if not isinstance(exception, AssertionError) or entry is None:
        return False
    while entry.tb_next is not None:
        entry = entry.tb_next
    return is_of_test_or_helper(entry.tb_frame, test.split("::")[0])


class Plugin:
    def __init__(self) -> None:
        self.raised: dict[tuple[str, str], BaseException] = {}

    def pytest_runtest_makereport(self, item: Any, call: Any) -> None:
        if call.excinfo is not None:
            self.raised[item.nodeid, call.when] = call.excinfo.value

    # Only now is it known whether the failure was expected, or will be tried again.
    def pytest_runtest_logreport(self, report: Any) -> None:
        exception = self.raised.pop((report.nodeid, report.when), None)
        if exception is None or not report.failed:
            return
        exception = unwrapped(exception)
        if is_pytests_business(exception, report.nodeid):
            count_assertion()
        else:
            report_exception(exception, report.nodeid + ("" if report.when == "call" else f" ({report.when})"))

    def pytest_runtest_logfinish(self) -> None:
        self.raised.clear()

    def pytest_exception_interact(self, call: Any, report: Any) -> None:
        if report.when != "collect" or call.excinfo is None:
            return
        exception = call.excinfo.value
        if type(exception).__name__ == "CollectError":
            exception = exception.__cause__
        if exception is not None:
            report_exception(exception, report.nodeid)


def register() -> None:
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_code.co_name != "import_plugin":
        frame = frame.f_back
    if frame is not None:
        frame.f_locals["self"].register(Plugin(), "faultline-errors")


register()
