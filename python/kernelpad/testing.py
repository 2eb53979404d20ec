"""An assertion for pytest and unittest."""

from __future__ import annotations

import inspect
from collections.abc import Mapping

from kernelpad.errors import InputError
from kernelpad.kernel import Kernel
from kernelpad.results import RunResult


def telling_numbers(result: RunResult, expected: Mapping[str, object]) -> dict[str, float]:
    """A floating-point number that is left out is inferred as 1, which hides a kernel that ignores or misuses it.

    This gives another value for each such number that the expectations follow.
    """
    functions = [each for each in expected.values() if callable(each)]
    named = {name for each in functions for name in inspect.signature(each).parameters}
    names = [name for name in result.inferred if name in named and name in result
             and result[name].ndim == 0 and result[name].dtype.kind == "f"]
    return {name: 3 / 2 ** (2 + index % 8) for index, name in enumerate(names) if len(functions) == len(expected)}


def assert_correct(kernel: Kernel, expected: Mapping[str, object], /, **arguments: object) -> RunResult:
    """Passes only if the outputs are as expected, and a check of the whole launch finds no fault.

    `expected` has what Kernel.expect() takes, by the name of each output. Every failure is an AssertionError.
    """
    __tracebackhide__ = True
    if not expected:
        raise InputError("no output has an expectation, so the assertion could not fail on a wrong one")
    result = kernel.expect(**expected).run(**arguments)
    if factors := telling_numbers(result, expected):
        kernel.expect(**expected).using(quick_check=False).run(**arguments, **factors)
    coverage = result.report["coverage"]
    if not (coverage and coverage["complete"]):
        kernel.check(**arguments).raise_for_faults()
    return result
