#!/usr/bin/env bash
# Usage: packages.sh BUILD_FOLDER
# Makes the packages, and uses them unpacked, as a user who is not root and who cannot see the checkout.
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
fail() {
    echo "$*" >&2
    exit 1
}

(cd "$1" && cpack -B "$scratch/debs" -D CPACK_DEBIAN_COMPRESSION_TYPE=zstd)
app=$(echo "$scratch"/debs/kernelpad_*.deb)
worker=$(echo "$scratch"/debs/kernelpad-worker_*.deb)
for needed in kernelpad-worker libqt6widgets6 libqscintilla2-qt6 libclang1 oclgrind opencl-icd bubblewrap; do
    [[ $(dpkg-deb --field "$app" Depends) == *"$needed"* ]] || fail "kernelpad does not depend on $needed"
done
[[ $(dpkg-deb --field "$worker" Depends) == *libopencl* ]] || fail "the worker does not depend on an OpenCL loader"
[[ ! $(dpkg-deb --field "$worker" Depends) =~ qt|llvm|clang|oclgrind ]] || fail "the worker needs more than a server has"

dpkg-deb --extract "$worker" "$scratch/server"
dpkg-deb --extract "$worker" "$scratch/root"
dpkg-deb --extract "$app" "$scratch/root"
usr=$scratch/root/usr
desktop-file-validate "$usr/share/applications/kernelpad.desktop"
grep -q 'pattern="\*.kpad"' "$usr/share/mime/packages/kernelpad.xml" || fail "no file type"
[[ -s $usr/share/icons/hicolor/scalable/apps/kernelpad.svg ]] || fail "no icon"
manual=$(zcat "$usr/share/man/man1/kernelpad.1.gz" | groff -k -man -Tutf8 -P-cbou -ww 2>&1)
[[ $manual == *"KERNELPAD LAB HANDOUT"* && $manual == *--no-sandbox* && $manual != *warning:* ]] || fail "the man page: $manual"

completions() (
    # shellcheck source=packaging/kernelpad.bash
    source "$usr/share/bash-completion/completions/kernelpad"
    COMP_WORDS=("$usr/bin/kernelpad" "$@")
    COMP_CWORD=$#
    _kernelpad "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
)
[[ $(completions gr) == grade && $(completions lab h) == handout && $(completions grade x --no) == --no-sandbox ]] ||
    fail "the completion is wrong"

mkdir -p "$scratch/home/class"
cp "$checkout"/kernels/broken/2-*/* "$checkout"/kernels/gallery/11-*/* "$scratch/home"
cp "$checkout/kernels/labs/01-vector-add/solution.cl" "$scratch/home/class/ann.cl"
chmod -R a+rwX "$scratch/home"
chmod a+rx "$scratch"
nobody=()
((EUID != 0)) || nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)
user() {
    bwrap --dev-bind / / --tmpfs "$checkout" --chdir "$scratch/home" "${nobody[@]}" \
        env -i "HOME=$scratch/home" "PATH=$usr/bin:/usr/bin:/bin" QT_QPA_PLATFORM=offscreen "$@" 2>&1 || echo "exit $?"
}
expect() {
    local output
    output=$(user "${@:2}")
    [[ $output == *"$1"* ]] || fail "${*:2} printed: $output"
}
expect 'Body: 48 bytes' kernelpad build nbody.kpad --device pocl
expect 'data race' kernelpad check differences.kpad --device pocl
secrets=$(find "$usr/share/kernelpad" -name 'solution.*' -o -name hidden.toml -o -name wrong)
[[ -z $secrets ]] || fail "students get $secrets"
expect '8 of 8 points' kernelpad lab check 01-vector-add class/ann.cl
expect 'kernelpad-instructor' kernelpad grade 01-vector-add class --device pocl
dpkg-deb --extract "$scratch"/debs/kernelpad-instructor_*.deb "$scratch/root"
expect 'the lab is sound' kernelpad lab validate 01-vector-add
expect '10 of 10  passed' kernelpad grade 01-vector-add class --device pocl
expect 'through env' kernelpad devices --remote "env PATH=$scratch/server/usr/bin"
expect 'exit 124' timeout 4 kernelpad "$usr/share/kernelpad/labs/02-guards"
[[ -s $scratch/home/kernelpad-labs/02-guards/progress.json ]] || fail "the window has not opened the lab"
