"""Times the way from the archive to a first result, beside a build from source with no cache.

Usage: first_result.py ARCHIVE
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from reporting import report

ROOT = Path(__file__).resolve().parent.parent


def seconds_to_result(program: str, *steps: list[str]) -> float:
    """`program` is where the steps leave it, in a new folder."""
    with tempfile.TemporaryDirectory() as folder:
        variables = {**os.environ, "XDG_CACHE_HOME": folder, "CCACHE_DISABLE": "1"}
        start = time.perf_counter()
        for step in [*steps, [program, "run", str(ROOT / "kernels/gallery/02-saxpy/saxpy.kpad"), "--device", "pocl"]]:
            subprocess.run(step, cwd=folder, env=variables, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start


def main() -> None:
    archive = Path(sys.argv[1]).resolve()
    unpacked = seconds_to_result(f"{archive.name.removesuffix('.tar.xz')}/bin/kernelpad", ["tar", "-xf", str(archive)])
    built = seconds_to_result("build/bin/kernelpad", ["cmake", "-S", str(ROOT), "--preset", "default", "-B", "build"],
                              ["cmake", "--build", "build", "--parallel", str(os.cpu_count()), "--target", "kernelpad"])
    report("From the archive to a first result", f"{unpacked:.1f} s against {built:.0f} s", unpacked / built, high=0.05)


if __name__ == "__main__":
    main()
