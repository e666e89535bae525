#include "assess/comparisons.h"

#include <math.h>
#include <string.h>

/* Sums in another order, or in fewer bits, differ by less than these. */
#define RELATIVE_SLACK 2e-3
#define ABSOLUTE_SLACK 1e-5
/* A largest error of this size is worth a look even where no tolerance is printed. */
#define LARGE_ERROR 0.1
/* So is any error of this size. */
#define HUGE_ERROR 1e6

#define NUMBER                                                                                     \
    "(?:\\[ ?)?(?<number>0x[\\da-f]{1,16}+|[-+]?(?:\\d{1,3}(?:,\\d{3}){1,4}(?!\\d)|\\d{1,40}+)"    \
    "(?:\\.\\d{1,40}+)?+"                                                                          \
    "(?:e[-+]?\\d{1,3})?+)f?(?![\\w/%]|\\.\\d| ?(?:[mun]?s|sec|seconds|[KMGT]i?B|[GT]FLOPS|%|"     \
    "ulps?|x|cycles)(?![a-z]))"
/* In "sum of 64 values" and "sum of 1 to 9", the number tells the input. */
#define OF " of (?![\\d,]{1,24}+(?: (?:[a-z]{1,16} )?[a-z]{2,16}s\\b| to |\\.\\.))"
#define IS "(?: {0,2}[:=] *+| is | was |" OF "| {1,2})"
#define INDEX "(?:\\[[\\d, \\]\\[]{1,24}\\])"
#define NOUN                                                                                       \
    "(?:results?|sum|total|value|output|answer|count(?:er)?|checksum|dot(?: product)?|loss|norm|"  \
    "max|min|mean)"

static const struct {
    const char *cues[24]; /* the pattern is tried only on a line that holds one */
    const char *pattern;
} roles[ROLE_COUNT] = {
    [ROLE_EXPECTED] =
        {{"expect", "should", "want", "ref", "gold", "correct"},
         "\\b(?:expect(?:ed)?|should be|should equal|correct(?= answer| value)|want(?:ed)?|"
         "ref(?:erence)?|gold(?:en)?)"
         "(?: (?<noun>" NOUN
         "|(?:index|position|length|size)(?=:? \\d{1,18},? (?:but )?got )))?" IS NUMBER},
    [ROLE_ACTUAL] = {{"got",   "actual", "computed", "obtained", "observed", "received",
                      "found", "but is", "gpu",      "result",   "sum",      "total",
                      "value", "out",    "read",     "answer",   "count",    "dot",
                      "loss",  "norm",   "max",      "min",      "mean"},
                     "(?<!expected |reference |cpu |host )\\b(?:(?:got|actual|computed|obtained|"
                     "observed|received|found|read|out|but is|gpu)(?: " NOUN ")?|" NOUN ")" INDEX
                     "?" IS NUMBER},
    [ROLE_CPU] = {{"cpu", "host"},
                  "\\b(?|(?:cpu|host) (?<noun>" NOUN ")|(?<noun>" NOUN ") (?:on |\\()?(?:cpu|host)"
                  "\\)?|(?:cpu|host)(?<noun>" INDEX "|(?= ?[:=])))" IS NUMBER},
    [ROLE_GPU] = {{"gpu", "device", "cuda"},
                  "\\b(?|(?:gpu|device|cuda) (?<noun>" NOUN ")|(?<noun>" NOUN ") (?:on |\\()?"
                  "(?:gpu|device)\\)?|(?:gpu|cuda)(?<noun>" INDEX "|(?= ?[:=])))" IS NUMBER},
    [ROLE_TESTS] =
        {{"total", "tests", "checks", "cases"},
         "(?J)(?:^|[,;] )(?:total(?: tests| checks| cases)?|(?:num )?(?:tests|checks|cases)"
         "(?: run)?)" IS NUMBER "|(?:^|ran )" NUMBER " (?:tests|checks|cases)(?=$|[,:;])"},
    [ROLE_PASSES] = {{"pass", " ok"},
                     "(?J)(?:^|[,;] )(?:tests |checks |num )?(?:pass(?:ed|es)|ok)" IS NUMBER
                     "|[,:;] " NUMBER " (?:passed|ok)\\b"},
    [ROLE_ERROR] = {{"err", "diff", "deviation"},
                    "(?<!mean |avg |average |time |sum |standard |std )(?:\\b|_|(?<=max))"
                    "(?:err(?:or)?|diff(?:erence)?|deviation)\\b(?! tol| thr| bound| rate| code)"
                    "(?:(?: [a-z(][a-z ()]{0,40})?\\|? {0,2}[:=] *+|"
                    "(?: between \\w{1,16} and \\w{1,16})? is | of | \\(| {1,2})" NUMBER},
    [ROLE_TOLERANCE] = {{"tol", "thresh", "eps", "limit", "allowed"},
                        "\\b(?:[ar]?tol(?:erance)?|threshold|eps(?:ilon)?|limit|allowed)"
                        "(?:" IS "| \\(| ?<=? ?)" NUMBER},
};

