#include "source/scan.h"

#include "base/text.h"
#include "source/lexer.h"

#include <string.h>

enum { LONGEST_WORD = 127 };

typedef enum { TRUTH_FALSE, TRUTH_TRUE, TRUTH_UNKNOWN } Truth;

/* An open #if. Each field takes in those that enclose it. */
typedef struct {
    bool dead, conditional;
    bool exhausted; /* no later branch can be taken */
} Branch;

typedef struct {
    Scan *scan;
    GString *code;
    GArray *branches;
} Scanner;

static Branch *innermost(const Scanner *scanner) {
    return &g_array_index(scanner->branches, Branch, scanner->branches->len - 1);
}

/* Knows constants and the macros that name an operating system. */
static Truth evaluate(const char *condition) {
    static GRegex *never, *always;
    if (text_matches(&never,
                     "^(?:[\\s()|]|defined|0\\b|"
                     "_*(?:WIN(?:32|64)|MSC_VER|APPLE|MACOSX|QNX)_*\\b)++$",
                     condition))
        return TRUTH_FALSE;
    return text_matches(&always, "^[\\s(]*(1|(defined[\\s(]*)?__linux__)[\\s)]*$", condition)
               ? TRUTH_TRUE
               : TRUTH_UNKNOWN;
}

static void enter_branch(Branch *branch, Truth truth, bool guard) {
    branch->dead = branch->exhausted || truth == TRUTH_FALSE;
    branch->exhausted |= truth == TRUTH_TRUE;
    branch->conditional |= truth == TRUTH_UNKNOWN && !guard;
}

static void add_include(Scanner *scanner, const char *operand) {
    const char *end = *operand == '"' || *operand == '<' ? strpbrk(operand + 1, "\">") : NULL;
    if (!end)
        return;
    Include *include = g_new(Include, 1);
    *include = (Include){g_strndup(operand + 1, (gsize)(end - operand - 1)), *operand == '"',
                         innermost(scanner)->conditional};
    g_ptr_array_add(scanner->scan->includes, include);
}

/* Whether the rest of the line is to be read for words and literals. */
static bool read_directive(Scanner *scanner, const char *line) {
    line += strspn(line, " \t");
    size_t length = strspn(line, G_CSET_a_2_z);
    g_autofree char *name = g_strndup(line, length);
    g_autofree char *operand = g_strstrip(g_strndup(line + length, strcspn(line + length, "\n")));
    Branch *branch = innermost(scanner);
    bool nested = scanner->branches->len > 1;
    if (g_str_equal(name, "include")) {
        if (!branch->dead)
            add_include(scanner, operand);
        return false;
    }
    operand[strcspn(operand, "/")] = '\0';
    if (g_str_has_prefix(name, "if")) {
        Branch inner = {.conditional = branch->conditional, .exhausted = branch->dead};
        Truth truth = evaluate(operand);
        bool negated = g_str_equal(name, "ifndef");
        if (negated && truth != TRUTH_UNKNOWN)
            truth = truth == TRUTH_TRUE ? TRUTH_FALSE : TRUTH_TRUE;
        enter_branch(&inner, truth, negated || *operand == '!');
        g_array_append_val(scanner->branches, inner);
        g_string_append_c(scanner->code, MARK_IF);
    } else if (nested && g_str_has_prefix(name, "el")) {
        enter_branch(branch, g_str_equal(name, "else") ? TRUTH_TRUE : evaluate(operand), false);
        if (!branch->dead)
            g_string_append_c(scanner->code, MARK_ELSE);
    } else if (nested && g_str_equal(name, "endif")) {
        g_array_set_size(scanner->branches, scanner->branches->len - 1);
        g_string_append_c(scanner->code, MARK_ENDIF);
    } else if (!branch->dead && g_str_equal(name, "pragma") && g_str_has_prefix(operand, "omp")) {
        scanner->scan->uses_openmp = true;
    }
    return true;
}

static void add_word(Scan *scan, const char *start, size_t length) {
    char word[LONGEST_WORD + 1];
    if (!length || length > LONGEST_WORD || g_ascii_isdigit(*start))
        return;
    memcpy(word, start, length);
    word[length] = '\0';
    if (!g_hash_table_contains(scan->words, word))
        g_hash_table_add(scan->words, g_strdup(word));
}

