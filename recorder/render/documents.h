/* Printing a JSON document, and the one that stands for an error. */
#ifndef GPUREC_RENDER_DOCUMENTS_H
#define GPUREC_RENDER_DOCUMENTS_H

#include <jansson.h>

/* Prints it on stdout, and releases it. */
void print_json(json_t *document);
/* A new reference. */
json_t *error_json(const char *message, int exit_code);

#endif
