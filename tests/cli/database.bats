#!/usr/bin/env bats
# A database in trouble: a clear message, the right exit code, and nothing lost.
# shellcheck disable=SC2154

load helpers

setup() {
    setup_course
    script_lesson add 'echo sum 3'
    DB=$COURSE/.gpurec/evidence.db
    night 0
    "$GPUREC" export --out ../before.jsonl
}

teardown() {
    chmod -R u+w "$COURSE"
}

nothing_is_lost() {
    "$GPUREC" export --out ../after.jsonl
    cmp ../before.jsonl ../after.jsonl
}

# refused_untouched TEXT: commands that write and that read exit 2 with TEXT, and leave the file be.
refused_untouched() {
    cp "$DB" ../copy.db
    night 2
    [[ $stderr == *evidence.db*"$1"* ]]
    for command in 'import ../before.jsonl' 'export --out ../after.jsonl' diff; do
        # shellcheck disable=SC2086
        run -2 "$GPUREC" $command
        [[ $output == *evidence.db*"$1"* ]]
    done
    cmp "$DB" ../copy.db
}

@test "git ignores a new database's folder" {
    git init -q
    [[ $(git status --porcelain --untracked-files=all) != *.gpurec* ]]
}

@test "the views answer questions in sqlite3" {
    echo 'echo sum 4' >add/play.sh
    night 1
    "$GPUREC" accept add --reason 'a new input' --by tester
    [ "$(sqlite3 "$DB" 'SELECT lesson, verdict, run = baseline_run FROM latest')" = 'add|drift|1' ]
    [ "$(sqlite3 "$DB" 'SELECT count(*) FROM history JOIN nights USING (run)')" = 2 ]
    [ "$(sqlite3 "$DB" 'SELECT person, reason FROM acceptances')" = 'tester|a new input' ]
    sqlite3 "$DB" "SELECT sqlar_uncompress(data, size) FROM contents
        WHERE hash = '$(sha256sum <add/play.sh | cut -c -64)'" | grep -q 'echo sum 4'
}

@test "a database that stays locked is the machine's fault" {
    export GPUREC GPUREC_BUSY_SECONDS=0.1
    # shellcheck disable=SC2016
    run sqlite3 "$DB" 'BEGIN EXCLUSIVE' '.shell $GPUREC run --device host || echo exit=$?'
    [[ $output == *"evidence.db is still locked after 0.1 s"*exit=3* ]]
    nothing_is_lost
}

@test "a short lock is waited for" {
    sqlite3 "$DB" 'BEGIN EXCLUSIVE' '.shell touch ../locked; sleep 0.5' 3>&- &
    until [ -e ../locked ]; do sleep 0.01; done
    night 0
    wait "$!"
}

@test "a database from a newer release is refused" {
    sqlite3 "$DB" 'PRAGMA user_version = 999'
    refused_untouched 'newer release'
}

@test "another program's database is refused" {
    rm "$DB"
    sqlite3 "$DB" 'CREATE TABLE notes (text)'
    refused_untouched 'not a gpurec database'
}

@test "a file that is no database is refused, however short" {
    for text in 'these are notes' x; do
        printf %s "$text" >"$DB"
        refused_untouched 'not a gpurec database'
    done
}

@test "a cut database is refused, and a bundle restores it" {
    truncate -s 20000 "$DB"
    refused_untouched damaged
    mv "$DB" ../damaged.db
    "$GPUREC" import ../before.jsonl
    nothing_is_lost
}

@test "a damaged result is never judged against" {
    sqlite3 "$DB" "UPDATE results SET body = CAST(substr(body, 1, length(body) - 1) || 'xx' AS BLOB),
        size = size + 1"
    refused_untouched damaged
}

@test "a lost baseline is damage, not a new lesson" {
    night 0
    sqlite3 "$DB" "DELETE FROM results WHERE key = 1"
    night 2
    [[ $stderr == *damaged*baseline* ]]
}

@test "a read-only database can be read, and is refused before any lesson runs" {
    bound=()
    [ "$(id -u)" != 0 ] || bound=(setpriv --bounding-set=-dac_override --inh-caps=-dac_override)
    "${bound[@]}" true || skip_excused "root can write anywhere"
    script_lesson add "touch '$BATS_TEST_TMPDIR/ran'"
    for target in "$DB" "${DB%/*}"; do
        chmod a-w "$target"
        run -3 "${bound[@]}" "$GPUREC" run --device host
        [[ $output == *evidence.db*read-only* && ! -e ../ran ]]
        "${bound[@]}" "$GPUREC" export --out ../after.jsonl
        cmp ../before.jsonl ../after.jsonl
        chmod u+w "$target"
    done
}

@test "a database that can't grow keeps what it had, and so does a bundle" {
    head -c 300000 /dev/urandom >add/noise.bin
    night 0 --db ../large.db
    "$GPUREC" export --db ../large.db --out ../large.jsonl
    cp ../before.jsonl ../kept.jsonl
    cramped() {
        trap '' XFSZ
        ulimit -f 200
        "$GPUREC" "$@"
    }
    run -3 cramped import ../large.jsonl
    [[ $output == *evidence.db* ]]
    nothing_is_lost
    run -3 cramped export --db ../large.db --out ../kept.jsonl
    [[ $output == *"cannot write ../kept.jsonl"* ]]
    cmp ../before.jsonl ../kept.jsonl
    [ -z "$(find .. -name '.bundle-*')" ]
}

@test "a reader rolls back what a killed writer left" {
    # shellcheck disable=SC2016
    run sqlite3 "$DB" 'PRAGMA cache_size = 1' BEGIN 'DELETE FROM results' \
        "INSERT INTO contents VALUES ('x', 0, randomblob(500000))" '.shell kill -9 $PPID'
    [ -s "$DB-journal" ]
    nothing_is_lost
}

@test "a file system with no locks is named as that, and not taken for a busy one" {
    cc -std=c11 -D_GNU_SOURCE -Wall -Wextra -Werror -shared -fPIC -o ../no_locks.so \
        "$REPO/tests/fake/no_locks.c"
    without_locks() {
        run "-$1" env LD_PRELOAD="$COURSE/../no_locks.so" "$GPUREC" "${@:2}"
    }
    for errno in 37 38; do # ENOLCK and ENOSYS
        for command in 'run --device host' diff 'run --device host --db new/a.db' 'doctor --db new/a.db'; do
            # shellcheck disable=SC2086
            NO_LOCKS=$errno without_locks 3 $command
            [[ $output == *"file system of the database"*"has no locks"*--db* ]]
        done
    done
    [ ! -e new ]
    nothing_is_lost
    ONLY_FLOCK=yes without_locks 0 run --device host
    [[ $output == *"Nothing keeps another gpurec from using"*"has no locks"* ]]
}
