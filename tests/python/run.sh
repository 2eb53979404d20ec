#!/usr/bin/env bash
# Usage: run.sh PROGRAM
# Builds the wheel, installs it into a new virtual environment, and tests the package there.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

/usr/bin/python3 -m venv --system-site-packages --without-pip "$scratch/venv"
python=$scratch/venv/bin/python
"$python" -m pip wheel --quiet --no-index --no-deps --no-build-isolation --wheel-dir "$scratch" "$here/../.."
"$python" -m pip install --quiet --no-index "$scratch"/kernelpad-*.whl
cd "$scratch"
export IPYTHONDIR=$scratch JUPYTER_RUNTIME_DIR=$scratch JUPYTER_PATH=$scratch/share/jupyter
"$python" -m ipykernel install --prefix "$scratch"
RUSTICL_ENABLE=llvmpipe LP_CL=1 KERNELPAD_PROGRAM=$1 "$python" -B -m pytest --quiet -p no:cacheprovider "$here"
