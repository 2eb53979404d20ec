#!/usr/bin/env bash
# Takes the README's picture from the real window. Needs the packages xvfb, xdotool and imagemagick.
# Usage: tools/screenshot.sh [WIDTHxHEIGHT [FILE]]
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
size=${1:-1366x768}
file=${2:-$root/docs/images/window.png}
[[ -n ${KERNELPAD_IN_XVFB:-} ]] || KERNELPAD_IN_XVFB=1 exec xvfb-run -a -s "-screen 0 ${size}x24" "$0" "$size" "$file"

XDG_CONFIG_HOME=$(mktemp -d)
export XDG_CONFIG_HOME
"$root/build/bin/kernelpad" "$root/kernels/gallery/05-reduction/reduction.kpad" &
program=$!
trap 'kill "$program"; rm -r "$XDG_CONFIG_HOME"' EXIT

window=$(xdotool search --sync --onlyvisible --name Kernelpad)
xdotool windowmove "$window" 0 0 windowsize "$window" "${size%x*}" "${size#*x}" windowfocus --sync "$window"
sleep 5
xdotool key F6
sleep 10
import -window root "$file"
