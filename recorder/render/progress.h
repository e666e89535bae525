/* One line on stderr that says what is going on. It shows only on a terminal. */
#ifndef GPUREC_RENDER_PROGRESS_H
#define GPUREC_RENDER_PROGRESS_H

#include <glib.h>

void progress_show(const char *format, ...) G_GNUC_PRINTF(1, 2);
void progress_clear(void);

#endif
