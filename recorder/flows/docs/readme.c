/* What each region of a lesson's README should hold. */
#include "flows/docs/page.h"

#include "base/each.h"
#include "base/text.h"
#include "drift/text/output_diff.h"
#include "flows/docs/regions.h"

#include <string.h>

enum { QUOTED_LINES = 200 };

static int line_of(const Region *region) {
    return (int)region->opener + 1;
}

static void require(Page *page, Region *region, const char *kind, char *wanted,
                    const char *reason) {
    if (g_str_equal(region->text, wanted)) {
        g_free(wanted);
        return;
    }
    region->replacement = wanted;
    page_note(page, line_of(region), kind, true, "%s",
              *region->text ? reason : "the region is empty");
}

/* Where a folder holds several programs, the marker names one. */
static const Subject *subject_of(Page *page, const Region *region, const GPtrArray *subjects) {
    EACH (Subject, subject, subjects) {
        g_autofree char *name = g_path_get_basename(subject->lesson->name);
        g_autofree char *evidence = g_path_get_basename(subject->lesson->evidence);
        bool is_folders_own = subjects->len == 1 || g_str_equal(evidence, "evidence");
        if (*region->argument ? !g_str_equal(name, region->argument) : !is_folders_own)
            continue;
        if (!subject->lesson->recipe)
            page_note(page, line_of(region), "marker", false, "%s", subject->lesson->problem);
        return subject->lesson->recipe ? subject : NULL;
    }
    g_autofree char *name = g_path_get_basename(((Subject *)subjects->pdata[0])->lesson->name);
    page_note(page, line_of(region), "marker", false,
              "name one of this folder's programs, as in <!-- gpurec:%s %s -->", region->kind,
              name);
    return NULL;
}

static void review_compile(Page *page, Region *region, const Subject *subject) {
    const Recipe *recipe = subject->lesson->recipe;
    g_autofree char *build = commands_text(recipe->build);
    g_autofree char *run = recipe_run_text(recipe);
    g_autofree char *both = g_strconcat(build, *build ? "\n" : "", run, NULL);
    g_autofree char *commands = text_printable(both, -1);
    require(page, region, "compile", fenced("sh", commands), "these are not the lesson's commands");
}

static char *printed_by(const Result *result) {
    const Sample *sample = result_shown_sample(result);
    return sample ? text_of_bytes(sample->outcome.output) : g_strdup("");
}

static const char *unquoted_part(const char *output) {
    for (int lines = 0; *output && lines < QUOTED_LINES; lines++) {
        output += strcspn(output, "\n");
        output += *output == '\n';
    }
    return output;
}

static char *output_region(const Standing *proof, const char *quoted, bool cut) {
    g_autofree char *card = model_with_article(proof->result->run->environment.model);
    g_autofree char *block = fenced("text", quoted);
    g_autofree char *caption =
        cut ? g_strdup_printf("On %s, its first %d lines:\n\n", card, QUOTED_LINES)
            : g_strdup_printf("On %s:\n\n", card);
    return g_strconcat(caption, block, NULL);
}

/* Whether only what the drift rules mask tells `text` from what `recorded` printed. */
static bool reads_like(const Result *recorded, const Result *latest, const char *text) {
    g_autoptr(GPtrArray) samples = samples_new();
    Sample *sample = sample_new();
    sample->outcome.output = g_bytes_new_static(text, strlen(text));
    sample->status = STATUS_PASSED;
    g_ptr_array_add(samples, sample);
    Result quoted = *latest;
    quoted.samples = samples;
    g_autoptr(Diff) diff = output_diff(recorded, &quoted);
    return !diff->changed_rows;
}

/* The whole output, with its start as the region quotes it; NULL where the region has another form.
 * Each copy of it can take 32 MiB, so none lasts longer than it must. */
static char *output_as_quoted(const Region *region, const Standing *proof) {
    g_autofree char *quoted = unfenced(region->text);
    if (!quoted)
        return NULL;
    char *output = printed_by(proof->result);
    g_autofree char *rest = g_strdup(unquoted_part(output));
    g_free(output);
    g_autofree char *form = output_region(proof, quoted, *rest);
    return g_str_equal(form, region->text) ? g_strconcat(quoted, rest, NULL) : NULL;
}

static bool quotes_truly(const Region *region, const Standing *proof) {
    g_autofree char *whole = output_as_quoted(region, proof);
    return whole && (reads_like(proof->result, proof->result, whole) ||
                     (proof->baseline && reads_like(proof->baseline, proof->result, whole)));
}

/* The model that the page quotes already, else the first that a release needs, else the first. */
static Standing *proof_to_quote(const Page *page, const Region *region, const GPtrArray *proofs) {
    EACH (Standing, proof, proofs) {
        g_autofree char *card = model_with_article(proof->result->run->environment.model);
        g_autofree char *caption = g_strconcat("On ", card, NULL);
        if (g_str_has_prefix(region->text, caption) && strchr(":,", region->text[strlen(caption)]))
            return proof;
    }
    for (char **glob = page->course->release_models; *glob; glob++)
        EACH (Standing, proof, proofs)
            if (model_matches(*glob, proof->result->run->environment.model))
                return proof;
    return proofs->len ? proofs->pdata[0] : NULL;
}

