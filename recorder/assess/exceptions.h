/* The exception with which Python, pytest or a notebook stopped, as its output tells it. */
#ifndef GPUREC_ASSESS_EXCEPTIONS_H
#define GPUREC_ASSESS_EXCEPTIONS_H

#include <glib.h>

/* One line for each (char *), in order: "KeyError: 'n' (sum.py, line 3)". Of a traceback, only the
 * last counts; of pytest's report, the last of each test. `output` is without colours. The caller
 * frees the array. */
GPtrArray *exceptions_read(const char *output);

#endif
