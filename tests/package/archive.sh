#!/usr/bin/env bash
# Usage: archive.sh BUILD_FOLDER
# Makes the archive's folder, and uses it in a root that has only the C and C++ libraries and a few commands.
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
/usr/bin/python3 "$checkout/tools/archive.py" "$1" --unpacked "$scratch/made"
for package in libpocl2 libqt6core6 libllvm15 liboclgrind-21.10; do
    [[ -s $scratch/made/share/doc/kernelpad/licences/$package.txt ]] || { echo "no licence of $package" >&2 && exit 1; }
done

commands=(/usr/bin/{sh,env,ln,mkdir,readlink,getconf,timeout})
mounts=()
for file in "${commands[@]}" /lib64/ld-linux-x86-64.so.2 /usr/lib/locale/C.utf8 \
    /usr/lib/x86_64-linux-gnu/lib{c.so.6,m.so.6,stdc++.so.6,gcc_s.so.1,resolv.so.2,selinux.so.1,pcre2-8.so.0}; do
    mounts+=(--ro-bind "$file" "$file")
done
bwrap "${mounts[@]}" --symlink usr/bin /bin --dev /dev --proc /proc --ro-bind /sys /sys --tmpfs /tmp --chdir /tmp \
    --ro-bind "$scratch/made" '/any folder' --ro-bind "$checkout/kernels" /kernels --ro-bind "$checkout/tests/package" /tests \
    --clearenv --setenv HOME /tmp --setenv PATH /usr/bin --setenv LANG C.UTF-8 /tests/use-archive.sh '/any folder' /kernels

# Grading's sandbox must show the archive's own libraries.
mkdir "$scratch/class"
cmake --install "$1" --prefix "$scratch/made" --component Instructor >/dev/null
cp "$checkout/kernels/labs/01-vector-add/solution.cl" "$scratch/class/ann.cl"
"$scratch/made/bin/kernelpad" grade 01-vector-add "$scratch/class" --device pocl | grep '10 of 10'
