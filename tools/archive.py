"""Makes the folder that runs on any recent Linux, and packs it as kernelpad-VERSION-linux-x86_64.tar.xz.

Usage: archive.py BUILD_FOLDER [--unpacked FOLDER]

Every file comes from this build or from a Debian package, whose licence goes with it. Each program and library finds
the others through its own RUNPATH. No environment variable is needed, so the programs that Kernelpad starts and the
machine's own drivers keep the machine's libraries.
"""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIBRARIES = Path("lib/x86_64-linux-gnu")
PROGRAMS = Path("libexec/kernelpad")
TOOLS = PROGRAMS / "portable-tools"
# The machine's drivers need the machine's own, which may be newer.
LEFT_TO_THE_MACHINE = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util|gcc_s|stdc\+\+))\.so")

# Patterns in /usr, for what is loaded or read at run time. Each file keeps its path.
KEPT_IN_PLACE = [
    "lib/x86_64-linux-gnu/libpocl.so.2", "lib/x86_64-linux-gnu/pocl/*.so", "share/pocl/*.bc", "share/pocl/include/*",
    "lib/x86_64-linux-gnu/oclgrind/21.10/*-64.pch", "lib/x86_64-linux-gnu/oclgrind/21.10/*.h",
    "lib/clc/nvptx64--nvidiacl.bc", "lib/clc/amdgcn--amdhsa.bc",
    *(f"lib/x86_64-linux-gnu/qt6/plugins/{plugin}.so" for plugin in (
        "platforms/libqxcb", "platforms/libqoffscreen", "platforminputcontexts/libcompose*", "iconengines/libqsvgicon",
        "imageformats/libqsvg", "imageformats/libqjpeg")),
    "share/fonts/truetype/dejavu/DejaVuSans.ttf", "share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf",
    "share/fonts/truetype/dejavu/DejaVuSansMono.ttf", "share/fonts/truetype/dejavu/DejaVuSansMono-Bold.ttf",
]
MOVED = {
    "/usr/lib/oclgrind/liboclgrind-rt-icd.so": LIBRARIES / "liboclgrind-rt-icd.so",
    "/usr/bin/clang-15": TOOLS / "clang-15",
    "/usr/bin/objdump": TOOLS / "objdump",
    "/usr/bin/ld.bfd": TOOLS / "ld.bfd",
    "/usr/bin/bwrap": TOOLS / "bwrap",
}
# From packaging/portable/.
OWN = {"kernelpad": Path("bin"), "ld": TOOLS, "qt.conf": PROGRAMS, "fonts.conf": Path("share/fonts")}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def is_elf(file: Path) -> bool:
    if file.is_symlink() or not file.is_file():
        return False
    with file.open("rb") as contents:
        return contents.read(4) == b"\x7fELF"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.borrowed: set[Path] = set()

    def borrow(self, file: Path, place: Path) -> None:
        (self.path / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, self.path / place)
        self.borrowed.add(file.resolve())

    def add_run_time_files(self) -> None:
        for pattern in KEPT_IN_PLACE:
            files = list(Path("/usr").glob(pattern))
            if not files:
                raise SystemExit(f"archive: /usr/{pattern} is not installed")
            for file in files:
                self.borrow(file, file.relative_to("/usr"))
        for name, place in MOVED.items():
            self.borrow(Path(name), place)
        # clang looks for its own headers from where it lies.
        headers = Path(output_of("clang-15", "-print-resource-dir").strip())
        header = "include/opencl-c-base.h"
        self.borrow(headers / header, PROGRAMS / "lib/clang" / headers.name / header)
        (self.path / "bin/kernelpad").unlink()
        for name, place in OWN.items():
            shutil.copy(ROOT / "packaging/portable" / name, self.path / place)

    def add_libraries(self) -> None:
        for file in [file for file in self.path.rglob("*") if is_elf(file)]:
            for name, found in re.findall(r"^\s*(\S+) => (/\S+|not found)", output_of("ldd", file), re.MULTILINE):
                if (file.parent / name).exists():
                    continue
                if found == "not found":
                    raise SystemExit(f"archive: {file.name} needs {name}, which is not installed")
                if not LEFT_TO_THE_MACHINE.match(name) and not (self.path / LIBRARIES / name).exists():
                    self.borrow(Path(found), LIBRARIES / name)
        for file in filter(is_elf, self.path.rglob("*")):
            way = os.path.relpath(self.path / LIBRARIES, file.parent)
            output_of("patchelf", "--set-rpath", f"$ORIGIN:$ORIGIN/{way}", file)

    def add_licences(self) -> None:
        # Debian lists a file under /lib or under /usr/lib, which are one folder.
        names = [name for file in self.borrowed for name in (str(file), str(file).removeprefix("/usr"))]
        found = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True).stdout
        owners = {file: owner for owner, file in re.findall(r"^([^ ,]+)(?:, \S+)*: (/.*)", found, re.MULTILINE)}
        packages = set()
        for file in self.borrowed:
            owner = owners.get(str(file)) or owners.get(str(file).removeprefix("/usr"))
            if not owner:
                raise SystemExit(f"archive: {file} is from no Debian package, so its licence is unknown")
            packages.add(owner)
        licences = self.path / "share/doc/kernelpad/licences"
        shutil.copytree("/usr/share/common-licenses", licences / "common-licenses")
        shutil.copy(ROOT / "LICENSE", self.path)
        for package in packages:
            name = package.split(":")[0]
            shutil.copy(f"/usr/share/doc/{name}/copyright", licences / f"{name}.txt")
        sources = output_of("dpkg-query", "--show", "--showformat", "${Package}: ${source:Package}=${source:Version}\n",
                            *sorted(packages))
        (licences / "README.txt").write_text(
            "This folder has the licence of each Debian 12 package that Kernelpad's archive takes files from.\n"
            "Only the paths on which those files search for libraries were changed. On Debian, `apt-get source`\n"
            f"fetches the source that follows each package's name below.\n\n{sources}")


def make_folder(build: Path, path: Path) -> None:
    for component in ("App", "Worker"):
        output_of("cmake", "--install", build, "--prefix", path, "--component", component, "--strip")
    folder = Folder(path)
    folder.add_run_time_files()
    folder.add_libraries()
    folder.add_licences()


def pack(folder: Path, archive: Path) -> None:
    output_of("tar", "--create", "--file", archive, "--directory", folder.parent, "--sort=name", "--owner=0",
              "--group=0", "--use-compress-program", "xz --threads=0", folder.name)
    print(archive)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--unpacked", type=Path, help="make only this new folder, and no archive")
    options = parser.parse_args()
    if options.unpacked:
        make_folder(options.build, options.unpacked.absolute())
        return
    name = output_of(options.build / "bin/kernelpad", "--version").strip().replace(" ", "-") + "-linux-x86_64"
    with tempfile.TemporaryDirectory(dir=options.build) as scratch:
        make_folder(options.build, Path(scratch, name).absolute())
        pack(Path(scratch, name), options.build.absolute() / f"{name}.tar.xz")
    with tempfile.TemporaryDirectory(dir=options.build) as scratch:
        # It has the same top folder, so that it unpacks into the first.
        output_of("cmake", "--install", options.build, "--prefix", Path(scratch, name), "--component", "Instructor")
        own_name = name.replace("kernelpad", "kernelpad-instructor", 1).removesuffix("-linux-x86_64")
        pack(Path(scratch, name), options.build.absolute() / f"{own_name}.tar.xz")


if __name__ == "__main__":
    main()
