"""The cell magic `%%kernel` for IPython and Jupyter."""

from __future__ import annotations

import argparse
import shlex
from typing import Any, NoReturn

from kernelpad.errors import InputError
from kernelpad.kernel import Kernel
from kernelpad.source import Source


class LineParser(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(prog="%%kernel", add_help=False, allow_abbrev=False)
        self.add_argument("name")
        self.add_argument("-D", dest="defines", action="append", default=[], metavar="NAME=VALUE")
        for flag in ("--kernel", "--device", "--remote", "--options"):
            self.add_argument(flag)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}\n{self.format_usage().strip()}")


def load_ipython_extension(shell: Any) -> None:
    def kernel(line: str, cell: str) -> Kernel:
        """%%kernel NAME builds the cell as OpenCL C or CUDA, and keeps the kernel in the variable NAME."""
        parser = LineParser()
        settings = vars(parser.parse_args(shlex.split(line)))
        name = settings.pop("name")
        if not name.isidentifier():
            parser.error(f"'{name}' cannot be the name of a variable")
        settings["defines"] = {key: value if equals else "1"
                               for key, equals, value in (each.partition("=") for each in settings["defines"])}
        shell.user_ns.pop(name, None)  # If the cell does not build, its earlier version must not go on running.
        # The empty line stands for the magic's own, so that line numbers are the cell's.
        built = shell.user_ns[name] = Kernel(Source("\n" + cell, name), settings)
        return built

    shell.register_magic_function(kernel, "cell")
