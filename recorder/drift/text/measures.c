#include "drift/text/measures.h"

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
static const char size_words[] =
    " compression compressed saving savings smaller larger occupancy accuracy ";

static const char sensor_words[] =
    " temp temperature power pwr clock clocks mhz fan util utilization free used ";

/* What some tokens say of a value: which kind of measure it is, and in which unit. */
typedef struct {
    Measure measure;
    bool has_unit;
    guint unit; /* the index of the word that names it */
} Meaning;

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
    return line_has_word(line, 0, line->count, " busid pcibusid ") ||
           (line_has_word(line, 0, line->count, " uuid ") &&
            line_has_word(line, 0, line->count, " gpu mig device card ")) ||
           (line_has_word(line, 0, line->count, " pci pcie ") &&
            line_has_word(line, 0, line->count, " id "));
}

static bool is_word(const Line *line, guint at, const char *words) {
    return token_among(line_token(line, at), words);
}

static bool is_mark(const Line *line, guint at, const char *marks) {
    return token_is_mark(line_token(line, at), marks);
}

static bool is_number(const Line *line, guint at) {
    return line_token(line, at)->kind == TOKEN_NUMBER;
}

static bool touches_next(const Line *line, guint at) {
    return token_end(line_token(line, at)) == line_token(line, at + 1)->start;
}

/* The last part of a name such as "kernel_ms" or "elapsedTime". */
static Token last_part(const Token *name) {
    guint start = name->length - 1;
    while (start > 0 && name->text[start - 1] != '_' &&
           !(g_ascii_isupper(name->text[start]) && g_ascii_islower(name->text[start - 1])))
        start--;
    return (Token){name->text + start, name->start + start, name->length - start, name->kind};
}

/* "Sleep time" is a setting, but in "Simulated 9 steps in" the word is about something else. */
bool line_names_setting(const Line *line, guint start, guint end) {
    for (guint at = start; at < end; at++)
        if (is_word(line, at, setting_words) &&
            !(end - at > 2 &&
              (line_has_word(line, at + 2, end, time_words) || is_word(line, end - 1, " in "))))
            return true;
    return false;
}

/* As the "MS" of "MS-SSIM" is. */
static bool is_joined_to_word(const Line *line, guint at, guint end) {
    return end - at >= 3 && is_mark(line, at + 1, "-") && touches_next(line, at) &&
           touches_next(line, at + 1) && line_token(line, at + 2)->kind == TOKEN_WORD;
}

/* So many "m/s" are a simulation's speed, where "M/s" are millions. */
bool token_is_length(const Token *token) {
    return g_ascii_islower(*token->text) && token_among(token, " m km cm mm ft rad deg ");
}

/* The unit that starts at `at`: "ms", "GB/s", "items per second" or "GFLOPS". */
static Meaning read_unit(const Line *line, guint at, guint end) {
    if (at >= end || line_token(line, at)->kind != TOKEN_WORD)
        return (Meaning){0};
    if (is_joined_to_word(line, at, end) || token_is_length(line_token(line, at)))
        return (Meaning){0};
    bool per = end - at >= 3 && (is_mark(line, at + 1, "/") || is_word(line, at + 1, " per "));
    if (is_word(line, at, rate_units) || (per && time_unit_ns(line_token(line, at + 2)) == 1e9))
        return (Meaning){MEASURE_RATE, true, at};
    return time_unit_ns(line_token(line, at)) ? (Meaning){MEASURE_TIME, true, at} : (Meaning){0};
}

/* "Time(s)" gives a unit, and "device(s)" a plural. */
static bool is_bracketed_unit(const Line *line, guint start, guint at) {
    if (at == start || !is_mark(line, at - 1, "(["))
        return false;
    bool ends_word = at - start > 1 && line_token(line, at - 2)->kind == TOKEN_WORD &&
                     touches_next(line, at - 2);
    return !ends_word || line_has_word(line, start, at, time_words) ||
           line_token(line, at)->length > 1;
}

/* The unit at `at`, unless it belongs to a number of the label's own or may be a plain word. */
static Meaning read_unit_of_label(const Line *line, guint start, guint at, guint end) {
    Meaning unit = read_unit(line, at, end);
    if (!unit.measure || (at > start && is_number(line, at - 1)))
        return (Meaning){0};
    if (at + 1 < end && unit.measure == MEASURE_TIME && is_mark(line, at + 1, "(") &&
        touches_next(line, at))
        return (Meaning){0}; /* a function, as in "sec(x)" */
    bool ambiguous = is_word(line, at, " s second us ") && !is_bracketed_unit(line, start, at) &&
                     !(at + 1 == end && is_word(line, at, " us "));
    return ambiguous ? (Meaning){0} : unit;
}

