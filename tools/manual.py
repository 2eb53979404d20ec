"""Writes the man pages from the program's own help, so that the two cannot disagree.

Usage: manual.py KERNELPAD FOLDER
"""

import gzip
import re
import subprocess
import sys
from pathlib import Path

WORKER = """.SH NAME
kernelpad-worker \\- the part of Kernelpad that drives an OpenCL device
.SH DESCRIPTION
It is started by \\fBkernelpad\\fR, and talks to it over its standard input and output. It opens no port, and
ends when its input does.
With it in the PATH of a server, \\fBkernelpad \\-\\-remote 'ssh server'\\fR uses that server's devices.
.SH SEE ALSO
.BR kernelpad (1)
"""


def escaped(text: str) -> str:
    return "\\&" + text.strip().replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def section(program: str, words: list[str], told: set[str]) -> str:
    """With those of its subcommands. A flag in `told` is only named."""
    text = subprocess.run([program, *words, "--help"], capture_output=True, text=True, check=True).stdout
    lines = re.sub(r"\n {20,}", "  ", text).splitlines()  # A long flag has its help on the next line.
    title = " ".join(["kernelpad", *words]).upper() if words else "DESCRIPTION"
    page = [f'.SH "{title}"', escaped(lines[0].rstrip(".")) + ".", ".PP"]
    subcommands: list[str] = []
    repeated: list[str] = []
    footer: list[str] = []
    heading = ""
    for line in lines[1:]:
        if line in ("Positionals:", "Options:", "Subcommands:") or (heading and not line):
            heading = line
        elif line.startswith("Usage:"):
            page.append(".B " + escaped(re.sub(r"^Usage: \S*kernelpad", "kernelpad", line)))
        elif heading and line in told:
            repeated.append(line.split()[0])
        elif heading:
            name, *meaning = re.split(r"\s{2,}", line.strip())
            page += [".TP", ".B " + escaped(name), escaped(" ".join(meaning))]
            subcommands += [name] if heading == "Subcommands:" else []
            told |= {line} if heading == "Options:" else set()
        elif line or footer:
            footer.append("\\&" + " " * (len(line) - len(line.lstrip())) + escaped(line))
    page += [".PP", escaped("As above: " + ", ".join(repeated) + ".")] if repeated else []
    page += [".PP", ".nf", *footer, ".fi"] if footer else []
    return "\n".join(page) + "\n" + "".join(section(program, [*words, name], told) for name in subcommands)


def main(program: str, folder: str) -> None:
    version = subprocess.run([program, "--version"], capture_output=True, text=True, check=True).stdout.strip()
    pages = {
        "kernelpad": ".SH NAME\nkernelpad \\- a desktop playground for OpenCL kernels\n" + section(program, [], set())
        + ".SH SEE ALSO\n.BR kernelpad-worker (1),\nand the manual in /usr/share/doc/kernelpad.\n",
        "kernelpad-worker": WORKER,
    }
    for name, body in pages.items():
        page = f'.TH {name.upper()} 1 "" "{version}"\n{body}'
        (Path(folder) / f"{name}.1.gz").write_bytes(gzip.compress(page.encode(), mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
