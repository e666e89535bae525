/* The Python files and notebooks of a course, and what each imports.
 *
 * Make a Modules, add the files that are started, and read its fields. It owns its arrays, and the
 * Nodes stay the tree's. Only the course is looked at, so every machine finds the same. */
#ifndef GPUREC_LESSON_MODULES_H
#define GPUREC_LESSON_MODULES_H

#include "lesson/tree.h"

/* The packages that run code on a GPU. */
#define GPU_PACKAGES "torch triton cupy cupyx numba jax pycuda"

typedef struct {
    GPtrArray *files;    /* Node: those added, and all of the course's that they import or start */
    GPtrArray *required; /* char *: the other top-level names that are sure to be imported */
    GPtrArray *optional; /* char *: and those that may be */
    GPtrArray *path;     /* Node: the folders that are searched */
} Modules;

Modules *modules_new(void);
void modules_free(Modules *modules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Modules, modules_free)

/* Adds the folders of a PYTHONPATH that is given in `folder`. */
void modules_extend_path(Modules *modules, Node *folder, const char *list);

/* Both follow imports. The second takes a dotted name, as `python -m` does. */
void modules_add_file(Modules *modules, Node *file);
void modules_add_named(Modules *modules, Node *folder, const char *name);

/* Whether one of the files imports a module with one of these top-level names ("torch jax"). */
bool modules_import(const Modules *modules, const char *names);
/* Whether the expression matches the code of one of the files. */
bool modules_match(const Modules *modules, GRegex *code);

/* Whether a cell writes the module or file of this name with %%writefile. A copy in the checkout
 * was then left by a run by hand. */
bool modules_write(const Modules *modules, const char *name);

/* Of a .py file, or of a notebook's code cells. Borrowed. */
const PythonScan *node_python(Node *file);

/* What is run and hashed: a .py file with LF and no BOM, or a notebook with nothing but the source
 * of its code cells. NULL for a notebook that is not valid. The caller frees it. */
GBytes *python_canonical(Node *file);

#endif
