"""Calls a project's Python functions for Kernelpad. It runs in the user's own interpreter, and needs only NumPy.

Requests come on the standard input, and replies go to the standard output. Each is a line of JSON, followed by the
.npy files that its "arrays" lists as [name, size].
"""

from __future__ import annotations

import importlib
import inspect
import io
import json
import os
import random
import select
import signal
import site
import sys
import threading
import traceback
import types
import zlib
from collections.abc import Callable, Mapping
from typing import Any, BinaryIO

Message = dict[str, Any]


class Complaint(Exception):
    """A fault that is no exception of the user's code. It has a line of the user's file, or 0."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


class ReadFiles:
    """Notes the user's own files that the code reads, since a result is outdated once one of them changes."""

    def __init__(self) -> None:
        folders = {os.path.dirname(os.__file__), site.getusersitepackages(), *site.getsitepackages()}
        self.libraries = tuple(folder + os.sep for folder in (*folders, "/proc", "/sys", "/dev", "/etc", "/usr"))
        self.opened: set[str] = set()
        self.written: set[str] = set()
        sys.addaudithook(self.note)

    def note(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(details[0], (str, bytes, os.PathLike)):
            is_read = details[2] & os.O_ACCMODE == os.O_RDONLY
            (self.opened if is_read else self.written).add(os.path.abspath(os.fsdecode(details[0])))

    def apart_from(self, main_file: str) -> list[str]:
        imported = {vars(module).get("__file__") for module in list(sys.modules.values()) if inspect.ismodule(module)}
        files = (self.opened - self.written) | {file for file in imported if isinstance(file, str)}
        return [file for file in files - {main_file, __file__} if not file.startswith(self.libraries)]


class Functions:
    def __init__(self) -> None:
        self.modules: dict[str, tuple[str, types.ModuleType]] = {}

    def load(self, file: str, text: str) -> types.ModuleType:
        if file not in self.modules or self.modules[file][0] != text:
            module = types.ModuleType(f"kernelpad_reference_{zlib.crc32(file.encode())}")
            module.__file__ = file
            sys.modules[module.__name__] = module
            sys.path[0] = os.path.dirname(file)
            importlib.invalidate_caches()
            exec(compile(text, file, "exec", dont_inherit=True), vars(module))
            self.modules[file] = (text, module)
        return self.modules[file][1]

    def find(self, file: str, text: str, name: str) -> Callable[..., object]:
        module = self.load(file, text)
        function: Callable[..., object] | None = getattr(module, name, None)
        if function is None or not callable(function):
            own = [key for key, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
            raise Complaint(f"{os.path.basename(file)} has no function '{name}'"
                            + (f"; it has {', '.join(own)}" if own else ""))
        return function


def numpy() -> Any:
    try:
        return importlib.import_module("numpy")
    except ImportError as error:
        raise Complaint(f"{sys.executable} cannot import NumPy ({error}); install it, or choose another "
                        "interpreter") from error


def line_of(function: Callable[..., object], file: str) -> int:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return int(code.co_firstlineno) if code and code.co_filename == file else 0


def parameters_of(function: Callable[..., object]) -> list[inspect.Parameter]:
    return [each for each in inspect.signature(function).parameters.values()
            if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def as_npy(value: object, name: str, line: int) -> bytes:
    if value is None or isinstance(value, tuple):
        raise Complaint(f"{name}() returned {'nothing' if value is None else 'a tuple'}; it must return an array, or "
                        "a dict with an array for each output", line)
    file = io.BytesIO()
    try:
        numpy().save(file, numpy().asarray(value), allow_pickle=False)
    except Exception as error:
        raise Complaint(f"{name}() returned a {type(value).__name__}, which is no array of numbers ({error})",
                        line) from error
    return file.getvalue()


def call(function: Callable[..., object], request: Message, arrays: dict[str, bytes]) -> dict[str, bytes]:
    values = {name: float(text) if is_real else int(text) for name, (is_real, text) in request["numbers"].items()}
    values.update({name: numpy().load(io.BytesIO(npy), allow_pickle=False) for name, npy in arrays.items()})
    in_order = [values.pop(each.name, each.default) for each in parameters_of(function)
                if each.kind == each.POSITIONAL_ONLY]
    name = request["function"]
    seed = zlib.crc32(f"{request['seed']} {name}".encode())
    random.seed(seed)
    numpy().random.seed(seed)
    result = function(*in_order, **values)
    line = line_of(function, request["file"])
    outputs = result if isinstance(result, Mapping) else {"": result}
    return {str(key): as_npy(value, name, line) for key, value in outputs.items()}


def explain(error: BaseException, file: str) -> Message:
    if isinstance(error, Complaint):
        return {"error": str(error), "line": error.line}
    if isinstance(error, SyntaxError) and error.filename == file:
        return {"error": f"{type(error).__name__}: {error.msg}", "line": error.lineno or 0}
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    text = f"{type(error).__name__}: {error}".rstrip(": ")
    if isinstance(error, ModuleNotFoundError):
        text += f" in {sys.executable}"
    elif frames[-1].filename != file and os.path.dirname(frames[-1].filename) == os.path.dirname(file):
        text += f" (in {os.path.basename(frames[-1].filename)}, line {frames[-1].lineno})"
    return {"error": text, "line": lines[-1] if lines else 0}


def answer(request: Message, arrays: dict[str, bytes], functions: Functions) -> tuple[Message, dict[str, bytes]]:
    file = request["file"]
    try:
        numpy()  # Before the user's folder can hide any module that it needs.
        os.chdir(os.path.dirname(file))
        function = functions.find(file, request["text"], request["function"])
        if "numbers" in request:
            return {}, call(function, request, arrays)
        parameters = [(each.name, each.default is not each.empty) for each in parameters_of(function)]
        return {"parameters": parameters, "line": line_of(function, file)}, {}
    except BaseException as error:
        return explain(error, file), {}


def end_with_kernelpad(stream: BinaryIO) -> None:
    """Even an endless function ends once nobody waits for it."""
    watch = select.poll()
    watch.register(stream, select.POLLRDHUP)
    watch.poll()
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.dont_write_bytecode = True
    threading.Thread(target=end_with_kernelpad, args=(requests,), daemon=True).start()
    read_files = ReadFiles()
    functions = Functions()
    for line in requests:
        request = json.loads(line)
        given = {name: requests.read(size) for name, size in request.get("arrays", [])}
        reply, arrays = answer(request, given, functions)
        reply.update(arrays=[(name, len(npy)) for name, npy in arrays.items()],
                     read=read_files.apart_from(request["file"]))
        sys.stdout.flush()
        sys.stderr.flush()
        replies.write(json.dumps(reply, ensure_ascii=False).encode(errors="replace") + b"\n")
        replies.writelines(arrays.values())
        replies.flush()


if __name__ == "__main__":
    main()
