/* The Python with which lessons are built and run.
 *
 *     python = python_open(...)         for each device
 *     python_take_inventory(...)                for each lesson, before it is built
 *     python_command(...), python_environment(...), python_run_environment(...)
 *
 * recorder/python/ has the code that runs inside the lesson. A Python may be used from several
 * threads. */
#ifndef GPUREC_EXECUTE_PYTHON_H
#define GPUREC_EXECUTE_PYTHON_H

#include "model/result.h"
#include "model/toolkit.h"

typedef struct Python Python;

/* All borrowed, for as long as the Python lives. */
typedef struct {
    const char *interpreter;
    const char *cache, *scratch;
    const Toolkit *toolkit; /* or NULL */
    const char *digests;    /* the library with which arrays are digested, or NULL */
    const char *compilers;  /* as in Builder */
    int target;             /* 90 for sm_90 */
    bool has_card;
} PythonSetup;

Python *python_open(const PythonSetup *setup, GError **error);
void python_free(Python *python);

/* Owns its fields. */
typedef struct {
    GStrv versions; /* as in a Result's `packages` */
    GStrv absent;   /* the imports that this Python lacks */
    char *error;    /* the first syntax error, or NULL */
} Inventory;

void inventory_clear(Inventory *inventory);

/* recorder/python/ needs 3.10. An older Python runs lessons bare, and its inventory is empty. */
bool inventory_is_of_old_python(const Inventory *inventory);

/* Unless `sources` is NULL, the recipe's files are laid out there, and their syntax is checked. */
bool python_take_inventory(const Python *python, const Recipe *recipe, const char *sources,
                           Inventory *inventory, GError **error);

/* The command, made to look its program up in the PATH of its environment. The caller frees it. */
GStrv python_command(char **command);

/* Both take an environment, and return it with this Python in place. */
GStrv python_environment(const Python *python, GStrv environment);

typedef struct {
    const char *key;  /* of the lesson's Product */
    const char *root; /* of the scratch copy */
    bool pinned, watched;
} PythonRun;
GStrv python_run_environment(const Python *python, GStrv environment, const PythonRun *run);

/* Whether runs of the Product with this key have compiled anything that later ones will find. */
bool python_cache_is_warm(const Python *python, const char *key);

#endif
