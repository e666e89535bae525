/* A growing list of numbers that takes few bits for each where neighbours lie close together, as
 * the offsets of short lines do. Reading any one of them takes constant time. */
#ifndef GPUREC_BASE_PACKED_LIST_H
#define GPUREC_BASE_PACKED_LIST_H

#include <glib.h>

typedef struct PackedList PackedList;

PackedList *packed_list_new(void);
void packed_list_free(PackedList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PackedList, packed_list_free)

void packed_list_add(PackedList *list, guint number);
guint packed_list_length(const PackedList *list);
guint packed_list_get(const PackedList *list, guint index);

/* In a list that ascends, how many numbers are `number` or less. */
guint packed_list_rank(const PackedList *list, guint number);

#endif
