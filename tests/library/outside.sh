#!/usr/bin/env bash
# Usage: outside.sh BUILD_FOLDER [CMAKE_OPTION...]
# Installs the library, and builds and runs a program that knows nothing but the installed files.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d --tmpdir 'kernelpad library.XXXXXX')
trap 'rm -rf "$scratch"' EXIT
fail() {
    echo "$*" >&2
    exit 1
}

cmake --install "$1" --component Compute --prefix "$scratch/staged"
mv "$scratch/staged" "$scratch/prefix" # As a package is moved.
cp -r "$here/outside" "$scratch/source"
cmake -S "$scratch/source" -B "$scratch/build" -G Ninja "-DCMAKE_PREFIX_PATH=$scratch/prefix" \
    '-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror' -DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON "${@:2}"
cmake --build "$scratch/build"

output=$("$scratch/build/saxpy")
[[ $output =~ ^12\ 24\ 36\ in\ [1-9][0-9]*\ ns$ ]] || fail "the program printed: $output"
[[ -x $(find "$scratch/prefix" -path '*/kernelpad/kernelpad-analyzer') ]] || fail "the analyzer is not installed"
libraries=$(ldd "$scratch/build/saxpy")
[[ $libraries == *"$scratch/prefix/"*libKernelpadCompute* ]] || fail "it does not use the installed library: $libraries"
[[ $libraries != *libQt* ]] || fail "it links Qt: $libraries"
