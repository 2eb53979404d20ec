"""Turns Python's values into Kernelpad's value notation."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from kernelpad.errors import InputError
from kernelpad.session import Array


def number_text(number: Any) -> str:
    if isinstance(number, (bool, np.bool_, int, np.integer)):
        return "(-9223372036854775807 - 1)" if int(number) == -2**63 else str(int(number))
    return repr(float(number))


def as_array(name: str, value: object) -> Array:
    array = np.asarray(value)
    if array.dtype.kind not in "biufcV" or array.dtype.hasobject:
        raise InputError(f"'{name}': a {type(value).__name__} is neither a number nor an array of numbers")
    return array


def numbers_in(array: Array) -> list[Any]:
    """A struct gives its fields in order, and a complex number its two parts."""
    if array.dtype.names:
        return [number for item in array.reshape(-1) for field in array.dtype.names
                for number in numbers_in(np.asarray(item[field]))]
    if array.dtype.kind == "c":
        return [part for number in array.flat for part in (number.real, number.imag)]
    return list(array.flat)


def list_text(name: str, value: object) -> str:
    """For a number, a vector, a struct, or the sizes of a launch. Text is taken as notation."""
    if isinstance(value, str):
        return value
    if isinstance(value, (list, tuple)):
        return ", ".join(list_text(name, item) for item in value)
    if isinstance(value, (int, float)):
        return number_text(value)
    return ", ".join(number_text(number) for number in numbers_in(as_array(name, value)))


TYPE_NAMES = {"i1": "char", "u1": "uchar", "i2": "short", "u2": "ushort", "i4": "int", "u4": "uint", "i8": "long",
              "u8": "ulong", "f2": "half", "f4": "float", "f8": "double"}


def file_text(array: Array, file: Path, needs_type: bool = False) -> str:
    """Saves the array, and returns the value that names it."""
    np.save(file, np.atleast_1d(array), allow_pickle=False)
    return f"{TYPE_NAMES.get(array.dtype.str[1:], '') if needs_type else ''} @{file}".strip()
