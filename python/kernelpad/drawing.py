"""Tables and charts, as HTML for a notebook and as plain text for a terminal."""

from __future__ import annotations

import math
from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np

from kernelpad.session import Array

BLUE = "#3b82d6"
MOST_POINTS = 400


def duration(nanoseconds: float) -> str:
    for unit, size in (("s", 1e9), ("ms", 1e6), ("µs", 1e3)):
        if nanoseconds >= 0.9995 * size:
            return f"{nanoseconds / size:.3g} {unit}"
    return f"{nanoseconds:.0f} ns"


def heading(text: str) -> str:
    return f"<p><b>{escape(text)}</b></p>"


def table(headings: Sequence[str], rows: Sequence[Sequence[object]], pictures: Sequence[str] = ()) -> str:
    """Every cell is escaped. `pictures` are the HTML of a last column."""
    def cells(tag: str, row: Sequence[object]) -> str:
        return "".join(f"<{tag} style='text-align:left'>{escape(str(cell))}</{tag}>" for cell in row)
    body = "".join(f"<tr>{cells('td', row)}{f'<td>{pictures[index]}</td>' if pictures else ''}</tr>"
                   for index, row in enumerate(rows))
    return f"<table><tr>{cells('th', headings)}</tr>{body}</table>" if rows else ""


def bar(share: float) -> str:
    return f"<svg width='200' height='14'><rect width='{200 * share:.1f}' height='14' fill='{BLUE}'/></svg>"


def plot(array: Array, width: int = 200, height: int = 32) -> str:
    """The values in order, with the lowest and the highest of each stretch, so that no outlier is lost."""
    if array.dtype.kind not in "biuf" or array.size < 2:
        return ""
    flat = array.reshape(-1)
    starts = np.linspace(0, flat.size, min(flat.size, MOST_POINTS), endpoint=False).astype(int)
    ends = np.stack([np.fmin.reduceat(flat, starts), np.fmax.reduceat(flat, starts)], axis=1).astype(float)
    finite = ends[np.isfinite(ends)]
    if not finite.size:
        return ""
    low, span = finite.min() / 2, finite.max() / 2 - finite.min() / 2 or 1
    step = width / (len(ends) - 1)
    points = " ".join(f"{step * index:.1f},{height - 1 - (height - 2) * (value / 2 - low) / span:.1f}"
                      for index, pair in enumerate(ends) for value in pair if math.isfinite(value))
    return f"<svg width='{width}' height='{height}'><polyline points='{points}' fill='none' stroke='{BLUE}'/></svg>"


def first_values(array: Array) -> str:
    shown: list[Any] = list(array.reshape(-1)[:4])
    texts = [f"{value:.6g}" if array.dtype.kind == "f" else str(value) for value in shown]
    return ", ".join(texts) + (", …" if array.size > len(shown) else "")


def text_table(rows: Sequence[Sequence[object]]) -> str:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows)]
    return "".join("\n  " + "  ".join(str(cell).ljust(width) for cell, width in zip(row, widths)).rstrip()
                   for row in rows)