static void review_output(Page *page, Region *region, const Subject *subject) {
    Standing *proof = proof_to_quote(page, region, subject->proofs);
    if (!proof && region->text[strspn(region->text, " \t\n")])
        page_note(page, line_of(region), "output", false,
                  "no passing GPU run of this source with no open drift stands behind this output; "
                  "record one, or accept the drift");
    if (!proof || page->error || !standing_load_outputs(page->store, proof, &page->error))
        return;
    if (!result_lacks_output(proof->result) && (page->refresh || !quotes_truly(region, proof))) {
        g_autofree char *output = printed_by(proof->result);
        const char *rest = unquoted_part(output);
        g_autofree char *quoted = g_strndup(output, (gsize)(rest - output));
        require(page, region, "output", output_region(proof, quoted, *rest),
                "this is not what the lesson printed");
    }
    standing_drop_outputs(proof);
}

static char *without_margin(const GPtrArray *lines) {
    size_t margin = G_MAXSIZE;
    EACH (char, line, lines)
        if (*line)
            margin = MIN(margin, strspn(line, " \t"));
    GString *text = g_string_new(NULL);
    EACH (char, line, lines)
        g_string_append_printf(text, "%s\n", *line ? line + margin : "");
    return g_string_free(text, FALSE);
}

/* NULL unless the file has the snippet's start and end. Inner snippets lose their markers. */
static char *snippet_in(const SourceFile *file, const char *name) {
    static GRegex *marker;
    text_regex(&marker, "(?i)^\\s*(?://+|#)\\s*(?:snippet\\s*:\\s*(.+)|end\\s+snippet\\b.*)$");
    gsize size = 0;
    const char *data = g_bytes_get_data(file->content, &size);
    if (!size || !memmem(data, size, name, strlen(name)))
        return NULL;
    g_autofree char *text = text_of_bytes(file->content);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GPtrArray) quoted = g_ptr_array_new();
    int depth = 0;
    for (char **line = lines; *line; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(marker, g_strchomp(*line), 0, &match)) {
            if (depth)
                g_ptr_array_add(quoted, *line);
            continue;
        }
        g_autofree char *opened = g_match_info_fetch(match, 1);
        if (opened && *opened)
            depth += depth || g_str_equal(opened, name);
        else if (depth && --depth == 0)
            return without_margin(quoted);
    }
    return NULL;
}

/* Earlier releases fenced Python as CUDA, and such a region is still true. */
static char *fenced_snippet(const Region *region, const SourceFile *file, const char *code) {
    char *as_cuda = fenced("cuda", code);
    if (!g_str_has_suffix(file->path, ".py") || g_str_equal(region->text, as_cuda))
        return as_cuda;
    g_free(as_cuda);
    return fenced("python", code);
}

static void review_snippet(Page *page, Region *region, const GPtrArray *subjects) {
    /* A lesson's own source comes before the headers that it includes. */
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) shared = g_ptr_array_new_with_free_func(g_free);
    EACH (Subject, subject, subjects) {
        const Recipe *recipe = subject->lesson->recipe;
        for (guint i = 0; recipe && i < recipe->files->len; i++) {
            const SourceFile *file = recipe->files->pdata[i];
            g_autofree char *folder = g_path_get_dirname(file->path);
            g_autofree char *code = snippet_in(file, region->argument);
            g_autofree char *text = code ? fenced_snippet(region, file, code) : NULL;
            GPtrArray *found = g_str_equal(folder, recipe->folder) ? own : shared;
            if (text && !g_ptr_array_find_with_equal_func(found, text, g_str_equal, NULL))
                g_ptr_array_add(found, g_steal_pointer(&text));
        }
    }
    const GPtrArray *found = own->len ? own : shared;
    if (found->len == 1)
        require(page, region, "snippet", g_strdup(found->pdata[0]),
                "the snippet differs from the source");
    else
        page_note(page, line_of(region), "snippet", false,
                  "%s of the lesson's sources has \"// snippet: %s\" with its \"// end snippet\"",
                  found->len ? "more than one" : "none", region->argument);
}

static void review_region(Page *page, Region *region, const GPtrArray *subjects) {
    bool compile = g_str_equal(region->kind, "compile");
    if (region->fault) {
        page_note(page, line_of(region), "marker", false, "%s", region->fault);
    } else if (g_str_equal(region->kind, "snippet") && *region->argument) {
        review_snippet(page, region, subjects);
    } else if (compile || g_str_equal(region->kind, "output")) {
        const Subject *subject = subject_of(page, region, subjects);
        if (subject)
            (compile ? review_compile : review_output)(page, region, subject);
    } else {
        page_note(page, line_of(region), "marker", false,
                  "a region is gpurec:compile, gpurec:output or gpurec:snippet NAME");
    }
}

GBytes *page_with_regions(Page *page, const GPtrArray *subjects, GError **error) {
    g_autoptr(GPtrArray) regions = regions_read(page->content);
    page->marked = regions->len;
    EACH (Region, region, regions)
        review_region(page, region, subjects);
    if (!page->error)
        return regions_write(page->content, regions);
    g_propagate_error(error, page->error);
    return NULL;
}
