"""A kernel, and the commands that can be given to it."""

from __future__ import annotations

import copy
import csv
import inspect
import json
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from kernelpad import values
from kernelpad.errors import InputError, KernelWarning, Report, error_of
from kernelpad.repeat import HeldRun, finite_number
from kernelpad.results import AdviceResult, BenchResult, CheckResult, RunResult, TuneResult
from kernelpad.session import Array, Session, program, session_for
from kernelpad.settings import Settings, flags_of, merged
from kernelpad.source import Source

if TYPE_CHECKING:
    from typing_extensions import Unpack

FilePath = str | os.PathLike[str]


def load(source: FilePath, /, **settings: Unpack[Settings]) -> Kernel:
    """Builds a source, a project or a pack that is named by its path, or else the text of a source."""
    return Kernel(Source(source), merged({}, settings))


def devices(remote: str | None = None) -> list[Report]:
    """The devices, as `kernelpad devices --json` lists them."""
    report = session_for(remote).ask({"words": ["devices"], "folder": os.getcwd()})[0]
    if report["status"] != "ok":
        raise error_of(report, {})
    return list(report["devices"])


def warn_of(report: Report, stacklevel: int = 2) -> None:
    diagnostics = [each for each in report["diagnostics"] if each["severity"] == "warning"]
    for each in report.get("warnings", []) + diagnostics:
        place = f"{each['file']}:{each['line']}: " if each["line"] else ""
        warnings.warn(place + each["message"], KernelWarning, stacklevel=stacklevel + 1)


