#include "assess/exceptions.h"

#include "base/text.h"

#include <string.h>

enum { MESSAGE_WIDTH = 240 };

#define EXCEPTION "(?:[A-Za-z_][\\w.<>]*(?::|$)|assert )"

/* The place of an exception while its traceback is read. */
typedef struct {
    char *place;   /* the innermost in the lesson's own files, or NULL */
    char *message; /* of the latest exception, with its place */
    bool in_frames;
    const char *output; /* all of it */
} Traceback;

static void read_frame(Traceback *traceback, const GMatchInfo *frame) {
    static GRegex *installed;
    g_autofree char *path = g_match_info_fetch(frame, 1), *line = g_match_info_fetch(frame, 2);
    if (!traceback->in_frames)
        g_clear_pointer(&traceback->place, g_free);
    traceback->in_frames = true;
    if (text_matches(&installed, "^<|-packages/|/lib/python3|/recorder/python/", path))
        return;
    g_autofree char *name = g_path_get_basename(path);
    g_free(traceback->place);
    traceback->place =
        g_strdup_printf("%s, %s%s", name, g_ascii_isdigit(*line) ? "line " : "", line);
}

/* Triton quotes the kernel first, and says what is wrong with it after the marker. */
static const char *cause_after_quote(char **lines, size_t margin) {
    for (; *lines && lines[1] && strlen(*lines) >= margin; lines++) {
        const char *text = *lines + margin;
        if (g_str_equal(text + strspn(text, " "), "^") && strlen(lines[1]) > margin)
            return lines[1] + margin;
    }
    return NULL;
}

/* What says more where the exception's own line says nothing: the statement of a bare assert, or
 * the next line, where NumPy starts its message. */
static const char *missing_cause(char **lines, size_t margin) {
    static GRegex *bare_name;
    const char *text = *lines + margin;
    if (text_matches(&bare_name, "^[\\w.]+: *$", text))
        return lines[1] && strlen(lines[1]) > margin ? lines[1] + margin : NULL;
    if (!margin && g_str_equal(text, "AssertionError")) {
        const char *above = lines[-1] + strspn(lines[-1], " ~^"); /* a frame came before */
        above = *above ? above : lines[-2] + strspn(lines[-2], " ");
        return g_str_has_prefix(above, "assert") ? above : NULL;
    }
    return g_str_has_suffix(text, ":") ? cause_after_quote(lines, margin) : NULL;
}

/* PyTorch's message is the whole log of the build, or none of it. */
static char *with_compiler_error(const char *message, const char *output) {
    static GRegex *build, *fault;
    g_autoptr(GMatchInfo) start = NULL, error = NULL;
    if (!g_regex_match(text_regex(&build, "^.*?Error building extension '[^']*'"), message, 0,
                       &start) ||
        !g_regex_match(
            text_regex(&fault, "(?<![^/\\s])[^/\\s:(]++[:(][\\d:)]+ (?:fatal )?error\\b.*"), output,
            0, &error))
        return g_strdup(message);
    g_autofree char *opening = g_match_info_fetch(start, 0), *line = g_match_info_fetch(error, 0);
    return g_strconcat(opening, ": ", line, NULL);
}

static void read_exception(Traceback *traceback, char **lines, size_t margin) {
    const char *cause = missing_cause(lines, margin);
    g_autofree char *opening = g_strchomp(g_strdup(*lines + margin));
    g_autofree char *whole = g_strjoin(strchr(opening, ':') ? " " : ": ", opening, cause, NULL);
    g_autofree char *told = with_compiler_error(whole, traceback->output);
    g_autofree char *excerpt = text_excerpt(told, MESSAGE_WIDTH);
    g_free(traceback->message);
    traceback->message =
        g_strconcat(excerpt, traceback->place ? " (" : NULL, traceback->place, ")", NULL);
    traceback->in_frames = false;
}

GPtrArray *exceptions_read(const char *output) {
    static GRegex *frame, *plain, *of_pytest;
    GPtrArray *exceptions = g_ptr_array_new_with_free_func(g_free);
    if (!strstr(output, "  File \"") && !strstr(output, "\nE   "))
        return exceptions;
    text_regex(&frame,
               "^(?|(?:E +)?  File \"(.*)\", (line \\d+|cell \\d+)|(\\S.*\\.py):(\\d+): in )");
    text_regex(&plain, "^" EXCEPTION);
    text_regex(&of_pytest, "^E +" EXCEPTION);
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    Traceback traceback = {.output = output};
    bool test_is_due = false;
    for (char **line = lines; *line; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (g_str_has_prefix(*line, "_") && g_str_has_suffix(*line, "_")) { /* a test's heading */
            if (traceback.message && !test_is_due)
                g_ptr_array_add(exceptions, g_steal_pointer(&traceback.message));
            test_is_due = true;
        } else if (g_regex_match(frame, *line, 0, &match)) {
            read_frame(&traceback, match);
        } else if ((traceback.in_frames || test_is_due) &&
                   g_regex_match(of_pytest, *line, 0, NULL)) {
            read_exception(&traceback, line, 1 + strspn(*line + 1, " "));
            test_is_due = false;
        } else if (traceback.in_frames && !test_is_due && g_regex_match(plain, *line, 0, NULL)) {
            read_exception(&traceback, line, 0);
        }
    }
    if (traceback.message)
        g_ptr_array_add(exceptions, traceback.message);
    g_free(traceback.place);
    return exceptions;
}
