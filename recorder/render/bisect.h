/* What `gpurec bisect` prints. Arguments are borrowed. */
#ifndef GPUREC_RENDER_BISECT_H
#define GPUREC_RENDER_BISECT_H

#include "model/bisection.h"

/* One line on stderr, as the search goes on. */
void print_tried(const Tried *tried);

void print_bisection(const char *lesson, const Run *run, const Bisection *bisection);
/* The document of schemas/bisect.schema.json, as a new reference. */
json_t *bisection_json(const char *lesson, const Run *run, const Bisection *bisection);

#endif