/* A bare word counts at a label's end or before a link only. */
static Measure read_word_of_label(const Line *line, guint start, guint at, guint end) {
    if (is_word(line, at, ratio_words) ||
        (is_mark(line, at, "%") && line_has_word(line, start, end, share_words)))
        return MEASURE_RATIO;
    bool last = at + 1 == end;
    bool linked = !last && (is_word(line, at + 1, time_links) || is_mark(line, at + 1, "(["));
    const Token *token = line_token(line, at);
    Token part = last_part(token);
    bool ends_in_unit = last && part.length < token->length && token_among(&part, " ms us ns sec ");
    if (((last || linked) && token_among(&part, time_words)) || ends_in_unit)
        return MEASURE_TIME;
    return last && (token_among(&part, rate_words) || token_among(&part, rate_units))
               ? MEASURE_RATE
               : MEASURE_NONE;
}

/* What a label or a column's header says. */
static Meaning read_label(const Line *line, guint start, guint end) {
    Meaning meaning = {0};
    for (guint at = start; at < end; at++) {
        Meaning unit = read_unit_of_label(line, start, at, end);
        if (unit.measure)
            return unit;
        Measure measure = read_word_of_label(line, start, at, end);
        if (measure)
            meaning.measure = measure;
    }
    return meaning;
}

static bool follows_colon(const Line *line, guint at) {
    return at > 0 && is_mark(line, at - 1, ":=");
}

/* The label reaches back to the last separator, or to the last labelled value and its unit. */
static guint label_start(const Line *line, const Reading *readings, guint number) {
    guint start = number;
    for (; start > 0 && number - start < LABEL_REACH; start--) {
        if (is_mark(line, start - 1, ",;|") || readings[start - 1].measure)
            break;
        if (is_number(line, start - 1) && follows_colon(line, start - 1))
            return start + (read_unit(line, start, number).measure != MEASURE_NONE);
    }
    return start;
}

/* Whether an "x" or an "s" after a number is a variable, as in "2.5 x + 1" or "t=0.5 s=3". */
static bool is_variable(const Line *line, guint at) {
    if (at + 1 == line->count || !is_word(line, at, " x s "))
        return false;
    return is_mark(line, at + 1, "+*^") ||
           (is_mark(line, at + 1, "=[") &&
            (touches_next(line, at) || *line_token(line, at)->text == 'x'));
}

/* In "Kernel 2 (ms): 0.3" the unit belongs to the value that follows. */
static Meaning read_brackets(const Line *line, guint open) {
    guint close = open, end = line->count;
    while (close < end && close - open < 5 && !is_mark(line, close, ")]"))
        close++;
    bool labels_next = close + 1 < end && is_mark(line, close + 1, ":=");
    return labels_next ? (Meaning){0} : read_unit(line, open + 1, end);
}

static Meaning read_after(const Line *line, guint number) {
    guint next = number + 1, end = line->count;
    if (next == end || is_variable(line, next))
        return (Meaning){0};
    if (is_mark(line, next, "(["))
        return read_brackets(line, next);
    guint reach_start = number - MIN(number, LABEL_REACH), reach_end = MIN(end, next + 4);
    bool last = next + 1 == end || !is_number(line, next + 1);
    if ((is_word(line, next, " x \xc3\x97 ") && last &&
         token_has_fraction(line_token(line, number))) ||
        (is_word(line, next, " cycles clocks ticks ") &&
         !(number > 0 && is_word(line, number - 1, " for "))) ||
        (is_word(line, next, " x times ") && line_has_word(line, next, reach_end, ratio_words)) ||
        (is_mark(line, next, "%") && line_has_word(line, reach_start, reach_end, share_words)))
        return (Meaning){.measure = MEASURE_RATIO};
    return read_unit(line, next, end);
}

/* Wider than a 32-bit mask, and within the 48 bits that addresses have. */
static bool is_address(const Token *number) {
    return number->length > 10 && number->length <= 14 && number->text[1] == 'x';
}

