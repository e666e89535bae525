#include "hostcc/rewrite.h"

#include "source/preprocessed.h"

#include <string.h>

/* What is written in a token's place: before, the token unless it is dropped, after. */
typedef struct {
    const char *before;
    const char *after;
    bool dropped;
} Edit;

typedef struct {
    const Token *tokens;
    int count; /* without the TOKEN_END that follows them */
    Edit *edits;
    GStringChunk *strings;
} Rewriter;

enum { NOWHERE = -1 };

static const Token *token_at(const Rewriter *r, int i) {
    return &r->tokens[i >= 0 && i < r->count ? i : r->count];
}

static bool is(const Rewriter *r, int i, const char *text) {
    return token_is(token_at(r, i), text);
}

static bool is_one_of(const Rewriter *r, int i, const char *marks) {
    const Token *token = token_at(r, i);
    return token->kind == TOKEN_PUNCTUATOR && token->end - token->start == 1 && *token->start &&
           strchr(marks, *token->start);
}

static bool is_name(const Rewriter *r, int i) {
    return token_at(r, i)->kind == TOKEN_WORD && !is(r, i, "return") && !is(r, i, "else") &&
           !is(r, i, "do");
}

static bool is_triple(const Rewriter *r, int i, const char *mark) {
    return is(r, i, mark) && is(r, i + 1, mark) && is(r, i + 2, mark);
}

/* The bracket that matches the one at `i`, or `i` itself if that is no bracket. */
static int partner(const Rewriter *r, int i) {
    int step = is_one_of(r, i, ")]}") ? -1 : 1;
    for (int depth = 0; i >= 0 && i < r->count; i += step) {
        depth += is_one_of(r, i, "([{") - is_one_of(r, i, ")]}");
        if (depth == 0)
            return i;
    }
    return NOWHERE;
}

/* The first of `marks` from `i` on that is not in brackets. */
static int find_mark(const Rewriter *r, int i, const char *marks) {
    for (; i < r->count && !is_one_of(r, i, marks); i++)
        if (is_one_of(r, i, ")]}") || (i = partner(r, i)) == NOWHERE)
            return NOWHERE;
    return i < r->count ? i : NOWHERE;
}

static int template_arguments_start(const Rewriter *r, int i) {
    for (int depth = 0; i >= 0 && !is_one_of(r, i, ";([{"); i = partner(r, i) - 1) {
        depth += is(r, i, ">") - is(r, i, "<");
        if (depth == 0)
            return i;
    }
    return NOWHERE;
}

/* Where the expression that names a kernel starts, given its last token: k, a::k<T>, (*p), t[i]. */
static int kernel_name_start(const Rewriter *r, int i) {
    for (;;) {
        while (is(r, i, "]"))
            i = partner(r, i) - 1;
        if (is(r, i, ")")) {
            int open = partner(r, i);
            if (!is_name(r, open - 1) && !is(r, open - 1, ">"))
                return open;
            i = open - 1; /* a call that returns the kernel */
        }
        if (is(r, i, ">"))
            i = template_arguments_start(r, i) - 1;
        if (!is_name(r, i))
            return NOWHERE;
        if (is(r, i - 1, "template"))
            i--;
        if (is(r, i - 1, "::") && !is_name(r, i - 2) && !is(r, i - 2, ">"))
            return i - 1;
        if (!is(r, i - 1, "::") && !is(r, i - 1, ".") && !is(r, i - 1, "->"))
            return i;
        i -= 2;
    }
}

/* The ">>>" that an argument list follows. */
static int configuration_end(const Rewriter *r, int i) {
    while ((i = find_mark(r, i, ">;")) != NOWHERE && !is(r, i, ";")) {
        if (is_triple(r, i, ">") && is(r, i + 3, "("))
            return i;
        i++;
    }
    return NOWHERE;
}

static void drop(Rewriter *r, int first, int count) {
    for (int i = first; i < first + count; i++)
        r->edits[i].dropped = true;
}

static void replace(Rewriter *r, int i, const char *text) {
    r->edits[i].before = text;
    r->edits[i].dropped = true;
}

/* NAME<<<CONFIGURATION>>>(ARGUMENTS) becomes (configure(CONFIGURATION), NAME(ARGUMENTS)). */
static void rewrite_launch(Rewriter *r, int open) {
    int name = kernel_name_start(r, open - 1);
    int close = name == NOWHERE ? NOWHERE : configuration_end(r, open + 3);
    int last = close == NOWHERE ? NOWHERE : partner(r, close + 3);
    if (last == NOWHERE)
        return;
    g_autoptr(GString) call = g_string_new("), ");
    for (const Token *token = &r->tokens[name]; token < &r->tokens[open]; token++) {
        if (memchr(token->start, '\n', token->end - token->start))
            return;
        g_string_append_len(call, token->start, token->end - token->start);
        if (token->end != token[1].start)
            g_string_append_c(call, ' ');
    }
    drop(r, name, open + 3 - name);
    drop(r, close, 3);
    replace(r, name, "(::gpurec_host::configure(");
    replace(r, close, g_string_chunk_insert(r->strings, call->str));
    r->edits[last].after = ")";
}

