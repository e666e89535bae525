#include "drift/text/tables.h"

#include "base/each.h"
#include "drift/text/hash_counts.h"

#include <math.h>

enum { LEAST_ROW_CELLS = 8, CELLS_AT_ONCE = 2 * 1000 * 1000, COLUMNS_AT_ONCE = 64 * 1024 };
static const double least_chance = 1e-4; /* of a cell being steady, for it to be masked */
/* Each cell of a picture has odds of its own, so a mark need only be common in the others. */
static const double least_share_in_picture = 0.05;

/* Cells that are judged together: one column of a table, or one row. */
typedef struct {
    guint varying;
    guint open_words; /* cells that took more than a few words */
    bool is_mixed;    /* enough of its cells vary, and not all */
    bool is_coarse;   /* a cell that varies often repeats a value */
} CellGroup;

/* Some columns of a table, each of them a group; or one row, which is one group. */
typedef struct {
    const FixedLines *lines;
    guint top, bottom, left, right;
    bool is_row, one_format;
    CellGroup *groups;
    GHashTable *counts; /* a steady value in a group -> how often the cells that vary took it */
} Block;

typedef struct {
    LineTemplate *line; /* NULL where the visit reads no text */
    guint column;
    Field *field;
    CellGroup *group;
} TableCell;

typedef void CellVisitor(const Block *block, const TableCell *cell);

static void visit_cells(const Block *block, CellVisitor *visit, bool with_text) {
    for (guint row = block->top; row < block->bottom; row++) {
        g_auto(LineTemplate) line = {0};
        if (with_text)
            line = fixed_line_open(block->lines, row);
        Field *fields = fixed_line_fields(block->lines, row);
        for (guint column = block->left; column < block->right; column++)
            visit(block, &(TableCell){with_text ? &line : NULL, column, &fields[column],
                                      &block->groups[block->is_row ? 0 : column - block->left]});
    }
}

static guint group_size(const Block *block) {
    return block->is_row ? block->right - block->left : block->bottom - block->top;
}

static bool varies(const Field *field) {
    return field->mask == MASK_VALUE || field->mask == MASK_CHOICE;
}

static guint64 value_key(const Block *block, const TableCell *cell, guint run) {
    return token_hash(variant_token(cell->line, run, cell->column), cell->group - block->groups);
}

static void count_varying(G_GNUC_UNUSED const Block *block, const TableCell *cell) {
    cell->group->varying += varies(cell->field);
    cell->group->open_words += cell->field->mask == MASK_VALUE && cell->field->kind == TOKEN_WORD;
}

/* Where most cells took many words, one that took two did so by chance. */
static void widen_choice(const Block *block, const TableCell *cell) {
    if (cell->field->mask == MASK_CHOICE && cell->group->open_words * 2 > group_size(block))
        cell->field->mask = MASK_VALUE;
}

static void list_steady_value(const Block *block, const TableCell *cell) {
    if (cell->group->is_mixed && !cell->field->mask)
        hashes_increase(block->counts, value_key(block, cell, 0), 0);
}

static void count_values(const Block *block, const TableCell *cell) {
    if (!cell->group->is_mixed || !varies(cell->field))
        return;
    guint runs = block->lines->runs->len;
    cell->field->lends_words = true;
    if (block->one_format && !cell->group->is_coarse)
        cell->group->is_coarse = count_distinct(cell->line, cell->column) * 2 <= runs;
    for (guint run = 0; run < runs; run++) {
        guint64 key = value_key(block, cell, run);
        if (hashes_have(block->counts, key))
            hashes_increase(block->counts, key, 1);
    }
}

/* A steady cell is masked where the cells that vary take its value often enough, or where most of
 * its column varies and does so coarsely. */
static void mask_if_chance(const Block *block, const TableCell *cell) {
    const CellGroup *group = cell->group;
    if (!group->is_mixed || cell->field->mask)
        return;
    guint runs = block->lines->runs->len;
    double share = (double)hashes_count(block->counts, value_key(block, cell, 0)) /
                   ((double)group->varying * runs);
    const Token *token = variant_token(cell->line, 0, cell->column);
    bool is_mark = token->kind != TOKEN_NUMBER && token->length == 1;
    if (pow(share, runs - 1) > least_chance || (is_mark && share >= least_share_in_picture) ||
        (group->is_coarse && group->varying * 2 >= group_size(block))) {
        cell->field->mask = MASK_NEIGHBOUR;
        cell->line->traits->exact = false;
    }
}

static void mask_block(Block block) {
    guint group_count = block.is_row ? 1 : block.right - block.left, size = group_size(&block);
    g_autofree CellGroup *groups = block.groups = g_new0(CellGroup, group_count);
    visit_cells(&block, count_varying, false);
    visit_cells(&block, widen_choice, false);
    bool any_mixed = false;
    for (CellGroup *group = groups; group < groups + group_count; group++) {
        group->is_mixed =
            group->varying >= 2 && group->varying < size && group->varying * 8 >= size;
        any_mixed |= group->is_mixed;
    }
    if (!any_mixed)
        return;
    g_autoptr(GHashTable) counts = hashes_new();
    block.counts = counts;
    visit_cells(&block, list_steady_value, true);
    visit_cells(&block, count_values, true);
    visit_cells(&block, mask_if_chance, true);
}

