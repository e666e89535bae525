/* Which other sources a program is linked with. */
#ifndef GPUREC_LESSON_LINK_H
#define GPUREC_LESSON_LINK_H

#include "lesson/program.h"

/* Adds each unit that defines something the program declares and lacks. It looks among `files`
 * (Node), and beside the program's headers. Sets `device_code_crosses`. */
void program_link(Program *program, const GPtrArray *files);

#endif