/* The name that a parameter declares, where it is plainly a pointer or an array. */
static int pointer_name(const Rewriter *r, int first, int end) {
    int last = first;
    while (last < end && !is_one_of(r, last, "=[("))
        last++;
    bool pointer = is(r, last, "[") && last - first >= 2;
    for (int i = first; i < last; i++)
        pointer |= is(r, i, "*");
    int name = last - 1;
    bool named = pointer && !is(r, last, "(") && token_at(r, name)->kind == TOKEN_WORD &&
                 !is(r, name - 1, "::");
    static const char *const words[] = {"const", "volatile", "__restrict", "__restrict__",
                                        "int",   "char",     "short",      "long",
                                        "float", "double"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        named &= !is(r, name, words[i]);
    /* In "const Cell[]" the word is a type. */
    return named && !(name == first + 1 && is(r, first, "const")) ? name : NOWHERE;
}

/* "{pointer(a), nullptr}" for the parameters that end just before `body`. It stops at a pack. */
static GString *list_pointers(const Rewriter *r, int body) {
    GString *list = g_string_new("{");
    int close = body - 1, open = is(r, close, ")") ? partner(r, close) : NOWHERE;
    for (int first = open + 1, i = first, angles = 0;
         open != NOWHERE && i <= close && !is(r, i, "."); i++) {
        angles += is(r, i, "<") - is(r, i, ">");
        if (i < close && (!is(r, i, ",") || angles)) {
            i = partner(r, i);
            continue;
        }
        int name = pointer_name(r, first, i);
        const Token *token = token_at(r, name);
        if (name == NOWHERE)
            g_string_append(list, "nullptr, ");
        else
            g_string_append_printf(list, "::gpurec_host::pointer(%.*s), ",
                                   (int)(token->end - token->start), token->start);
        first = i + 1;
    }
    return g_string_append_c(list, '}');
}

static void rewrite_kernel(Rewriter *r, int keyword) {
    drop(r, keyword, 1);
    int open = find_mark(r, keyword, "{;");
    int close = is(r, open, "{") ? partner(r, open) : NOWHERE;
    if (close == NOWHERE)
        return;
    g_autoptr(GString) start = list_pointers(r, open);
    g_string_prepend(start,
                     " struct gpurec_kernel {}; static constexpr auto &gpurec_name = __func__;"
                     " ::gpurec_host::run<gpurec_kernel>(gpurec_name, ");
    r->edits[open].after =
        g_string_chunk_insert(r->strings, g_string_append(start, ", [=]() mutable {")->str);
    r->edits[close].before = "}); ";
    for (int i = open; i < close; i++) /* in the lambda these would say "operator()" */
        if (is(r, i, "__func__") || is(r, i, "__FUNCTION__"))
            replace(r, i, "gpurec_name");
}

/* Blocks run one at a time, so a static variable serves as each one's shared memory. */
static void rewrite_shared(Rewriter *r, int keyword) {
    int first = keyword, end = find_mark(r, keyword, ";");
    while (first > 0 && !is_one_of(r, first - 1, ";{}"))
        first--;
    bool dynamic = false;
    for (int i = first; i < end; i++) {
        dynamic |= is(r, i, "extern");
        if (is(r, i, "extern") || is(r, i, "static"))
            drop(r, i, 1);
    }
    replace(r, keyword, "static");
    for (int i = keyword + 1; dynamic && i < end; i = find_mark(r, i, ",;") + 1) {
        int bracket = find_mark(r, i, "[;");
        if (!is(r, bracket, "[") || !is_name(r, bracket - 1))
            return;
        r->edits[bracket - 1] = (Edit){.before = "(&", .after = ")"};
        i = bracket;
        r->edits[find_mark(r, i, ",;")].before = " = ::gpurec_host::DynamicShared()";
    }
}

/* A PTX instruction ends with a semicolon; a compiler barrier or a symbol's label has none. */
static bool is_ptx(const Rewriter *r, int i) {
    if (r->tokens[i].in_system_header ||
        !(is(r, i, "asm") || is(r, i, "__asm") || is(r, i, "__asm__")))
        return false;
    while (token_at(r, i)->kind == TOKEN_WORD)
        i++;
    for (const Token *token = token_at(r, i + 1); token->kind == TOKEN_LITERAL; token++)
        if (memchr(token->start, ';', token->end - token->start))
            return true;
    return false;
}

static GString *apply_edits(const Rewriter *r, const char *text) {
    GString *result = g_string_new(NULL);
    for (int i = 0; i <= r->count; i++) {
        const Token *token = &r->tokens[i];
        const Edit *edit = &r->edits[i];
        g_string_append_len(result, text, token->start - text);
        g_string_append(result, edit->before ? edit->before : "");
        if (!edit->dropped)
            g_string_append_len(result, token->start, token->end - token->start);
        g_string_append(result, edit->after ? edit->after : "");
        text = token->end;
    }
    return result;
}

GString *rewrite_cuda(const char *text, size_t size, bool *has_ptx) {
    g_autoptr(GArray) tokens = preprocessed_tokens(text, size);
    g_autofree Edit *edits = g_new0(Edit, tokens->len);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    Rewriter r = {&g_array_index(tokens, Token, 0), (int)tokens->len - 1, edits, strings};
    *has_ptx = false;
    for (int i = 0; i < r.count; i++) {
        if (is_triple(&r, i, "<") && !is(&r, i - 1, "operator"))
            rewrite_launch(&r, i);
        else if (is(&r, i, "__global__"))
            rewrite_kernel(&r, i);
        else if (is(&r, i, "__shared__"))
            rewrite_shared(&r, i);
        else if (is(&r, i, "__noinline__") && !is_one_of(&r, i - 1, "(,") && !is(&r, i - 1, "::"))
            drop(&r, i, 1); /* no macro can do this, since it is also the name of an attribute */
        else if (is_ptx(&r, i))
            *has_ptx = true;
    }
    return apply_edits(&r, text);
}
