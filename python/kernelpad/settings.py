"""The settings of a kernel, and the flags of the command line that they stand for."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from kernelpad.values import list_text

Sizes = int | str | Sequence[int | str]


class Settings(TypedDict, total=False):
    """The keywords of load() and of Kernel.using()."""

    kernel: str
    device: str
    remote: str
    options: str
    include: Sequence[str | os.PathLike[str]]
    defines: Mapping[str, object]
    params: Mapping[str, object]
    formats: Mapping[str, str]
    seed: int
    global_size: Sizes
    local_size: Sizes
    offset: Sizes
    grid: Sizes
    block: Sizes
    shared: int | str
    rtol: float
    atol: float
    ulp: float
    timeout: float
    build_timeout: float
    quick_check: bool
    bytes: int | str
    flops: int | str
    cache: str
    seconds: float
    against: Sequence[str]
    constraints: Sequence[str]
    budget: int | str
    groups: int
    target: str


RENAMED = {"global_size": "--global", "local_size": "--local", "block": "--local", "build_timeout": "--build-timeout",
           "include": "-I", "defines": "-D", "params": "--param", "formats": "--format", "constraints": "--constraint"}
REPEATED = ("include", "against", "constraints")
# The commands that take a setting. Any other setting is for all of them.
COMMANDS = {"remote": "", "quick_check": "", "bytes": "bench tune", "flops": "bench tune advise", "against": "bench",
            "cache": "bench tune advise", "seconds": "bench tune advise", "constraints": "tune", "budget": "tune",
            "groups": "check", "target": "advise"}


def merged(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """Defines, parameters and formats add to those that there are."""
    for name in new:
        if name not in Settings.__annotations__:
            raise TypeError(f"'{name}' is no setting; the settings are {', '.join(Settings.__annotations__)}")
    result = dict(old)
    for name, value in new.items():
        name = "local_size" if name == "block" else name
        if name in REPEATED:
            value = [value] if isinstance(value, (str, os.PathLike)) else list(value)
        if name == "include":
            value = [os.path.abspath(folder) for folder in value]
        result.pop({"grid": "global_size", "global_size": "grid"}.get(name, ""), None)
        result[name] = {**old.get(name, {}), **value} if isinstance(value, Mapping) else value
    return result


def flags_of(settings: Mapping[str, Any], command: str) -> list[str]:
    flags = []
    for name, value in settings.items():
        if value is None or command not in COMMANDS.get(name, command).split():
            continue
        if isinstance(value, Mapping):
            texts = [f"{key}={list_text(key, each)}" for key, each in value.items()]
        else:
            texts = value if name in REPEATED else [list_text(name, value)]
        flag = RENAMED.get(name, f"--{name}")
        flags += [f"{flag}={text}" if flag.startswith("--") else flag + text for text in texts if text]
    return flags
