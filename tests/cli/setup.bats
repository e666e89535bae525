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
