#include "drift/text/template.h"

#include "base/each.h"
#include "base/pattern.h"
#include "drift/text/align.h"
#include "drift/text/tables.h"

#include <stdlib.h>
#include <string.h>

/* Lines of one wording whose number differs from run to run, such as those of a solver's steps. */
typedef struct {
    Form form;
    bool always; /* every run had at least one */
} Floating;

struct Template {
    GPtrArray *ignore; /* Pattern */
    Leeway leeway;
    GPtrArray *pages;      /* Page: the baseline's distinct outputs */
    GHashTable *floating;  /* wording -> Floating */
    bool improvises;       /* most runs had lines that no other run had */
    GHashTable *unordered; /* skeletons of lines that come in any order */
    GArray *forms;         /* Form: the lines that every run has */
};

bool sample_is_typical(const Result *result, const Sample *sample) {
    EACH (const Sample, other, result->samples)
        if (!other->trace && other->status == result->status)
            return sample->status == result->status;
    return true;
}

Page *template_read(const Template *template, GBytes *output) {
    return page_new(output, template->ignore);
}

const Leeway *template_leeway(const Template *template) {
    return &template->leeway;
}

/* Traced runs teach as much as plain ones, unless tracing changes what the lesson prints. */
static void read_pages(Template *template, const Result *baseline) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    guint fewest = G_MAXUINT, most = 0;
    for (int traced = 0; traced < 2; traced++) {
        EACH (const Sample, sample, baseline->samples) {
            if (!sample->trace != !traced || !sample_is_typical(baseline, sample) ||
                !g_hash_table_add(seen, sample->outcome.output))
                continue;
            g_autoptr(Page) page = template_read(template, sample->outcome.output);
            if (!traced) {
                fewest = MIN(fewest, page->lines->len);
                most = MAX(most, page->lines->len);
            }
            if (!traced || fewest < most || page->lines->len == most)
                g_ptr_array_add(template->pages, g_steal_pointer(&page));
        }
    }
}

static GHashTable *table_by_hash(GDestroyNotify free_value) {
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_value);
}

static void floating_free(void *floating) {
    form_clear(&((Floating *)floating)->form);
    g_free(floating);
}

/* Every line of one wording, and how many of them each run has. */
typedef struct {
    GPtrArray *lines;
    guint counts[];
} Census;

static void census_free(void *census) {
    g_ptr_array_unref(((Census *)census)->lines);
    g_free(census);
}

static void learn_floating(Template *template) {
    guint runs = template->pages->len, lonely = 0;
    g_autoptr(GHashTable) wordings = table_by_hash(census_free);
    for (guint run = 0; run < runs; run++) {
        EACH_VALUE (Line, line, ((Page *)template->pages->pdata[run])->lines) {
            if (line->ignored)
                continue;
            Census *census = g_hash_table_lookup(wordings, &line->wording);
            if (!census) {
                census = g_malloc0(sizeof *census + runs * sizeof(guint));
                census->lines = g_ptr_array_new();
                g_hash_table_insert(wordings, &line->wording, census);
            }
            g_ptr_array_add(census->lines, line);
            census->counts[run]++;
        }
    }
    GHashTableIter each;
    void *wording = NULL;
    Census *census = NULL;
    for (g_hash_table_iter_init(&each, wordings);
         g_hash_table_iter_next(&each, &wording, (void **)&census);) {
        guint fewest = G_MAXUINT, most = 0;
        for (guint run = 0; run < runs; run++) {
            fewest = MIN(fewest, census->counts[run]);
            most = MAX(most, census->counts[run]);
        }
        if (fewest == most)
            continue;
        lonely += census->lines->len == most;
        Floating floating = {
            form_learn((const Line **)census->lines->pdata, census->lines->len, false), fewest > 0};
        g_hash_table_insert(template->floating, wording, g_memdup2(&floating, sizeof floating));
    }
    template->improvises = runs > 2 && lonely >= runs;
}

static int compare_lines(const void *a, const void *b) {
    const Line *left = *(const Line *const *)a, *right = *(const Line *const *)b;
    if (left->skeleton != right->skeleton)
        return left->skeleton < right->skeleton ? -1 : 1;
    return strcmp(left->text, right->text);
}

static bool is_floating(const Template *template, const Line *line) {
    const Floating *floating = g_hash_table_lookup(template->floating, &line->wording);
    return floating && form_fits(&floating->form, line, &template->leeway);
}

