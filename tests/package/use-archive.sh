#!/bin/sh
# Usage: use-archive.sh UNPACKED_ARCHIVE KERNELS
# Uses the archive as a student would, in a new current folder, with nothing but a shell and its usual tools.
set -eu

mkdir bin
ln -s "$1/bin/kernelpad" bin
PATH=$PWD/bin:$PATH
kernels=$2
expect() {
    wanted=$1
    shift
    output=$("$@" 2>&1) || output="$output exit $?"
    case $output in
    *"$wanted"*) ;;
    *) echo "$* printed: $output" >&2 && exit 1 ;;
    esac
}

expect 'the output matches' kernelpad run "$kernels"/gallery/02-*/*.kpad --device pocl
expect 'data race' kernelpad check "$kernels"/broken/2-*/*.kpad --device pocl
expect 'the output matches' kernelpad run "$kernels"/cuda/gallery/*-warp*/*.kpad --device pocl
expect 'ret' kernelpad facts "$kernels"/gallery/02-*/*.kpad --device pocl --code
expect 's_endpgm' kernelpad facts "$kernels"/gallery/02-*/*.kpad --device pocl --code --target gfx90a
# These two take functions from the system's libraries.
echo 'kernel void k(global half *h, global double *d) { vstore_half(d[0], 0, h); d[0] = fmod(d[0], 2) + vload_half(0, h); }' >k.cl
expect '7.5' kernelpad run k.cl --device pocl --arg d=6.75 --arg h=0 --global 1 --print d
expect 'wrote k.kpack' kernelpad pack k.cl
expect 'ran in' kernelpad run k.kpack --device pocl
expect 'exit 124' env QT_QPA_PLATFORM=offscreen timeout 4 kernelpad "$1/share/kernelpad/labs/02-guards"
[ -s "$HOME/kernelpad-labs/02-guards/progress.json" ]
