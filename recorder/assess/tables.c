#include "assess/tables.h"

#include "assess/phrases.h"

#include <string.h>

enum { WIDEST_ROW = 1000, WIDEST_HEADING = 32, MOST_RULE_LINES = 2 };

/* Beside '|', ',' and ';': two spaces or a tab, and any space. */
enum { GAPS = '\t', SPACES = ' ' };

#define BOX_BAR "\xe2\x94\x82"

void table_clear(Table *table) {
    g_clear_pointer(&table->headings, g_strfreev);
}

/* The length of the divider at `at`, or 0. */
static size_t divider_at(const char *at, char divider) {
    if (divider == '|' && !strncmp(at, BOX_BAR, strlen(BOX_BAR)))
        return strlen(BOX_BAR);
    if (divider != GAPS && divider != SPACES)
        return *at == divider;
    size_t gap = strspn(at, " \t");
    /* A unit stays with its heading: "Time (ms)". */
    return gap > 1 || *at == '\t' || (divider == SPACES && at[gap] != '(') ? gap : 0;
}

static GStrv split_cells(const char *line, char divider) {
    GPtrArray *cells = g_ptr_array_new();
    line += strspn(line, " \t#");
    line += divider == '|' ? divider_at(line, divider) : 0;
    for (const char *at = line; *at;) {
        const char *start = at;
        for (bool quoted = false; *at && (quoted || !divider_at(at, divider)); at++)
            quoted ^= divider == ',' && *at == '"';
        char *cell = g_strstrip(g_strdelimit(g_strndup(start, (gsize)(at - start)), "\"", ' '));
        if (*cell || *at)
            g_ptr_array_add(cells, cell);
        else
            g_free(cell);
        at += *at ? divider_at(at, divider) : 0;
    }
    g_ptr_array_add(cells, NULL);
    return (GStrv)g_ptr_array_free(cells, FALSE);
}

/* The line's cells, or NULL unless there is one for each heading. */
static GStrv split_row(const char *line, GStrv headings, char divider) {
    bool blank = divider == GAPS || divider == SPACES;
    g_auto(GStrv) cells = split_cells(line, blank ? GAPS : divider);
    if (blank && g_strv_length(cells) != g_strv_length(headings)) {
        g_strfreev(cells);
        cells = split_cells(line, SPACES);
    }
    return g_strv_length(cells) == g_strv_length(headings) ? g_steal_pointer(&cells) : NULL;
}

/* A line of dashes or box characters, or of units in brackets. */
static bool is_rule(const char *line) {
    bool marked = false;
    for (int depth = 0; *line && *line != '\n'; line++) {
        depth += (*line == '(') - (*line == ')');
        if (g_ascii_isdigit(*line) || (!depth && g_ascii_isalpha(*line)))
            return false;
        marked |= !g_ascii_isspace(*line);
    }
    return marked;
}

static bool is_number(const char *cell) {
    return g_ascii_isdigit(cell[*cell == '-' || *cell == '+']);
}

static bool is_yes_or_no(const char *cell) {
    static GRegex *regex;
    return g_regex_match(phrase_regex(&regex, "^(?:yes|no|y|n|true|false|none|n/a|-|)$"), cell, 0,
                         NULL);
}

static bool is_heading(const char *cell) {
    return strlen(cell) <= WIDEST_HEADING && !is_number(cell) && !strpbrk(cell, ":=!");
}

/* A heading such as "Failed" must not be a verdict in a row that merely has no number. */
static bool heads_cell(const char *heading, const char *cell, guint columns) {
    g_autofree char *words = g_strdup(heading);
    if (!(phrases_read(words, NULL) & (MEANING(FAILURE) | MEANING(DOUBT))))
        return true;
    bool plural = g_ascii_tolower(heading[strlen(heading) - 1]) == 's';
    return (is_number(cell) || is_yes_or_no(cell)) &&
           (columns > 2 || plural || !strcasestr(heading, "fail"));
}

