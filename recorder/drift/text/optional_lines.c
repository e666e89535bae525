#include "drift/text/optional_lines.h"

#include "base/each.h"
#include "drift/text/line_sort.h"

/* Steps through a list that is sorted by wording, one wording at a time. */
typedef struct {
    const LineList *lines;
    guint start, end; /* the lines of the wording in hand */
    guint64 next;     /* the wording at `end`, unless the list ends there */
} Cursor;

static int by_wording(const Line *a, const Line *b) {
    return (a->wording > b->wording) - (a->wording < b->wording);
}

static LineList *sorted_by_wording(Output *output, const Bitset *skipped) {
    g_autoptr(LineList) printed = line_list_except(output, skipped);
    LineList *sorted = line_list_new(output);
    lines_sort(printed, 0, printed->count, by_wording, sorted);
    return sorted;
}

static guint64 wording_at(const LineList *lines, guint index) {
    g_autoptr(Line) line = line_list_line(lines, index);
    return line->wording;
}

static Cursor cursor_on(const LineList *lines) {
    return (Cursor){.lines = lines, .next = lines->count ? wording_at(lines, 0) : 0};
}

static bool has_more(const Cursor *cursor) {
    return cursor->end < cursor->lines->count;
}

/* The stride doubles and then halves, so that few of a wording's many lines are read. */
static void take_next_wording(Cursor *cursor) {
    guint64 wording = cursor->next;
    guint last = cursor->start = cursor->end;
    cursor->end = cursor->lines->count;
    for (guint stride = 1; last + 1 < cursor->end;) {
        guint probe = last + MIN(stride, (cursor->end - last) / 2);
        guint64 found = wording_at(cursor->lines, probe);
        if (found == wording) {
            stride = 2 * (probe - last);
            last = probe;
        } else {
            cursor->end = probe;
            cursor->next = found;
        }
    }
}

/* Afterwards it has the lines of this wording in hand, if there are any. */
static void move_to(Cursor *cursor, guint64 wording) {
    while (has_more(cursor) && cursor->next < wording)
        take_next_wording(cursor);
    cursor->start = cursor->end;
    if (has_more(cursor) && cursor->next == wording)
        take_next_wording(cursor);
}

static GArray *cursors_on(const GPtrArray *runs) {
    GArray *cursors = g_array_new(FALSE, FALSE, sizeof(Cursor));
    EACH (const LineList, lines, runs) {
        Cursor cursor = cursor_on(lines);
        g_array_append_val(cursors, cursor);
    }
    return cursors;
}

/* How many lines of one wording the runs have. */
typedef struct {
    guint64 wording;
    guint fewest, most, total;
} Frequency;

/* Moves all cursors to the least wording that is left. Returns false where none is. */
static bool next_wording(GArray *cursors, Frequency *frequency) {
    bool any = false;
    *frequency = (Frequency){.wording = G_MAXUINT64, .fewest = G_MAXUINT};
    EACH_VALUE (const Cursor, cursor, cursors) {
        any |= has_more(cursor);
        if (has_more(cursor))
            frequency->wording = MIN(frequency->wording, cursor->next);
    }
    EACH_VALUE (Cursor, cursor, cursors) {
        move_to(cursor, frequency->wording);
        guint count = cursor->end - cursor->start;
        frequency->fewest = MIN(frequency->fewest, count);
        frequency->most = MAX(frequency->most, count);
        frequency->total += count;
    }
    return any;
}

static void add_offsets(const Cursor *cursor, Bitset *offsets) {
    for (guint i = cursor->start; i < cursor->end; i++)
        bitset_add(offsets, line_list_place(cursor->lines, i).at);
}

/* Takes `lines`. */
static LineList *only_those_in(LineList *lines, const Bitset *offsets) {
    LineList *kept = line_list_new(lines->output);
    for (guint i = 0; i < lines->count; i++)
        if (bitset_has(offsets, line_list_place(lines, i).at))
            line_list_add(kept, line_list_place(lines, i).at);
    line_list_free(lines);
    return kept;
}

OptionalLines *optional_lines_learn(const GPtrArray *outputs, const GPtrArray *skipped) {
    GPtrArray *runs = line_lists_new();
    for (guint run = 0; run < outputs->len; run++)
        g_ptr_array_add(runs, sorted_by_wording(outputs->pdata[run], skipped->pdata[run]));
    g_autoptr(GArray) cursors = cursors_on(runs);
    guint in_one_run = 0;
    for (Frequency frequency; next_wording(cursors, &frequency);) {
        if (frequency.fewest == frequency.most)
            continue;
        in_one_run += frequency.total == frequency.most;
        for (guint run = 0; run < runs->len; run++)
            add_offsets(&g_array_index(cursors, Cursor, run), skipped->pdata[run]);
    }
    for (guint run = 0; run < runs->len; run++)
        runs->pdata[run] = only_those_in(runs->pdata[run], skipped->pdata[run]);
    OptionalLines *optional = g_new(OptionalLines, 1);
    *optional = (OptionalLines){runs, runs->len > 2 && in_one_run >= runs->len};
    return optional;
}

void optional_lines_free(OptionalLines *optional) {
    g_ptr_array_unref(optional->runs);
    g_free(optional);
}

static Place place_among_cursors(const Variants *variants, guint number) {
    const Cursor *cursor = variants->source;
    for (; number >= cursor->end - cursor->start; cursor++)
        number -= cursor->end - cursor->start;
    return line_list_place(cursor->lines, cursor->start + number);
}

static void add_fitting(Variants variants, const Cursor *tonight, const Allowance *allowance,
                        Bitset *fitting) {
    g_auto(LineTemplate) template = line_template_open(variants);
    g_autofree Field *fields = g_new(Field, template.first->count + 1);
    template.fields = fields;
    LineTraits traits;
    template.traits = &traits;
    line_template_learn(&template, false);
    for (guint i = tonight->start; i < tonight->end; i++) {
        Place place = line_list_place(tonight->lines, i);
        g_autoptr(Line) line = place_line(place);
        if (line_fits(&template, line, allowance))
            bitset_add(fitting, place.at);
    }
}

void optional_lines_match(const OptionalLines *optional, Output *output, const Allowance *allowance,
                          Bitset *fitting, Bitset *lost) {
    g_autoptr(LineList) lines = sorted_by_wording(output, NULL);
    g_autoptr(GArray) cursors = cursors_on(optional->runs);
    Cursor tonight = cursor_on(lines);
    for (Frequency frequency; next_wording(cursors, &frequency);) {
        move_to(&tonight, frequency.wording);
        if (tonight.start < tonight.end)
            add_fitting((Variants){frequency.total, place_among_cursors, cursors->data, 0},
                        &tonight, allowance, fitting);
        else if (frequency.fewest)
            add_offsets(&g_array_index(cursors, Cursor, 0), lost);
    }
}
