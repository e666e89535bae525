#include "base/error.h"

bool fail_input(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(GPUREC_ERROR, EXIT_INPUT, format, arguments));
    va_end(arguments);
    return false;
}

bool fail_machine(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(GPUREC_ERROR, EXIT_MACHINE, format, arguments));
    va_end(arguments);
    return false;
}

ExitCode error_exit_code(const GError *error) {
    return error->domain == GPUREC_ERROR ? (ExitCode)error->code : EXIT_MACHINE;
}

ExitCode exit_code_worse(ExitCode a, ExitCode b) {
    static const int rank[] = {[EXIT_QUIET] = 0,
                               [EXIT_DRIFT] = 1,
                               [EXIT_LESSON] = 2,
                               [EXIT_INPUT] = 3,
                               [EXIT_MACHINE] = 4};
    return rank[a] >= rank[b] ? a : b;
}
