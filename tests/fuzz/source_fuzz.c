/* The readers of sources, build logs and tracebacks end, whatever they are given. */
#include "assess/exceptions.h"
#include "execute/diagnosis.h"
#include "source/python.h"
#include "source/symbols.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_autoptr(Scan) scan = scan_source(text);
    symbols_free(symbols_read(scan));
    python_scan_free(python_scan(text));
    g_ptr_array_unref(exceptions_read(text));
    g_autoptr(Diagnosis) diagnosis = diagnose_build(text);
    g_assert_true(g_utf8_validate(diagnosis->cause, -1, NULL));
    return 0;
}
