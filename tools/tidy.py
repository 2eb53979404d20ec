"""Runs clang-tidy on every source of a build, and passes over those that were clean and have not changed.

Nearly all of clang-tidy's time goes into the libraries' headers, so sources with the same flags are checked as one
file. If that shows anything, be it only a clash of two private names, the sources that it names are checked again one
by one, and the rest together.

Usage: tidy.py BUILD_FOLDER
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIDY = "clang-tidy-16"
CLEAN = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kernelpad-tidy"

Flags = tuple[str, ...]


def clang_flags(command: str) -> Flags:
    """GCC's flags, without its precompiled header and its warnings, which the build itself enforces."""
    flags = []
    words = iter(shlex.split(command)[1:])
    for word in words:
        if word in ("-include", "-o", "-c"):
            next(words)
        elif not word.startswith(("-W", "-O")):
            flags.append(word)
    return tuple(flags)


def stamp_of(source: Path, flags: Flags, version: bytes) -> Path:
    files = [ROOT / ".clang-tidy", source]
    for file in files:
        for name in re.findall(r'^#include "(.+\.h)"', file.read_text(encoding="utf-8"), re.MULTILINE):
            if ROOT / name not in files:
                files.append(ROOT / name)
    digest = hashlib.sha256(version + " ".join(flags).replace(str(ROOT), "").encode())
    for file in files:
        digest.update(file.read_bytes())
    return CLEAN / digest.hexdigest()


def sources_behind(file: Path, build: Path) -> list[Path]:
    """The build compiles a folder as one generated file that includes its sources. Other generated files have none."""
    if not file.is_relative_to(build):
        return [file]
    included = map(Path, re.findall(r'^#include "(/.+\.cpp)"', file.read_text(encoding="utf-8"), re.MULTILINE))
    return [source for source in included if not source.is_relative_to(build)]


def unclean_among(sources: list[Path], flags: Flags) -> list[Path]:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp", encoding="utf-8") as joined:
        joined.writelines(f'#include "{source}" // NOLINT(bugprone-suspicious-include)\n' for source in sources)
        joined.flush()
        command = [TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", joined.name, "--", *flags]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        return []
    if len(sources) == 1:
        print(result.stdout + result.stderr, flush=True)
        return sources
    named = [source for source in sources if f"{source}:" in result.stdout]
    if named:
        parts = [[source] for source in named] + [[source for source in sources if source not in named]]
    else:
        parts = [sources[:len(sources) // 2], sources[len(sources) // 2:]]
    return [source for part in parts if part for source in unclean_among(part, flags)]


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    version = subprocess.check_output([TIDY, "--version"])
    stamps: dict[Path, Path] = {}
    groups: dict[Flags, list[Path]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        flags = clang_flags(entry["command"])
        for source in set(sources_behind(Path(entry["file"]), build)) - stamps.keys():
            stamps[source] = stamp_of(source, flags, version)
            if not stamps[source].exists():
                groups.setdefault(flags, []).append(source)
    if unbuilt := {file for top in ("app", "core", "ui") for file in (ROOT / top).rglob("*.cpp")} - stamps.keys():
        print("clang-tidy: the build does not compile", *sorted(unbuilt))
        return 1

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        largest_first = sorted(groups, key=lambda flags: -len(groups[flags]))
        results = pool.map(lambda flags: unclean_among(sorted(groups[flags]), flags), largest_first)
        unclean = [source for result in results for source in result]
    CLEAN.mkdir(parents=True, exist_ok=True)
    for source in stamps.keys() - unclean:
        stamps[source].touch()
    print(f"clang-tidy: {len(stamps) - len(unclean)} of {len(stamps)} sources are clean")
    return 0 if stamps and not unclean else 1


if __name__ == "__main__":
    sys.exit(main())
