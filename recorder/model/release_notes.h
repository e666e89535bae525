/* What happened to a course's baselines between two commits. Structs own their fields. */
#ifndef GPUREC_MODEL_RELEASE_NOTES_H
#define GPUREC_MODEL_RELEASE_NOTES_H

#include "model/baseline_file.h"

/* In the order in which they are shown. */
typedef enum {
    NOTE_ACCEPTED,
    NOTE_TAKEN_BACK, /* an acceptance from before was undone, retracted or reverted */
    NOTE_REPLACED,   /* a baseline was adopted anew, with nobody accepting it */
    NOTE_FASTER,
    NOTE_ADDED,
    NOTE_RENAMED,
    NOTE_REMOVED,
    NOTE_MODEL_ADDED,
    NOTE_MODEL_DROPPED,
} NoteKind;

/* Borrows from the notes' `files`. */
typedef struct {
    NoteKind kind;
    const char *lesson, *former_name; /* the second only for a rename */
    GPtrArray *models;                /* char *; the array is its own */
    const Decision *decision;         /* who, why and what changed; or NULL */
    const Decision *undoing;          /* of what was taken back; or NULL */
} Note;

typedef struct {
    char *from, *to; /* as they were typed */
    char *from_commit, *to_commit;
    bool had_baselines; /* the first commit has baseline files */
    GPtrArray *notes;   /* Note, by kind, the largest first, and then by lesson */
    GPtrArray *files;   /* BaselineFile */
} ReleaseNotes;

#endif
