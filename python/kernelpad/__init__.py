"""Run, check, measure and tune OpenCL and CUDA kernels on NumPy arrays.

    kernel = kernelpad.load("saxpy.cl")
    y = kernel.run(a=2.0, x=x, y=y)["y"]

The work is done by the program `kernelpad`, in processes of its own, so a kernel cannot crash Python.
"""

import sys

from kernelpad.errors import (BuildError, InputError, KernelFault, KernelpadError, KernelWarning, Mismatch, NoDevice,
                              Unchecked)
from kernelpad.kernel import Kernel, devices, load
from kernelpad.magic import load_ipython_extension
from kernelpad.results import (AdviceItem, AdviceResult, BenchResult, CheckResult, Configuration, Finding, RunResult,
                               TuneResult)
from kernelpad.testing import assert_correct

__all__ = ["AdviceItem", "AdviceResult", "BenchResult", "BuildError", "CheckResult", "Configuration", "Finding",
           "InputError", "Kernel", "KernelFault", "KernelWarning", "KernelpadError", "Mismatch", "NoDevice",
           "RunResult", "TuneResult", "Unchecked", "assert_correct", "devices", "load", "load_ipython_extension"]

if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
    load_ipython_extension(shell)
