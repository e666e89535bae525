#include "assess/line_doubts.h"

#include "assess/reading.h"
#include "base/each.h"
#include "base/pattern.h"

#include <string.h>

enum { MOST_DOUBTS = 5, MOST_WORDS = 40, MOST_DIGITS_IN_A_NAME = 3, MOST_WORDINGS = 1000 };

/* Words that change from night to night beside a time or a date. */
static const char calendar_words[] =
    " ns us \xc2\xb5s ms s sec min h am pm mon tue wed thu fri sat "
    "sun jan feb mar apr may jun jul aug sep oct nov dec ";

static bool is_word_character(const char *at) {
    return *at == '_' || g_unichar_isalnum(g_utf8_get_char(at));
}

static bool is_steady_word(const char *word) {
    guint digits = 0;
    for (const char *at = word; *at; at++)
        digits += g_ascii_isdigit(*at);
    g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);
    return !g_ascii_isdigit(*word) && digits <= MOST_DIGITS_IN_A_NAME &&
           !strstr(calendar_words, spaced);
}

/* A line's words, each once, without its numbers and absolute paths. Those may vary by themselves,
 * and a change in a steady one is drift. */
static char *evidence_of(const char *line) {
    GString *words = g_string_new(" ");
    guint count = 0;
    for (const char *at = line; *at && *at != '\n' && count < MOST_WORDS;) {
        const char *start = at;
        while (is_word_character(at))
            at = g_utf8_next_char(at);
        if (at == start) {
            bool path = *at == '/' && (at == line || strchr(" \"'=(", at[-1]));
            at = path ? at + strcspn(at, " \n") : g_utf8_next_char(at);
        } else if (!g_ascii_isdigit(*start)) {
            g_autofree char *word = g_ascii_strdown(start, at - start);
            g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);
            if (is_steady_word(word) && !strstr(words->str, spaced)) {
                g_string_append(words, spaced + 1);
                count++;
            }
        }
    }
    return g_string_free(words, FALSE);
}

static GTree *summaries_new(void) {
    return g_tree_new_full((GCompareDataFunc)(void (*)(void))strcmp, NULL, g_free, g_free);
}

typedef struct {
    SteadyText *steady_text;
    const GPtrArray *ignore;
    GHashTable *known; /* from a line's words to its steady ones, which are slower to find */
} Wordings;

static void collect(GTree *summaries, const Wordings *wordings, const Remark *remark,
                    const char *prefix) {
    g_autofree char *words = evidence_of(remark->start);
    const char *evidence = g_hash_table_lookup(wordings->known, words);
    if (!evidence && g_hash_table_size(wordings->known) == MOST_WORDINGS) {
        evidence = words;
    } else if (!evidence) {
        g_autofree char *steady =
            wordings->steady_text(remark->start, strcspn(remark->start, "\n"), wordings->ignore);
        evidence = evidence_of(steady);
        g_hash_table_insert(wordings->known, g_steal_pointer(&words), (char *)evidence);
    }
    if (!g_tree_lookup(summaries, evidence))
        g_tree_insert(summaries, g_strdup(evidence), remark_quote(prefix, remark));
}

/* In the order of their evidence, since threads may print in any order. The last doubt stands for
 * all that remain, so that none is cleared unasked when they change. */
static void raise_doubts(GPtrArray *doubts, DoubtKind kind, GTree *summaries) {
    GTreeNode *node = g_tree_node_first(summaries);
    int left = g_tree_nnodes(summaries);
    for (int raised = 0; node && (raised < MOST_DOUBTS - 1 || left == 1); raised++, left--) {
        doubts_add(doubts, kind, g_tree_node_key(node), "%s", (char *)g_tree_node_value(node));
        node = g_tree_node_next(node);
    }
    if (!node)
        return;
    const char *summary = g_tree_node_value(node);
    g_autoptr(GString) evidence = g_string_new(NULL);
    for (; node; node = g_tree_node_next(node))
        g_string_append_c(g_string_append(evidence, g_tree_node_key(node)), '\n');
    doubts_add(doubts, kind, evidence->str, "%s (and %d more in other words)", summary, left - 1);
}

void doubt_printed_lines(Result *result, SteadyText *steady_text) {
    if (result->rules->expect_failure)
        return;
    if (result->rules->lacks_input)
        doubts_add(result->doubts, DOUBT_LINE, "stdin",
                   "it reads input, and got none: " HOW_TO_GIVE_INPUT);
    g_autoptr(GTree) lines = summaries_new(), nonfinite = summaries_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) ignore = patterns_new(result->rules->ignore);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Wordings wordings = {steady_text, ignore, known};
    EACH (const Sample, sample, result->samples) {
        if (sample->raises_no_doubt || !g_hash_table_add(seen, sample->outcome.output))
            continue;
        g_autoptr(Reading) reading = reading_new(sample->outcome.output, result->rules);
        EACH_VALUE (const Remark, remark, reading->remarks) {
            if (remark->meanings & MEANING(NONFINITE))
                collect(nonfinite, &wordings, remark, "it prints nan or inf: ");
            else if (remark->meanings & MEANING(DOUBT))
                collect(lines, &wordings, remark, "it may report a failure: ");
            else if (remark->meanings & MEANING(SKIP))
                collect(lines, &wordings, remark, "it left something out: ");
        }
    }
    raise_doubts(result->doubts, DOUBT_LINE, lines);
    raise_doubts(result->doubts, DOUBT_NONFINITE, nonfinite);
}
