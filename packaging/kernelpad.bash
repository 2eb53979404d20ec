# Completion for bash. The subcommands and flags come from the program's own help. Files are left to the shell.
# shellcheck shell=bash

_kernelpad_subcommands() {
    "$@" --help 2>/dev/null | sed -n '/^Subcommands:/,/^$/s/^  \([a-z-]\+\) .*/\1/p'
}

_kernelpad() {
    local command=("$1") word choices
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        _kernelpad_subcommands "${command[@]}" | grep -qxF -e "$word" || break
        command+=("$word")
    done
    if [[ $3 == --device ]]; then
        choices='cpu gpu sim'
    elif [[ $3 == --to ]]; then
        choices='cpp python'
    elif [[ $2 == -* ]]; then
        choices=$("${command[@]}" --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\).*/\1/p' | tr , ' ')
    elif ((${#command[@]} == COMP_CWORD)); then
        choices=$(_kernelpad_subcommands "${command[@]}")
    fi
    mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$2")
}

complete -o default -F _kernelpad kernelpad
