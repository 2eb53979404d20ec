"""Runs a launch again with other floating-point data, through shared memory and without a new plan."""

from __future__ import annotations

import copy
import fcntl
import math
import mmap
import os
import threading
import weakref
from collections.abc import Mapping

import numpy as np

from kernelpad.errors import Report
from kernelpad.session import Array, Session

Arguments = Mapping[str, Array | str]


def finite_number(text: object) -> float | None:
    try:
        return float(text) if isinstance(text, str) and math.isfinite(float(text)) else None
    except ValueError:
        return None


class Borrowed:
    """An array of a result that is copied only when it is looked at, or before its memory is used again."""

    def __init__(self, view: Array) -> None:
        self._array = view
        self._is_own = False
        self._lock = threading.Lock()

    def array(self) -> Array:
        with self._lock:
            if not self._is_own:
                self._array, self._is_own = self._array.copy(), True
            return self._array


Arrays = Mapping[str, Array | Borrowed]

held_runs: weakref.WeakSet[HeldRun] = weakref.WeakSet()


def take_back_all_blocks() -> None:
    """A forked process would otherwise see later runs change the results that it has inherited."""
    for run in list(held_runs):
        run.take_back_blocks()


os.register_at_fork(before=take_back_all_blocks)


class HeldRun:
    def __init__(self, session: Session, report: Report, arguments: Arguments, results: Mapping[str, Array]) -> None:
        assert session.connection
        self._session = session
        self._connection = session.connection
        self._report = report
        held = report["held"]
        self._number = held["number"]
        self._numbers = {name: results[name].dtype for name in held["numbers"]}
        self._types = {name: results[name].dtype for name in held["arrays"]}
        self._forms = {name: (np.shape(arguments[name]), np.asarray(arguments[name]).dtype) for name in self._types}
        self._fixed: Arguments = {name: copy.copy(value) for name, value in arguments.items()
                                  if name not in self._types and name not in self._numbers}
        self._blocks: dict[str, Array] | None = None
        self._shapes = {name: results[name].shape for name in self._types}
        self._borrowers: weakref.WeakSet[Borrowed] = weakref.WeakSet()
        self._unchanged = {name: array.copy() for name, array in results.items()
                           if name not in self._types and name not in report.get("outputs", [])}
        weakref.finalize(self, self._connection.released.append, self._number)
        held_runs.add(self)

    def take_back_blocks(self) -> None:
        for borrower in list(self._borrowers):
            borrower.array()

    def suits(self, arguments: Arguments) -> bool:
        def is_same(old: Array | str, new: Array | str) -> bool:
            if isinstance(old, str) or isinstance(new, str):
                return isinstance(old, str) and isinstance(new, str) and old == new
            return old.dtype == new.dtype and np.array_equal(old, new)
        return (arguments.keys() == {*self._fixed, *self._types, *self._numbers}
                and all(is_same(value, arguments[name]) for name, value in self._fixed.items())
                and all(finite_number(arguments[name]) is not None for name in self._numbers)
                and all(isinstance(array := arguments[name], np.ndarray) and (array.shape, array.dtype) == form
                        for name, form in self._forms.items()))

    def repeat(self, arguments: Arguments) -> tuple[Report, Arrays] | None:
        """Returns nothing if the run must be made in full, which then also explains any fault."""
        numbers = {name: finite_number(arguments[name]) for name in self._numbers}
        descriptors: list[int] = []
        with self._session.lock:
            if self._session.connection is not self._connection or not self._connection.is_usable():
                return None
            try:
                with np.errstate(over="raise"):
                    given = {name: self._converted(name, np.asarray(arguments[name])) for name in self._types}
                if self._blocks is None:
                    self._blocks = {name: make_block(array.nbytes, descriptors) for name, array in given.items()}
                self.take_back_blocks()
                for name, block in self._blocks.items():
                    self._copy(block, given[name].reshape(-1).view(np.uint8))
                inputs = {name: Borrowed(block.view(self._types[name]).reshape(self._shapes[name]))
                          for name, block in self._blocks.items()}
                self._borrowers = weakref.WeakSet(inputs.values())
                report, arrays = self._session.ask({"repeat": self._number, "numbers": numbers}, descriptors)
            except FloatingPointError:
                return None
            finally:
                for descriptor in descriptors:
                    os.close(descriptor)
        if report["status"] != "ok":
            return None
        news = {"time_ns": report["time_ns"], "message": f"{self._report['kernel']} ran again", "coverage": None}
        unchanged = {name: Borrowed(array) for name, array in self._unchanged.items()}
        scalars = {name: np.array(number, self._numbers[name]) for name, number in numbers.items()}
        return ({**self._report, **news, "diagnostics": [], "warnings": []},
                {**unchanged, **inputs, **scalars, **arrays})

    def _converted(self, name: str, array: Array) -> Array:
        """A complex number is two of the kernel's."""
        parts = np.stack([array.real, array.imag], axis=-1) if array.dtype.kind == "c" else array
        return np.ascontiguousarray(parts, self._types[name])

    def _copy(self, block: Array, data: Array) -> None:
        self._connection.in_halves(block.size, lambda part: np.copyto(block[part], data[part]))


def make_block(size: int, descriptors: list[int]) -> Array:
    descriptors.append(os.memfd_create("kernelpad-array", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING))
    os.ftruncate(descriptors[-1], size)
    fcntl.fcntl(descriptors[-1], fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK)
    return np.frombuffer(mmap.mmap(descriptors[-1], size), np.uint8)
