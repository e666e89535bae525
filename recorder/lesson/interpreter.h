/* Which Python a course is run with. */
#ifndef GPUREC_LESSON_INTERPRETER_H
#define GPUREC_LESSON_INTERPRETER_H

#include "lesson/course.h"

/* That of gpurec.json, of the active virtual environment, of the course's .venv, of the active
 * conda environment, or else on PATH. The caller frees the absolute path. NULL with no error where
 * there is none; a setting that names none is an input error. */
char *course_interpreter(const Course *course, GError **error);

#endif
