/* The report's files, as text. Returned strings belong to the caller. */
#ifndef GPUREC_RENDER_REPORT_H
#define GPUREC_RENDER_REPORT_H

#include "model/lesson_view.h"

/* Beside index.html. */
#define REPORT_CELLS "cells"
#define REPORT_LESSONS "by-lesson"
#define REPORT_TRANSCRIPTS "transcripts"
#define REPORT_OPEN_RESULTS "open-results.jsonl"

char *report_index_html(const Overview *overview);
char *report_markdown(const Overview *overview);
char *report_junit(const Overview *overview);

char *report_lesson_html(const Overview *overview, const LessonView *lesson);
char *report_cell_html(const Overview *overview, const LessonView *lesson, const CellView *cell);
char *report_transcript(const CellView *cell);

/* Their paths from index.html: the same from report to report, and safe in a link. */
char *report_lesson_path(const char *lesson);
char *report_cell_path(const Standing *standing);
char *report_transcript_path(const Standing *standing);

/* Whether a file's name, and its content, are those of one of these three. */
bool report_is_page_name(const char *name);
bool report_is_page(GBytes *content);

#endif
