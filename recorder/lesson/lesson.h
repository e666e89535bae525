/* Filling in a Lesson, for discovery and the planners. Its readers need only course.h. */
#ifndef GPUREC_LESSON_LESSON_H
#define GPUREC_LESSON_LESSON_H

#include "lesson/course.h"
#include "lesson/settings.h"

typedef enum {
    INPUT_UNUSED,   /* it reads none, or its run command provides it */
    INPUT_POSSIBLE, /* it reads stdin on some paths, or checks what it got */
    INPUT_NEEDED,   /* it would go on with garbage, or ask for ever */
} InputUse;

/* What lesson.json says, and what planning found out about running the lesson. */
struct LessonSettings {
    json_t *document; /* or NULL */
    json_t *course;   /* gpurec.json, or NULL */
    char *needs;      /* why it can't run unattended on one GPU, or NULL */
    bool arguments_from_ctest;
    bool needs_ctest; /* it can't do without them, and the host back end can't ask for them */
    int min_compute;
    InputUse input;
};

/* Copies `settings`, the lesson.json or NULL. The caller frees the lesson. */
Lesson *lesson_new(const Course *course, const json_t *settings);
void lesson_free(Lesson *lesson);

/* Says why the lesson can't be built. The first problem stays. Returns false. */
bool lesson_refuse(Lesson *lesson, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds a reason, unless it is there already. */
void reasons_add(GPtrArray *reasons, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
