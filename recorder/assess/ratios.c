#include "assess/ratios.h"

#include <string.h>

#define COUNT "\\d{1,3}(?:,\\d{3}){1,4}(?!\\d)|\\d{1,18}+"
#define PART_OF_WHOLE "(?<part>" COUNT ")(?: ?/ ?| of | out of )(?<whole>" COUNT ")"
#define PERCENT "(?<part>\\d{1,3}(?:\\.\\d{1,9})?) ?%"
#define GOOD                                                                                       \
    "(?<verb>pass(?:ed|ing)?|ok|succeeded|successful|correct|match(?:ed|es|ing)?|agreed?|verified)\\b"
#define TOTAL "\\b(?:total(?: tests)?|tests(?: run)?)[:= ]{1,3}(?<whole>" COUNT ")"
#define PASSED "\\b(?<verb>passed)[:= ]{1,3}(?<part>" COUNT ")"
/* In "Test 3/10 passed" and "[3/10] ok", the numbers say which test it is. */
#define NO_ORDINAL                                                                                 \
    "(?<![\\w.,/#])(?<!test |case |check |step |run |trial |round |batch |epoch |iteration |"      \
    "iter |stage |kernel |size |chunk |block |gpu |device |rank |layer |frame )"

static const char *const forms[] = {
    NO_ORDINAL "(?:" PART_OF_WHOLE ") (?:[a-z]{1,16} ){0,2}?" GOOD "(?! the| through| [a-z]+ing)",
    "\\b(?!pass \\d)" GOOD "(?: tests| checks| cases| elements| values)?[:= (]{1,3}" PART_OF_WHOLE,
    "(?<![\\w.])" PERCENT " (?:(?:of )?(?:tests|checks|cases|elements|values|results) |"
    "(?=passed$))" GOOD,
    "\\b(?<verb>pass|match|success)(?:ed| rate)[:= ]{1,3}" PERCENT,
    NO_ORDINAL "(?<part>" COUNT ") (?<verb>passed),? (?:out )?of (?<whole>" COUNT ")",
    "\\b(?<verb>score|results?|summary|tests)[:= ]{1,3}" PART_OF_WHOLE " (?:tests|checks|cases)",
    "^" GOOD " (?<part>" COUNT ") [a-z]{1,16} (?:out )?of (?<whole>" COUNT ")",
    "\\b(?<verb>score|grade|marks|points earned)[:= ]{1,3}" PART_OF_WHOLE,
    PASSED ".{0,40}?" TOTAL,
    TOTAL ".{0,40}?" PASSED,
};

static double named_number(const GMatchInfo *match, const char *name, double otherwise) {
    g_autofree char *text = g_match_info_fetch_named(match, name);
    if (!text || !*text)
        return otherwise;
    g_autoptr(GString) digits = g_string_new(text);
    g_string_replace(digits, ",", "", 0);
    return g_ascii_strtod(digits->str, NULL);
}

static Meanings weigh_shortfall(const char *line, const char *verb) {
    static GRegex *score, *vote, *excuse;
    /* A classifier or a filter is not meant to reach the whole. */
    if (g_regex_match(
            phrase_regex(&score, "accura|\\bacc\\b|epoch|episode|predict|classif|filter|pattern"),
            line, 0, NULL))
        return 0;
    /* Nor need all agree in a vote. */
    if (g_str_has_prefix(verb, "agree") &&
        g_regex_match(phrase_regex(&vote, "vote|(?:lanes|threads) agree"), line, 0, NULL))
        return 0;
    bool excused = g_regex_match(
        phrase_regex(&excuse, "skip|so far|expected|\\b(?:elements|items|points|rays) passed"),
        line, 0, NULL);
    return !excused && !g_ascii_strncasecmp(verb, "pass", strlen("pass")) ? MEANING(FAILURE)
                                                                          : MEANING(DOUBT);
}

Meanings ratio_read(const char *line) {
    static GRegex *compiled[G_N_ELEMENTS(forms)];
    Meanings meanings = 0;
    if (!strpbrk(line, "/%") && !strstr(line, " of ") && !strstr(line, "passed"))
        return 0;
    for (guint i = 0; i < G_N_ELEMENTS(forms) && !meanings; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match(phrase_regex(&compiled[i], forms[i]), line, 0, &match);
        for (; g_match_info_matches(match) && !meanings; g_match_info_next(match, NULL)) {
            g_autofree char *verb = g_match_info_fetch_named(match, "verb");
            double whole = named_number(match, "whole", 100);
            if (named_number(match, "part", 0) < whole)
                meanings = weigh_shortfall(line, verb);
            else if (whole == 0) /* nothing was checked */
                meanings = MEANING(DOUBT);
        }
    }
    return meanings;
}
