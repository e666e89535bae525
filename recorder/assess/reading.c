#include "assess/reading.h"

#include "assess/comparisons.h"
#include "assess/ratios.h"
#include "assess/records.h"
#include "assess/suites.h"
#include "assess/tables.h"
#include "base/each.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

#define DIGITS "0123456789"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { QUOTE_WIDTH = 120, WIDEST_SHAPE = 400, MOST_SHAPES = 4096, SHAPE_DIGITS = 5 };

/* What is carried from line to line. */
typedef struct {
    Suite suite;
    Table table;
    Comparison comparison;
    GString *spelled, *scratch;
    GHashTable *answers; /* from a line's shape to the Meanings of its words */
} Readers;

static bool has_word(const char *line) {
    for (; *line; line++)
        if ((guchar)*line > 0x7f || *line == '!' ||
            (g_ascii_isalpha(line[0]) && g_ascii_isalpha(line[1])))
            return true;
    return false;
}

/* Of a run of several digits, a shape keeps the length and whether it is zero. */
static void write_shape(GString *shape, const char *line) {
    g_string_truncate(shape, 0);
    while (*line) {
        size_t text = strcspn(line, DIGITS), digits = strspn(line + text, DIGITS);
        g_string_append_len(shape, line, (gssize)(text + (digits == 1)));
        line += text;
        if (digits > 1)
            g_string_append_len(shape, strspn(line, "0") == digits ? "00000" : "22222",
                                (gssize)MIN(digits, SHAPE_DIGITS));
        line += digits;
    }
}

/* A long output repeats a few lines with other numbers, so each shape is read once. */
static Meanings read_words(Readers *readers, const GString *spelled) {
    GString *scratch = readers->scratch;
    g_autofree char *shape = NULL;
    if (spelled->len <= WIDEST_SHAPE) {
        write_shape(scratch, spelled->str);
        const Meanings *known = g_hash_table_lookup(readers->answers, scratch->str);
        if (known)
            return *known;
        shape = g_strdup(scratch->str);
    }
    Meanings meanings = phrases_read(g_string_assign(scratch, spelled->str)->str, NULL);
    if (shape && g_hash_table_size(readers->answers) < MOST_SHAPES)
        g_hash_table_insert(readers->answers, g_steal_pointer(&shape),
                            g_memdup2(&meanings, sizeof meanings));
    return meanings;
}

static Meanings read_line(Readers *readers, GString *line, const Remark *remark, const char *rest) {
    Meanings meanings = 0;
    if (suite_read(&readers->suite, line->str, remark->start, &meanings))
        return meanings;
    table_read(&readers->table, line, rest);
    if (!has_word(line->str))
        return 0;
    GString *spelled = readers->spelled;
    record_spell(spelled, line->str, rest);
    meanings = read_words(readers, spelled);
    if (!strpbrk(spelled->str, DIGITS))
        return meanings;
    g_string_ascii_down(spelled);
    return meanings | ratio_read(spelled->str) |
           comparison_read(&readers->comparison, spelled->str, remark->number,
                           meanings & MEANING(SUCCESS));
}

static bool is_expected(const GPtrArray *expected, const GString *line) {
    EACH (Pattern, pattern, expected)
        if (pattern_find(pattern, line->str, line->len, &(size_t){0}, &(size_t){0}))
            return true;
    return false;
}

/* For what shows only at the end of the output. `line` may be NULL. */
static void add_late_remark(Reading *reading, const char *line, Meanings meanings) {
    if (!line)
        return;
    Remark remark = {line, 1, meanings};
    for (const char *at = reading->text; at < line; at++)
        remark.number += *at == '\n';
    g_array_append_val(reading->remarks, remark);
}

static void settle_likely_failures(Reading *reading) {
    Meanings verdict = reading_find(reading, MEANING(SUCCESS)) ? MEANING(DOUBT) : MEANING(FAILURE);
    EACH_VALUE (Remark, remark, reading->remarks)
        if (remark->meanings & MEANING(LIKELY_FAILURE))
            remark->meanings |= verdict;
}

Reading *reading_new(GBytes *output, const Rules *rules) {
    Reading *reading = g_new0(Reading, 1);
    reading->text = text_without_colours(output);
    reading->remarks = g_array_new(FALSE, FALSE, sizeof(Remark));
    g_autoptr(GPtrArray) ignore = patterns_new(rules->ignore);
    g_autoptr(GPtrArray) expected = patterns_new(rules->expect_text);
    g_autoptr(GString) line = g_string_new(NULL), spelled = g_string_new(NULL),
                       scratch = g_string_new(NULL);
    g_autoptr(GHashTable) answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Readers readers = {.spelled = spelled, .scratch = scratch, .answers = answers};
    size_t mark = g_str_has_prefix(reading->text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    for (Remark remark = {reading->text + mark, 1, 0}; *remark.start; remark.number++) {
        const char *end = strchrnul(remark.start, '\n'), *rest = end + (*end == '\n');
        g_string_append_len(g_string_truncate(line, 0), remark.start, end - remark.start);
        bool meant = is_expected(expected, line);
        patterns_overwrite(ignore, line->str, line->len);
        remark.meanings = read_line(&readers, line, &remark, rest) & ~MEANING(HARMLESS);
        if (remark.meanings && !meant)
            g_array_append_val(reading->remarks, remark);
        remark.start = rest;
    }
    settle_likely_failures(reading);
    add_late_remark(reading, suite_broken_plan(&readers.suite), MEANING(FAILURE));
    add_late_remark(reading, suite_all_skipped(&readers.suite), MEANING(WAIVER));
    reading->failing_case = g_steal_pointer(&readers.suite.failing_case);
    suite_clear(&readers.suite);
    table_clear(&readers.table);
    return reading;
}

void reading_free(Reading *reading) {
    g_free(reading->text);
    g_array_unref(reading->remarks);
    g_free(reading->failing_case);
    g_free(reading);
}

const Remark *reading_find(const Reading *reading, Meanings meanings) {
    EACH_VALUE (const Remark, remark, reading->remarks)
        if (remark->meanings & meanings)
            return remark;
    return NULL;
}

char *remark_quote(const char *prefix, const Remark *remark) {
    g_autofree char *excerpt =
        text_excerpt_part(remark->start, strcspn(remark->start, "\n"), QUOTE_WIDTH);
    return g_strdup_printf("%sline %u says \"%s\"", prefix, remark->number, excerpt);
}
