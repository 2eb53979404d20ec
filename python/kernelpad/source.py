"""The file that a kernel comes from."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
import weakref
from pathlib import Path

from kernelpad.errors import error_of
from kernelpad.session import session_for


def remove_unless_forked(folder: Path, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


class Source:
    """The user's own file, or a temporary one for a text or a pack."""

    def __init__(self, source: str | os.PathLike[str], name: str = "kernel") -> None:
        self.flags: list[str] = []
        self.texts: dict[str, str] = {}
        self.hidden_folders: list[Path] = []
        if isinstance(source, str) and re.search(r"[{\n]", source):
            self.file = self._temporary_folder() / f"{name}{'.cu' if '__global__' in source else '.cl'}"
            self.file.write_text(source, encoding="utf-8")
            self.texts[self.file.name] = source
            self.flags.append(f"-I{os.getcwd()}")
        elif Path(source).suffix.lower() == ".kpack":
            self.file = self.unpack(Path(source), self._temporary_folder() / Path(source).stem)
        else:
            self.file = Path(source).absolute()

    @staticmethod
    def unpack(pack: Path, folder: Path) -> Path:
        words = ["unpack", str(pack.absolute()), f"--out={folder}"]
        report = session_for(None).ask({"words": words, "folder": os.getcwd()})[0]
        if report["status"] != "ok":
            raise error_of(report, {})
        return Path(report["project"])

    def _temporary_folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(prefix="kernelpad-")).resolve()
        self.hidden_folders.append(folder)
        weakref.finalize(self, remove_unless_forked, folder, os.getpid())
        return folder