static bool says(GRegex **slot, const char *pattern, const char *line) {
    return g_regex_match(phrase_regex(slot, pattern), line, 0, NULL);
}

static void add_list(Operand *operand, const char *rest) {
    for (char *end = NULL; operand->count < MOST_VALUES; rest = end) {
        rest += strspn(rest, ", ");
        if (!g_ascii_isdigit(rest[*rest == '-']))
            return;
        operand->values[operand->count++] = g_ascii_strtod(rest, &end);
    }
}

static Operand operand_of(const GMatchInfo *match, guint line) {
    g_autofree char *number = g_match_info_fetch_named(match, "number");
    g_autofree char *noun = g_match_info_fetch_named(match, "noun");
    g_autoptr(GString) digits = g_string_new(number);
    g_string_replace(digits, ",", "", 0);
    const char *point = strchr(number, '.');
    const char *exponent = strchr(number, 'x') ? NULL : strchr(number, 'e');
    double decimals = point ? (double)strspn(point + 1, "0123456789") : 0;
    double power = exponent ? g_ascii_strtod(exponent + 1, NULL) : 0;
    Operand operand = {.line = line,
                       .values = {g_ascii_strtod(digits->str, NULL)},
                       .count = 1,
                       .step = point || exponent ? pow(10, power - decimals) : 0,
                       .noun = noun && *noun ? g_str_hash(noun) : 0};
    int end = 0;
    g_match_info_fetch_named_pos(match, "number", NULL, &end);
    add_list(&operand, g_match_info_get_string(match) + end);
    return operand;
}

/* Of several errors, such as an absolute and a relative one, the least must exceed the greatest
 * tolerance. For the other roles the first number counts. */
static Operand find_operand(Role role, const char *line, guint number) {
    static GRegex *compiled[ROLE_COUNT];
    bool cued = false;
    for (const char *const *cue = roles[role].cues; *cue && !cued; cue++)
        cued = strstr(line, *cue);
    Operand found = {0};
    g_autoptr(GMatchInfo) match = NULL;
    for (bool more = cued && g_regex_match(phrase_regex(&compiled[role], roles[role].pattern), line,
                                           0, &match);
         more; more = role >= ROLE_ERROR && g_match_info_next(match, NULL)) {
        Operand next = operand_of(match, number);
        if (!found.line || (fabs(next.values[0]) < fabs(found.values[0])) == (role == ROLE_ERROR))
            found = next;
    }
    return found;
}

/* The value in "c[5] = 12 (expected 10)" or "it sums to 2 (want 1)", which has no telling label. */
static Operand find_value_before_expected(const char *line, guint number) {
    static GRegex *regex;
    g_autoptr(GMatchInfo) match = NULL;
    phrase_regex(
        &regex,
        "(?:[:=] *+|\\b(?:is|was|equals|gives|gave|returned|(?:sums?|up|comes|converge[sd]) to) )" NUMBER
        "(?:,? {1,2}\\(?)(?:expect|should be|want)");
    return g_regex_match(regex, line, 0, &match) ? operand_of(match, number) : (Operand){0};
}

