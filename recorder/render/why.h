/* What `gpurec why` prints, once its experiments have run:
 *
 *     inquiry = why_inquire(device, store, lesson, ...);
 *     culprits = inquiry_culprits(inquiry);
 *     print_inquiry(lesson->name, device->run, inquiry, culprits);    or inquiry_json
 *
 * Arguments are borrowed. `run` gives the model that the experiments ran on. */
#ifndef GPUREC_RENDER_WHY_H
#define GPUREC_RENDER_WHY_H

#include "model/inquiry.h"

/* What changed since the baseline, the changed source lines, the experiments with the largest
 * difference first, and the cause. */
void print_inquiry(const char *lesson, const Run *run, const Inquiry *inquiry,
                   const GPtrArray *culprits);

/* The document of schemas/why.schema.json, as a new reference. Its experiments are in the order in
 * which they ran. */
json_t *inquiry_json(const char *lesson, const Run *run, const Inquiry *inquiry,
                     const GPtrArray *culprits);

#endif
