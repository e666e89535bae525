#include "plan/needs.h"

#include "base/each.h"
#include "base/text.h"
#include "plan/prompts.h"

#include <string.h>

/* What follows a condition, where it ends the program without doing anything else. */
#define GIVES_UP                                                                                      \
    "\\s*\\)[\\s{]*"                                                                                  \
    "(?:(?:(?:std::)?c(?:out|err)\\s*<<|\\w*(?i:print|puts|usage|help|log)\\w*\\s*\\()[^;{}]*;\\s*)*" \
    "(?:return\\b(?!\\s*[a-z]\\w*\\s*\\()|(?:std::)?exit\\b)"

static const struct {
    const char *words, *instruction; /* identifiers, and text in inline PTX */
    int least;
} features[] = {
    {"__cluster_dims__ this_cluster cuTensorMapEncodeTiled", "wgmma.", 90},
    {NULL, "cp.async.bulk", 90},
    {"__reduce_add_sync __reduce_min_sync __reduce_max_sync", "mma.sync.aligned.m16n8k16", 80},
    {"__float_to_tf32", "cp.async", 80},
};

static bool has_literal(const Program *program, const char *text) {
    EACH (Node, source, program->sources)
        EACH (char, literal, node_scan(source)->strings)
            if (strstr(literal, text))
                return true;
    return false;
}

static void note_least_card(Plan *plan) {
    if (program_mentions(plan->program, "__CUDA_ARCH__"))
        return; /* it has a way round what a card lacks */
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++) {
        bool named = features[i].words && program_mentions(plan->program, features[i].words);
        if (!named && !has_literal(plan->program, features[i].instruction))
            continue;
        int least = plan->lesson->settings->min_compute = features[i].least;
        reasons_add(plan->lesson->reasons, "it uses a feature of compute capability %d.%d",
                    least / 10, least % 10);
        return;
    }
}

static bool needs_arguments(const char *code) {
    static GRegex *check;
    return text_matches(&check,
                        "(?<!else )\\bif\\s*\\(\\s*argc\\s*"
                        "(?:(?:<|!=)\\s*[2-9]|<=\\s*[1-9]|==\\s*1)"
                        "(?:\\s*&&\\s*argc\\s*!=\\s*[2-9])*" GIVES_UP,
                        code);
}

static bool needs_second_gpu(const char *code) {
    static GRegex *count, *second;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(text_regex(&count, "cudaGetDeviceCount\\s*\\(\\s*&\\s*(\\w+)"), code, 0,
                       &match))
        return text_matches(&second, "cudaSetDevice\\s*\\(\\s*[1-7]\\s*\\)", code);
    g_autofree char *variable = g_match_info_fetch(match, 1);
    g_autofree char *pattern =
        g_strconcat("\\bif\\s*\\(\\s*", variable, "\\s*(?:<\\s*[2-8]|<=\\s*1)" GIVES_UP, NULL);
    return g_regex_match_simple(pattern, code, G_REGEX_RAW, 0);
}

static const char *unmet_need(const Plan *plan) {
    const char *code = node_scan(plan->site.main)->code;
    if (!(plan->run && plan->run[1]) && !plan->lesson->settings->arguments_from_ctest &&
        needs_arguments(code))
        return "needs arguments: give them in a Run line, or as \"run\" in lesson.json";
    if (needs_second_gpu(code))
        return "needs a second GPU";
    if (g_hash_table_contains(node_scan(plan->site.main)->words, "glutMainLoop") &&
        !(plan->run && plan->run[1]))
        return "needs a display: it opens a window and waits";
    return NULL;
}

void plan_note_needs(Plan *plan) {
    plan->lesson->settings->needs_ctest = plan->lesson->settings->arguments_from_ctest &&
                                          needs_arguments(node_scan(plan->site.main)->code);
    if (!plan->lesson->settings->needs)
        plan->lesson->settings->needs = g_strdup(unmet_need(plan));
    plan->lesson->settings->input = plan_input_use(plan);
    note_least_card(plan);
}
