/* Which Python files and notebooks start a lesson, and how each is started. */
#ifndef GPUREC_LESSON_PYTHON_ENTRIES_H
#define GPUREC_LESSON_PYTHON_ENTRIES_H

#include "lesson/entries.h"
#include "lesson/modules.h"

Recognizer is_python_entry;

/* Whether it is for pytest to run, and not for Python itself. */
bool is_pytest_file(Node *file);

/* What follows "# NAME:" in the opening comment of a .py file, or NULL. The caller frees it. */
char *python_directive(Node *file, const char *name);

/* The first extension that a setup.py builds, or NULL. The caller frees it. */
char *setup_extension(Node *setup);

/* Whether it builds an extension with this top-level name. */
bool setup_builds(Node *setup, const char *name);

/* Whether the files import one of the extensions that this setup.py builds. */
bool setup_serves(Node *setup, const Modules *modules);

/* The .cu file from which a library that ctypes loads is made: kernel.cu for "./libkernel.so".
 * NULL where there is none. */
Node *library_source(Node *folder, const char *literal);

#endif