/* Whole seconds are a time only where the label says so, and a ratio may be one of sizes. */
static bool is_fact_after_all(const Line *line, guint label, guint number, Meaning meaning) {
    if (meaning.measure == MEASURE_RATIO)
        return line_has_word(line, label, MIN(line->count, number + 3), size_words);
    return meaning.measure == MEASURE_TIME && time_unit_ns(line_token(line, meaning.unit)) == 1e9 &&
           !token_has_fraction(line_token(line, number)) &&
           token_value(line_token(line, number)) >= 1 &&
           !line_has_word(line, label, number, time_words) &&
           !line_has_word(line, label, number, " in ");
}

/* What the label says of a number that has no unit of time or rate after it. */
static Meaning read_before(const Line *line, guint label, guint number) {
    bool in_bytes =
        number + 1 < line->count && is_word(line, number + 1, " bytes kb mb gb kib mib gib ");
    if ((in_bytes || line_has_word(line, label, number, " memory mem ")) &&
        line_has_word(line, label, MIN(line->count, number + 3), " free "))
        return (Meaning){.measure = MEASURE_MACHINE};
    if (in_bytes || label == number)
        return (Meaning){0};
    if (follows_colon(line, number))
        return read_label(line, label, number - 1);
    /* With no colon the word must come just before: "took 0.25", "speedup 3.1". */
    return token_has_fraction(line_token(line, number)) &&
                   is_word(line, number - 1, " took elapsed speedup ")
               ? read_label(line, number - 1, number)
               : (Meaning){0};
}

static Meaning read_number(const Line *line, const Reading *readings, guint number) {
    if (is_address(line_token(line, number)))
        return (Meaning){.measure = MEASURE_ADDRESS};
    bool bare = number + 1 == line->count || is_number(line, number + 1);
    if (bare && number > 0 && is_number(line, number - 1))
        return (Meaning){0}; /* inside a row of numbers: the common case in large outputs */
    guint label = label_start(line, readings, number);
    Meaning meaning = read_after(line, number);
    if (!meaning.measure)
        meaning = read_before(line, label, number);
    else if (is_fact_after_all(line, label, number, meaning))
        return (Meaning){0};
    return meaning.measure && !line_names_setting(line, label, number) ? meaning : (Meaning){0};
}

static Reading *read_line(const Line *line) {
    Reading *readings = g_new0(Reading, line->count + 1);
    for (guint at = 0; at < line->count && line_has_kind(line, TOKEN_NUMBER); at++) {
        if (!is_number(line, at))
            continue;
        Meaning meaning = read_number(line, readings, at);
        readings[at].measure = meaning.measure;
        readings[at].unit_distance = meaning.has_unit ? (int)meaning.unit - (int)at : 0;
        if (meaning.measure == MEASURE_TIME && readings[at].unit_distance > 0)
            readings[meaning.unit].measure = MEASURE_TIME_UNIT;
    }
    return readings;
}

static Reading *read_line_once(Line *line) {
    if (line->segments)
        return read_line(line);
    if (!line->readings)
        line->readings = read_line(line);
    return g_memdup2(line->readings, (line->count + 1) * sizeof(Reading));
}

bool line_may_have_time_unit(const Line *line) {
    if (!line_has_kind(line, TOKEN_NUMBER) || !line_has_kind(line, TOKEN_WORD))
        return false;
    for (guint at = 0; at + 1 < line->count; at++) {
        if (!is_number(line, at))
            continue;
        guint unit = at + 1 + is_mark(line, at + 1, "([");
        if (unit < line->count && time_unit_ns(line_token(line, unit)))
            return true;
    }
    return false;
}

typedef struct {
    guint start[MOST_COLUMNS], end[MOST_COLUMNS];
    guint count; /* 0 where there are too many */
} Columns;

/* Columns part at tabs and wide gaps; where `narrow`, at single spaces too. */
static bool follows_gap(const Line *line, guint at, bool narrow) {
    const Token *before = line_token(line, at - 1), *token = line_token(line, at);
    guint gap = token->start - token_end(before);
    return gap > 1 || before->text[before->length] == '\t' ||
           (narrow && gap && !token_is_mark(token, "(["));
}

static Columns split_columns(const Line *line, bool narrow) {
    Columns columns = {0};
    bool parted = true;
    for (guint at = 0; at < line->count; at++) {
        if (is_mark(line, at, ",|;")) {
            parted = true;
            continue;
        }
        if (parted || follows_gap(line, at, narrow)) {
            if (columns.count == MOST_COLUMNS)
                return (Columns){0};
            columns.start[columns.count++] = at;
        }
        columns.end[columns.count - 1] = at + 1;
        parted = false;
    }
    return columns;
}

