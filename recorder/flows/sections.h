/* Reading transcripts back. Git carries them to clones that have no database, so they are all that
 * such a clone knows of the nights after a baseline. render/transcript.h writes them.
 *
 * `evidence` is a lesson's folder of transcripts, from the course's `root`. What can't be read is
 * left out. The caller frees whatever a function returns. */
#ifndef GPUREC_FLOWS_SECTIONS_H
#define GPUREC_FLOWS_SECTIONS_H

#include "model/overview.h"

/* One run's part of a transcript, or the note that it was retracted. Owns its fields. */
typedef struct {
    char *text;    /* all of it, as it stands in the file */
    char *heading; /* its first line, which no other section of the file has; NULL for stray text */
    guint place;   /* in the file, from 0 */
    bool whole;    /* it has its last line */
    /* The rest is set only for a run's whole section. */
    Run *run; /* with its id, night, start, commit, model, card, capability, driver and toolkit */
    char *lesson, *identity, *baseline_run; /* the last two may be NULL */
    Status status;
    State state;
    bool doubted, traced;
    bool retracted; /* by a note in the same file */
} Section;

void section_free(Section *section);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Section, section_free)

/* It tells of nothing that a person had to look at, and of no new baseline. */
bool section_is_quiet(const Section *section);

/* The night in "run-2026-12-25.txt", or NULL for any other name. */
char *transcript_night(const char *name);
/* The nights that have a transcript, oldest first. */
GStrv transcript_nights(const char *root, const char *evidence);

/* One night's transcript, followed by an uncounted NUL; or NULL. */
GBytes *transcript_read(const char *root, const char *evidence, const char *night);

/* Every Section of a text, in order. Together they are the text, less the blank lines between. */
GPtrArray *sections_split(GBytes *text, const char *night);
/* The note that `run` was retracted, if one of these Sections is that; else NULL. */
Retraction *sections_retraction(const GPtrArray *sections, const char *run);
/* The whole Sections of runs in one night's transcript. */
GPtrArray *sections_read(const char *root, const char *evidence, const char *night);

#endif