static Line *first_variant(const FixedLines *lines, guint index) {
    return place_line(fixed_line_place(lines, index));
}

static bool is_label(const Token *token) {
    return token->kind == TOKEN_WORD && token->length > 1;
}

/* Whether two lines open with different words, and so are no rows of one table. */
static bool have_own_labels(const Line *a, const Line *b) {
    return a->count && b->count && !token_equal(line_token(a, 0), line_token(b, 0)) &&
           (is_label(line_token(a, 0)) || is_label(line_token(b, 0)));
}

/* The table that starts with this line, which may be its only row. */
static Block table_from(const FixedLines *lines, guint top) {
    g_autoptr(Line) first = first_variant(lines, top);
    Block table = {lines, top, top + 1, 0, first->count, .one_format = true};
    for (; table.bottom < lines->count && !lines->traits[top].ragged; table.bottom++) {
        if (lines->traits[table.bottom].ragged ||
            fixed_line_field_count(lines, table.bottom) != first->count)
            break;
        g_autoptr(Line) next = first_variant(lines, table.bottom);
        if (have_own_labels(first, next))
            break;
        table.one_format &= next->format == first->format;
    }
    return table;
}

/* Few enough columns at a time for their counts to stay small. */
static void mask_columns(const Block *table) {
    guint width = CLAMP(CELLS_AT_ONCE / (table->bottom - table->top), 1, COLUMNS_AT_ONCE);
    for (Block block = *table; block.left < table->right; block.left += width) {
        block.right = MIN(block.left + width, table->right);
        mask_block(block);
    }
}

static guint end_of_wording(const FixedLines *lines, guint start) {
    g_autoptr(Line) first = first_variant(lines, start);
    for (start++; start < lines->count; start++) {
        g_autoptr(Line) next = first_variant(lines, start);
        if (next->wording != first->wording)
            break;
    }
    return start;
}

static guint count_ragged(const FixedLines *lines, guint start, guint end) {
    guint ragged = 0;
    for (guint i = start; i < end; i++)
        ragged += lines->traits[i].ragged;
    return ragged;
}

/* Among lists of varying length, or the rows of a picture, some agree in length by chance. */
static void spread_raggedness(const FixedLines *lines) {
    for (guint start = 0, end; start < lines->count; start = end) {
        end = end_of_wording(lines, start);
        guint ragged = count_ragged(lines, start, end);
        if (ragged < 2 || ragged * 4 < end - start)
            continue;
        for (guint i = start; i < end; i++) {
            if (lines->traits[i].ragged)
                continue;
            g_auto(LineTemplate) line = fixed_line_open(lines, i);
            if (!line.traits->exact || !line_has_kind(line.first, TOKEN_NUMBER))
                line_template_learn(&line, true);
        }
    }
}

static bool any_field(const FixedLines *lines, bool (*holds)(const Field *field)) {
    EACH_VALUE (const Field, field, lines->fields)
        if (holds(field))
            return true;
    return false;
}

void tables_mask_neighbours(FixedLines *lines) {
    if (count_ragged(lines, 0, lines->count) > 1)
        spread_raggedness(lines);
    if (!any_field(lines, varies))
        return;
    for (guint top = 0; top < lines->count;) {
        Block table = table_from(lines, top);
        if (table.bottom - top > 1)
            mask_columns(&table);
        top = table.bottom;
    }
    for (guint row = 0; row < lines->count; row++) {
        guint cells = fixed_line_field_count(lines, row);
        if (!lines->traits[row].ragged && cells >= LEAST_ROW_CELLS)
            mask_block((Block){lines, row, row + 1, 0, cells, .is_row = true});
    }
}

static bool borrows_words(const Field *field) {
    return field->mask == MASK_NEIGHBOUR && field->kind != TOKEN_NUMBER;
}

static GHashTable *words_of(const Output *output) {
    GHashTable *words = hashes_new();
    for (guint at = 0; at < output->size; at = output_next(output, at)) {
        g_autoptr(Line) line = output_line(output, at);
        for (guint i = 0; i < line->count; i++)
            if (line_token(line, i)->kind != TOKEN_NUMBER)
                hashes_add(words, token_hash(line_token(line, i), 0));
    }
    return words;
}

/* Moves the words that the line lends from `wanted` to `found`. */
static void collect_lent_words(const FixedLines *lines, guint index, GHashTable *wanted,
                               GHashTable *found) {
    g_auto(LineTemplate) line = fixed_line_open(lines, index);
    for (guint i = 0; i < line.first->count; i++) {
        if (!line.fields[i].lends_words || line.fields[i].kinds_seen == 1 << TOKEN_NUMBER)
            continue;
        for (guint run = 0; run < lines->runs->len; run++) {
            guint64 word = token_hash(variant_token(&line, run, i), 0);
            if (g_hash_table_remove(wanted, GSIZE_TO_POINTER(word)))
                hashes_add(found, word);
        }
    }
}

GHashTable *table_words_in(const FixedLines *lines, const Output *output) {
    GHashTable *found = hashes_new();
    if (!any_field(lines, borrows_words))
        return found;
    g_autoptr(GHashTable) wanted = words_of(output);
    for (guint i = 0; i < lines->count && g_hash_table_size(wanted); i++)
        collect_lent_words(lines, i, wanted, found);
    return found;
}
