#include "render/documents.h"

void print_json(json_t *document) {
    json_dumpf(document, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    putchar('\n');
    json_decref(document);
}

json_t *error_json(const char *message, int exit_code) {
    return json_pack("{ss si}", "error", message, "exit_code", exit_code);
}
