/* What `why` says. `culprits` are from inquiry_culprits. */
#ifndef GPUREC_RENDER_WHY_H
#define GPUREC_RENDER_WHY_H

#include "model/inquiry.h"

void print_inquiry(const char *lesson, const Run *run, const Inquiry *inquiry,
                   const GPtrArray *culprits);
/* A new reference. */
json_t *inquiry_json(const char *lesson, const Run *run, const Inquiry *inquiry,
                     const GPtrArray *culprits);

#endif
