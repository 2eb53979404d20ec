"""The exceptions, one for each way in which a command can end badly."""

from __future__ import annotations

import linecache
from typing import Any

Report = dict[str, Any]


class KernelpadError(Exception):
    """`file` and `line` say where the cause is, if that is known. `report` is the command's whole JSON object."""

    def __init__(self, message: str, report: Report | None = None, file: str | None = None,
                 line: int | None = None) -> None:
        super().__init__(message)
        self.report: Report = report or {}
        self.status: str | None = self.report.get("status")
        self.file = file
        self.line = line


class InputError(KernelpadError, ValueError):
    """A value, a name, a file or the launch is wrong."""


class BuildError(KernelpadError):
    """The source does not build."""


class KernelFault(KernelpadError, AssertionError):
    """The kernel crashed or did not end, or a check found a fault in it."""


class Mismatch(KernelpadError, AssertionError):
    """An output is not what was expected."""


class Unchecked(KernelpadError, AssertionError):
    """A check found no fault, but did not see the whole launch."""


class NoDevice(KernelpadError):
    """There is no such device, or the program `kernelpad` cannot be used."""


class KernelWarning(UserWarning):
    """Something that did not stop the run looks wrong."""


CLASSES: dict[str, type[KernelpadError]] = {
    "bad-input": InputError, "refused": InputError, "build-failed": BuildError, "findings": KernelFault,
    "crashed": KernelFault, "timeout": KernelFault, "mismatch": Mismatch, "partial": Unchecked, "no-device": NoDevice,
}


def error_of(report: Report, texts: dict[str, str]) -> KernelpadError:
    """`texts` has the source of each kernel that is in no file of the user's, by its name."""
    findings = report.get("findings") or []
    errors = [each for each in report["diagnostics"] if each["severity"] == "error" and each["line"]]
    lines = [report["message"]]
    for each in (findings or errors)[:5]:
        file, number = each["file"], each["line"]
        linecache.checkcache(file)
        text = texts[file].splitlines() if file in texts else linecache.getlines(file)
        code = "".join(text[number - 1:number])
        if each["message"] not in report["message"]:
            lines.append(f"{file}:{number}: {each.get('kind', 'error')}: {each['message']}")
        if code.strip():
            lines.append(f"{number:>5} | {code.strip()}")
        if each.get("fix"):
            lines.append(f"fix: {each['fix']}")
    place = (findings or errors or [{}])[0]
    kind = CLASSES.get(report["status"], KernelpadError)
    return kind("\n".join(lines), report, place.get("file"), place.get("line"))
