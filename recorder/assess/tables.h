/* Reads a table's cells under their headings, whether bars, commas, tabs or spaces divide them.
 *
 * Give each line in turn to table_read, starting with a zeroed Table, which owns its fields. */
#ifndef GPUREC_ASSESS_TABLES_H
#define GPUREC_ASSESS_TABLES_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    GStrv headings; /* NULL outside a table */
    char divider;
    bool after_blank;
} Table;

void table_clear(Table *table);

/* Rewrites a row as "Kernel = naive; Errors = 0", and empties a header, which reports nothing.
 * Any other line is left alone. `rest` is the text after the line. */
void table_read(Table *table, GString *line, const char *rest);

#endif
