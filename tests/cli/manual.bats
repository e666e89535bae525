#!/usr/bin/env bats
# The man page and the completions offer what --help does.
load helpers

setup() {
    setup_course
    PATH=${GPUREC%/*}:$PATH
    mapfile -t commands < <(sed -n 's/^COMMAND([a-z_]*, "\([a-z-]*\)".*/\1/p' \
        "$REPO/recorder/cli/commands.def")
    [ "${#commands[@]}" -ge 10 ]
}

options_of() {
    "$GPUREC" "$1" --help | grep -E '^  -' | cut -c1-40 | grep -oP -- '^  (-., )?\K--[a-z-]+' | sort
}

# bash_offers WORD...: the last word is the one being typed.
bash_offers() {
    # shellcheck source=/dev/null
    source "$REPO/contrib/completion/gpurec.bash"
    COMP_WORDS=(gpurec "$@") COMP_CWORD=$#
    _gpurec gpurec "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    printf '%s\n' "${COMPREPLY[@]}" | sort
}

# zsh_offers LINE...: types each line and a tab into a real zsh; prints "LINE: MATCH" for each match.
zsh_offers() {
    mkdir -p "$TMPDIR/functions"
    cp "$REPO/contrib/completion/gpurec.zsh" "$TMPDIR/functions/_gpurec"
    cat >"$TMPDIR/.zshrc" <<'END'
fpath=($TMPDIR/functions $fpath)
autoload compinit && compinit -uD
compadd() {
    local -a found
    [[ " $* " == *" -"[ADO]" "* ]] || builtin compadd -O found "$@"
    for word in $found; print -r -- "$LBUFFER: $word" >>$TMPDIR/offers
    builtin compadd "$@"
}
try() { zle complete-word; BUFFER='print COMP""LETED'; zle accept-line }
zle -N try && bindkey '^T' try
END
    : >"$TMPDIR/offers"
    ZDOTDIR=$TMPDIR TERM=dumb timeout 120 zsh -f -s "$@" <<'END'
zmodload zsh/zpty
zpty shell zsh -di
zpty -w shell 'print COMP""LETED'
zpty -r shell seen '*COMPLETED*'
for line; { zpty -wn shell "$line"$'\C-T'; zpty -r shell seen '*COMPLETED*' }
zpty -d shell
END
    sort -u "$TMPDIR/offers"
}

@test "the man page has each command with each of its options, and groff has no complaint" {
    run -0 --separate-stderr groff -ww -man -Tascii -P-cbou -rLL=200n "$GPUREC.1"
    # shellcheck disable=SC2154
    [ "$stderr" = "" ]
    [[ $output == *"$("$GPUREC" --version)"* ]]
    for command in "${commands[@]}"; do
        listed=$(awk -v name="$command" '/^(   )?[a-zA-Z]/ { inside = $1 == "gpurec" && $2 == name }
            inside && /^       --/ { sub(/=.*/, "", $1); print $1 }' <<<"$output" | sort)
        diff <(options_of "$command" | grep -vx -- --help) - <<<"$listed"
    done
}

@test "bash completes commands, options, devices and lessons" {
    diff <(printf '%s\n' "${commands[@]}" --help --version | sort) <(bash_offers "")
    for command in "${commands[@]}"; do
        diff <(options_of "$command") <(bash_offers "$command" --)
    done
    [ "$(bash_offers run --device h)" = host ]
    [ "$(bash_offers run --device = h)" = host ]
    [ "$(bash_offers history --db "")" = "" ]
    # shellcheck disable=SC2016
    script_lesson 'day 1 $(true)' true
    echo '{}' >gpurec.json
    # shellcheck disable=SC2016
    [ "$(bash_offers history d)" = 'day\ 1\ \$\(true\)' ]
}

@test "zsh completes commands, options, devices and lessons" {
    need_program zsh
    script_lesson day01 true
    echo '{}' >gpurec.json
    typed=("gpurec " "gpurec run --device h" "gpurec history d")
    for command in "${commands[@]}"; do typed+=("gpurec $command --"); done
    run -0 zsh_offers "${typed[@]}"
    diff <(printf '%s\n' "${commands[@]}" | sort) <(sed -n 's/^gpurec : //p' <<<"$output" | sort)
    for command in "${commands[@]}"; do
        diff <(options_of "$command") <(sed -n "s/^gpurec $command --: //p" <<<"$output" | sort)
    done
    grep -x "gpurec run --device h: host" <<<"$output"
    grep -x "gpurec history d: day01" <<<"$output"
}
