# Completion of gpurec in bash. Commands and options come from --help.
# shellcheck shell=bash

# Adds those lines of the input that start with $1, quoted for the command line.
_gpurec_offer() {
    local word
    while IFS= read -r word; do
        printf -v word %q "$word"
        if [[ $word == "$1"* ]]; then COMPREPLY+=("$word"); fi
    done
}

# With nothing on offer, bash completes file names.
_gpurec() {
    local gpurec=${1/#\~/$HOME} word=${2#=} previous=$3 help
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        _gpurec_offer "$word" < <("$gpurec" --help | awk '
            /^  [a-z]/ { print $1 }
            END { print "--help"; print "--version" }')
        return
    fi
    if [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
    help=$("$gpurec" "${COMP_WORDS[1]}" --help 2>/dev/null) || return 0
    if [[ $previous == --device ]]; then
        _gpurec_offer "$word" < <(printf '%s\n' gpu host auto all)
    elif [[ $previous == --* && $help == *" $previous="* ]]; then
        return
    elif [[ $word == -* ]]; then
        _gpurec_offer "$word" < <(sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$help")
    elif [[ ${help%%$'\n\n'*} == *LESSON* && (-e gpurec.json || -e .gpurec) ]]; then
        _gpurec_offer "$word" < <("$gpurec" plan --json 2>/dev/null |
            sed -n 's/^      "name": "\([^\\]*\)",$/\1/p')
    fi
}

complete -o default -F _gpurec gpurec
