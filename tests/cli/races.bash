# shellcheck shell=bash
# What the tests of races share.

# Makes lesson `a` of the C on standard input, which may call copy_floats to report a result.
setup_racing_lesson() {
    setup_record
    use_fake_nvcc
    mkdir a
    cat >a/main.cu <<'C'
#include <stdio.h>
#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>
void copy_floats(FILE *events, const float *values, size_t bytes) {
    char digest[17], path[4096];
    sprintf(digest, "%016llx", (unsigned long long)XXH3_64bits(values, bytes));
    sprintf(path, "%s/%s", getenv("GPUREC_VALUES"), digest);
    FILE *file = fopen(path, "w");
    fwrite(values, bytes, 1, file);
    fclose(file);
    fprintf(events,
            "{\"event\":\"result\",\"bytes\":%zu,\"digest\":\"%s\",\"xxh3\":\"%s\",\"type\":\"f32\"}\n",
            bytes, digest, digest);
}
C
    cat >>a/main.cu
}
