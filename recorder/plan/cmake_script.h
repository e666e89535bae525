/* The words of a CMake file. Nothing is evaluated: planning needs no cmake, and only looks for the
 * files that a lesson must take along. CMake says the rest when the lesson is built. */
#ifndef GPUREC_PLAN_CMAKE_SCRIPT_H
#define GPUREC_PLAN_CMAKE_SCRIPT_H

#include "lesson/tree.h"

typedef struct {
    char *text;   /* as it is written */
    char *name;   /* in lower case */
    GStrv words;  /* its arguments and their list items, without quotes; at least one, maybe "" */
    bool defines; /* its first word names a new target, function or project */
    bool adjusts; /* it changes or tests a target that another command made */
} CmakeCommand;

/* The file's CmakeCommands, which its tree owns; none where its parentheses don't close. */
const GPtrArray *cmake_commands(Node *file);

/* The commands of the CMakeLists.txt in a folder, and of those below it. The tree owns them. */
const GPtrArray *cmake_commands_below(Node *folder);

/* Whether it has one of these names, which are separated by spaces. */
bool cmake_is(const CmakeCommand *command, const char *names);

/* The word, or "scan" for one that has "$<TARGET_FILE:scan>". The caller frees it. */
char *cmake_name_in(const char *word);

/* The folder's CMakeLists.txt, or NULL. */
Node *cmake_lists(Node *folder);

#endif