static bool heads_row(GStrv headings, const char *row, char divider) {
    guint columns = g_strv_length(headings), values = 0;
    /* Under "Metric | Value", each row has its own label. */
    if (columns < 2 || (columns == 2 && !g_ascii_strcasecmp(headings[1], "value")))
        return false;
    for (guint i = 0; i < columns; i++)
        if (!is_heading(headings[i]))
            return false;
    g_auto(GStrv) cells = split_row(row, headings, divider);
    for (guint i = 0; cells && i < columns; i++) {
        if (!heads_cell(headings[i], cells[i], columns) || strpbrk(cells[i], "="))
            return false;
        values += is_number(cells[i]) || is_yes_or_no(cells[i]);
    }
    return values > 0;
}

/* The next line that is not a rule, or NULL. */
static char *first_row(const char *rest) {
    for (int rules = 0; rules < MOST_RULE_LINES && is_rule(rest); rules++) {
        rest = strchrnul(rest, '\n');
        rest += *rest == '\n';
    }
    size_t length = strcspn(rest, "\n");
    return length && length <= WIDEST_ROW ? g_strndup(rest, length) : NULL;
}

/* Most lines are ruled out here, before anything is split. */
static bool may_be_header(const char *line) {
    bool has_letter = false;
    for (const char *at = line; *at; at++) {
        bool starts_cell = at == line || at[-1] == ',' || at[-1] == ';' || at[-1] == '\t' ||
                           (at[-1] == ' ' && (at == line + 1 || strchr(" |", at[-2])));
        if (*at == ':' || *at == '=' || (starts_cell && is_number(at)))
            return false;
        has_letter |= g_ascii_isalpha(*at);
    }
    return has_letter && !is_rule(line);
}

static bool start_table(Table *table, const char *line, const char *rest) {
    g_autofree char *row = may_be_header(line) ? first_row(rest) : NULL;
    for (const char *divider = (const char[]){'|', ',', ';', GAPS, SPACES, 0}; row && *divider;
         divider++) {
        if (*divider != '|' && strchr(line, '|'))
            break;
        g_auto(GStrv) headings = split_cells(line, *divider);
        if (heads_row(headings, row, *divider)) {
            *table = (Table){.headings = g_steal_pointer(&headings), .divider = *divider};
            return true;
        }
    }
    return false;
}

/* A sentence may have as many words as the table has columns, and its words belong together. */
static bool is_sentence(const Table *table, const char *line) {
    return (table->divider == GAPS || table->divider == SPACES) && !strstr(line, "  ") &&
           !strchr(line, '\t');
}

static bool spell_row(const Table *table, GString *line) {
    g_auto(GStrv) cells = split_row(line->str, table->headings, table->divider);
    if (!cells || strstr(line->str, ": ") || strchr(line->str, '='))
        return false;
    g_autoptr(GString) record = g_string_new(NULL);
    guint values = 0;
    for (guint i = 0; cells[i]; i++) {
        if (*cells[i]) {
            g_string_append(record, record->len ? "; " : "");
            g_string_append(record, table->headings[i]);
            if (g_str_has_suffix(record->str, "?"))
                g_string_truncate(record, record->len - 1);
            g_string_append(record, " = ");
            g_string_append(record, cells[i]);
        }
        values += is_number(cells[i]);
    }
    bool sentence = is_sentence(table, line->str);
    if (sentence && !values)
        return false;
    if (sentence)
        g_string_prepend(g_string_prepend(record, "; "), line->str);
    g_string_assign(line, record->str);
    return true;
}

void table_read(Table *table, GString *line, const char *rest) {
    bool fits = line->len <= WIDEST_ROW;
    if (table->headings && !line->len) {
        table->after_blank = true;
        return;
    }
    /* A blank line may part two groups of rows, or end the table. */
    bool ended = table->after_blank && (may_be_header(line->str) || is_sentence(table, line->str));
    table->after_blank = false;
    if (table->headings && fits && !ended && (is_rule(line->str) || spell_row(table, line)))
        return;
    table_clear(table);
    if (!fits || !start_table(table, line->str, rest))
        return;
    /* What is divided like a sentence may be one, so it is read as well. */
    bool sentence = table->divider == SPACES ? is_sentence(table, line->str)
                                             : strstr(line->str, "; ") ||
                                                   (table->divider == ',' && !table->headings[2] &&
                                                    strstr(line->str, ", "));
    if (!sentence)
        g_string_truncate(line, 0);
}
