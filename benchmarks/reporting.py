"""How the benchmarks choose and print a figure."""

from typing import Optional


def report(what: str, figure: str, ratio: float, low: Optional[float] = None, high: Optional[float] = None) -> None:
    met = (low is None or ratio >= low) and (high is None or ratio <= high)
    target = f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"
    print(f"{what:<44}{figure:>36}   {round(ratio, 3)}, target {target}: {'met' if met else 'MISSED'}", flush=True)


def middle_pair(pairs: list[tuple[float, float]]) -> tuple[float, float]:
    """The one with the median ratio."""
    return sorted(pairs, key=lambda pair: pair[0] / pair[1])[len(pairs) // 2]
