#include "lesson/header.h"

#include "base/each.h"
#include "base/text.h"

#include <string.h>

enum { STAMP_WIDTH = 80, BOM_SIZE = 3 };

/* A line of the opening comment. */
typedef struct {
    char *body;      /* without comment marks and surrounding space */
    size_t margin;   /* the bytes before the body */
    bool in_comment; /* false for an empty line between two comments */
    bool removable;  /* it neither opens nor closes a block comment */
    bool open;       /* the comment goes on after it */
    bool stamp;      /* part of a stamp, or of what sets stamps off */
} CommentLine;

static size_t bom_size(GBytes *text) {
    gsize size = 0;
    const char *data = g_bytes_get_data(text, &size);
    return size >= BOM_SIZE && memcmp(data, "\xef\xbb\xbf", BOM_SIZE) == 0 ? BOM_SIZE : 0;
}

GArray *text_lines(GBytes *text) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(TextLine));
    gsize size = 0;
    const char *data = g_bytes_get_data(text, &size);
    char terminator = size && memchr(data, '\n', size) ? '\n' : '\r';
    for (size_t at = bom_size(text); at < size;) {
        const char *newline = memchr(data + at, terminator, size - at);
        TextLine line = {.start = data + at};
        line.length = newline ? (size_t)(newline - line.start) : size - at;
        line.size = line.length + (newline != NULL);
        while (newline && line.length && line.start[line.length - 1] == '\r')
            line.length--;
        g_array_append_val(lines, line);
        at += line.size;
    }
    return lines;
}

const char *text_line_ending(const TextLine *line) {
    if (!line || line->size == line->length || line->start[line->length] == '\n')
        return "\n";
    return line->size > line->length + 1 ? "\r\n" : "\r";
}

static CommentLine *comment_at(const GArray *comments, guint index) {
    return index < comments->len ? &g_array_index(comments, CommentLine, index) : NULL;
}

static bool is_stamp_line(const GArray *comments, guint index) {
    return comments && index < comments->len && comment_at(comments, index)->stamp;
}

static GBytes *join_lines(const GArray *lines, const GArray *comments) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        const TextLine *line = &g_array_index(lines, TextLine, i);
        if (is_stamp_line(comments, i))
            continue;
        g_string_append_len(text, line->start, (gssize)line->length);
        if (line->size > line->length)
            g_string_append_c(text, '\n');
    }
    return g_string_free_to_bytes(text);
}

GBytes *text_normalized(GBytes *text) {
    g_autoptr(GArray) lines = text_lines(text);
    return join_lines(lines, NULL);
}

static void comment_line_clear(gpointer comment) {
    g_free(((CommentLine *)comment)->body);
}

/* Stops at the first line that holds code. */
static GArray *read_comment_lines(const GArray *lines) {
    GArray *comments = g_array_new(FALSE, FALSE, sizeof(CommentLine));
    g_array_set_clear_func(comments, comment_line_clear);
    bool in_block = false, spliced = false;
    EACH_VALUE (TextLine, line, lines) {
        g_autofree char *text = g_strchomp(g_strndup(line->start, line->length));
        char *body = text + strspn(text, " \t");
        bool slashes = !in_block && (spliced || g_str_has_prefix(body, "//"));
        bool opens = !in_block && !slashes && g_str_has_prefix(body, "/*");
        CommentLine comment = {.in_comment = in_block || slashes || opens};
        if (!comment.in_comment && *body)
            break;
        body += opens ? 2 : 0;
        char *close = slashes ? NULL : strstr(body, "*/");
        if (close && close[2])
            break;
        if (close)
            *close = '\0';
        bool splices = slashes && g_str_has_suffix(body, "\\");
        comment.removable = comment.in_comment && !opens && !close && !spliced && !splices;
        in_block = (in_block || opens) && !close;
        spliced = splices;
        comment.open = in_block || spliced || line->size == line->length;
        body += strspn(body, slashes ? "/!" : "*!");
        body += strspn(body, " \t");
        comment.margin = (size_t)(body - text);
        comment.body = g_strchomp(g_strdup(body));
        g_array_append_val(comments, comment);
    }
    return comments;
}

static bool is_spacer(const CommentLine *comment) {
    return comment && comment->removable && !*comment->body;
}

