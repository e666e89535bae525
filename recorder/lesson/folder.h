/* The lessons of one folder: their names, their transcripts' folders and their share of
 * lesson.json.
 *
 * Discovery fills in a Folder, and asks for the lessons of each Site in it. Both structs borrow all
 * that they point to. */
#ifndef GPUREC_LESSON_FOLDER_H
#define GPUREC_LESSON_FOLDER_H

#include "lesson/lesson.h"
#include "lesson/tree.h"

typedef struct {
    const Course *course;
    const Node *top; /* the lessons folder */
    Node *node;
    json_t *settings;
    GPtrArray *files;   /* Node: in and below it, less nested lessons */
    GPtrArray *mains;   /* Node */
    GPtrArray *entries; /* Node: those of entries.h */
} Folder;

/* Where a lesson lies. */
typedef struct {
    Node *folder;
    Node *main;       /* the source with main, or with the tests; NULL where there is none */
    Node *entry;      /* the file that starts a lesson of entries.h, else NULL */
    Node *kernels;    /* the source of a lesson that is only compiled, else NULL */
    GPtrArray *files; /* Node: those in and below the folder, less nested lessons */
    GPtrArray *mains; /* Node: the source with main of each program in the folder */
    bool alone;       /* it has the folder's name and the folder's other sources */
} Site;

/* One Lesson, or one for each named run. The caller frees the array, and each of them. */
GPtrArray *folder_lessons(const Folder *here, const Site *site);

/* The lesson that only compiles `kernels`. The caller frees it. */
Lesson *folder_kernels_lesson(const Folder *here, const Node *kernels, bool alone);

/* Whether "run" in these settings starts the program of this source. */
bool run_names(const json_t *settings, const Node *main);

#endif
