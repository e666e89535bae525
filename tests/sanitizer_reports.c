/* Linked into sanitized builds. Reports go to files that tests/run looks for, because a test that
 * expects a failure can't tell a sanitizer's exit code from gpurec's. ASAN_OPTIONS would do the
 * same to the lessons that tests build with a sanitizer on purpose. */
#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((constructor)) static void send_reports_to_files(void) {
    const char *path = getenv("SANITIZER_REPORTS");
    if (path)
        __sanitizer_set_report_path(path);
}

const char *__ubsan_default_options(void);

/* gcc's UBSan starts at its first report, and then sets the path again. */
const char *__ubsan_default_options(void) {
    static char options[4096];
    const char *path = getenv("SANITIZER_REPORTS");
    if (path)
        snprintf(options, sizeof options, "log_path=\"%s\"", path);
    return options;
}
