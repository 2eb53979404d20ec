"""An assertion for pytest and unittest."""

from __future__ import annotations

from collections.abc import Mapping

from kernelpad.errors import InputError
from kernelpad.kernel import Kernel
from kernelpad.results import RunResult


def assert_correct(kernel: Kernel, expected: Mapping[str, object], /, **arguments: object) -> RunResult:
    """Passes only if the outputs are as expected, and a check of the whole launch finds no fault.

    `expected` has what Kernel.expect() takes, by the name of each output. Every failure is an AssertionError.
    """
    __tracebackhide__ = True
    if not expected:
        raise InputError("no output has an expectation, so the assertion could not fail on a wrong one")
    result = kernel.expect(**expected).run(**arguments)
    coverage = result.report["coverage"]
    if not (coverage and coverage["complete"]):
        kernel.check(**arguments).raise_for_faults()
    return result
