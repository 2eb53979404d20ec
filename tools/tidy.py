"""Runs clang-tidy on every source of a build, in parallel, and passes over those that were clean and have not changed.

Usage: tidy.py BUILD_FOLDER
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIDY = "clang-tidy-16"
CLEAN = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kernelpad-tidy"


def clang_flags(command: str) -> list[str]:
    """GCC's flags, without its precompiled header and its warnings, which the build itself enforces."""
    flags = []
    words = iter(shlex.split(command)[1:])
    for word in words:
        if word in ("-include", "-o", "-c"):
            next(words)
        elif not word.startswith(("-W", "-O")):
            flags.append(word)
    return flags


def with_own_headers(source: Path) -> list[Path]:
    files = [source]
    for file in files:
        for name in re.findall(r'^#include "(.+\.h)"', file.read_text(encoding="utf-8"), re.MULTILINE):
            if ROOT / name not in files:
                files.append(ROOT / name)
    return files


def is_clean(source: Path, flags: list[str], version: bytes) -> bool:
    digest = hashlib.sha256(version + " ".join(flags).replace(str(ROOT), "").encode())
    for file in [ROOT / ".clang-tidy", *with_own_headers(source)]:
        digest.update(file.read_bytes())
    stamp = CLEAN / digest.hexdigest()
    if stamp.exists():
        return True
    result = subprocess.run([TIDY, "--quiet", str(source), "--", *flags], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    commands = {Path(entry["file"]): entry["command"] for entry in entries}
    sources = [source for source in commands if not source.is_relative_to(build)]
    version = subprocess.check_output([TIDY, "--version"])
    CLEAN.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda source: is_clean(source, clang_flags(commands[source]), version), sources))
    print(f"clang-tidy: {sum(results)} of {len(results)} sources are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