/* The lines that are compared by position, with each stretch of unordered ones sorted. */
static GPtrArray *fixed_lines(const Template *template, const Page *page, bool learning) {
    GPtrArray *lines = g_ptr_array_new();
    EACH_VALUE (Line, line, page->lines)
        if (!line->ignored && !(learning ? g_hash_table_contains(template->floating, &line->wording)
                                         : is_floating(template, line)))
            g_ptr_array_add(lines, line);
    for (guint start = 0, end; start < lines->len; start = end + 1) {
        for (end = start; end < lines->len; end++)
            if (!g_hash_table_contains(template->unordered, &((Line *)lines->pdata[end])->skeleton))
                break;
        qsort(lines->pdata + start, end - start, sizeof(void *), compare_lines);
    }
    return lines;
}

static GPtrArray *fixed_lines_of_runs(const Template *template) {
    GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    EACH (const Page, page, template->pages)
        g_ptr_array_add(runs, fixed_lines(template, page, true));
    return runs;
}

static Line *line_in_run(const GPtrArray *runs, guint run, guint index) {
    return ((GPtrArray *)runs->pdata[run])->pdata[index];
}

/* A kind of line is unordered where it changed places while the runs, once sorted, agree: on its
 * text, or at least on its skeleton if it traded places with another kind. */
static void learn_unordered(Template *template, const GPtrArray *runs, guint length) {
    g_autoptr(GPtrArray) sorted = fixed_lines_of_runs(template);
    EACH (GPtrArray, lines, sorted)
        g_ptr_array_sort(lines, compare_lines);
    g_autoptr(GHashTable) differing = table_by_hash(NULL);
    for (guint run = 1; run < runs->len; run++) {
        for (guint i = 0; i < length; i++) {
            Line *first = line_in_run(sorted, 0, i), *other = line_in_run(sorted, run, i);
            if (first->skeleton != other->skeleton)
                return;
            if (!g_str_equal(first->text, other->text))
                g_hash_table_add(differing, &first->skeleton);
        }
    }
    for (guint run = 1; run < runs->len; run++) {
        for (guint i = 0; i < length; i++) {
            Line *first = line_in_run(runs, 0, i), *other = line_in_run(runs, run, i);
            if (first->skeleton != other->skeleton ||
                (!g_str_equal(first->text, other->text) &&
                 !g_hash_table_contains(differing, &first->skeleton)))
                g_hash_table_add(template->unordered, &first->skeleton);
        }
    }
}

static bool have_one_length(const GPtrArray *runs) {
    EACH (const GPtrArray, lines, runs)
        if (lines->len != ((GPtrArray *)runs->pdata[0])->len)
            return false;
    return true;
}

static void learn_forms(Template *template) {
    g_autoptr(GPtrArray) as_printed = fixed_lines_of_runs(template);
    if (!have_one_length(as_printed)) {
        learn_floating(template);
        g_ptr_array_unref(as_printed);
        as_printed = fixed_lines_of_runs(template);
    }
    guint length = ((GPtrArray *)as_printed->pdata[0])->len;
    if (as_printed->len > 1)
        learn_unordered(template, as_printed, length);
    g_autoptr(GPtrArray) runs = fixed_lines_of_runs(template);
    g_autofree const Line **lines = g_new(const Line *, runs->len);
    for (guint i = 0; i < length; i++) {
        for (guint run = 0; run < runs->len; run++)
            lines[run] = line_in_run(runs, run, i);
        Form form = form_learn(lines, runs->len, false);
        g_array_append_val(template->forms, form);
    }
    forms_mask_neighbours(template->forms);
}

Template *template_learn(const Result *baseline, const Result *tonight) {
    Template *template = g_new(Template, 1);
    *template = (Template){.ignore = patterns_new(tonight->rules->ignore),
                           .leeway = {tonight->rules->tolerance},
                           .pages = g_ptr_array_new_with_free_func((GDestroyNotify)page_free),
                           .floating = table_by_hash(floating_free),
                           .unordered = table_by_hash(NULL),
                           .forms = g_array_new(FALSE, FALSE, sizeof(Form))};
    g_array_set_clear_func(template->forms, form_clear);
    read_pages(template, baseline);
    if (template->pages->len)
        learn_forms(template);
    return template;
}

void template_free(Template *template) {
    g_array_unref(template->forms);
    g_hash_table_unref(template->unordered);
    g_hash_table_unref(template->floating);
    g_ptr_array_unref(template->pages);
    g_ptr_array_unref(template->ignore);
    g_free(template);
}

