# A stand-in for RHEL 8, made of what `scripts/setup rhel8` fetches. The portable binary, the fake
# driver and whatever cc, c++ or g++ links all run under glibc 2.28's own loader and libraries.
# The kernel, and tools such as sh and git, remain this machine's.
# shellcheck shell=bash

# Call it from setup_file.
enter_rhel8() {
    local repo=$BATS_TEST_DIRNAME/../.. tools here=$BATS_FILE_TMPDIR/rhel8 name
    tools=$(realpath "$repo/.rhel8")
    local triple=$HOSTTYPE-conda-linux-gnu
    export OLD_LIBRARIES=$tools/$triple/sysroot/lib64
    local loader=$OLD_LIBRARIES/ld-2.28.so search=$OLD_LIBRARIES:$tools/lib
    mkdir -p "$here/bin" "$here/fake"

    # Unlike a RUNPATH, an RPATH also serves the libraries that a program loads. A library gets
    # neither, since this machine's own programs preload it too.
    for name in cc gcc c++ g++; do
        cat >"$here/bin/$name" <<END
#!/bin/sh
case " \$* " in
*" -shared "*) ;;
*) set -- "\$@" '-Wl,--dynamic-linker=$loader,--disable-new-dtags,-rpath,$search' ;;
esac
exec '$tools/bin/$triple-$name' "\$@"
END
        chmod +x "$here/bin/$name"
    done
    export PATH=$here/bin:$PATH
    unset CC CXX

    # Starting the loader by hand would make it /proc/self/exe, so a copy names it instead.
    patchelf --set-interpreter "$loader" --force-rpath --set-rpath "$search" \
        --output "$here/gpurec" "${BUILD:-$repo/build}/portable/gpurec"
    export GPUREC=$here/gpurec
    make --silent -C "$repo" fake-driver BUILD="$here"
}
