/* The paths that a lesson's files have in its recipe, and so in its scratch copy.
 *
 * They are those from the course's root, but for two cases. Where an input lies above the root,
 * they start higher up, with "_" for the folders on the way down. And characters that nvcc would
 * expand or split at are replaced in the names of sources and folders. A name that the lesson
 * mentions is always kept, so note its mentions before asking for a path. */
#ifndef GPUREC_PLAN_PATHS_H
#define GPUREC_PLAN_PATHS_H

#include "plan/plan.h"

/* Both add to `mentioned`: the names in a command or script, and those in the program's includes
 * and literals. */
void paths_note_mentions(Plan *plan, const char *text);
void paths_note_program_mentions(Plan *plan);

/* The path of `node` from `folder`. The caller frees it. */
char *paths_from(const Plan *plan, const Node *node, const Node *folder);

/* The path by which a command reaches `node`. The caller frees it. */
char *paths_to(const Plan *plan, const Node *node);

/* The same two for an absolute path, which need not be there. */
char *paths_from_any(const Plan *plan, const char *path, const Node *folder);
char *paths_to_any(const Plan *plan, const char *path);

#endif
