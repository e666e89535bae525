/* Loads one lesson's part of the report. Only one lesson's outputs are in memory at a time. */
#ifndef GPUREC_FLOWS_REVIEW_LESSON_VIEW_H
#define GPUREC_FLOWS_REVIEW_LESSON_VIEW_H

#include "flows/workspace.h"
#include "model/lesson_view.h"

/* Of the lesson in this row of the overview, whose Cells are `cells`. The caller frees the view. */
LessonView *lesson_view_load(const Workspace *workspace, const Overview *overview, guint row,
                             const GPtrArray *cells, GError **error);
void lesson_view_free(LessonView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LessonView, lesson_view_free)

#endif
