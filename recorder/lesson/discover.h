/* Finds which folders and programs of a course are lessons.
 *
 * 1. discover_lessons walks the course. Its Lessons have names and settings, but no recipes yet.
 * 2. The caller plans each of discovery_lessons from its discovery_site.
 * 3. discovery_add_kernels makes lessons of the kernels that none of those plans has used.
 *
 * The Discovery owns the Sites and the tree of Nodes, and borrows `course` and `only`. */
#ifndef GPUREC_LESSON_DISCOVER_H
#define GPUREC_LESSON_DISCOVER_H

#include "lesson/folder.h"

typedef struct Discovery Discovery;

/* `only` has globs for the lessons' names, or NULL. `asked` is a path from the lessons folder, or
 * NULL, which is searched even if it holds other people's code. A bad lesson.json is an input
 * error. */
Discovery *discover_lessons(const Course *course, const char *asked, char **only, GError **error);
void discovery_free(Discovery *discovery);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Discovery, discovery_free)

/* The Lessons, sorted by name. The caller releases the array, which outlives the Discovery. */
GPtrArray *discovery_lessons(const Discovery *discovery);

const Site *discovery_site(const Discovery *discovery, const Lesson *lesson);

/* Borrowed: every file (Node) in scope, and the folders that were passed over. */
const GPtrArray *discovery_files(const Discovery *discovery);

/* Why discovery made no lesson of it, or NULL. */
const char *discovery_exclusion(const Discovery *discovery, const Node *node);

/* From the lessons folder. The caller frees it. */
char *discovery_path(const Discovery *discovery, const Node *node);

/* Whether a lesson that only compiles this file could have a name that is asked for. */
bool discovery_may_choose(const Discovery *discovery, const Node *kernels);

/* For a discovery of the whole course: adds a lesson for each file (Node) of `spare`. The caller
 * frees the array, which borrows those Lessons. */
GPtrArray *discovery_add_kernels(Discovery *discovery, const GPtrArray *spare);

#endif
