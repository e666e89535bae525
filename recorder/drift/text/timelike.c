#include "drift/text/timelike.h"

#include "drift/text/measures.h"
#include "drift/text/numbers.h"

#include <string.h>

enum { LABEL_REACH = 16, LONGEST_NAME = 64 };

static const char whole_words[] = " took eta wall load perf performance mfu util bw fps gbps mhz "
                                  "ghz watts ticks ms us ns sec secs seconds minutes jitter ";
static const char *const stems[] = {"time",       "timing",  "elapsed",   "duration", "latenc",
                                    "speed",      "flop",    "bandwidth", "clock",    "cycles",
                                    "throughput", "per_sec", "utiliz",    "utilis",   "overhead"};

static bool is_timelike_word(const Token *word) {
    if (word->kind != TOKEN_WORD || word->length >= LONGEST_NAME)
        return false;
    if (time_unit_ns(word) && word->text[word->length] == '(')
        return false; /* a function, as in "sec(x)" */
    char name[LONGEST_NAME] = "";
    for (guint i = 0; i < word->length; i++)
        name[i] = g_ascii_tolower(word->text[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(stems); i++)
        if (strstr(name, stems[i]))
            return true;
    return token_among(word, whole_words);
}

bool line_has_timelike_word(const Line *line, guint start, guint end) {
    for (guint at = start; at < end; at++)
        if (is_timelike_word(line_token(line, at)))
            return true;
    return false;
}

static bool is_number(const Line *line, guint at) {
    return at < line->count && line_token(line, at)->kind == TOKEN_NUMBER;
}

/* The label is the nearest words before it, past the other values of a list. */
bool label_is_timelike(const Line *line, guint index) {
    guint words = 0;
    bool says_rate = false;
    for (guint at = index; at-- > 0 && index - at <= LABEL_REACH;) {
        bool follows_number = is_number(line, at - 1);
        const Token *token = line_token(line, at);
        if (words && (token->kind == TOKEN_NUMBER || token_is_mark(token, ",;|")))
            break;
        if (token->kind != TOKEN_WORD)
            continue;
        if (follows_number && time_unit_ns(token))
            break; /* the unit of an earlier value */
        if (is_timelike_word(token))
            return true;
        says_rate |= token_among(token, " rate ");
        words++;
    }
    return says_rate && words == 1; /* a "hit rate" or a "learning rate" is none */
}

static bool has_timelike_unit(const Line *line, guint index) {
    guint at = index + 1;
    at += at < line->count && token_is_mark(line_token(line, at), "%");
    if (at >= line->count || line_token(line, at)->kind != TOKEN_WORD)
        return false;
    bool has_more = at + 1 < line->count;
    if (has_more && (is_number(line, at + 1) || token_is_mark(line_token(line, at + 1), ":=")))
        return false; /* the label of the next value */
    bool per_time = at + 2 < line->count && token_is_mark(line_token(line, at + 1), "/") &&
                    time_unit_ns(line_token(line, at + 2));
    return per_time || is_timelike_word(line_token(line, at));
}

bool is_timelike(const Line *line, guint index) {
    return line_has_kind(line, TOKEN_WORD) && token_is_numeric(line_token(line, index)) &&
           (label_is_timelike(line, index) || has_timelike_unit(line, index));
}

bool line_ranks_times(const Line *line) {
    /* A long line is data, and is asked about for each of its tokens. */
    return !line->segments &&
           line_has_word(line, 0, line->count, " faster slower fastest slowest ");
}
