# For Python lessons. They run in a .venv of the course that sees Debian's packages, and stand-ins
# take the place of the packages that need a GPU.
# shellcheck shell=bash
load helpers

setup_python() {
    setup_course
    unset VIRTUAL_ENV CONDA_PREFIX PYTHONPATH
    /usr/bin/python3 -m venv --without-pip --system-site-packages .venv
    SITE=$(echo "$COURSE"/.venv/lib/python3*/site-packages)
}

# need_module NAME: Debian's python3-NAME is there.
need_module() {
    /usr/bin/python3 -c "import importlib.util as u; assert u.find_spec('$1')" 2>/dev/null ||
        skip_for_package "python3-$1"
}

# put PATH LINE...
put() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

# package NAME VERSION [LINE...]: installs a stand-in.
package() {
    rm -rf "${SITE:?}/$1" "$SITE/$1"-*.dist-info
    put "$SITE/$1/__init__.py" "${@:3}"
    put "$SITE/$1-$2.dist-info/METADATA" "Name: $1" "Version: $2"
}

# notebook PATH CELL...
notebook() {
    mkdir -p "$(dirname "$1")"
    jq -n '{nbformat: 4, cells: [$ARGS.positional[] | {cell_type: "code", source: ., outputs: []}]}' \
        --args "${@:2}" >"$1"
}

planned() {
    run "-${1:-0}" --separate-stderr "$GPUREC" plan "$COURSE" --json
}

identity() {
    "$GPUREC" plan "$COURSE" --json | jq -r '.lessons[0].recipe.identity'
}
