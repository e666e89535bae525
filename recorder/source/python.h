/* What planning needs to know of Python code, read with no interpreter, so that it is the same on
 * every machine. Any text will do, a notebook's shell and magic lines included. */
#ifndef GPUREC_SOURCE_PYTHON_H
#define GPUREC_SOURCE_PYTHON_H

#include <glib.h>
#include <stdbool.h>

/* `from ..a.b import c` gives {"a.b", "c", 2}. */
typedef struct {
    char *module; /* may be empty */
    char *member; /* what is taken from it, which may be a module too; or NULL */
    int level;
    bool conditional; /* it is indented, so it may never be reached */
} Import;

/* Owns its fields. */
typedef struct {
    char *code;         /* one statement on each line, with no comments and every literal emptied */
    GPtrArray *imports; /* Import */
    GPtrArray *strings; /* char *: the literals, escapes as typed */
    bool does_work;     /* running it does more than define things */
    bool has_main;      /* it asks whether it is __main__ */
    bool has_tests;     /* of the kind that pytest collects */
    bool has_uncalled_test; /* one of them, that only pytest would run */
} PythonScan;

/* `text` has LF line endings. The caller frees the scan. */
PythonScan *python_scan(const char *text);
void python_scan_free(PythonScan *scan);

#endif
