/* One lesson's part of a CMake project: the CMake files that it needs, less the commands that are
 * there for other days. So another day can be broken, edited or added at no cost to this one.
 *
 * cmake_reading.h makes one for a project. Call cmake_part_names_main to see whether it is of any
 * use. cmake_inputs.h turns it into files. The part owns its Scripts, and borrows the rest. */
#ifndef GPUREC_PLAN_CMAKE_PART_H
#define GPUREC_PLAN_CMAKE_PART_H

#include "base/each.h"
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
    Node *main;            /* the source to build: a program's main one, or a file of kernels */
    GPtrArray *scripts;    /* Script */
    GPtrArray *bases;      /* Node: the folders that a variable may stand for */
    GPtrArray *vendored;   /* Node: folders of other people's code, which are not read */
    GHashTable *functions; /* the names of the project's own commands */
    GHashTable *wanted;    /* the words that a subdirectory might define */
    GHashTable *left_out;  /* of those, the programs of other days */
} CmakePart;

#define EACH_KEPT(part, script, command)                                                           \
    EACH (Script, script, (part)->scripts)                                                         \
        EACH (const CmakeCommand, command, (script)->kept)

void cmake_part_free(CmakePart *part);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CmakePart, cmake_part_free)

/* The file or folder of the repository that an argument names, or NULL. */
Node *cmake_part_find(const CmakePart *part, const Script *script, const char *word);
/* Likewise, but "day02" may also stand for day02.cu. */
Node *cmake_part_find_day(const CmakePart *part, const Script *script, const char *word);
/* Likewise, for a plain path. */
Node *cmake_find_from(Node *folder, const char *path);

/* Whether the command names the lesson's main source, or has a pattern that may. */
bool cmake_command_names_main(const CmakePart *part, const Script *script,
                              const CmakeCommand *command);
bool cmake_part_names_main(const CmakePart *part);

/* Whether it is another lesson's main source or folder, or lies in such a folder. */
bool cmake_is_other_days(const CmakePart *part, Node *node);

/* Whether a source in the folder or its src/, or else at any depth, starts a program. */
bool cmake_holds_program(Node *folder, bool at_any_depth);

/* Whether one of the sources that this lesson is known to need is `folder`, or lies in it. */
bool cmake_holds_own_source(const CmakePart *part, const Node *folder);

/* Whether the file has been read, or the folder entered. */
bool cmake_part_has_file(const CmakePart *part, const Node *file);
bool cmake_part_has_folder(const CmakePart *part, Node *folder);

/* Whether it is an add_subdirectory whose folder only CMake knows. */
bool cmake_adds_computed_folder(const CmakePart *part, const Script *script,
                                const CmakeCommand *command);

#endif
