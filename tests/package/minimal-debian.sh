#!/usr/bin/env bash
# Usage: minimal-debian.sh NEW_FOLDER [CTEST_ARGS]
# In a minimal Debian 12, gives a clone of HEAD the README's two commands. In a second, installs the packages and uses
# them as a user who is not root. Needs root, debootstrap and a Debian mirror, so CI does not run it.
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
mkdir "${1:?name a new folder}"
folder=$(cd "$1" && pwd)
shift

# shellcheck source=tests/package/inside.sh
source "$checkout/tests/package/inside.sh"

debootstrap --variant=minbase bookworm "$folder/developer"
cp -a "$folder/developer" "$folder/user"

# With the same path, what ccache has from this checkout serves the clone. It still needs every header to be there.
git clone --quiet "$checkout" "$folder/developer$checkout"
if cache=$(ccache --get-config cache_dir 2>/dev/null) && [[ -d $cache ]]; then
    mkdir -p "$folder/developer/root/.cache"
    cp -a "$cache" "$folder/developer/root/.cache/ccache"
fi
inside "$folder/developer" "$checkout/dev" run devices
status=0
inside "$folder/developer" env QT_QPA_PLATFORM=offscreen timeout 20 "$checkout/dev" run || status=$?
((status == 124)) # The window was still open.
inside "$folder/developer" "$checkout/dev" test "$@"
inside "$folder/developer" "$checkout/dev" package

cp "$folder/developer$checkout"/build/*.deb "$checkout"/kernels/broken/2-*/* "$checkout"/kernels/gallery/11-*/* "$folder/user/tmp"
inside "$folder/user" sh -ec 'apt-get update -qq && apt-get install -y -qq --no-install-recommends /tmp/*.deb && useradd -m student'
# shellcheck disable=SC2016 # The inner shell expands them.
inside "$folder/user" su student -c 'set -ex; cd
    kernelpad run /tmp/nbody.kpad
    kernelpad check /tmp/differences.kpad | grep "data race"
    mkdir class && cp /usr/share/kernelpad/labs/01-vector-add/solution.cl class/ann.cl
    kernelpad grade 01-vector-add class | grep "10 of 10"
    QT_QPA_PLATFORM=offscreen timeout 8 kernelpad /usr/share/kernelpad/labs/02-guards || [ $? = 124 ]
    [ -s kernelpad-labs/02-guards/progress.json ]'
echo "Both commands and both packages work in a minimal Debian 12."
