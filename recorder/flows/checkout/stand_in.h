/* A baseline may have been recorded from sources that were never committed, so that a clone can't
 * build it for a duel. A committed version stands in for it, if a transcript says that it did the
 * same and was no slower. */
#ifndef GPUREC_FLOWS_CHECKOUT_STAND_IN_H
#define GPUREC_FLOWS_CHECKOUT_STAND_IN_H

#include "flows/checkout/checkout.h"

/* The stand-in for `timed`, which is `baseline` or its timing baseline. NULL where there is none,
 * or `checkout` is NULL. The caller frees it. */
Recipe *stand_in_find(const Checkout *checkout, const Result *baseline, const Result *timed);

#endif
