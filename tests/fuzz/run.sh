#!/usr/bin/env bash
# Usage: run.sh BUILD_FOLDER [SECONDS [PARSER...]]
# Fuzzes each parser for that long. The corpus grows in the build folder, and an input that fails is left there.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$1
seconds=${2:-60}
parsers=("${@:3}")
((${#parsers[@]} > 0)) || parsers=(table npy raw netpbm notation values project source message history sweep sim
    t1 t4 lab submitted class roster draft)

/usr/bin/python3 "$here/seeds.py" "$build/corpus"
failed=0
for parser in "${parsers[@]}"; do
    if KERNELPAD_FUZZ=$parser "$build/bin/fuzzer" "$build/corpus/$parser" -max_total_time="$seconds" -max_len=4096 \
        -timeout=10 -malloc_limit_mb=512 -artifact_prefix="$build/$parser-" 2>"$build/$parser.log"; then
        echo "$parser: $(tail -n 1 "$build/$parser.log")"
    else
        echo "$parser: FAILED; see $build/$parser.log"
        failed=1
    fi
done
exit $failed