/* What follows "NAME:", or NULL. */
static const char *directive_value(const CommentLine *comment, const char *name) {
    if (g_ascii_strncasecmp(comment->body, name, strlen(name)) != 0)
        return NULL;
    const char *rest = comment->body + strlen(name);
    rest += strspn(rest, " \t");
    return *rest == ':' ? rest + 1 + strspn(rest + 1, " \t") : NULL;
}

static bool is_directive(const CommentLine *comment) {
    return directive_value(comment, "Build") || directive_value(comment, "Run");
}

static bool starts_stamp(const CommentLine *comment) {
    static GRegex *start;
    return comment && comment->removable &&
           text_matches(&start, "^Verified\\s+\\d{4}-\\d\\d-\\d\\d(\\s+on\\b|$)", comment->body);
}

/* A stamp ends with its transcript's name; one typed without it ends with its first sentence. */
static guint stamp_end(const GArray *comments, guint first) {
    guint sentence_end = 0, at = first;
    bool name_follows = false;
    for (const CommentLine *line; (line = comment_at(comments, at)); at++) {
        if (!line->removable || !*line->body || is_directive(line) ||
            (at > first && starts_stamp(line)))
            break;
        bool ends_on_label = g_str_has_suffix(line->body, "Transcript:");
        if (name_follows || (strstr(line->body, "Transcript:") && !ends_on_label))
            return at + 1;
        name_follows = ends_on_label;
        if (!sentence_end && g_str_has_suffix(line->body, "."))
            sentence_end = at + 1;
    }
    return sentence_end ? sentence_end : at;
}

static char *stamp_text(const GArray *comments, guint first, guint end) {
    GString *text = g_string_new(NULL);
    for (guint i = first; i < end; i++) {
        g_auto(GStrv) words = g_strsplit_set(comment_at(comments, i)->body, " \t", -1);
        for (char **word = words; *word; word++)
            if (**word)
                g_string_append_printf(text, "%s%s", text->len ? " " : "", *word);
    }
    return g_string_free(text, FALSE);
}

/* Marks each run of stamps with the empty comment line before it, or after it at the very top. */
static GPtrArray *mark_stamps(GArray *comments) {
    GPtrArray *stamps = g_ptr_array_new_with_free_func(g_free);
    for (guint at = 0; at < comments->len; at++) {
        if (!starts_stamp(comment_at(comments, at)))
            continue;
        guint first = at, end = at;
        for (; starts_stamp(comment_at(comments, at));
             at = end + is_spacer(comment_at(comments, end))) {
            end = stamp_end(comments, at);
            g_ptr_array_add(stamps, stamp_text(comments, at, end));
        }
        if (first == 0)
            end += is_spacer(comment_at(comments, end));
        else
            first -= is_spacer(comment_at(comments, first - 1));
        for (guint i = first; i < end; i++)
            comment_at(comments, i)->stamp = true;
        at = end - 1;
    }
    return stamps;
}

static bool continues_command(const GString *command, const CommentLine *next) {
    static GRegex *more;
    return next && *next->body && !is_directive(next) &&
           (!command->len || g_str_has_suffix(command->str, "\\") ||
            g_str_has_suffix(command->str, "&&") ||
            text_matches(&more, "^(--?[A-Za-z]|&&)", next->body));
}

static char *read_command(const GArray *comments, guint at, const char *value) {
    GString *command = g_string_new(value);
    while (continues_command(command, comment_at(comments, ++at))) {
        if (g_str_has_suffix(command->str, "\\"))
            g_string_truncate(command, command->len - 1);
        g_string_append_printf(command, " %s", comment_at(comments, at)->body);
    }
    return g_strstrip(g_string_free(command, FALSE));
}

/* "run: twice, to warm up" is prose. */
static bool looks_like_command(const char *text) {
    static GRegex *start;
    return text_matches(&start, "^(\\S*/|\\w+=|(nvcc|make|sh|bash|mpirun)(\\s|$))", text);
}

static void read_directives(Header *header, const GArray *comments) {
    g_autoptr(GString) build = g_string_new(NULL);
    for (guint i = 0; i < comments->len; i++) {
        const CommentLine *comment = comment_at(comments, i);
        const char *value = directive_value(comment, "Build");
        g_autofree char *command = value ? read_command(comments, i, value) : NULL;
        if (command && *command &&
            (g_str_has_prefix(comment->body, "Build") || looks_like_command(command)))
            g_string_append_printf(build, "%s%s", build->len ? " && " : "", command);
    }
    header->build = build->len ? g_strdup(build->str) : NULL;
    for (guint i = 0; i < comments->len && !header->run; i++) {
        const CommentLine *comment = comment_at(comments, i);
        const char *value = directive_value(comment, "Run");
        g_autofree char *command = value ? read_command(comments, i, value) : NULL;
        if (command && *command &&
            ((header->build && g_str_has_prefix(comment->body, "Run")) ||
             looks_like_command(command)))
            header->run = g_steal_pointer(&command);
    }
}

