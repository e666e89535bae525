/* The table of the forms that ambient text takes. Only ambient.c reads it. */
#ifndef GPUREC_DRIFT_TEXT_AMBIENT_FORMS_H
#define GPUREC_DRIFT_TEXT_AMBIENT_FORMS_H

#include <glib.h>

/* The Ambient of each byte of a line's text, or NULL where no form matches. The caller frees it. */
guint8 *ambient_forms_find(const char *text, guint length);

#endif
