#!/usr/bin/env bats
# The tarball and the clone are of the latest commit.
load helpers
load fake_driver

setup() {
    setup_course
    [ ! "${SANITIZED:-}" ] || skip_excused "an installation is not sanitized"
    prefix="$BATS_TEST_TMPDIR/my prefix"
    sources=$BATS_TEST_TMPDIR/sources
    build=$(realpath --relative-to="$REPO" "${GPUREC%/*}")
    unset BUILD
}

need_checkout() {
    [ -e "$REPO/.git" ] || skip_excused "this is no git checkout"
}

install_and_remove_sources() {
    make -C "$sources" -j"$(nproc)" CFLAGS=-O0 install PREFIX="$prefix" >/dev/null
    rm -rf "$sources"
}

records_a_course() {
    mkdir square
    cat >square/square.cu <<'END'
#include <cstdio>
__global__ void square(int *values) { values[threadIdx.x] = threadIdx.x * threadIdx.x; }
int main() {
    int *device, host[8];
    cudaMalloc(&device, sizeof host);
    square<<<1, 8>>>(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    printf("seven squared is %d\n", host[7]);
}
END
    use_fake_driver
    GPUREC=$prefix/bin/gpurec
    night 0
    holds '.lessons[0].status == "passed"'
    grep -q "seven squared is 49" square/evidence/run-*.txt
    "$GPUREC" report --out "$TMPDIR/report"
    grep -q square "$TMPDIR/report/index.html"

    need_nvcc
    rm -r square/square.cu
    echo 'int main() {}' >square/empty.cu
    run -0 --separate-stderr "$GPUREC" run --json
    holds '.device.model == "Fake H100" and .lessons[0].status == "passed"'
    grep -rlq --include='*.so' InitializeInjection "$XDG_CACHE_HOME"
}

@test "installed from the tarball, with the sources gone, it records a course" {
    need_checkout
    make -C "$REPO" dist BUILD="$TMPDIR"
    mkdir "$sources"
    tar -xzf "$TMPDIR/gpurec-$("$GPUREC" --version | cut -d' ' -f2).tar.gz" -C "$sources" \
        --strip-components=1
    install_and_remove_sources
    records_a_course
}

@test "installed from a git URL, with the clone gone, it records a course" {
    need_checkout
    git clone --quiet --depth=1 "file://$REPO" "$sources"
    install_and_remove_sources
    records_a_course
}

@test "DESTDIR stages every file, and uninstall takes each away" {
    in_repo=(make -C "$REPO" BUILD="$build" -o "$build/gpurec" DESTDIR="$prefix")
    "${in_repo[@]}" install PREFIX=/opt/tools
    cd "$prefix/opt/tools"
    bin/gpurec --version
    ls share/man/man1/gpurec.1 share/bash-completion/completions/gpurec \
        share/zsh/site-functions/_gpurec share/gpurec/{schemas/fleet.schema.json,docs/install.md}
    "${in_repo[@]}" uninstall PREFIX=/opt/tools
    [ "$(find "$prefix" -type f -o -name '*gpurec*')" = "" ]

    # shellcheck disable=SC2088 # as dash and zsh pass it on
    HOME=/home/reader "${in_repo[@]}" install PREFIX='~/.local'
    [ -x "$prefix/home/reader/.local/bin/gpurec" ]
}

@test "a portable binary that is named and present is not built again, unless that is asked for" {
    install -D "$GPUREC" "$prefix/portable/gpurec" && ln -s "$prefix" built
    named=(--no-print-directory -n -C "$REPO" BUILD="$PWD/built" GPUREC="$PWD/built/portable/gpurec")
    run -0 env -u MAKEFLAGS make "${named[@]}" test-gpu
    [[ $output == "GPUREC=$PWD/built/portable/gpurec tests/gpu/run" ]]
    run -0 env -u MAKEFLAGS make "${named[@]}" portable
    [[ $output == *scripts/check-glibc* ]]
}
