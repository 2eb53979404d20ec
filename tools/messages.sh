#!/usr/bin/env bash
# Usage: tools/messages.sh FILE
# Writes the messages of core/ to FILE, as a template for gettext.
set -euo pipefail
template=$(realpath -m "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/.."
find core -name '*.cpp' -o -name '*.h' | sort |
    xgettext --files-from=- --output="$template" --language=C++ --from-code=UTF-8 --no-location --package-name=Kernelpad \
        --keyword= --keyword=i18n --keyword=translatable --keyword=fail:2 --keyword=formatCount:2,2
sed -i 's/^\(msgid_plural ".*\)"$/\1s"/' "$template" # formatCount() is given only the singular.
