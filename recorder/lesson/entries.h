/* The files that start a lesson although they have no main of their own.
 *
 * Discovery asks about each file of a folder, and makes a lesson of each entry. To add a kind,
 * list its Recognizer in entries.c, and give it a planner that takes a Site with such an entry. */
#ifndef GPUREC_LESSON_ENTRIES_H
#define GPUREC_LESSON_ENTRIES_H

#include "lesson/tree.h"

/* Whether `file` starts a lesson. `files` (Node) are those in and below its folder. Where the file
 * is of its kind and starts none, it sets `reason` to a static text, which `plan` lists. */
typedef bool Recognizer(Node *file, const GPtrArray *files, const char **reason);

Recognizer file_is_entry;

#endif
