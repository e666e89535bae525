/* GoogleTest and Catch2 sources. One with test cases is a program, even with no main. */
#ifndef GPUREC_LESSON_SUITES_H
#define GPUREC_LESSON_SUITES_H

#include "lesson/program.h"

/* Whether it has test cases, or the main that runs them. */
bool source_is_test(Node *file);

/* Whether it has a main, or test cases. */
bool source_starts_program(Node *file);

/* A Recognizer for entries.h: takes test cases with no main, if they lead to CUDA code. */
bool suite_is_entry(Node *file, const GPtrArray *files, const char **reason);

/* Whether one of the program's units has a main, or has Catch2 define one. */
bool program_has_main(const Program *program);

/* Where the program is a suite with no main: adds the source beside it that has only a main for
 * tests, if there is one. */
void suite_add_runner(Program *program);

#endif
