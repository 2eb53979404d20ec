"""Drives a real notebook kernel."""

import sys
from pathlib import Path

import pytest
from jupyter_client.manager import start_new_kernel

CAPTURED = Path(__file__).parent.parent / "data/capture/program.py"


@pytest.fixture
def cell(tmp_path):
    manager, client = start_new_kernel(cwd=tmp_path)

    def execute(code):
        shown = {}

        def take(message):
            shown.update(message["content"].get("data", {}))
        reply = client.execute_interactive(code, output_hook=take, timeout=120)["content"]
        return shown if reply["status"] == "ok" else {"error": f"{reply['ename']}: {reply['evalue']}"}
    assert execute("import kernelpad, sys, numpy as np; sys.executable") == {"text/plain": repr(sys.executable)}
    yield execute
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_a_cell_defines_a_kernel_whose_results_draw(cell):
    source = "%%kernel twice --device pocl -D BY=2\nkernel void twice(global float *x) { x[get_global_id(0)] *= BY; }"
    assert cell(source)["text/plain"] == "twice(float* x)"
    page = cell("twice.run(x=np.arange(50))")["text/html"]
    assert "0, 2, 4, 6" in page and "<polyline" in page
    assert "<rect" in cell("twice.using(seconds=0.05).tune({'local': [5, 10]}, x=np.arange(50))")["text/html"]
    assert "<polyline" in cell("twice.using(seconds=0.05).bench()")["text/html"]
    error = cell(source.replace("BY;", "by;"))["error"]
    assert error.startswith("BuildError") and "twice.cl:2" in error
    assert cell("twice")["error"].startswith("NameError")


def test_a_captured_kernel_is_changed_checked_tuned_and_packed(cell):
    cell(f"import os, subprocess; subprocess.run([os.environ['KERNELPAD_PROGRAM'], 'capture', '--out', 'out', '--', "
         f"sys.executable, {str(CAPTURED)!r}, 'steps'])")
    assert "matches exactly" in cell("kernelpad.load('out/scale/scale.kpad', device='pocl').run()")["text/plain"]
    cell("text = open('out/scale/scale.cl').read().replace('a * x[i]', 'a * x[i] + 1')\n"
         "open('out/scale/scale.cl', 'w').write(text)\n"
         "changed = kernelpad.load('out/scale/scale.kpad', device='pocl', seconds=0.05)")
    assert cell("changed.run()")["error"].startswith("Mismatch")
    assert "error" not in cell("changed.expect(y=lambda a, x: a * x + 1).tune().kernel.pack('scale.kpack')")
    assert cell("float(kernelpad.load('scale.kpack', device='pocl').run()['y'][3])") == {"text/plain": "7.0"}
