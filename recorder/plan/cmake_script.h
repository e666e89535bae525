/* The commands of a CMake file, as they are written. Nothing is evaluated: planning only needs to
 * see which files they name, and CMake itself says the rest when the lesson is built. */
#ifndef GPUREC_PLAN_CMAKE_SCRIPT_H
#define GPUREC_PLAN_CMAKE_SCRIPT_H

#include "lesson/tree.h"

typedef struct {
    char *name;    /* in lower case */
    GStrv written; /* the arguments, with their quotes and inner parentheses */
    GStrv words;   /* the same, without the quotes around them */
    guint count;
} CmakeCommand;

/* The file's CmakeCommands, or NULL where its parentheses or quotes don't close. Every lesson reads
 * its parent's, so they are kept, by the file's hash, until the process ends. */
const GPtrArray *cmake_commands(Node *file);

/* Whether it has one of these names, which are separated by spaces. */
bool cmake_is(const CmakeCommand *command, const char *names);

/* Whether an argument is `name`, or a generator expression about it. */
bool cmake_mentions(const CmakeCommand *command, const char *name);

/* Whether the word has no variable. */
bool cmake_is_literal(const char *word);

/* The argument at `index`, or "" past the last. */
const char *cmake_word(const CmakeCommand *command, guint index);

/* Like node_find_file for a bare name, but it doesn't go to the disk for a folder that is listed.
 */
Node *node_listed_file(Node *folder, const char *name);

/* The folder's CMakeLists.txt, or NULL. */
Node *cmake_lists(Node *folder);

#endif