typedef struct {
    const Template *template;
    const Page *page;
    GPtrArray *lines;
    GArray *pairings;
    guint next_before, next_after; /* the first lines that add_loose has not passed */
    GHashTable *present;           /* wordings of the page's floating lines */
} Comparison;

static const Form *form_at(const Template *template, guint index) {
    return &g_array_index(template->forms, Form, index);
}

static bool fits_at(guint before, guint after, const void *context) {
    const Comparison *comparison = context;
    return form_fits(form_at(comparison->template, before), comparison->lines->pdata[after],
                     &comparison->template->leeway);
}

/* Adds the ignored and floating lines that come before these line numbers. */
static void add_loose(Comparison *comparison, guint before_number, guint after_number) {
    const Template *template = comparison->template;
    const GArray *before = template->pages->len ? ((Page *)template->pages->pdata[0])->lines : NULL;
    const GArray *after = comparison->page->lines;
    for (; before && comparison->next_before < MIN(before->len, before_number);
         comparison->next_before++) {
        const Line *line = &g_array_index(before, Line, comparison->next_before);
        const Floating *floating = g_hash_table_lookup(template->floating, &line->wording);
        bool lost = floating && floating->always && !line->ignored &&
                    !g_hash_table_contains(comparison->present, &line->wording);
        Pairing pairing = {lost ? ROW_LOST : ROW_SAME, NULL, line, NULL};
        if (floating || line->ignored)
            g_array_append_val(comparison->pairings, pairing);
    }
    for (; comparison->next_after < MIN(after->len, after_number); comparison->next_after++) {
        const Line *line = &g_array_index(after, Line, comparison->next_after);
        Pairing pairing = {ROW_SAME, NULL, NULL, line};
        if (line->ignored || is_floating(template, line))
            g_array_append_val(comparison->pairings, pairing);
    }
}

static void add_pairing(Comparison *comparison, const Form *form, const Line *after) {
    const Template *template = comparison->template;
    Pairing pairing = {ROW_CHANGED, form, form ? form->lines[0] : NULL, after};
    if (!after)
        pairing.kind = ROW_LOST;
    else if (!form)
        pairing.kind = template->improvises && !line_has_nonfinite(after) ? ROW_SAME : ROW_EXTRA;
    else if (form_fits(form, after, &template->leeway))
        pairing.kind = ROW_SAME;
    add_loose(comparison, form ? pairing.before->number : 0, after ? after->number : 0);
    g_array_append_val(comparison->pairings, pairing);
}

/* Where only values changed, a diff could pair a table's rows by chance. */
static bool is_in_step(const Comparison *comparison) {
    if (comparison->lines->len != comparison->template->forms->len)
        return false;
    for (guint i = 0; i < comparison->lines->len; i++)
        if (form_at(comparison->template, i)->lines[0]->skeleton !=
                ((Line *)comparison->lines->pdata[i])->skeleton &&
            !fits_at(i, i, comparison))
            return false;
    return true;
}

GArray *template_compare(const Template *template, const Page *page) {
    g_autoptr(GPtrArray) lines = fixed_lines(template, page, false);
    g_autoptr(GHashTable) present = table_by_hash(NULL);
    EACH_VALUE (Line, line, page->lines)
        if (g_hash_table_contains(template->floating, &line->wording))
            g_hash_table_add(present, &line->wording);
    Comparison comparison = {template, page, lines, g_array_new(FALSE, FALSE, sizeof(Pairing)),
                             .present = present};
    guint forms = template->forms->len;
    g_autofree int *partners =
        is_in_step(&comparison) ? NULL : align(forms, lines->len, fits_at, &comparison);
    for (guint before = 0, after = 0; before < forms || after < lines->len;) {
        guint anchor = before;
        while (partners && anchor < forms && partners[anchor] < 0)
            anchor++;
        guint partner = !partners ? after : anchor < forms ? (guint)partners[anchor] : lines->len;
        /* Between two partners, lines pair up in order as changed, and the rest are alone. */
        while (before < anchor || after < partner)
            add_pairing(&comparison, before < anchor ? form_at(template, before++) : NULL,
                        after < partner ? lines->pdata[after++] : NULL);
        if (anchor < forms)
            add_pairing(&comparison, form_at(template, before++), lines->pdata[after++]);
    }
    add_loose(&comparison, G_MAXUINT, G_MAXUINT);
    return comparison.pairings;
}