Header *header_read(GBytes *source) {
    g_autoptr(GArray) lines = text_lines(source);
    g_autoptr(GArray) comments = read_comment_lines(lines);
    Header *header = g_new0(Header, 1);
    header->stamps = mark_stamps(comments);
    header->canonical = join_lines(lines, comments);
    for (guint i = 0; i < comments->len; i++)
        if (is_stamp_line(comments, i) && header->stamp_lines++ == 0)
            header->stamp_after_line = (int)i;
    /* From the text without stamps, so that no stamp can change a command. */
    g_autoptr(GArray) bare_lines = text_lines(header->canonical);
    g_autoptr(GArray) bare_comments = read_comment_lines(bare_lines);
    read_directives(header, bare_comments);
    return header;
}

void header_free(Header *header) {
    g_bytes_unref(header->canonical);
    g_free(header->build);
    g_free(header->run);
    g_ptr_array_unref(header->stamps);
    g_free(header);
}

/* The line that stamps go before: where they were, else after the comment that has the commands,
 * else after the first comment. */
static guint stamp_place(const GArray *comments) {
    guint place = 0;
    bool wanted = true;
    for (guint i = 0; i < comments->len; i++) {
        const CommentLine *comment = comment_at(comments, i), *next = comment_at(comments, i + 1);
        if (comment->stamp)
            return i;
        wanted = wanted || is_directive(comment);
        if (wanted && comment->in_comment && !comment->open && !(next && next->in_comment)) {
            place = i + 1;
            wanted = false;
        }
    }
    return place;
}

/* Stamps inside a block comment keep its margin. */
static char *stamp_margin(const GArray *lines, const GArray *comments) {
    for (guint i = 0; i < comments->len; i++)
        if (is_stamp_line(comments, i) && *comment_at(comments, i)->body)
            return g_strndup(g_array_index(lines, TextLine, i).start,
                             comment_at(comments, i)->margin);
    return g_strdup("// ");
}

static void append_stamp(GString *text, const char *stamp, const char *margin, const char *ending) {
    const char *transcript = strstr(stamp, "Transcript: ");
    size_t column = 0;
    for (const char *word = stamp; *word; word += strspn(word, " ")) {
        size_t length = word == transcript ? strlen(word) : strcspn(word, " ");
        /* However wide the margin, a stamp is known by its first line. */
        bool in_opening = (size_t)(word - stamp) < strlen("Verified YYYY-MM-DD on");
        if (!in_opening && column + 1 + length > STAMP_WIDTH) {
            g_string_append(text, ending);
            column = 0;
        }
        const char *before = column ? " " : margin;
        g_string_append_printf(text, "%s%.*s", before, (int)length, word);
        column += strlen(before) + length;
        word += length;
    }
    g_string_append(text, ending);
}

GBytes *header_restamp(GBytes *source, const GPtrArray *stamps) {
    g_autoptr(GArray) lines = text_lines(source);
    g_autoptr(GArray) comments = read_comment_lines(lines);
    g_ptr_array_unref(mark_stamps(comments));
    const char *ending = text_line_ending(lines->len ? &g_array_index(lines, TextLine, 0) : NULL);
    g_autofree char *margin = stamp_margin(lines, comments);
    g_autofree char *spacer = g_strchomp(g_strdup(margin));
    guint place = stamp_place(comments);

    GString *text = g_string_new_len(g_bytes_get_data(source, NULL), (gssize)bom_size(source));
    for (guint i = 0; i <= lines->len; i++) {
        for (guint n = 0; i == place && n < stamps->len; n++) {
            if (place > 0)
                g_string_append_printf(text, "%s%s", spacer, ending);
            append_stamp(text, stamps->pdata[n], margin, ending);
            if (place == 0)
                g_string_append_printf(text, "%s%s", spacer, ending);
        }
        if (i < lines->len && !is_stamp_line(comments, i)) {
            const TextLine *line = &g_array_index(lines, TextLine, i);
            g_string_append_len(text, line->start, (gssize)line->size);
        }
    }
    return g_string_free_to_bytes(text);
}
