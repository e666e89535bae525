/* The source lines that differ between two results. flows/sources.h finds them, and
 * render/sources.h shows them. Structs own their fields. */
#ifndef GPUREC_MODEL_SOURCE_DIFF_H
#define GPUREC_MODEL_SOURCE_DIFF_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    guint before, after; /* its number on each side, from 1; 0 on a side that lacks it */
    bool follows_gap;    /* unchanged lines are left out between it and the one before */
    char *text;          /* printable, without its line end */
} SourceLine;

typedef enum { FILE_CHANGED, FILE_ADDED, FILE_REMOVED } FileChange;
extern const char *const file_change_names[];

/* Why a file is only named. */
typedef enum {
    OMISSION_NONE,
    OMISSION_BINARY,
    OMISSION_TOO_LARGE,
    OMISSION_NOT_STORED,
    OMISSION_LINE_ENDS, /* nothing else differs */
} Omission;

typedef struct {
    char *path; /* from the course's root */
    FileChange change;
    Omission omission;
    GPtrArray *lines; /* SourceLine: the changed ones and their neighbours */
    guint left_out;   /* more of those, beyond the limit */
} FileDiff;

typedef struct {
    GPtrArray *files; /* FileDiff */
    guint left_out;   /* more files that differ, beyond the limit */
} SourceDiff;

SourceDiff *source_diff_new(void);
void source_diff_free(SourceDiff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceDiff, source_diff_free)

/* Adds a file with no lines yet, and returns it, borrowed. */
FileDiff *source_diff_add(SourceDiff *diff, const char *path, FileChange change);

#endif
