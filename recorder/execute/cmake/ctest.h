/* Turns CTest's tests of one program into the command that runs them in a scratch copy. */
#ifndef GPUREC_EXECUTE_CMAKE_CTEST_H
#define GPUREC_EXECUTE_CMAKE_CTEST_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* Absolute paths, all borrowed. */
typedef struct {
    const char *tree;    /* what the scratch copy is made of */
    const char *folder;  /* where the lesson's command starts */
    const char *program; /* the target's file */
    const char *home;    /* a working directory that `folder` can stand in for, or NULL */
    const char *sole;    /* its build folder, where the project has no other target; else NULL */
    bool discovers;      /* the project makes a test of each of GoogleTest's or Catch2's cases */
} CtestPlaces;

/* `listing` is what `ctest --show-only=json-v1` printed. Returns whether a test runs the program.
 * `*run` stays NULL where starting it in `folder` with no arguments does as well; else the caller
 * frees it. */
bool ctest_command(const json_t *listing, const CtestPlaces *places, GStrv *run);

/* The program, started in `directory` with no arguments. The caller frees the command. */
GStrv ctest_command_in(const char *directory, const CtestPlaces *places);

#endif
