#include "drift/timing/series.h"

#include "base/each.h"
#include "base/text.h"
#include "drift/text/hash_counts.h"
#include "drift/text/output.h"

#include <math.h>
#include <string.h>

enum { MOST_PRINTED_SERIES = 64, LABEL_WIDTH = 60 };

static void series_free(void *data) {
    Series *series = data;
    g_free(series->timing.key);
    g_free(series->timing.label);
    g_free(series->timing.unit);
    g_array_unref(series->values);
    g_free(series);
}

/* Takes `key`. A series that is new has no label yet. */
static Series *add_value(SeriesSet *set, const Sample *sample, char *key, double value) {
    Series *series = g_hash_table_lookup(set->by_key, key);
    if (series) {
        g_free(key);
    } else {
        series = g_new(Series, 1);
        *series = (Series){.timing.key = key, .values = g_array_new(FALSE, FALSE, sizeof(double))};
        g_ptr_array_add(set->all, series);
        g_hash_table_insert(set->by_key, key, series);
    }
    g_array_append_val(series->values, value);
    series->throttled |= sample_condition(sample) != CARD_FREE;
    return series;
}

static void gather_kernels(SeriesSet *set, const Sample *sample) {
    EACH (const Kernel, kernel, sample->trace->kernels) {
        if (kernel->median_ns <= 0)
            continue;
        Series *series = add_value(set, sample, kernel_key(kernel), (double)kernel->median_ns);
        if (!series->timing.label) {
            series->timing.label = kernel_label(kernel);
            series->timing.unit = g_strdup("ns");
            series->launches = kernel->launches;
        }
    }
}

/* A line of output, and what it measures. */
typedef struct {
    const Sample *sample;
    const Line *line;
    const TableHeader *header;
    const Reading *readings;
    guint at;
} MeasuredLine;

/* The line, with "#" for this value and "_" for other measurements. */
static char *printed_label(const MeasuredLine *measured, guint value) {
    g_autoptr(GString) label = g_string_new(NULL);
    for (guint i = 0, end = 0; i < measured->line->count; i++) {
        const Token *token = line_token(measured->line, i);
        if (label->len && end < token->start)
            g_string_append_c(label, ' ');
        if (token->kind == TOKEN_DATE ||
            (token->kind == TOKEN_NUMBER && measured->readings[i].measure))
            g_string_append_c(label, i == value ? '#' : '_');
        else
            g_string_append_len(label, token->text, token->length);
        end = token_end(token);
    }
    return text_excerpt(label->str, LABEL_WIDTH);
}

static const Token *unit_of(const MeasuredLine *measured, guint value) {
    return measures_unit(measured->line, measured->header, measured->readings[value], value);
}

static char *printed_unit(const Token *unit, bool is_rate) {
    if (!unit || !is_rate)
        return g_strdup(unit ? "ns" : "");
    bool per_second_already =
        unit->text[unit->length] != '/' && !g_str_has_prefix(unit->text + unit->length, " per ");
    return g_strdup_printf("%.*s%s", (int)unit->length, unit->text, per_second_already ? "" : "/s");
}

/* `ordinal` counts the values in lines of this format. Returns whether the value is of any use. */
static bool add_printed(SeriesSet *set, const MeasuredLine *measured, guint index, guint ordinal) {
    bool is_rate = measured->readings[index].measure == MEASURE_RATE;
    const Token *unit = unit_of(measured, index);
    double scale = unit && !is_rate ? time_unit_ns(unit) : 1;
    const Token *number = line_token(measured->line, index);
    double value = token_value(number) * scale;
    if (!isfinite(value) || value < 0)
        return false;
    Series *series = add_value(
        set, measured->sample,
        g_strdup_printf("printed %08x %u", (guint)(measured->line->format >> 24), ordinal), value);
    series->step = MAX(series->step, token_step(number) * scale);
    if (!series->timing.label) {
        series->timing.label = printed_label(measured, index);
        series->timing.unit = printed_unit(unit_of(measured, index), is_rate);
        series->timing.printed = true;
        series->is_rate = is_rate;
        series->line = measured->at;
        series->start = line_token(measured->line, index)->start;
        int unit_distance = measured->readings[index].unit_distance;
        series->end = token_end(line_token(measured->line, index + (guint)MAX(unit_distance, 0)));
    }
    return true;
}