static bool disagree(const Operand *a, const Operand *b) {
    double step = MAX(a->step, b->step);
    guint count = a->count == b->count ? a->count : 1;
    for (guint i = 0; i < count; i++) {
        double size = MAX(fabs(a->values[i]), fabs(b->values[i]));
        double slack = step == 0 ? 0 : MAX(step, MAX(ABSOLUTE_SLACK, RELATIVE_SLACK * size));
        if (fabs(a->values[i] - b->values[i]) > slack)
            return true;
    }
    return false;
}

/* Whether both are at hand, on this line or on this and the last. Each is then used up. */
static bool take_pair(Comparison *comparison, Role first, guint number, Operand pair[2]) {
    Operand *waiting = &comparison->waiting[first];
    guint earlier = MIN(waiting[0].line, waiting[1].line);
    if (!earlier || earlier + 1 < number || MAX(waiting[0].line, waiting[1].line) != number)
        return false;
    memcpy(pair, waiting, 2 * sizeof *pair);
    waiting[0].line = waiting[1].line = 0;
    return true;
}

/* Two integers this near each other are seldom a CPU's time and a GPU's. */
static bool are_near_integers(const Operand *a, const Operand *b) {
    return a->step == 0 && b->step == 0 &&
           fabs(a->values[0] - b->values[0]) < fabs(a->values[0]) / 4;
}

/* No time or rate is negative. */
static bool either_is_negative(const Operand *a, const Operand *b) {
    return a->values[0] < 0 || b->values[0] < 0;
}

/* As in "similarity 0.12 (need > 0.99)". A bound in words must end its brackets, since the number
 * in "tile 32 needs at least 4096 bytes" is no bound. */
static bool misses_bound(const char *line) {
    static GRegex *regex;
    g_autoptr(GMatchInfo) match = NULL;
    phrase_regex(
        &regex,
        "(?<![\\w.])" NUMBER
        "(?: db)?,? \\(?(?:needs?|required?|expected|want(?:ed)?|(?:must|should) (?:be|stay)):? "
        "(?<sign>[<>]|(?:at least|at most|above|over|below|under)"
        "(?= \\d[\\d.e+-]{0,24}+(?: db)?\\)))=? ?(?<bound>-?\\d[\\d.e+-]{0,24}+)");
    if (!strpbrk(line, "<>)") || !g_regex_match(regex, line, 0, &match))
        return false;
    g_autofree char *sign = g_match_info_fetch_named(match, "sign");
    g_autofree char *bound = g_match_info_fetch_named(match, "bound");
    double excess = operand_of(match, 1).values[0] - g_ascii_strtod(bound, NULL);
    return strstr("< at most below under", sign) ? excess > 0 : excess < 0;
}

/* A solver is above its tolerance until its last step. */
static bool is_progress(const char *line) {
    static GRegex *regex;
    return says(&regex, "\\b(?:iter(?:ation)?|step|epoch|sweep)\\b", line);
}

/* As in "rms 3.8e+04 (allowed 1.0e-05)". A tolerance bounds only an error: "x 3.1 (tol 1e-6)". */
static bool exceeds_allowance(const char *line) {
    static GRegex *regex;
    g_autoptr(GMatchInfo) match = NULL;
    phrase_regex(
        &regex, "(?<![\\w.])" NUMBER ",? \\((?:(?:max(?:imum)? )?allowed|limit)(?: is|:| ?=)? ?"
                "(?:up to |<=? ?)?(?<bound>\\d{1,24}+(?:\\.\\d{1,24}+)?+(?:e[-+]?\\d{1,3})?+)\\)$");
    if (!g_str_has_suffix(line, ")") || !g_regex_match(regex, line, 0, &match) || is_progress(line))
        return false;
    g_autofree char *bound = g_match_info_fetch_named(match, "bound");
    Operand value = operand_of(match, 1);
    /* In "error 3e-6 at index 4711 (allowed 1e-4)", the integer is not what is bounded. */
    return (value.step > 0 || !strpbrk(bound, ".eE")) &&
           value.values[0] > g_ascii_strtod(bound, NULL);
}

