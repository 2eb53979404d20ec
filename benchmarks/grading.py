"""Measures the grading of a class beside a serial loop of a PyOpenCL script and Oclgrind, in one run.

Usage: grading.py KERNELPAD DEVICE
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path
from typing import Any

from reporting import report

HERE = Path(__file__).resolve().parent
LAB = HERE.parent / "kernels/labs/01-vector-add"
STUDENTS = 200


def write_class(folder: Path) -> None:
    """Four in five are right. Each has a name of its own in it, since no two students' sources share a cache entry."""
    wrong = sorted((LAB / "wrong").glob("*.cl"))
    folder.mkdir()
    for number in range(STUDENTS):
        source = wrong[number // 5 % len(wrong)] if number % 5 == 0 else LAB / "solution.cl"
        text = re.sub(r"\bi\b", f"i{number}", source.read_text())
        (folder / f"student-{number:03}.cl").write_text(f"typedef int student{number};\n{text}")


def grade_by_hand(folder: Path, device: str) -> float:
    lab = tomllib.loads((LAB / "lab.toml").read_text())
    hidden = tomllib.loads((LAB / "hidden.toml").read_text())
    sizes = [case.get("args", {}).get("n", lab["args"]["n"]) for case in lab["case"] + hidden["case"]]
    variables = dict(os.environ, XDG_CACHE_HOME=str(folder / "cache"))
    start = time.monotonic()
    for number, source in enumerate(sorted((folder / "class").iterdir())):
        script = [sys.executable, str(HERE / "grade_one.py"), device, str(source), *map(str, sizes)]
        printed = subprocess.run(["timeout", "60", *script], env=variables, capture_output=True, text=True).stdout
        assert number % 5 == 0 or printed.split() == ["1"] * len(sizes), printed
        for size in sizes:
            buffers = f"<size={4 * size} float fill=1>\n" * 3
            (folder / "case.sim").write_text(f"{source}\nvector_add\n{size} 1 1\n1 1 1\n{buffers}<size=4 int> {size}\n")
            simulator = ["oclgrind-kernel", "--data-races", "--uninitialized", "--inst-counts", f"{folder}/case.sim"]
            subprocess.run(["timeout", "60", *simulator], capture_output=True, check=number % 5 != 0)
    return time.monotonic() - start


def answer(*command: str | Path) -> Any:
    return json.loads(subprocess.run([*command, "--json"], capture_output=True, check=True).stdout)


def main(kernelpad: str, device: str) -> None:
    name = answer(kernelpad, "devices", "--device", device)["message"].split(", ", 1)[1]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_class(folder / "class")

        def grade() -> tuple[float, Any]:
            start = time.monotonic()
            students = answer(kernelpad, "grade", LAB, folder / "class", "--device", device)["students"]
            return time.monotonic() - start, students

        first, marks = grade()
        baseline = grade_by_hand(folder, name)
        second, marks_again = grade()
    assert sum(student["score"] == student["max_score"] for student in marks) == STUDENTS * 4 // 5
    assert marks == marks_again, "the marks differ between two runs"
    slower = max(first, second)
    report(f"Grading {STUDENTS} submissions on {os.cpu_count()} cores", f"{slower:.1f} s against {baseline:.1f} s",
           slower / baseline, high=0.25)


if __name__ == "__main__":
    main(*sys.argv[1:3])
