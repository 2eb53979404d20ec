"""Writes the inputs that fuzzing starts from, in a folder for each parser. Usage: seeds.py FOLDER"""

import io
import sys
import zipfile
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]


def npy(array, version):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, (version, 0))
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return file.getvalue()


def files(pattern):
    return [path.read_bytes() for folder in ("kernels", "tests/data") for path in (ROOT / folder).rglob(pattern)]


GRID = np.arange(6).reshape(2, 3)
RECORDS = np.ones(2, np.dtype([("p", ">f8", 4), ("tag", "i1"), ("as", [("i", "<u2")])], align=True))
SEEDS = {
    "table": [
        b"1.5,2,-3\n4,0.25,1e3\n",
        b"\xef\xbb\xbfsep=;\r\nTitle\r\ntag;p.x;p.y;p.z;as.i\r\n# note\r\n1;2,5;1.000;nan;0x10;\r\n",
        '"1"\t"2"\r\u22123\t1\u00a0000\r'.encode("utf-16"),
        b"1,5\n2,25\n",
        b",0,1\n0,1.5,2\n1,3,4\n",
        b"  1   2 # two\n  3  inf\n",
    ],
    "npy": [
        npy(GRID.astype("f4"), 1),
        npy(np.asfortranarray(GRID.astype(">i2")), 2),
        npy(RECORDS, 3),
        npy(GRID.astype("c8"), 1),
    ],
    "raw": [bytes(range(size)) for size in (12, 17, 48, 96)],
    "netpbm": [b"P2\n# c\n3 2\n15\n0 1 2 3 4 15\n", b"P6 1 2 65535\n" + bytes(range(12)), b"P5 3 2 255\nabcdef"],
    "values": [
        b"[n, 2] sum(k, 0, row, k % 3) + rand(1, p) * (i << 2 > 'a' ? -1.5f : s[0].p.y)\n"
        b".as.f[2] {.p = {1, normal(0, 1), 3}, .tag = (char)lane}\nuchar[2, 2] randint(0, 9)\n"
        b"normalized, repeat, linear\n1, 2, 3, 4, 5\n[8]\nceil_div(p, 2)\n{1, 2, 3, 0xff}\n"
        b"[count(s)] s[i] + by.p.x\nround_up(n, 4), cols(x)\n4, 1\n7u\nr unorm_int8",
        b"null\n&x\n\n\n{.as.i = 1}\n\n\n1\nkernel:other [4] [2]",
        b"1, 2.5, 0x1p3\n[3] noinit\n\n\n\n\nclamp(args.v.x, 1, 9)\n\ndevice:sim",
    ],
    "history": files("*.history"),
    "sweep": [b"3\nA * local_x < 99, B\nA=1..9*3\nB = 0..4+2, A\nlocal=4x2,auto", b"2s\n\nT=float"],
    "sim": files("*.sim") + [
        b"k.cl k 1 1 1 1 1 1 " + argument + b" " * padding for padding in range(8)
        for argument in (b"<size=16 int hex ro> 1 2 3 ff", b"<size=32 float range=1:0.5:4.5>", b"<size=8 fill=2>")
    ],
    "t1": [
        b'{"ConfigurationSpace": {"TuningParameters": [{"Name": "A", "Values": "[1] + [2**i for i in range(1, 4)]"}],'
        b'"Conditions": [{"Expression": "1 < A % 3 <= max(A, 2) or A not in [1, 2]"}]}, "KernelSpecification": {'
        b'"KernelName": "k", "KernelFile": "k.cl", "ProblemSize": [8], "LocalSize": {"X": "A"}, "Arguments": ['
        b'{"Type": "float", "MemoryType": "Vector", "Size": "ProblemSize[0]", "FillType": "Random"}]}}'
    ],
    "t4": [
        b'{"results": [{"configuration": {"A": 1, "T": "x"}, "invalidity": "correct", "times": {"runtimes": [1.5]},'
        b'"measurements": [{"name": "time", "value": 2, "unit": "ms"}]}]}'
    ],
    "lab": files("lab.toml"),
    "submitted": files("*.kpsub"),
    "class": [zipped({"a_LATE_1_2_k-1.cl": "kernel void k() {}", "b_3_text.html": "<p>kernel void k() {}"}),
              zipped({"A_1_assignsubmission_file/a.zip": zipped({"k.cl.txt": '#include "h.h"', "h.h": "int a;"})})],
    "roster": [b'Identifier,Full name,Grade\r\n"Participant 1","A ""B""",\n', b"Student;ID;Section\nann;1;\n"],
    "draft": files("*.draft"),
    "project": files("*.kpad"),
    "source": files("*.cl") + [b'error: /a/b.cl:2:8: no\n"C:\\x.cl", line 2: error: y\n#include <k.cl>\n#pragma once'],
    # MessagePack of a Printed, a Macros and a ParseScript message.
    "message": [
        b"\x92\x0c\x82\xa4text\xa1a\xacdroppedBytes\x01",
        b"\x92\x0e\x82\xa7defined\x92\xa1a\xa1b\xa9hasFailed\xc2",
        b"\x92\x18\x82\xa4path\xa1a\xa4text\xa1b",
    ],
}
SEEDS["notation"] = b"\n".join(SEEDS["values"]).split(b"\n")

for parser, seeds in SEEDS.items():
    folder = Path(sys.argv[1]) / parser
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (folder / f"seed-{number}").write_bytes(seed)
