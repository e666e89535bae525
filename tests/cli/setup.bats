#!/usr/bin/env bats
# scripts/setup, on a PATH where apt-get, sudo and micromamba only note their arguments.
load helpers

setup() {
    setup_course
    mkdir scripts bin
    cp "$REPO/scripts/setup" scripts
    for tool in bash env cat dirname rm make gcc g++ pkg-config; do
        ln -s "$(command -v "$tool")" bin
    done
    printf '#!/bin/sh\nexec "$@"\n' >bin/sudo
    chmod +x bin/sudo
    note_calls apt-get
    touch calls
}

note_calls() {
    printf '#!/bin/sh\necho "%s $*" >>"%s/calls"\n' "$1" "$PWD" >"bin/$1"
    chmod +x "bin/$1"
}

set_up() {
    run "-$1" env -u GPUREC_NVCC -u CUDA_HOME -u CUDA_PATH PATH="$PWD/bin" scripts/setup "${@:2}"
}

@test "a machine that has everything is left alone" {
    ln -s /bin/true bin/nvcc
    set_up 0
    [ "$output" = "" ]
    [ ! -s calls ]
}

@test "only what is missing is installed" {
    ln -s /bin/true bin/nvcc
    rm bin/g++
    set_up 0
    grep -x 'apt-get install .* --no-install-recommends g++' calls
}

@test "with no apt-get it names what is missing" {
    rm bin/g++ bin/apt-get
    set_up 1
    [[ $output == *"Debian's names: g++" ]]
}

@test "with no nvcc it takes a toolkit from micromamba, or says how to get one" {
    [ ! -e /usr/local/cuda/bin/nvcc ] || skip_excused "this machine has a toolkit in /usr/local/cuda"
    set_up 0
    [[ $output == *"install micromamba"* ]]
    note_calls micromamba
    set_up 0
    grep 'micromamba create .*/.toolkit .*cuda-cupti-dev' calls
}

@test "the old glibc comes from micromamba, and without that it says so" {
    set_up 1 sysroot
    [[ $output == *"needs glibc 2.28"*"no micromamba"* ]]
    note_calls micromamba
    set_up 0 sysroot
    grep 'micromamba create .*/.sysroot .*sysroot_linux-.*=2.28$' calls
}

@test "the build refuses a library that is too old, and names it" {
    printf 'Name: SQLite\nDescription: RHEL 9\nVersion: 3.34.1\n' >sqlite3.pc
    PKG_CONFIG_PATH=$PWD run -2 make -C "$REPO" BUILD="$PWD/build"
    [[ $output == *"sqlite3 >= 3.37"*"docs/install.md"* ]]
    [ ! -e build/obj ]
}

@test "--can-install says what it could install, and installs nothing" {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\n[ "$2" != zsh ] || echo "  Candidate: 5.9-4"\n' >bin/apt-cache
    chmod +x bin/apt-cache
    set_up 0 --can-install jq
    set_up 0 --can-install zsh
    set_up 1 --can-install chromium
    [ ! -s calls ]
    rm bin/apt-get
    set_up 1 --can-install jq
}

@test "an unknown argument is refused" {
    set_up 2 everything
}