/* "3 passed in 4.10s" is mostly the time of the imports. */
static bool is_pytest_tally(const Line *line) {
    static GRegex *tally;
    g_autofree char *text = line_text_slice(&line->text, 0, line->text.length);
    return text_matches(&tally, "^[= ]*\\d+ (?:passed|failed)\\b.* in [\\d.]+s\\b", text);
}

static void gather_printed(SeriesSet *set, const Sample *sample, LineCache *cache) {
    GBytes *bytes = sample->outcome.output;
    g_autoptr(GBytes) start =
        g_bytes_new_from_bytes(bytes, 0, MIN(g_bytes_get_size(bytes), MOST_BYTES_READ));
    g_autoptr(Output) output = output_new(start, cache);
    g_autoptr(GHashTable) seen = hashes_new();
    guint room = MOST_PRINTED_SERIES;
    for (guint at = 0; at < output->size && room; at = output_next(output, at)) {
        g_autoptr(Line) line = output_line(output, at);
        const TableHeader *header = output_table_header(output, at);
        g_autofree Reading *readings = measures_read(line, header);
        for (guint i = 0; i < line->count && room; i++)
            if ((readings[i].measure == MEASURE_TIME && !is_pytest_tally(line)) ||
                readings[i].measure == MEASURE_RATE)
                room -= add_printed(set, &(MeasuredLine){sample, line, header, readings, at}, i,
                                    (guint)hashes_increase(seen, line->format, 1));
    }
}

static int compare_values(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts the values. */
static double median(GArray *values) {
    g_array_sort(values, compare_values);
    return g_array_index(values, double, (values->len - 1) / 2) / 2 +
           g_array_index(values, double, values->len / 2) / 2;
}

bool series_counts_sample(const Sample *sample, CardCondition worst) {
    return sample->status == STATUS_PASSED && sample_condition(sample) <= worst;
}

SeriesSet *series_gather(const GPtrArray *samples, const Rules *rules, CardCondition worst) {
    SeriesSet *set = g_new(SeriesSet, 1);
    *set = (SeriesSet){g_ptr_array_new_with_free_func(series_free),
                       g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(LineCache) cache = line_cache_new(rules->ignore);
    bool traced_alone = false;
    EACH (const Sample, sample, samples)
        traced_alone |=
            sample->trace && !sample->side_by_side && series_counts_sample(sample, worst);
    EACH (const Sample, sample, samples) {
        if (!series_counts_sample(sample, worst) ||
            (sample->side_by_side && (traced_alone || !sample->trace)))
            continue;
        if (sample->trace)
            gather_kernels(set, sample);
        else
            gather_printed(set, sample, cache);
    }
    EACH (Series, series, set->all) {
        series->timing.value = median(series->values);
        series->side_by_side = !series->timing.printed && !traced_alone;
    }
    return set;
}

void series_add_total(SeriesSet *set, const GPtrArray *samples, CardCondition worst) {
    Series *series = NULL;
    EACH (const Sample, sample, samples) {
        if (!sample->trace || !series_counts_sample(sample, worst))
            continue;
        double total = 0;
        EACH (const Kernel, kernel, sample->trace->kernels)
            total += (double)kernel->launches * (double)MAX(kernel->median_ns, 0);
        if (total > 0)
            series = add_value(set, sample, g_strdup(SERIES_TOTAL), total);
    }
    if (!series)
        return;
    series->timing.label = g_strdup("all kernels together");
    series->timing.unit = g_strdup("ns");
    series->timing.value = median(series->values);
}

void series_set_free(SeriesSet *set) {
    g_hash_table_unref(set->by_key);
    g_ptr_array_unref(set->all);
    g_free(set);
}

const Series *series_find(const SeriesSet *set, const char *key) {
    return g_hash_table_lookup(set->by_key, key);
}

double series_spread(const Series *series) {
    g_autoptr(GArray) deviations = g_array_copy(series->values);
    EACH_VALUE (double, value, deviations)
        *value = fabs(*value - series->timing.value);
    return 1.4826 * median(deviations);
}

double series_share_smaller(const Series *a, const Series *b) {
    double smaller = 0;
    EACH_VALUE (double, left, a->values)
        EACH_VALUE (double, right, b->values)
            smaller += *left < *right ? 1 : *left == *right ? 0.5 : 0;
    return smaller / ((double)a->values->len * b->values->len);
}

char *series_format(const Series *series, double value) {
    const char *unit = series->timing.unit;
    if (g_str_equal(unit, "ns"))
        return text_duration(value);
    return g_strdup_printf("%.4g%s%s", value, *unit ? " " : "", unit);
}