/* The only quotes in this text are a number's, and what follows one is no word: 0xff'ff. */
static void add_words(Scan *scan, const char *at, const char *end) {
    while (at < end) {
        const char *start = at;
        while (at < end && (is_word_byte(*at) || *at == '\''))
            at++;
        add_word(scan, start, (size_t)(at - start));
        at += at < end;
    }
}

/* Where the token's quoted part starts, past a raw string's prefix; its end if it has none. */
static const char *quoted_part(const Token *token) {
    return token->kind == TOKEN_LITERAL ? strpbrk(token->start, "\"'") : token->end;
}

static void collect_words_and_strings(Scan *scan, const Token *token) {
    const char *quote = quoted_part(token);
    if (token->kind != TOKEN_COMMENT)
        add_words(scan, token->start, quote);
    if (token->end - quote > 2 && *quote == '"')
        g_ptr_array_add(scan->strings, g_strndup(quote + 1, (gsize)(token->end - quote - 2)));
}

/* Control characters count as blank, so that none can pass for a MARK_IF. */
static bool is_blank(const Token *token) {
    return token->kind == TOKEN_COMMENT || ((guchar)*token->start <= ' ' && *token->start != '\n');
}

static void append_code(GString *code, const Token *token) {
    if (is_blank(token))
        g_string_append_c(code, ' ');
    else if (token->kind != TOKEN_SPLICE)
        g_string_append_len(code, token->start, quoted_part(token) - token->start);
    if (token->kind == TOKEN_LITERAL)
        g_string_append(code, "\"\"");
}

static void read_tokens(Scanner *scanner, const char *text) {
    const char *end = text + strlen(text);
    bool line_start = true, in_directive = false, wanted = true;
    for (Token token = token_read(text, end); token.kind != TOKEN_END;
         token = token_read(token.end, end)) {
        if (*token.start == '\n') {
            line_start = wanted = true;
            in_directive = false;
        } else if (line_start && !is_blank(&token)) {
            line_start = false;
            in_directive = *token.start == '#';
            wanted = !in_directive || read_directive(scanner, token.end);
        }
        if (!wanted || innermost(scanner)->dead)
            continue;
        collect_words_and_strings(scanner->scan, &token);
        if (!in_directive)
            append_code(scanner->code, &token);
    }
}

static void include_free(gpointer include) {
    g_free(((Include *)include)->name);
    g_free(include);
}

/* A shader that a macro turns into a string has a "void main" inside parentheses. */
static bool defines_main(const char *code) {
    static GRegex *definition;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(text_regex(&definition, "(void\\s+)?(?<![\\w.:>])main\\s*\\([^;{}]{0,400}+\\{"),
                  code, 0, &match);
    for (int at = 0, depth = 0, start = 0; g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        for (g_match_info_fetch_pos(match, 0, &start, NULL); at < start; at++)
            depth += (code[at] == '(') - (code[at] == ')');
        if (depth <= 0 || code[start] != 'v')
            return true;
    }
    return false;
}

static bool defines_test_case(const char *code) {
    static GRegex *test_case;
    return (strstr(code, "TEST") || strstr(code, "SCENARIO")) &&
           text_matches(&test_case,
                        "\\b(?:(?:TYPED_)?TEST(?:_[FP])?|SCENARIO|"
                        "(?:TEMPLATE_(?:\\w+_)?)?TEST_CASE(?:_METHOD)?)"
                        "\\s*\\([^;{}]{1,400}+\\{",
                        code);
}

Scan *scan_source(const char *text) {
    Scan *scan = g_new(Scan, 1);
    *scan = (Scan){.includes = g_ptr_array_new_with_free_func(include_free),
                   .strings = g_ptr_array_new_with_free_func(g_free),
                   .words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_autoptr(GArray) branches = g_array_new(FALSE, TRUE, sizeof(Branch));
    g_array_set_size(branches, 1);
    Scanner scanner = {scan, g_string_new(NULL), branches};
    read_tokens(&scanner, text);
    scan->code = g_string_free(scanner.code, FALSE);
    scan->has_main = g_hash_table_contains(scan->words, "main") && defines_main(scan->code);
    scan->has_test_cases = defines_test_case(scan->code);
    return scan;
}

void scan_free(Scan *scan) {
    g_free(scan->code);
    g_ptr_array_unref(scan->includes);
    g_ptr_array_unref(scan->strings);
    g_hash_table_unref(scan->words);
    g_free(scan);
}
