/* The words of a CMake file. Nothing is evaluated: planning needs no cmake, and only looks for the
 * files that a lesson must take along. CMake says the rest when the lesson is built. */
#ifndef GPUREC_PLAN_CMAKE_SCRIPT_H
#define GPUREC_PLAN_CMAKE_SCRIPT_H

#include "lesson/tree.h"

typedef struct {
    char *text;  /* as it is written */
    char *name;  /* in lower case */
    GStrv words; /* its arguments, without quotes; at least one, which may be "" */
} CmakeCommand;

/* The file's CmakeCommands, which its tree owns; none where its parentheses don't close. */
const GPtrArray *cmake_commands(Node *file);

/* Whether its first word is the plain name of a new target, function or project; */
bool cmake_defines(const CmakeCommand *command);
/* and all such commands in the CMakeLists.txt of a folder and of those below it. */
const GPtrArray *cmake_definitions(Node *folder);

/* Whether it has one of these names, which are separated by spaces. */
bool cmake_is(const CmakeCommand *command, const char *names);

/* The folder's CMakeLists.txt, or NULL. */
Node *cmake_lists(Node *folder);

#endif
