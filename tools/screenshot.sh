#!/usr/bin/env bash
# Takes the manual's pictures from the real window. Needs the packages xvfb, xdotool and imagemagick.
# Usage: tools/screenshot.sh [WIDTHxHEIGHT [FILE]]    FILE is the README's picture; the others go beside it.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
size=${1:-1366x768}
file=${2:-$root/docs/images/window.png}
[[ -n ${KERNELPAD_IN_XVFB:-} ]] || KERNELPAD_IN_XVFB=1 exec xvfb-run -a -s "-screen 0 ${size}x24" "$0" "$size" "$file"

# shoot FILE PROJECT STEP...: a step is a key, a count of seconds to wait, or =TEXT to type. Each starts as a new user.
shoot() (
    home=$(mktemp -d)
    cp -r "$root/kernels" "$home" # A profile writes its history beside the project.
    mkdir -p "$home/.config/kernelpad"
    printf '[General]\ntheme=%s\n' "${theme:-1}" >"$home/.config/kernelpad/kernelpad.conf"
    env -u XDG_CONFIG_HOME -u XDG_DATA_HOME -u XDG_CACHE_HOME "HOME=$home" "$root/build/bin/kernelpad" "$home/kernels/$2" &
    program=$!
    trap 'kill "$program"; wait "$program" || true; rm -r "$home"' EXIT

    window=$(xdotool search --sync --onlyvisible --name Kernelpad)
    xdotool windowmove "$window" 0 0 windowsize "$window" "${size%x*}" "${size#*x}" windowfocus --sync "$window"
    xdotool mousemove "${size%x*}" 0
    for step in 6 "${@:3}"; do
        case $step in
        =*) xdotool type --delay 60 "${step#=}" ;;
        [0-9]*) sleep "$step" ;;
        *) xdotool key "$step" ;;
        esac
    done
    import -window root "$1"
)

images=$(dirname "$file")
shoot "$file" gallery/05-reduction/reduction.kpad F5 4
shoot "$images/editor.png" gallery/02-saxpy/saxpy.kpad F5 3 ctrl+End Return '=size_t cell(void) { return get_' 3
shoot "$images/check.png" broken/2-missing-barrier/differences.kpad ctrl+k 5
shoot "$images/lab.png" labs/02-guards ctrl+shift+k 8
KERNELPAD_PICTURES=$images "$root/build/bin/window-tests" TutorialTest
theme=2 shoot "$images/tuning.png" ladder/2-transpose/transpose_4_batched.kpad F5 3 ctrl+t 30
