/* One lesson's part of a CMake project: the CMake files that it needs, less the commands that are
 * there for other days. So another day can be broken, edited or added at no cost to this one.
 *
 * Call cmake_part_read for a project, and then cmake_part_names_main to see whether it is of any
 * use. cmake_inputs.h turns it into files. The part owns its Scripts, and borrows the rest. */
#ifndef GPUREC_PLAN_CMAKE_PART_H
#define GPUREC_PLAN_CMAKE_PART_H

#include "plan/cmake_script.h"
#include "plan/plan.h"

/* A CMakeLists.txt, or a file that one includes. */
typedef struct {
    Node *file;
    Node *folder;    /* where its relative paths start */
    GPtrArray *kept; /* CmakeCommand */
    bool shared;     /* other days use it too */
} Script;

typedef struct {
    const Plan *plan;
    GPtrArray *scripts;    /* Script */
    GPtrArray *bases;      /* Node: the folders that a variable may stand for */
    GPtrArray *vendored;   /* Node: folders of other people's code, which are not read */
    GHashTable *functions; /* the names of the project's own commands */
    GHashTable *wanted;    /* the words that a subdirectory might define */
} CmakePart;

CmakePart *cmake_part_read(const Plan *plan, Node *project);
void cmake_part_free(CmakePart *part);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CmakePart, cmake_part_free)

/* The file or folder of the repository that an argument names, or NULL. */
Node *cmake_part_find(const CmakePart *part, const Script *script, const char *word);

/* Whether the command names the lesson's main source, or has a pattern that may. */
bool cmake_command_names_main(const CmakePart *part, const Script *script,
                              const CmakeCommand *command);
bool cmake_part_names_main(const CmakePart *part);

/* Whether it is another lesson's main source or folder, or lies in such a folder. */
bool cmake_is_other_days(const CmakePart *part, Node *node);

/* The script's text for the recipe. The caller frees it. */
GBytes *cmake_script_text(const CmakePart *part, const Script *script);

#endif
