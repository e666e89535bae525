/* Reading what compilers and checkers print. */
#ifndef GPUREC_EXECUTE_MESSAGES_H
#define GPUREC_EXECUTE_MESSAGES_H

#include "model/result.h"

/* Fills in the build's log, usage and warnings from printable text. Of several targets, the usage
 * is that of the nearest to `card`, which is 90 for sm_90. */
void messages_read_build(Build *build, const char *text, const Recipe *recipe, int card);

/* Makes text fit to publish: `folder` is cut from the paths below it, and other absolute paths
 * keep their last part only. The caller frees it. */
char *messages_without_paths(const char *text, const char *folder);

/* Lessons are built without their stamps. This turns "add.cu:12" and "add.cu(12)" into lines of
 * the user's file. The caller frees it. */
char *messages_at_users_lines(const char *text, const Recipe *recipe);

#endif
