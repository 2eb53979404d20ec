"""Fails if an include goes against the direction of the layers, or uses a library outside the folder that wraps it.

Usage: layers.py [ROOT]
"""

import re
import sys
from pathlib import Path

# Each layer may use itself, the layers named here, and whatever those may use.
LAYERS: dict[str, list[str]] = {
    "core/base": [],
    "core/model": ["core/base"],
    "core/ipc": ["core/model"],
    "core/languages": ["core/model"],
    "core/notation": ["core/model"],
    "core/formats": ["core/model"],
    "core/project": ["core/languages", "core/notation", "core/formats"],
    "core/engine": ["core/project", "core/ipc"],
    "core/features/check": ["core/engine"],
    "core/features/measure": ["core/features/check"],
    "core/features/tune": ["core/features/measure"],
    "core/features/compiled": ["core/features/tune"],
    "core/features/advise": ["core/features/compiled"],
    "core/features/labs": ["core/features/advise"],
    "core/features/export": ["core/features/labs"],
    "core/features/share": ["core/features/export"],
    "core/features/capture": ["core/features/share"],
    "core/runtimes": ["core/languages"],
    "core/helpers/worker": ["core/ipc", "core/runtimes"],
    "core/helpers/analyzer": ["core/ipc", "core/languages", "core/notation"],
    "core/helpers/simulator": ["core/model"],
    "core/helpers/capture": ["core/model"],
    "core/library": ["core/ipc", "core/runtimes"],
    "ui/widgets": ["core/features/capture"],
    "ui/state": ["ui/widgets"],
    "ui/panels": ["ui/state"],
    "ui/window": ["ui/panels"],
    "app": ["ui/window"],
}

# The start of a library's header, and the only folders that may include it.
LIBRARIES: dict[str, tuple[str, ...]] = {
    "CL/": ("core/runtimes/opencl", "core/helpers/capture", "core/library"),
    "clang": ("core/helpers/analyzer",),
    "llvm/": ("core/helpers/analyzer", "core/helpers/simulator"),
    "oclgrind/": ("core/helpers/simulator",),
    "Q": ("core/formats", "core/engine", "core/features", "ui", "app"),
}


def layer_of(path: str) -> str | None:
    return next((layer for layer in LAYERS if path.startswith(layer + "/")), None)


def usable_from(layer: str) -> set[str]:
    return {layer}.union(*(usable_from(lower) for lower in LAYERS[layer]))


def faults_in(path: str, text: str) -> list[str]:
    layer = layer_of(path)
    if layer is None:
        return [f"{path}: it is in no layer of tools/layers.py"]
    faults = []
    text = re.sub(r'R"(\w*)\(.*?\)\1"', lambda raw: "\n" * raw[0].count("\n"), text, flags=re.DOTALL)
    for number, line in enumerate(text.splitlines(), 1):
        if own := re.match(r'#include "(.+/.+)"', line):
            if layer_of(own[1]) not in usable_from(layer):
                faults.append(f"{path}:{number}: {layer} may not use {own[1]}")
        elif foreign := re.match(r"#include <(.+)>", line):
            for start, folders in LIBRARIES.items():
                if foreign[1].startswith(start) and not path.startswith(folders):
                    faults.append(f"{path}:{number}: only {' and '.join(folders)} may use <{foreign[1]}>")
    return faults


def main() -> int:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parent.parent)
    sources = sorted(file for top in ("core", "ui", "app") for ending in ("h", "cpp")
                     for file in (root / top).rglob(f"*.{ending}"))
    faults = [fault for file in sources
              for fault in faults_in(file.relative_to(root).as_posix(), file.read_text(encoding="utf-8"))]
    print("\n".join(faults) or f"layers: the includes of all {len(sources)} files follow the direction")
    return 1 if faults or not sources else 0


if __name__ == "__main__":
    sys.exit(main())
