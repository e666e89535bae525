#include "drift/text/template.h"

#include "base/each.h"
#include "drift/text/tables.h"
#include "drift/text/unordered_lines.h"

bool sample_is_typical(const Result *result, const Sample *sample) {
    EACH (const Sample, other, result->samples)
        if (!other->trace && other->status == result->status)
            return sample->status == result->status;
    return true;
}

GPtrArray *outputs_of(const Result *result, Runs runs) {
    GPtrArray *outputs = g_ptr_array_new();
    EACH (const Sample, sample, result->samples)
        if ((runs == RUNS_PINNED ? sample->pinned : !sample->trace) &&
            sample_is_typical(result, sample))
            g_ptr_array_add(outputs, sample->outcome.output);
    return outputs;
}

bool was_printed(const GPtrArray *outputs, GBytes *bytes) {
    EACH (GBytes, output, outputs)
        if (g_bytes_equal(output, bytes))
            return true;
    return false;
}

void outputs_remove(GPtrArray *outputs, const GPtrArray *left_out) {
    for (guint i = outputs->len; left_out && i-- > 0;)
        if (was_printed(left_out, outputs->pdata[i]))
            g_ptr_array_remove_index(outputs, i);
}

Bitset *ignored_lines(const Output *output) {
    Bitset *ignored = bitset_new(output->size);
    if (!line_cache_ignores(output->cache))
        return ignored;
    for (guint at = 0; at < output->size; at = output_next(output, at)) {
        g_autoptr(Line) line = output_line(output, at);
        if (line_is_ignored(line))
            bitset_add(ignored, at);
    }
    return ignored;
}

static bool is_learned(const Template *template, GBytes *bytes) {
    EACH (const Output, output, template->outputs)
        if (g_bytes_equal(output->bytes, bytes))
            return true;
    return false;
}

static Template *template_open(const GPtrArray *texts, const Rules *rules) {
    Template *template = g_new0(Template, 1);
    template->tolerance = (Tolerance){rules->tolerance, rules->absolute_tolerance};
    template->cache = line_cache_new(rules->ignore);
    template->outputs = g_ptr_array_new_with_free_func((GDestroyNotify)output_free);
    EACH (GBytes, text, texts)
        if (!is_learned(template, text))
            g_ptr_array_add(template->outputs, output_new(text, template->cache));
    template->in_order = template->outputs->len;
    return template;
}

/* Traced runs teach as much as plain ones, unless tracing changes what the lesson prints. */
static void add_traced_outputs(Template *template, const Result *baseline,
                               const GPtrArray *left_out) {
    guint fewest = G_MAXUINT, most = 0;
    EACH (const Output, plain, template->outputs) {
        fewest = MIN(fewest, plain->count);
        most = MAX(most, plain->count);
    }
    EACH (const Sample, sample, baseline->samples) {
        if (!sample->trace || !sample_is_typical(baseline, sample) ||
            is_learned(template, sample->outcome.output) ||
            (left_out && was_printed(left_out, sample->outcome.output)))
            continue;
        g_autoptr(Output) output = output_new(sample->outcome.output, template->cache);
        if (fewest < most || output->count == most)
            g_ptr_array_add(template->outputs, g_steal_pointer(&output));
    }
}

static guint count_other_lines(const Output *output, const Bitset *skipped) {
    return output->count - bitset_count(skipped, 0, output->size);
}

static bool have_one_length(const GPtrArray *outputs, const GPtrArray *skipped) {
    for (guint run = 1; run < outputs->len; run++)
        if (count_other_lines(outputs->pdata[run], skipped->pdata[run]) !=
            count_other_lines(outputs->pdata[0], skipped->pdata[0]))
            return false;
    return true;
}

/* Sets the ignored and optional lines aside, and returns a LineList of the rest for each run. */
static GPtrArray *separate_fixed_lines(Template *template) {
    const GPtrArray *outputs = template->outputs;
    g_autoptr(GPtrArray) unfixed = g_ptr_array_new_with_free_func(g_free);
    EACH (const Output, output, outputs)
        g_ptr_array_add(unfixed, ignored_lines(output));
    if (!have_one_length(outputs, unfixed))
        template->optional = optional_lines_learn(outputs, unfixed);
    GPtrArray *runs = line_lists_new();
    for (guint run = 0; run < outputs->len; run++)
        g_ptr_array_add(runs, line_list_except(outputs->pdata[run], unfixed->pdata[run]));
    template->unfixed = outputs->len ? g_ptr_array_steal_index(unfixed, 0) : bitset_new(0);
    return runs;
}

static Template *learn_lines(Template *template) {
    GPtrArray *runs = separate_fixed_lines(template);
    template->unordered = unordered_formats_learn(runs);
    for (guint run = 0; run < runs->len; run++)
        runs->pdata[run] = unordered_lines_sort(runs->pdata[run], template->unordered);
    template->fixed = fixed_lines_learn(runs);
    tables_mask_neighbours(template->fixed);
    return template;
}

Template *template_learn(const Result *baseline, Runs runs, const Rules *rules,
                         const GPtrArray *left_out) {
    g_autoptr(GPtrArray) texts = outputs_of(baseline, runs);
    outputs_remove(texts, left_out);
    Template *template = template_open(texts, rules);
    template->pinned = runs == RUNS_PINNED;
    template->of_runs = true;
    if (runs == RUNS_PLAIN)
        add_traced_outputs(template, baseline, left_out);
    return learn_lines(template);
}

Template *template_learn_texts(const GPtrArray *texts, const Rules *rules) {
    return learn_lines(template_open(texts, rules));
}

void template_free(Template *template) {
    fixed_lines_free(template->fixed);
    g_hash_table_unref(template->unordered);
    g_clear_pointer(&template->optional, optional_lines_free);
    g_free(template->unfixed);
    g_ptr_array_unref(template->outputs);
    line_cache_free(template->cache);
    g_free(template);
}
