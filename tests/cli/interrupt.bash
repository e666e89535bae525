# Stops gpurec at a chosen call, with tests/fake/interrupt.c. The test file defines
# `disturb EXIT_CODE CALL [VARIABLE=VALUE...]`, which runs its command with that preloaded.
# shellcheck shell=bash

setup_file() {
    cc -std=c11 -D_GNU_SOURCE -U_FORTIFY_SOURCE -Wall -Wextra -Werror -shared -fPIC \
        -o "$BATS_FILE_TMPDIR/interrupt.so" "$BATS_TEST_DIRNAME/../fake/interrupt.c"
}

# interrupt SIGNAL CALL [VARIABLE=VALUE...]
interrupt() {
    local number
    number=$(kill -l "$1")
    disturb $((128 + number)) "$2" INTERRUPT_SIGNAL="$number" "${@:3}"
}

need_tmpfile() {
    /usr/bin/python3 -c 'import os; os.open(".", os.O_TMPFILE | os.O_WRONLY)' 2>/dev/null ||
        skip_excused "this file system has no O_TMPFILE"
}