static Meanings compare_passes(Comparison *comparison, const char *line, guint number) {
    Operand pair[2];
    return take_pair(comparison, ROLE_TESTS, number, pair) && pair[0].step == 0 &&
                   pair[1].values[0] < pair[0].values[0] && !strstr(line, "skip") &&
                   !strstr(line, "filter")
               ? MEANING(DOUBT)
               : 0;
}

static Meanings compare_values(Comparison *comparison, const char *line, guint number) {
    static GRegex *loose, *indexed;
    Operand pair[2];
    bool differs = take_pair(comparison, ROLE_EXPECTED, number, pair) && disagree(pair, pair + 1);
    /* A bare "CPU = 9, GPU = 2" is as likely to be a pair of times, unless it names an element. */
    if (take_pair(comparison, ROLE_CPU, number, pair) && pair[0].noun == pair[1].noun)
        differs |= disagree(pair, pair + 1) &&
                   (pair[0].noun || are_near_integers(pair, pair + 1) ||
                    either_is_negative(pair, pair + 1) ||
                    says(&indexed, "\\[\\d|\\b(?:i|idx|index|element)\\b", line));
    return differs && !says(&loose, "approx|estimat|about|~|\xe2\x89\x88|\\btime|predict", line)
               ? MEANING(DOUBT)
               : 0;
}

static Meanings compare_error(Comparison *comparison, const char *line, guint number) {
    static GRegex *plain, *largest;
    const Operand error = comparison->waiting[ROLE_ERROR];
    Operand pair[2];
    bool paired = take_pair(comparison, ROLE_ERROR, number, pair);
    if (paired ? fabs(pair[0].values[0]) <= pair[1].values[0]
               : error.line != number || fabs(error.values[0]) < LARGE_ERROR)
        return 0;
    if (is_progress(line))
        return 0;
    if (paired)
        return pair[0].line == pair[1].line && says(&plain, "\\btol(?:erance)?\\b", line)
                   ? MEANING(FAILURE)
                   : MEANING(DOUBT);
    /* Images that are rounded differently differ by one level. */
    bool one_level = error.step == 0 && fabs(error.values[0]) == 1;
    return fabs(error.values[0]) >= HUGE_ERROR ||
                   (!one_level &&
                    says(&largest,
                         "\\b(?:max(?:imum)?|largest|worst|rel)(?:[a-z _.|]{0,16}err|(?:[ _.|]|"
                         "abs(?:olute)?|(?:rel)?ative|rel|element|"
                         "pixel)*+diff(?!\\w* between (?:iter|step)))",
                         line))
               ? MEANING(DOUBT)
               : 0;
}

Meanings comparison_read(Comparison *comparison, const char *line, guint number, bool approved) {
    Operand *waiting = comparison->waiting;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        Operand found = role == ROLE_ACTUAL && waiting[ROLE_EXPECTED].line == number
                            ? find_value_before_expected(line, number)
                            : (Operand){0};
        if (!found.line)
            found = find_operand(role, line, number);
        if (found.line)
            waiting[role] = found;
    }
    /* Where a tolerance is given, it decides. */
    bool tolerated = waiting[ROLE_TOLERANCE].line == number && waiting[ROLE_ERROR].line == number;
    Meanings values = compare_values(comparison, line, number);
    Meanings error = compare_error(comparison, line, number);
    bool out_of_bounds = misses_bound(line) || exceeds_allowance(line);
    Meanings shortfall =
        compare_passes(comparison, line, number) | (out_of_bounds ? MEANING(DOUBT) : 0);
    if (approved)
        return shortfall | (error & MEANING(FAILURE) ? MEANING(DOUBT) : 0);
    return shortfall | error | (tolerated ? 0 : values);
}
