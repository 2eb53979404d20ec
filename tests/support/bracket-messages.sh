#!/usr/bin/env bash
# Usage: bracket-messages.sh FOLDER
# Makes a German locale in FOLDER, and a translation that puts each message in brackets.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cd "$1"
mkdir -p de/LC_MESSAGES
localedef -i de_DE -f UTF-8 ./de_DE.UTF-8
"$root/tools/messages.sh" all.pot
msginit --no-translator -l en.UTF-8 -i all.pot -o - 2>/dev/null |
    msgfilter --keep-header sed 's/..*/[&]/' | msgfmt -o de/LC_MESSAGES/kernelpad.mo -
