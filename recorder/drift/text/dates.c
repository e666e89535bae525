#include "drift/text/dates.h"

#include "base/text.h"
#include "drift/text/token.h"

#include <string.h>

#define MONTH "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
#define WEEKDAY "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? {1,2})?"
#define CLOCK "[0-2]\\d:[0-5]\\d:[0-6]\\d(?:[.,]\\d{1,9})?(?: ?[AP]M)?"

static const char date_pattern[] =
    "(?:/[\\w.@+-]{1,64}){0,12}/gpurec-\\d+(?:/tmp0\\w{6}){2}|"
    "\\b(?:20\\d\\d[-/][01]\\d[-/][0-3]\\d(?:[T _]" CLOCK "Z?)?"
    "|" WEEKDAY MONTH " {1,2}\\d{1,2},?(?: " CLOCK "(?: [A-Z]{3,4})?)? 20\\d\\d"
    "|" WEEKDAY "\\d{1,2} " MONTH " 20\\d\\d"
    "|[0-3]?\\d[/.][0-3]?\\d[/.]20\\d\\d"
    "|" CLOCK ")(?!\\d)";

/* Every date has a year or a clock, and this is far quicker than the expression. */
static bool may_hold_date(const char *line) {
    for (const char *at = line; *(at += strcspn(at, G_CSET_DIGITS));) {
        size_t digits = strspn(at, G_CSET_DIGITS);
        if ((digits == 4 && at[0] == '2' && at[1] == '0') ||
            (digits == 2 && at > line && at[-1] == ':' && at[2] == ':'))
            return true;
        at += digits;
    }
    return strstr(line, "/gpurec-");
}

void hide_dates(const char *shown, char *text) {
    static GRegex *dates;
    if (!may_hold_date(shown))
        return;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(text_regex(&dates, date_pattern), shown, (gssize)strlen(shown), 0, 0, &match,
                       NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        for (int at = start; at < end; at++)
            if (text[at] != HIDDEN_IGNORED)
                text[at] = HIDDEN_DATE;
    }
}

bool date_is_clock(const char *date) {
    return strspn(date, G_CSET_DIGITS) == 2 && date[2] == ':';
}

static bool has_text_of(const char *digits, GDateTime *day, const char *format) {
    g_autofree char *text = g_date_time_format(day, format);
    return strstr(digits, text);
}

/* The order of day and month differs by country, so it goes by the day and the year alone. */
static bool may_be_day(const char *date, GDateTime *day) {
    bool has_day = false;
    for (const char *at = date; *(at += strcspn(at, G_CSET_DIGITS));) {
        size_t length = strspn(at, G_CSET_DIGITS);
        g_autofree char *digits = g_strndup(at, length);
        gint64 value = g_ascii_strtoll(digits, NULL, 10);
        if (length == 4 && value >= 1900 && value < 2100 && value != g_date_time_get_year(day) &&
            (at == date || at[-1] != '_'))
            return false;
        has_day |= length <= 2
                       ? value == g_date_time_get_day_of_month(day) && at[length] != ':' &&
                             (at == date || at[-1] != ':')
                       : has_text_of(digits, day, "%m%d") || has_text_of(digits, day, "%d%m");
        at += length;
    }
    return has_day;
}

bool date_is_near(const char *date, gint64 moment) {
    for (gint64 days = -1; days <= 1; days++) {
        g_autoptr(GDateTime) day =
            g_date_time_new_from_unix_utc(moment / G_USEC_PER_SEC + days * 24 * 60 * 60);
        if (day && may_be_day(date, day))
            return true;
    }
    return false;
}
