#include "assess/declining.h"

#include "base/each.h"

#include <string.h>

enum { MOST_LINES = 30, PARTING_LINES = 2 };
/* The codes with which CUDA's samples and Automake's tests say that they did not run. */
enum { EXIT_WAIVED = 2, EXIT_SKIPPED = 77 };
/* A shell reports a program that died of a signal by one of these. */
enum { EXIT_FIRST_SIGNAL = 129, EXIT_LAST_SIGNAL = 159 };

/* Those that are not blank. */
static guint count_lines(const char *text) {
    guint lines = 0;
    for (; *(text += strspn(text, " \t\n")); text = strchrnul(text, '\n'))
        lines++;
    return lines;
}

static guint lines_after(const Remark *remark) {
    return count_lines(strchrnul(remark->start, '\n'));
}

/* A banner may name the same need, but a lesson that declines says no more than why. */
static bool stops_for_need(const Reading *reading, const Remark *need, int code) {
    guint refusals = 0;
    EACH_VALUE (const Remark, remark, reading->remarks) {
        if (remark >= need && remark->meanings & MEANING(SUCCESS))
            return false;
        refusals += remark > need && remark->meanings & (MEANING(REFUSAL) | MEANING(NEED));
    }
    if (lines_after(need) > MIN(refusals, 2 * PARTING_LINES))
        return false;
    return !code || code == EXIT_WAIVED || code == EXIT_SKIPPED || refusals ||
           need->meanings & MEANING(REFUSAL);
}

/* Whether all that follows explains the arguments, and nothing reports on work. */
static bool stops_at_usage(const Remark *usage) {
    static GRegex *work;
    phrase_regex(
        &work,
        "(?m)^(?![ \\t<\\[-]|\\./|e\\.g|(?:for )?example|default|where|note|or\\b|"
        "usage|options)[^\\n<]*(?<![a-z\\d])\\d|"
        "^(?:running|starting|launching|allocating|computing|initiali[sz]ing|loading|generating|"
        "copying|using)\\b");
    return !g_regex_match(work, strchrnul(usage->start, '\n'), 0, NULL);
}

/* A lesson that leaves out one part and does the rest has run; line_doubts.c asks about that part.
 * "Skipped" is a verdict, whereas "skipping" is often said in passing. */
static bool skips_everything(const Reading *reading, const Remark *skip, guint lines) {
    g_autofree char *line = g_strndup(skip->start, strcspn(skip->start, "\n"));
    if (reading_find(reading, MEANING(SUCCESS)))
        return false;
    return strcasestr(line, "skipping") ? !lines_after(skip) && lines <= PARTING_LINES
                                        : lines_after(skip) <= PARTING_LINES;
}

char *declined_reason(const Reading *reading, int code) {
    const Remark *failure = reading_find(reading, MEANING(FAILURE));
    const Remark *line = reading_find(reading, MEANING(WAIVER));
    bool declining_code = code == EXIT_WAIVED || code == EXIT_SKIPPED;
    if (line && (code ? declining_code && (!failure || failure == line) &&
                            lines_after(line) <= PARTING_LINES
                      : !failure))
        return remark_quote("it waived itself: ", line);
    if (failure || (code >= EXIT_FIRST_SIGNAL && code <= EXIT_LAST_SIGNAL))
        return NULL;
    guint lines = count_lines(reading->text);
    if (lines <= MOST_LINES && (line = reading_find(reading, MEANING(USAGE))) &&
        (code || lines <= PARTING_LINES) && stops_at_usage(line))
        return remark_quote("it needs arguments (\"run\" in lesson.json): ", line);
    if (lines <= MOST_LINES && (line = reading_find(reading, MEANING(NEED))) &&
        stops_for_need(reading, line, code))
        return remark_quote("it needs other hardware: ", line);
    if ((!code || declining_code) && (line = reading_find(reading, MEANING(SKIP))) &&
        skips_everything(reading, line, lines))
        return remark_quote("it skipped its work: ", line);
    return NULL;
}
