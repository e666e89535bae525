#include "drift/text/measures.h"

#include "base/each.h"

#include <string.h>

enum { LABEL_REACH = 16, MOST_COLUMNS = 32 };

static const char time_words[] = " time took elapsed latency duration runtime timing ";
/* What follows the word in "Time taken by the GPU", and not in "Time series length". */
static const char time_links[] = " taken spent used cost for of on by per with without in using ";
static const char rate_words[] = " bandwidth throughput bw ";
static const char rate_units[] =
    " kflops mflops gflops tflops pflops gops tops gups gbps mbps fps ";
static const char ratio_words[] = " speedup speedups slowdown faster slower cycles clocks ticks ";
static const char share_words[] =
    " peak faster slower speed speedup overhead improvement efficiency utilization utilisation ";
/* A time or a rate beside one of these was set or derived, not measured. */
static const char setting_words[] =
    " timeout sleep sleeping dt timestep interval limit budget simulated simulating theoretical "
    "deadline ";

/* A ratio beside one of these comes from sizes, not from times. */
static const char size_words[] = " compression saving savings smaller larger occupancy accuracy ";

/* A reading of a run of tokens: what kind of measure they announce, and in which unit. */
typedef struct {
    Measure measure;
    const Token *unit;
} Reading;

double time_unit_ns(const Token *token) {
    static const struct {
        const char *words;
        double ns;
    } units[] = {
        {" ns nsec nsecs nanosecond nanoseconds ", 1},
        {" us \xc2\xb5s \xce\xbcs usec usecs microsec microsecs microsecond microseconds ", 1e3},
        {" ms msec msecs millis millisec millisecs millisecond milliseconds ", 1e6},
        {" s sec secs second seconds ", 1e9}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (token_among(token, units[i].words))
            return units[i].ns;
    return 0;
}

bool line_names_card(const Line *line) {
    return line_has_word(line, " uuid busid pcibusid ") ||
           (line_has_word(line, " pci pcie ") && line_has_word(line, " id "));
}

static bool has_word(const Token *start, const Token *end, const char *words) {
    return line_has_word(&(Line){.tokens = (Token *)start, .count = (guint)(end - start)}, words);
}

static bool touches(const Token *left, const Token *right) {
    return left->text + left->length == right->text;
}

/* The last part of a name such as "kernel_ms" or "elapsedTime". */
static Token last_part(const Token *name) {
    guint start = name->length - 1;
    while (start > 0 && name->text[start - 1] != '_' &&
           !(g_ascii_isupper(name->text[start]) && g_ascii_islower(name->text[start - 1])))
        start--;
    return (Token){.text = name->text + start, .length = name->length - start, .kind = name->kind};
}

/* "Sleep time" is a setting, but in "Simulated 9 steps in" the word is about something else. */
static bool names_setting(const Token *start, const Token *end) {
    for (const Token *token = start; token < end; token++)
        if (token_among(token, setting_words) &&
            !(end - token > 2 &&
              (has_word(token + 2, end, time_words) || token_among(end - 1, " in "))))
            return true;
    return false;
}

/* The unit that starts at `token`: "ms", "GB/s", "items per second" or "GFLOPS". */
static Reading read_unit(const Token *token, const Token *end) {
    if (token >= end || token->kind != TOKEN_WORD)
        return (Reading){0};
    bool per =
        end - token >= 3 && (token_is_mark(token + 1, "/") || token_among(token + 1, " per "));
    if (token_among(token, rate_units) || (per && time_unit_ns(token + 2) == 1e9))
        return (Reading){MEASURE_RATE, token};
    return time_unit_ns(token) ? (Reading){MEASURE_TIME, token} : (Reading){0};
}

/* "Time(s)" gives a unit, and "device(s)" a plural. */
static bool is_bracketed_unit(const Token *start, const Token *token) {
    if (token == start || !token_is_mark(token - 1, "(["))
        return false;
    const Token *word = token - start > 1 ? token - 2 : NULL;
    return !word || word->kind != TOKEN_WORD || !touches(word, token - 1) ||
           has_word(start, token, time_words) || token->length > 1;
}

/* What a label or a column's header says. A bare word counts at its end or before a link only. */
static Reading read_label(const Token *start, const Token *end) {
    Reading reading = {0};
    for (const Token *token = start; token < end; token++) {
        bool last = token + 1 == end;
        bool after_number = token > start && token[-1].kind == TOKEN_NUMBER;
        bool ambiguous = token_among(token, " s second us ") && !is_bracketed_unit(start, token) &&
                         !(last && token_among(token, " us "));
        Reading unit = read_unit(token, end);
        if (unit.measure && !after_number && !ambiguous)
            return unit;
        Token part = last_part(token);
        bool ends_in_unit =
            last && part.length < token->length && token_among(&part, " ms us ns sec ");
        bool linked =
            !last && (token_among(token + 1, time_links) || token_is_mark(token + 1, "(["));
        if (token_among(token, ratio_words) ||
            (token_is_mark(token, "%") && has_word(start, end, share_words)))
            reading.measure = MEASURE_RATIO;
        else if (((last || linked) && token_among(&part, time_words)) || ends_in_unit)
            reading.measure = MEASURE_TIME;
        else if (last && token_among(&part, rate_words))
            reading.measure = MEASURE_RATE;
    }
    return reading;
}

static bool follows_colon(const Line *line, const Token *token) {
    return token > line->tokens && token_is_mark(token - 1, ":=");
}

/* The label reaches back to the last separator, or to the last labelled value and its unit. */
static const Token *label_start(const Line *line, const Token *number) {
    const Token *start = number;
    for (; start > line->tokens && number - start < LABEL_REACH; start--) {
        const Token *before = start - 1;
        if (token_is_mark(before, ",;|") || before->measure)
            break;
        if (before->kind == TOKEN_NUMBER && follows_colon(line, before))
            return start + (start->kind == TOKEN_WORD && read_unit(start, number).measure);
    }
    return start;
}

/* Whether an "x" or an "s" after a number is a variable, as in "2.5 x + 1" or "t=0.5 s=3". */
static bool is_variable(const Token *token, const Token *end) {
    if (token + 1 == end || !token_among(token, " x s "))
        return false;
    return token_is_mark(token + 1, "+*^") ||
           (token_is_mark(token + 1, "=[") && (touches(token, token + 1) || *token->text == 'x'));
}

static Reading read_after(const Line *line, const Token *number) {
    const Token *next = number + 1, *end = line->tokens + line->count;
    if (next == end || is_variable(next, end))
        return (Reading){0};
    if (token_is_mark(next, "([")) {
        /* In "Kernel 2 (ms): 0.3" the unit belongs to the value that follows. */
        const Token *close = next;
        while (close < end && close - next < 5 && !token_is_mark(close, ")]"))
            close++;
        bool labels_next = close + 1 < end && token_is_mark(close + 1, ":=");
        return labels_next ? (Reading){0} : read_unit(next + 1, end);
    }
    const Token *reach_start = number - MIN(number - line->tokens, LABEL_REACH);
    const Token *reach_end = next + MIN(end - next, 4);
    bool last = next + 1 == end || next[1].kind != TOKEN_NUMBER;
    if ((token_among(next, " x \xc3\x97 ") && last && token_has_fraction(number)) ||
        (token_among(next, " cycles clocks ticks ") &&
         !(number > line->tokens && token_among(number - 1, " for "))) ||
        (token_among(next, " x times ") && has_word(next, reach_end, ratio_words)) ||
        (token_is_mark(next, "%") && has_word(reach_start, reach_end, share_words)))
        return (Reading){MEASURE_RATIO, NULL};
    return read_unit(next, end);
}

/* Wider than a 32-bit mask, and within the 48 bits that addresses have. */
static bool is_address(const Token *number) {
    return number->length > 10 && number->length <= 14 && number->text[1] == 'x';
}

static Reading read_number(const Line *line, const Token *number) {
    if (is_address(number))
        return (Reading){MEASURE_ADDRESS, NULL};
    const Token *end = line->tokens + line->count;
    bool bare = number + 1 == end || number[1].kind == TOKEN_NUMBER;
    if (bare && number > line->tokens && number[-1].kind == TOKEN_NUMBER)
        return (Reading){0}; /* inside a row of numbers: the common case in large outputs */
    const Token *label = label_start(line, number);
    if (names_setting(label, number))
        return (Reading){0};
    Reading reading = read_after(line, number);
    bool whole_seconds = reading.measure == MEASURE_TIME && time_unit_ns(reading.unit) == 1e9 &&
                         !token_has_fraction(number) && token_value(number) >= 1;
    if (whole_seconds && !has_word(label, number, time_words) && !has_word(label, number, " in "))
        return (Reading){0};
    if (reading.measure == MEASURE_RATIO &&
        has_word(label, number + MIN(end - number, 3), size_words))
        return (Reading){0};
    if (reading.measure)
        return reading;
    bool in_bytes = !bare && token_among(number + 1, " bytes kb mb gb kib mib gib ");
    if ((in_bytes || has_word(label, number, " memory mem ")) &&
        has_word(label, number + MIN(end - number, 3), " free "))
        return (Reading){MEASURE_FREE_MEMORY, NULL};
    if (in_bytes || label == number)
        return (Reading){0};
    if (follows_colon(line, number))
        return read_label(label, number - 1);
    /* With no colon the word must come just before: "took 0.25", "speedup 3.1". */
    return token_has_fraction(number) && token_among(number - 1, " took elapsed speedup ")
               ? read_label(number - 1, number)
               : (Reading){0};
}

/* Returns whether the line holds a measure. */
static bool mark_line(Line *line) {
    bool any = false;
    for (Token *token = line->tokens; token < line->tokens + line->count; token++) {
        if (token->kind != TOKEN_NUMBER)
            continue;
        Reading reading = read_number(line, token);
        token->measure = (guint8)reading.measure;
        token->unit = reading.unit;
        if (reading.measure == MEASURE_TIME && reading.unit > token)
            token[reading.unit - token].measure = MEASURE_TIME_UNIT;
        any |= reading.measure != MEASURE_NONE;
    }
    return any;
}

typedef struct {
    Token *start[MOST_COLUMNS], *end[MOST_COLUMNS];
    guint count; /* 0 where there are too many */
} Columns;

/* Columns part at commas, bars, tabs and wide gaps; where `narrow`, at single spaces too. */
static Columns split_columns(const Line *line, bool narrow) {
    Columns columns = {0};
    bool parted = true;
    for (Token *token = line->tokens; token < line->tokens + line->count; token++) {
        if (token_is_mark(token, ",|;")) {
            parted = true;
            continue;
        }
        const char *gap = parted ? token->text : token[-1].text + token[-1].length;
        if (parted || token->text - gap > 1 || *gap == '\t' ||
            (narrow && token->text > gap && !token_is_mark(token, "(["))) {
            if (columns.count == MOST_COLUMNS)
                return (Columns){0};
            columns.start[columns.count++] = token;
        }
        columns.end[columns.count - 1] = token + 1;
        parted = false;
    }
    return columns;
}

static bool apply_header(const Columns *header, const Columns *row) {
    if (header->count < 2 || header->count != row->count)
        return false;
    /* The first column names the row: a time there is a simulation's. */
    for (guint i = 1; i < row->count; i++) {
        Token *cell = row->start[i];
        if (cell->kind != TOKEN_NUMBER || cell->measure || row->end[i] - cell > 2 ||
            names_setting(header->start[i], header->end[i]))
            continue;
        Reading reading = read_label(header->start[i], header->end[i]);
        cell->measure = (guint8)reading.measure;
        cell->unit = reading.unit;
    }
    return true;
}

static bool is_header(const Line *line) {
    const Token *end = line->tokens + line->count;
    if (token_is_mark(end - 1, ".!"))
        return false; /* a sentence */
    for (const Token *token = line->tokens; token < end; token++)
        if (token->kind == TOKEN_WORD &&
            (read_unit(token, end).measure || token_among(token, ratio_words) ||
             token_among(token, time_words) || token_among(token, rate_words)))
            return true;
    return false;
}

void mark_measures(Page *page) {
    Columns header[2] = {0}; /* split widely, and narrowly */
    EACH_VALUE (Line, line, page->lines) {
        bool measured = mark_line(line);
        if (!line->count) {
            header[0].count = header[1].count = 0;
        } else if (!measured && is_header(line)) {
            header[0] = split_columns(line, false);
            header[1] = split_columns(line, true);
        } else if (header[0].count) {
            Columns wide = split_columns(line, false), narrow = split_columns(line, true);
            if (!apply_header(&header[0], &wide) && !apply_header(&header[0], &narrow))
                apply_header(&header[1], &narrow);
        }
    }
}
