#!/usr/bin/env bash
# Usage: bare-debian.sh ARCHIVE FOLDER
# Unpacks and uses the archive in a minimal Debian 12 and a minimal Debian 13, as a user who is not root. They are made
# in FOLDER unless they are there. Needs root, debootstrap and a Debian mirror, so CI does not run it.
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/package/inside.sh
source "$checkout/tests/package/inside.sh"
mkdir -p "${2:?name the archive and a folder}"
for release in bookworm trixie; do
    root=$(cd "$2" && pwd)/$release
    [[ -d $root ]] || debootstrap --variant=minbase "$release" "$root"
    home=$root/tmp/student
    rm -rf "$home"
    mkdir -p "$home/class"
    tar --extract --file "$1" --directory "$home"
    cp -r "$checkout/kernels" "$checkout/tests/package/use-archive.sh" "$home"
    cp "$checkout/kernels/labs/01-vector-add/solution.cl" "$home/class/ann.cl"
    chown -R 65534 "$home"
    # shellcheck disable=SC2016 # The inner shell expands them.
    inside "$root" setpriv --reuid=65534 --regid=65534 --clear-groups env HOME=/tmp/student sh -ec 'cd
        if command -v cc || command -v ld; then exit 1; fi
        ./use-archive.sh ~/kernelpad-*-linux-x86_64 ~/kernels
        bin/kernelpad grade kernels/labs/01-vector-add class | grep "10 of 10"'
    echo "The archive works in a minimal Debian $(cat "$root/etc/debian_version")."
done
