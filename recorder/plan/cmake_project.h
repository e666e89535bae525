/* The CMake files that one lesson needs of a project: those on the way down to its source, their
 * modules, and the subdirectories that share a name with these. Other days stay behind, so
 * that they can be broken, edited or added at no cost to this one.
 *
 * Call cmake_project_read, see whether cmake_project_names_main, and hand it to cmake_inputs.h. It
 * owns its arrays and Scripts, and borrows the rest. */
#ifndef GPUREC_PLAN_CMAKE_PROJECT_H
#define GPUREC_PLAN_CMAKE_PROJECT_H

#include "plan/cmake_script.h"
#include "plan/plan.h"

/* A CMakeLists.txt, or a module. */
typedef struct {
    Node *file;
    Node *folder; /* where its relative paths start */
    bool shared;  /* other days use it too */
    bool loops;   /* over the days' targets, so it needs each of its subdirectories */
    const GPtrArray *commands;
} Script;

typedef struct {
    Plan *plan;
    Node *main;          /* the source to build: a program's main one, or a file of kernels */
    GPtrArray *scripts;  /* Script, the top one first */
    GPtrArray *folders;  /* Node: those that the scripts are in, or name */
    GPtrArray *vendored; /* Node: folders of other people's code, which are not read */
    GHashTable *used, *defined; /* names, such as those of targets and functions */
    GHashTable *functions;      /* the project's own commands, in lower case */
} CmakeProject;

/* `top` has a CMakeLists.txt. */
CmakeProject *cmake_project_read(Plan *plan, Node *top);
void cmake_project_free(CmakeProject *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CmakeProject, cmake_project_free)

/* The file or folder of the repository that a word names, or NULL. */
Node *cmake_project_find(const CmakeProject *project, const Script *script, const char *word);

/* Whether it has no variable but CMake's own, so that what was found is no guess. */
bool cmake_path_is_certain(const char *word);

/* Whether the folder's CMakeLists.txt goes along. */
bool cmake_project_enters(const CmakeProject *project, Node *folder);

/* Whether a word is the main source, or a pattern that may be. */
bool cmake_command_names_main(const CmakeProject *project, const Script *script,
                              const CmakeCommand *command);
bool cmake_project_names_main(const CmakeProject *project);

/* Whether a source in or below the folder starts a program. */
bool folder_holds_program(Node *folder);

#endif
