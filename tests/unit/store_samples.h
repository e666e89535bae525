/* Made-up records for the tests of the store and of bundles. */
#ifndef GPUREC_TESTS_STORE_SAMPLES_H
#define GPUREC_TESTS_STORE_SAMPLES_H

#include "store/store.h"

#define ADD(list, Type, ...) g_ptr_array_add(list, g_memdup2(&(Type){__VA_ARGS__}, sizeof(Type)))

/* The run of night `day` (1 to 31) on `model`; its order is `day`. */
Run *made_up_run(const char *model, int day);

/* A passing result with every field set, and with NUL and invalid UTF-8 in its output. */
Result *made_up_result(Run *run, const char *lesson);

/* Each adds its record in a transaction of its own. NULL for `by` means an adoption. */
void record_night(Store *store, const char *model, int day, const char *lesson);
void record_result(Store *store, Result *result);
void record_decision(Store *store, const char *model, int day, const char *lesson, gint64 order,
                     const char *by);

/* Compares field by field, without the store's own tables of fields. */
void assert_same_result(const Result *a, const Result *b);

/* The result of the lesson of this name, with its sources and outputs. */
Result *load_whole(Store *store, const char *run, const char *lesson);

#endif
