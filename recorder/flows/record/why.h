/* Finding the cause of a difference by experiment: the baseline's sources are built and run beside
 * today's, and one thing is changed at a time. Nothing is recorded. */
#ifndef GPUREC_FLOWS_RECORD_WHY_H
#define GPUREC_FLOWS_RECORD_WHY_H

#include "flows/record/device.h"
#include "model/inquiry.h"
#include "store/store.h"

Inquiry *why_inquire(Device *device, Store *store, const Lesson *lesson, GError **error);
void inquiry_free(Inquiry *inquiry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inquiry, inquiry_free)

#endif
