/* The last step of --json. A command builds one document with a *_json function of render/, and
 * hands it to cli_print_json, which prints it here. If it stops on an error before that, cli_fail
 * prints error_json's instead. A document too large to hold goes through json_writer.h. */
#ifndef GPUREC_RENDER_DOCUMENTS_H
#define GPUREC_RENDER_DOCUMENTS_H

#include <jansson.h>

/* Prints the document on stdout. It takes the caller's reference. */
void print_json(json_t *document);

/* The document of schemas/error.schema.json, as a new reference. It copies `message`. */
json_t *error_json(const char *message, int exit_code);

#endif
