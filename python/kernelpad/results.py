"""What the commands return. Each has `report`, which is the object that the command prints with `--json`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from kernelpad import drawing
from kernelpad.errors import KernelpadError, Report
from kernelpad.repeat import Arrays, Borrowed
from kernelpad.session import Array

if TYPE_CHECKING:
    from kernelpad.kernel import Kernel

Rows = Sequence[Sequence[object]]


class Result:
    """It shows as a heading and a table."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.message: str = "\n".join([report["message"], *(f"Note: {note}" for note in report.get("notes", []))])

    def _table(self) -> tuple[Sequence[str], Rows]:
        raise NotImplementedError

    def _pictures(self) -> Sequence[str]:
        return ()

    def __repr__(self) -> str:
        return self.message + drawing.text_table(self._table()[1])

    def _repr_html_(self) -> str:
        return drawing.heading(self.message) + drawing.table(*self._table(), self._pictures())


class RunResult(Result, Mapping[str, Array]):
    """Each argument as it is after the run, by its name."""

    def __init__(self, report: Report, arrays: Arrays, kernel: Kernel) -> None:
        super().__init__(report)
        self._arrays = arrays
        self._kernel = kernel
        self.seconds: float = report["time_ns"] / 1e9
        self.inferred: dict[str, str] = report["defaults"]
        self.printed: str = report["printf"]

    def __getitem__(self, name: str) -> Array:
        if name not in self._arrays:
            raise KeyError(f"the run has no array '{name}'; it has {', '.join(self._arrays)}")
        array = self._arrays[name]
        return array.array() if isinstance(array, Borrowed) else array

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def open(self) -> None:
        """Shows the kernel with this run's arguments in Kernelpad's window."""
        self._kernel.open()

    def _table(self) -> tuple[Sequence[str], Rows]:
        return ("Argument", "Type", "Values", "", ""), [
            (name, f"{'struct' if array.dtype.names else array.dtype}{list(array.shape) or ''}",
             drawing.first_values(array), f"inferred as {self.inferred[name]}" if name in self.inferred else "")
            for name, array in self.items()]

    def _pictures(self) -> Sequence[str]:
        return [drawing.plot(array) for array in self.values()]


@dataclass(frozen=True)
class Finding:
    kind: str
    file: str
    line: int
    message: str
    fix: str


def findings_in(entries: list[Report]) -> list[Finding]:
    return [Finding(*(each[field.name] for field in fields(Finding))) for each in entries]


class CheckResult(Result):
    """It is true only if the whole launch was simulated and has no fault."""

    def __init__(self, report: Report, error: KernelpadError | None) -> None:
        super().__init__(report)
        self._error = error
        self.findings = findings_in(report["findings"])
        self.warnings = findings_in(report["warnings"])
        self.complete: bool = report["coverage"]["complete"]
        self.counts: dict[str, Any] | None = report.get("counts")

    def __bool__(self) -> bool:
        return self._error is None and self.complete

    def raise_for_faults(self) -> None:
        """Raises KernelFault for a finding, and Unchecked if the check saw only a part of the launch."""
        __tracebackhide__ = True
        if self._error:
            raise self._error

    def _table(self) -> tuple[Sequence[str], Rows]:
        return ("Where", "Kind", "What happens", "Fix"), [
            (f"{each.file}:{each.line}", each.kind, each.message, each.fix) for each in self.findings + self.warnings]


class BenchResult(Result):
    def __init__(self, report: Report, samples: Array) -> None:
        super().__init__(report)
        timing = report["timing"]
        self.seconds: float = timing["median_ns"] / 1e9
        self.interval: tuple[float, float] = (timing["low_ns"] / 1e9, timing["high_ns"] / 1e9)
        self.samples = samples
        self.gb_per_s: float | None = report["throughput"]["gb_per_s"]
        self.gflop_per_s: float | None = report["throughput"]["gflop_per_s"]

    def _table(self) -> tuple[Sequence[str], Rows]:
        rows: list[tuple[str, object]] = [
            ("Median", drawing.duration(self.seconds * 1e9)),
            ("Interval", " to ".join(drawing.duration(end * 1e9) for end in self.interval)),
            ("Samples", len(self.samples))]
        rows += [(unit, f"{rate:.3g}") for unit, rate in (("GB/s", self.gb_per_s), ("GFLOP/s", self.gflop_per_s))
                 if rate]
        rows += [(f"Against {each['against']}", each.get("verdict")) for each in self.report["comparisons"]]
        return ("", ""), rows

    def _repr_html_(self) -> str:
        ends = " to ".join(drawing.duration(end * 1e9) for end in (self.samples.min(), self.samples.max()))
        return f"{super()._repr_html_()}{drawing.plot(self.samples, 600, 90)}<p>The samples in order, from {ends}.</p>"


@dataclass(frozen=True)
class Configuration:
    values: dict[str, Any]
    status: str
    seconds: float | None
    message: str


class TuneResult(Result):
    """`kernel` is the kernel with the best values, and with the arguments that it was tuned for."""

    def __init__(self, report: Report, kernel: Kernel) -> None:
        super().__init__(report)
        self.kernel = kernel
        self.best: dict[str, Any] = report["best"][0]
        self.configurations = sorted(
            (Configuration(each["values"], each["status"], each["median_ns"] and each["median_ns"] / 1e9,
                           each["message"]) for each in report["configurations"]),
            key=lambda each: (each.status != "ok", each.seconds or 0))

    def _table(self) -> tuple[Sequence[str], Rows]:
        return (*self.best, "Time", "", ""), [
            (*each.values.values(), drawing.duration(each.seconds * 1e9) if each.seconds else "",
             each.message if each.status != "ok" else "best" if each.values in self.report["best"] else "")
            for each in self.configurations]

    def _pictures(self) -> Sequence[str]:
        longest = max(each.seconds or 0 for each in self.configurations)
        return [drawing.bar(each.seconds / longest) if each.seconds else "" for each in self.configurations]


@dataclass(frozen=True)
class AdviceItem:
    rule: str
    file: str
    line: int
    message: str
    fix: str
    speedup: float


class AdviceResult(Result):
    """`items` has the largest gain first. Each `speedup` is an estimate."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.items = [AdviceItem(*(each[field.name] for field in fields(AdviceItem))) for each in report["advice"]]

    def _table(self) -> tuple[Sequence[str], Rows]:
        return ("Where", "Limit", "Evidence", "Change", "Estimated gain", ""), [
            (f"{each.file}:{each.line}", each.rule, each.message, each.fix, f"{each.speedup:.2g}×")
            for each in self.items]

    def _pictures(self) -> Sequence[str]:
        return [drawing.bar(each.speedup / self.items[0].speedup) for each in self.items]