class Kernel:
    """The commands take the kernel's arguments by name, and infer those that are left out.

    An argument is an array, a number, or a text in Kernelpad's value notation. No command changes a kernel or an array.
    """

    def __init__(self, source: Source, settings: dict[str, Any]) -> None:
        self._source = source
        self._settings = settings
        self._arguments: dict[str, Array | str] = {}
        self._expected: dict[str, object] = {}
        self._held: HeldRun | None = None
        self._declarations: list[str] = []
        self._read_signatures()

    def using(self, **settings: Unpack[Settings]) -> Kernel:
        """The same kernel with further settings, such as `local_size=64` or `defines={"TILE": 16}`."""
        other = self._copy()
        other._settings = merged(self._settings, settings)
        if {"kernel", "defines", "options"} & settings.keys():
            other._read_signatures()
        return other

    def bind(self, /, **arguments: object) -> Kernel:
        """The same kernel with arguments that every later command gets."""
        other = self._copy()
        other._arguments = self._with_bound(arguments)
        return other

    def expect(self, /, **outputs: object) -> Kernel:
        """The same kernel with what its outputs must hold.

        That is an array, a text in the value notation, or a function. A function gets the arguments that it names, and
        returns an array, or a dict with an array for each output.
        """
        other = self._copy()
        other._expected = {**self._expected, **outputs}
        return other

    def run(self, /, **arguments: object) -> RunResult:
        """Launches the kernel once. A fault or a wrong output is an exception.

        A quick check on the simulator follows, unless only floating-point data has changed since the last run.
        """
        __tracebackhide__ = True
        given = self._with_bound(arguments)
        held, self._held = self._held, None
        answer = held.repeat(given) if held and held.suits(given) else None
        self._held = held if answer else None
        bound = self._copy()
        bound._arguments = given
        return RunResult(*(answer or self._run_in_full(given)), bound)

    def check(self, /, **arguments: object) -> CheckResult:
        """Looks for faults on the simulator. The result lists them."""
        with self._command("check", self._with_bound(arguments), {}) as (ask, _):
            report = ask()[0]
        if report["status"] not in ("ok", "findings", "partial"):
            self._require(report)
        return CheckResult(report, None if report["status"] == "ok" else error_of(report, self._source.texts))

    def bench(self, /, **arguments: object) -> BenchResult:
        """Measures the time of a launch."""
        with self._command("bench", self._with_bound(arguments), self._expected) as (ask, folder):
            report = self._require(ask(f"--csv={folder / 'samples.csv'}")[0])
            warn_of(report)
            with open(folder / "samples.csv", newline="", encoding="utf-8-sig") as file:
                return BenchResult(report, np.array([float(row["time_ns"]) / 1e9 for row in csv.DictReader(file)]))

    def tune(self, space: Mapping[str, Iterable[object] | str] | None = None, /, **arguments: object) -> TuneResult:
        """Searches for the fastest defines and local size, as in `tune({"TILE": [8, 16], "local": [(8, 8), (16, 4)]})`.

        Without a space, it searches the project's own, or else the local size.
        """
        def text(name: str, value: object) -> str:
            return values.list_text(name, value).replace(", ", "x")
        sweeps = [f"--sweep={name}={each if isinstance(each, str) else ', '.join(text(name, one) for one in each)}"
                  for name, each in (space or {}).items()]
        given = self._with_bound(arguments)
        with self._command("tune", given, self._expected) as (ask, _):
            report = self._require(ask("--fresh", *sweeps)[0])
        warn_of(report)
        tuned = self.bind(**arguments)
        for name, value in report["best"][0].items():
            if name in ("local", "block"):
                tuned._settings = merged(tuned._settings, {"local_size": str(value).replace("x", ",")})
            else:
                kind = "params" if name in report["parameters"] else "defines"
                tuned._settings = merged(tuned._settings, {kind: {name: value}})
        return TuneResult(report, tuned)

    def advise(self, /, **arguments: object) -> AdviceResult:
        """Says what limits the kernel's speed, and what to change."""
        with self._command("advise", self._with_bound(arguments), self._expected) as (ask, _):
            return AdviceResult(self._require(ask()[0]))

    def pack(self, file: FilePath, /, **arguments: object) -> Path:
        """Writes a `.kpack` file with the kernel, its settings, its arguments and its expectations."""
        with self._command("pack", self._with_bound(arguments), self._expected) as (ask, _):
            return Path(self._require(ask(f"--out={os.path.abspath(file)}")[0])["pack"])

    def report(self, file: FilePath, /, **arguments: object) -> Path:
        """Writes an HTML page about the kernel."""
        with self._command("report", self._with_bound(arguments), self._expected) as (ask, _):
            self._require(ask(f"--out={os.path.abspath(file)}")[0])
        return Path(file).absolute()

    def open(self, /, **arguments: object) -> Path:
        """Shows a copy of the kernel and its data in Kernelpad's window, and returns the copy's project file."""
        if not any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
            raise InputError("there is no display to open the window on; pack() writes a file to open elsewhere")
        home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "kernelpad/from-python"
        home.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=f"{self._source.file.stem}-", dir=home))
        folder.rmdir()
        with tempfile.TemporaryDirectory() as scratch:
            project = self._source.unpack(self.pack(Path(scratch, "copy.kpack"), **arguments), folder)
        where = flags_of({"device": self._settings.get("device")}, "window")
        where += [f"--remote={self._settings['remote']}"] if self._settings.get("remote") else []
        # The shell ends at once, so the window is no child of this process.
        subprocess.run(["sh", "-c", '"$@" &', "sh", program(), project, *where], stdin=subprocess.DEVNULL,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True, check=True)
        return project

    def __repr__(self) -> str:
        return "\n".join(self._declarations)

    def _copy(self) -> Kernel:
        other = copy.copy(self)
        other._held = None
        return other

    @property
    def _session(self) -> Session:
        return session_for(self._settings.get("remote"))

    def _read_signatures(self) -> None:
        __tracebackhide__ = True
        with self._command("build", {}, {}) as (ask, _):
            report = self._require(ask()[0])
        kernels = [each for each in report["kernels"] if each["name"] == report["subject"]] or report["kernels"]
        self._types = {argument["name"]: argument["type"] for each in kernels for argument in each["args"]}
        self._by_value = {argument["name"] for each in kernels for argument in each["args"] if argument["by_value"]}
        self._declarations = [f"{each['name']}({', '.join(one['type'] + ' ' + one['name'] for one in each['args'])})"
                              for each in kernels]

    def _with_bound(self, arguments: Mapping[str, object]) -> dict[str, Array | str]:
        given = dict(self._arguments)
        for name, value in arguments.items():
            if value is None or isinstance(value, os.PathLike):
                given[name] = "null" if value is None else f"@{os.fspath(value)}"
            elif isinstance(value, str) or name in self._by_value:
                given[name] = values.list_text(name, value)
            else:
                given[name] = values.as_array(name, value)
        return given

    def _require(self, report: Report) -> Report:
        __tracebackhide__ = True
        if report["status"] != "ok":
            raise error_of(report, self._source.texts)
        return report

    def _run_in_full(self, given: dict[str, Array | str]) -> tuple[Report, dict[str, Array]]:
        __tracebackhide__ = True
        with self._session.lock, self._command("run", given, self._expected) as (ask, _):
            report, arrays = ask() if self._settings.get("quick_check", True) else ask("--no-check")
            self._require(report)
            if "held" in report:
                self._held = HeldRun(self._session, report, given, arrays)
        warn_of(report, stacklevel=3)
        sys.stdout.write(report["printf"])
        return report, arrays

    @contextmanager
    def _command(self, command: str, given: Mapping[str, Array | str], expected: Mapping[str, object]
                 ) -> Iterator[tuple[Callable[..., tuple[Report, dict[str, Array]]], Path]]:
        """Gives a function that runs the command with further flags, and a folder that lasts as long as the arrays."""
        with tempfile.TemporaryDirectory(prefix="kernelpad-") as scratch:
            folder = Path(scratch)
            words = [str(self._source.file), f"--python={sys.executable}", *self._source.flags]
            for name, value in given.items():
                text = value if isinstance(value, str) else values.file_text(
                    value, folder / f"{name}.npy", self._types.get(name) == "void*")
                words.append(f"--arg={name}={text}")

            def request(subcommand: str, *flags: str, **more: object) -> tuple[Report, dict[str, Array]]:
                report, arrays = self._session.ask({
                    "words": [subcommand, *words, *flags_of(self._settings, subcommand), *flags], "folder": os.getcwd(),
                    "given": [name for name, value in given.items()
                              if not isinstance(value, str) or finite_number(value) is not None], **more})
                text = json.dumps(report)
                for hidden in (folder, *self._source.hidden_folders):
                    text = text.replace(json.dumps(f"{hidden}/")[1:-1], "")
                return json.loads(text), arrays

            def inputs(names: list[str]) -> dict[str, Any]:
                report, arrays = request("run", inputs=names)
                numbers = {name: int(value) if float(value).is_integer() else value
                           for name, value in self._require(report)["numbers"].items()}
                return {**numbers, **{name: array.item() if array.ndim == 0 and not array.dtype.names else array
                                      for name, array in arrays.items()}}

            for name, wanted in worked_out(expected, inputs).items():
                text = wanted if isinstance(wanted, str) else values.file_text(wanted, folder / f"{name}.expected.npy")
                words.append(f"--expect={name}={text}")
            yield (lambda *flags: request(command, *flags)), folder


def worked_out(expected: Mapping[str, object], inputs: Callable[[list[str]], dict[str, Any]]) -> dict[str, Array | str]:
    """Calls each function once, with the values that `inputs` finds for the names of its parameters."""
    results: dict[int, object] = {}
    outputs: dict[str, Array | str] = {}
    for name, value in expected.items():
        if callable(value):
            if id(value) not in results:
                parameters = [each for each in inspect.signature(value).parameters.values()
                              if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
                found = inputs([each.name for each in parameters])
                for each in parameters:
                    if each.name not in found and each.default is each.empty:
                        raise InputError(f"the expectation for '{name}' takes '{each.name}', which is none of the "
                                         "kernel's arguments, the parameters or the defines")
                results[id(value)] = value(**found)
            value = results[id(value)]
            if isinstance(value, Mapping) and name not in value:
                raise InputError(f"the expectation for '{name}' returned a dict without that key")
            value = values.as_array(name, value[name] if isinstance(value, Mapping) else value)
        outputs[name] = value if isinstance(value, str) else values.as_array(name, value)
    return outputs