struct TableHeader {
    Line *line;
    guint counts[2];                 /* of columns, split widely and narrowly */
    Meaning cells[2 * MOST_COLUMNS]; /* the wide columns' and then the narrow ones' */
};

static bool names_measure(const Line *line) {
    for (guint at = 0; at < line->count; at++)
        if (line_token(line, at)->kind == TOKEN_WORD &&
            (read_unit(line, at, line->count).measure || read_word_of_label(line, at, at, at + 1)))
            return true;
    return false;
}

/* As line_has_word, but "gpu_temp_c" counts as three words. */
static bool has_name_part(const Line *line, guint start, guint end, const char *words) {
    for (guint at = start; at < end; at++) {
        const Token *name = line_token(line, at);
        for (guint from = 0, to; name->kind == TOKEN_WORD && from < name->length; from = to + 1) {
            const char *mark = memchr(name->text + from, '_', name->length - from);
            to = mark ? (guint)(mark - name->text) : name->length;
            Token part = {name->text + from, name->start + from, to - from, TOKEN_WORD};
            if (part.length && token_among(&part, words))
                return true;
        }
    }
    return false;
}

/* As the header that nvidia-smi prints does. "step,temp,power" may be a simulation's. */
static bool names_sensors(const Line *line) {
    guint end = line->count;
    return has_name_part(line, 0, end, sensor_words) &&
           (has_name_part(line, 0, end, " gpu sm mhz fan pstate draw ") ||
            (has_name_part(line, 0, end, " clock clocks ") &&
             has_name_part(line, 0, end, " power pwr ")));
}

bool line_is_table_header(Line *line) {
    bool is_sentence = line->count && is_mark(line, line->count - 1, ".!");
    if (is_sentence || !line_has_kind(line, TOKEN_WORD) ||
        !(names_measure(line) || (names_sensors(line) && !line_has_kind(line, TOKEN_NUMBER))))
        return false;
    g_autofree Reading *readings = read_line_once(line);
    for (guint at = 0; at < line->count; at++)
        if (readings[at].measure)
            return false;
    return true;
}

TableHeader *table_header_new(Line *line) {
    TableHeader *header = g_new0(TableHeader, 1);
    header->line = line_ref(line);
    bool has_sensors = names_sensors(line);
    for (guint narrow = 0; narrow < 2; narrow++) {
        Columns columns = split_columns(line, narrow);
        header->counts[narrow] = columns.count;
        /* The first column names the row: a time there is a simulation's. */
        for (guint i = 1; i < columns.count; i++)
            if (!line_names_setting(line, columns.start[i], columns.end[i]))
                header->cells[narrow * MOST_COLUMNS + i] =
                    read_label(line, columns.start[i], columns.end[i]);
        for (guint i = 0; i < columns.count && has_sensors; i++)
            if (has_name_part(line, columns.start[i], columns.end[i], sensor_words) &&
                !header->cells[narrow * MOST_COLUMNS + i].measure)
                header->cells[narrow * MOST_COLUMNS + i].measure = MEASURE_MACHINE;
    }
    return header;
}

void table_header_free(TableHeader *header) {
    line_unref(header->line);
    g_free(header);
}

const Line *table_header_line(const TableHeader *header) {
    return header->line;
}

static bool apply_header(const TableHeader *header, bool narrow, const Line *line,
                         const Columns *row, Reading *readings) {
    if (row->count < 2 || row->count != header->counts[narrow])
        return false;
    for (guint i = 0; i < row->count; i++) {
        guint at = row->start[i], cell = narrow * MOST_COLUMNS + i;
        if (is_number(line, at) && !readings[at].measure && row->end[i] - at <= 2)
            readings[at] = (Reading){.measure = header->cells[cell].measure, .header_cell = cell};
    }
    return true;
}

Reading *measures_read(Line *line, const TableHeader *header) {
    Reading *readings = read_line_once(line);
    if (!header || !header->counts[0])
        return readings;
    Columns wide = split_columns(line, false), narrow = split_columns(line, true);
    if (!apply_header(header, false, line, &wide, readings) &&
        !apply_header(header, false, line, &narrow, readings))
        apply_header(header, true, line, &narrow, readings);
    return readings;
}

const Token *measures_unit(const Line *line, const TableHeader *header, Reading reading,
                           guint index) {
    if (reading.unit_distance)
        return line_token(line, index + reading.unit_distance);
    const Meaning *cell = reading.header_cell ? &header->cells[reading.header_cell] : NULL;
    return cell && cell->has_unit ? line_token(header->line, cell->unit) : NULL;
}
