#include "drift/text/tables.h"

#include "base/each.h"
#include "drift/text/form.h"

#include <math.h>

enum { LEAST_ROW_CELLS = 8 };
static const double least_chance = 1e-4; /* of a cell being steady, for it to be masked */

/* The cells of one column of a table, or of one row. */
typedef struct {
    Form *forms;
    guint index, count;
    bool is_column;
    GHashTable *words; /* shared by all strips */
} Strip;

static Form *cell_at(const Strip *strip, guint cell, guint *index) {
    *index = strip->is_column ? strip->index : cell;
    return strip->is_column ? &strip->forms[cell] : strip->forms;
}

static guint token_hash(const void *data) {
    const Token *token = data;
    guint hash = token->kind;
    for (guint i = 0; token->kind != TOKEN_DATE && i < token->length; i++)
        hash = hash * 33 + (guchar)token->text[i];
    return hash;
}

static gboolean token_same(const void *a, const void *b) {
    return token_equal(a, b);
}

/* Where most cells took many words, one that took two did so by chance. */
static void widen_choices(const Strip *strip) {
    guint open = 0, index = 0;
    for (guint cell = 0; cell < strip->count; cell++) {
        const Form *form = cell_at(strip, cell, &index);
        open +=
            form->masks[index] == MASK_VALUE && token_in_run(form, 0, index)->kind == TOKEN_WORD;
    }
    for (guint cell = 0; open * 2 > strip->count && cell < strip->count; cell++) {
        Form *form = cell_at(strip, cell, &index);
        if (form->masks[index] == MASK_CHOICE)
            form->masks[index] = MASK_VALUE;
    }
}

/* A steady cell is masked where the cells that vary take its value often enough, or where most of
 * its column varies and does so coarsely. */
static void mask_strip(const Strip *strip, bool one_format) {
    widen_choices(strip);
    guint varying = 0, coarse = 0, values = 0, index = 0;
    for (guint cell = 0; cell < strip->count; cell++) {
        const Form *form = cell_at(strip, cell, &index);
        varying += form->masks[index] == MASK_VALUE || form->masks[index] == MASK_CHOICE;
    }
    if (varying < 2 || varying == strip->count || varying * 8 < strip->count)
        return;
    g_autoptr(GHashTable) counts = g_hash_table_new(token_hash, token_same);
    for (guint cell = 0; cell < strip->count; cell++) {
        const Form *form = cell_at(strip, cell, &index);
        if (form->masks[index] != MASK_VALUE && form->masks[index] != MASK_CHOICE)
            continue;
        coarse += count_distinct(form, index) * 2 <= form->runs;
        for (guint run = 0; run < form->runs; run++, values++) {
            void *token = (void *)token_in_run(form, run, index);
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, token));
            g_hash_table_insert(counts, token, GUINT_TO_POINTER(count + 1));
            if (((Token *)token)->kind != TOKEN_NUMBER)
                g_hash_table_add(strip->words, token);
        }
    }
    for (guint cell = 0; cell < strip->count; cell++) {
        Form *form = cell_at(strip, cell, &index);
        const Token *token = token_in_run(form, 0, index);
        double share = GPOINTER_TO_UINT(g_hash_table_lookup(counts, token)) / (double)values;
        bool by_chance = pow(share, form->runs - 1) > least_chance ||
                         (one_format && coarse && varying * 2 >= strip->count);
        if (!form->masks[index] && by_chance) {
            form->masks[index] = MASK_NEIGHBOUR;
            form->exact = false;
            if (!form->neighbours_words)
                form->neighbours_words = g_hash_table_ref(strip->words);
        }
    }
}

/* Whether two lines open with different words, and so are no rows of one table. */
static bool have_own_labels(const Line *a, const Line *b) {
    if (!a->count || !b->count || token_equal(a->tokens, b->tokens))
        return false;
    return (a->tokens->kind == TOKEN_WORD && a->tokens->length > 1) ||
           (b->tokens->kind == TOKEN_WORD && b->tokens->length > 1);
}

static bool has_number(const Line *line) {
    for (guint i = 0; i < line->count; i++)
        if (line->tokens[i].kind == TOKEN_NUMBER)
            return true;
    return false;
}

/* Among lists of varying length, or the rows of a picture, some agree in length by chance. */
static void spread_raggedness(GArray *forms) {
    Form *all = (Form *)(void *)forms->data;
    for (guint start = 0, end; start < forms->len; start = end) {
        guint ragged = all[start].ragged;
        for (end = start + 1;
             end < forms->len && all[end].lines[0]->wording == all[start].lines[0]->wording; end++)
            ragged += all[end].ragged;
        if (ragged < 2 || ragged * 4 < end - start)
            continue;
        for (Form *form = all + start; form < all + end; form++) {
            if (form->ragged || (form->exact && has_number(form->lines[0])))
                continue;
            Form relearned = form_learn(form->lines, form->runs, true);
            form_clear(form);
            *form = relearned;
        }
    }
}

void forms_mask_neighbours(GArray *forms) {
    g_autoptr(GHashTable) words = g_hash_table_new(token_hash, token_same);
    spread_raggedness(forms);
    for (guint start = 0, end; start < forms->len; start = end) {
        Form *first = &g_array_index(forms, Form, start);
        const Line *line = first->lines[0];
        bool one_format = true;
        for (end = start + 1; end < forms->len && !first->ragged; end++) {
            const Form *next = &g_array_index(forms, Form, end);
            if (next->ragged || next->lines[0]->count != line->count ||
                have_own_labels(line, next->lines[0]))
                break;
            one_format &= next->lines[0]->skeleton == line->skeleton;
        }
        for (guint index = 0; index < line->count && !first->ragged; index++)
            mask_strip(&(Strip){first, index, end - start, true, words}, one_format);
    }
    EACH_VALUE (Form, form, forms)
        if (!form->ragged && form->lines[0]->count >= LEAST_ROW_CELLS)
            mask_strip(&(Strip){form, 0, form->lines[0]->count, false, words}, false);
}
