/* What the rest of the recorder takes for granted, and so what a bundle must be held to. */
#ifndef GPUREC_STORE_VALIDITY_H
#define GPUREC_STORE_VALIDITY_H

#include "model/result.h"

/* Tests for layout.h. These take a text... */
bool valid_hash(const void *text);
bool valid_id(const void *text);
bool valid_line(const void *text);
bool valid_run_id(const void *text);
bool valid_night(const void *text);
bool valid_path(const void *text);   /* relative, with no empty, "." or ".." part */
bool valid_folder(const void *text); /* such a path, or "." */
bool valid_name(const void *text);   /* such a path, of one part */
/* ...and these a GStrv, a JSON object or Rules. */
bool valid_command(const void *words);
bool valid_variables(const void *words);
bool valid_paths(const void *words);
bool valid_facts(const void *object);
bool valid_notes(const void *object);
bool valid_orders(const void *object);
bool valid_rules(const void *rules);

/* What is wrong between fields that are each valid, or NULL. Never freed. */
const char *run_fault(const Run *run);
const char *result_fault(const Result *result);
const char *verdict_fault(const Result *result);
const char *decision_fault(const Decision *decision, const Result *named); /* or NULL */

#endif
