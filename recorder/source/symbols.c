#include "source/symbols.h"

#include "base/text.h"

#include <string.h>

enum { LONGEST_STATEMENT = 4096 };

/* The brace that closes the one at `at`. Each branch of an #if starts at the same depth. */
static const char *skip_braces(const char *at) {
    g_autoptr(GArray) depths = g_array_new(FALSE, FALSE, sizeof(int));
    for (int depth = 0; *at; at++) {
        depth += (*at == '{') - (*at == '}');
        if (depth <= 0)
            break;
        if (*at == MARK_IF)
            g_array_append_val(depths, depth);
        else if (*at == MARK_ELSE && depths->len)
            depth = g_array_index(depths, int, depths->len - 1);
        else if (*at == MARK_ENDIF && depths->len)
            g_array_set_size(depths, depths->len - 1);
    }
    return at;
}

/* Without template arguments and attributes, whose brackets would pass for parameters. */
static char *simplified(const char *start, size_t length) {
    static GRegex *noise;
    g_autofree char *statement = g_strndup(start, MIN(length, LONGEST_STATEMENT));
    char *simple = g_regex_replace_literal(
        text_regex(&noise,
                   "[\\x01-\\x03]|(<(?:[^<>]++|(?1))*+>)|\\b(?:__(?:launch_bounds|attribute|"
                   "align|cluster_dims)__|alignas|decltype)\\s*(\\((?:[^()]++|(?2))*+\\))"),
        statement, -1, 0, " ", 0, NULL);
    return simple ? simple : g_strdup("");
}

/* The identifier that ends at `*end`, which moves to its start. */
static char *word_before(const char *start, const char **end) {
    while (*end > start && g_ascii_isspace((*end)[-1]))
        (*end)--;
    const char *last = *end;
    while (*end > start && (is_word_byte((*end)[-1]) || (*end)[-1] == '~'))
        (*end)--;
    return g_strndup(*end, (gsize)(last - *end));
}

static char *class_before(const char *start, const char *name) {
    while (name > start && g_ascii_isspace(name[-1]))
        name--;
    if (name - start < 2 || name[-1] != ':' || name[-2] != ':')
        return NULL;
    name -= 2;
    return word_before(start, &name);
}

static int count_commas(const char *parameters) {
    int commas = 0;
    for (int depth = 0; *parameters; parameters++) {
        depth += (*parameters == '(') - (*parameters == ')');
        if (depth <= 0)
            break;
        commas += depth == 1 && *parameters == ',';
    }
    return commas;
}

static void read_statement(Symbols *symbols, const char *statement, bool has_body, bool hidden) {
    static GRegex *type, *local, *external;
    const char *mark = statement + strcspn(statement, "(=[");
    bool function = *mark == '(';
    if (text_matches(&type, "^\\s*(typedef|using)\\b", statement) ||
        (has_body && !*mark)) /* a class, or an enumeration */
        return;
    const char *at = mark;
    g_autofree char *name = word_before(statement, &at);
    g_autofree char *class = class_before(statement, at);
    if (!*name)
        return;
    if (function ? !has_body
                 : text_matches(&external, "\\bextern\\b", statement) && !strchr(statement, '=')) {
        g_hash_table_add(symbols->declared, g_steal_pointer(&name));
        return;
    }
    Definition *definition = g_new(Definition, 1);
    *definition = (Definition){
        .name = g_strdup(class ? class : name),
        .key = g_strdup_printf("%s::%s/%d", class ? class : "", name,
                               function ? count_commas(mark) : -1),
        .method = class != NULL,
        .local = hidden || text_matches(&local, "^[^(=]*\\b(static|inline)\\b", statement),
        .device = strstr(statement, "__device__") || strstr(statement, "__constant__")};
    g_ptr_array_add(symbols->definitions, definition);
}

static bool has_only_integers(const char *expression, const char *function) {
    g_auto(GStrv) words = g_strsplit_set(expression, " ()+-*/%", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *declared = g_strconcat("\\b(int|unsigned|long|size_t|u?int\\d+_t)\\s+",
                                                *word, "\\b(?!\\s*[[(])", NULL);
        if ((*word)[strspn(*word, G_CSET_DIGITS)] &&
            !g_regex_match_simple(declared, function, G_REGEX_RAW, 0))
            return false;
    }
    return true;
}

/* CUDA has no sqrt(int), so that is the standard library's, although it doesn't say std::. */
static bool does_math_on_integers(const char *function) {
    static GRegex *math;
    text_regex(&math, "\\b(?:ceil|floor|round|trunc|fabs|sqrt|cbrt|(?:exp|log)(?:2|10)?|"
                      "a?(?:sin|cos|tan)h?) ?(\\((?:[\\w +*/%-]++|(?1))++\\))");
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(math, function, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *argument = g_match_info_fetch(match, 1);
        if (has_only_integers(argument, function))
            return true;
    }
    return false;
}

static void read_device_function(Symbols *symbols, const char *statement, const char *body,
                                 const char *end) {
    g_autofree char *function = g_strdup_printf("%s%.*s", statement, (int)(end - body), body);
    symbols->launches_from_device |= memmem(body, (size_t)(end - body), "<<<", 3) != NULL;
    symbols->std_in_device_code |=
        strstr(function + strlen(statement), "std::") || does_math_on_integers(function);
}

static void definition_free(gpointer data) {
    Definition *definition = data;
    g_free(definition->name);
    g_free(definition->key);
    g_free(definition);
}

Symbols *symbols_read(const Scan *scan) {
    static GRegex *scope, *unnamed;
    Symbols *symbols = g_new(Symbols, 1);
    *symbols = (Symbols){.definitions = g_ptr_array_new_with_free_func(definition_free),
                         .declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    int depth = 0, hidden_from = G_MAXINT; /* namespaces and extern blocks */
    for (const char *start = scan->code, *end; *(end = start + strcspn(start, ";{}"));
         start = end + (*end != '\0')) {
        g_autofree char *statement = simplified(start, (size_t)(end - start));
        if (*end == '}') {
            hidden_from = --depth < hidden_from ? G_MAXINT : hidden_from;
        } else if (*end == '{' &&
                   text_matches(&scope, "\\b(namespace\\b[\\s\\w:]*|extern\\s*\"\"\\s*)$",
                                statement)) {
            depth++;
            if (text_matches(&unnamed, "\\bnamespace\\s*$", statement))
                hidden_from = MIN(hidden_from, depth);
        } else {
            read_statement(symbols, statement, *end == '{', depth >= hidden_from);
            const char *body = end;
            end = *end == '{' ? skip_braces(end) : end;
            if (strstr(statement, "__global__") || strstr(statement, "__device__"))
                read_device_function(symbols, statement, body, end);
        }
    }
    return symbols;
}

void symbols_free(Symbols *symbols) {
    g_ptr_array_unref(symbols->definitions);
    g_hash_table_unref(symbols->declared);
    g_free(symbols);
}
