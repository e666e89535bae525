#include "assess/phrases.h"

#include "base/each.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

/* Every expression is matched in any letter case, except inside (?-i:). */
#define ZERO "(?:0+(?:\\.0+)?(?![.,]?\\d|x)|zero\\b|none\\b|no\\b|false\\b)"
#define NOT_ZERO "0*[1-9]\\d*"
#define FRACTION "[-+]?\\d+(?:\\.\\d+(?:e[-+]?\\d+)?|e[-+]?\\d+)"
#define BAD "(?:errors?|fail(?:ed|ures?|s|ing)?|mismatch(?:es|ed|ing)?|incorrect|wrong)"
#define FEW_WORDS "(?:[a-z]+ ){0,2}"
#define PLACE "(?:index|idx|element|position|line|row)"
#define NOT_AN_ORDINAL                                                                             \
    "(?<![\\w.#\\[-])(?<!test |case |kernel |index |element |device |gpu |block |thread |step |"   \
    "row |iteration |run |rank |stream )"
#define END_OF_COUNT "(?=\\s*+(?:$|[,;|/%()]|\\.(?!\\d)|of\\b|out\\b|\\w+\\s*+[:=]))"
#define NORM                                                                                       \
    "(?:max(?:imum)?|min(?:imum)?|mean|avg|average|rms|l1|l2|linf|rel(?:ative)?|abs(?:olute)?|"    \
    "squared?|norm|residual|rounding|estimated?|standard|std|approx(?:imation|imate)?|"            \
    "quanti[sz]ation|reconstruction|truncation|percent(?:age)?)"
#define STAGE "(?:total|numerical|final|training|test|validation)"

/* What is blanked before a line is searched for failures. */
static const char *const harmless[] = {
    /* a byte that was not printable */
    "\\\\x[0-9a-f]{2}",
    /* "0 tests failed", "0/12 wrong", "no errors or mismatches" */
    NOT_AN_ORDINAL "(?:0(?:\\.0+)?%?(?:(?: ?/ ?| of | out of )\\d+)?|zero|no|none|without|"
                   "without any|not any) " FEW_WORDS BAD "\\b(?: or " BAD "\\b)?",
    /* "CUDA error: no error" */
    "(?:cuda |last )?(?:errors?|status)(?: (?:code|string|message))?\\s*+[:=]\\s*+\\(?"
    "(?:no error|none|cudaSuccess|success)",
    /* "Failed tests: 0", "Mismatches above 1e-3: 0" */
    "\\b(?:" BAD
    "\\b[ a-z_()]{0,24}|(?:errors|mismatches|failures)\\b[^:=,;]{0,32})[:=]\\s*+" ZERO END_OF_COUNT,
    /* "passed 9, failed 0" */
    "(?:^\\W*+|[,;|] *)" BAD "\\s+0(?=\\s*+$|[,;] )",
    /* "max error 3", "Relative error:" above a table, "Training error: 12" */
    "\\b" NORM "[ ._-]{1,2}(?:(?:abs|rel)[a-z]*\\.? )?error\\b"
    "(?=[^:=]{0,40}(?:[:=]?\\s*+[-+]?\\.?\\d|:\\s*+$))",
    "\\b" STAGE "[ ._-]{1,2}error\\b(?! (?:at|in) (?:" PLACE
    "|\\d))(?=[^:=]{0,40}[:=]?\\s*+[-+]?\\.?\\d)",
    /* "error: 0.003", "Error between CPU and GPU = 2e-07", "Error 0.5%" */
    "\\berror\\s*+[:=]\\s*+(?:" FRACTION "|\\d+(?= ulps?\\b|%))",
    "\\berror(?: [a-z ()/.-]{1,40}[:=])?\\s*+" FRACTION "(?=\\s*+(?:$|%))",
    /* errors as a subject */
    "\\berrors? (?:rate|bounds?|tolerance|threshold|norm|margin|analysis|checking|handling|"
    "correction|estimate|function|bars?|metrics?|statistics|summary|comparison|distribution)\\b",
    /* "will fail if", "may cause failures" */
    "\\b(?:will|would|should|may|might|can|could|must|to|never|not|n't|if (?:\\w+ ){0,3}\\w+) "
    "(?:be |cause )?(?:fails?|failures?|wrong|incorrect)\\b",
    "\\b(?:failed|fails|failure) as expected\\b|\\bexpected (?:failure|to fail)s?\\b",
    "\\bfail[- ]?(?:safe|fast|over)\\b|\\bpass/fail\\b|\\bfailure rate\\b",
    "\\bcheck(?:ing)? for " FEW_WORDS BAD "\\b",
    /* data before the work is done */
    "\\b(?:input|before|initial(?:ly)?)\\b[ a-z:,]{0,24}\\bsorted\\b|\\bsorted before\\b", NULL};

static const char *const failures[] = {
    "(?<![a-z])(?:fail(?:ed|ures?|s)?|mismatch(?:es|ed)?|incorrect(?:ly)?|wrong|fatal|"
    "abort(?:ed|ing)|unsuccessful)(?![a-z])",
    /* a check that is denied: "do not match", "Correct: no", "Results match: 0" */
    "(?:\\bnot|n't) (?:match(?:ing|ed)?|agree|correct|equal|pass(?:ed)?|ok|verified|the same|"
    "sorted)\\b",
    "\\b(?:match(?:es|ed|ing)?|correct(?:ness)?|equal|verified|verification|valid|pass(?:ed)?|"
    "success(?:ful)?|ok|sorted)\\b[ a-z]{0,24}(?:[:=]|\\?:?)\\s*+(?:false|no)\\b(?! [a-z])",
    "\\b(?:results?|outputs?) (?:match|correct)[:?] *0\\s*+$",
    /* a difference that is reported: "results differ", "7: 3 != 4", "expected 1 but got 2" */
    "\\b(?:results?|outputs?|arrays?|matrices|values|images) (?:differ|are different|disagree)\\b",
    "\\b(?:differs?|discrepancy(?: found)?|difference found) at " PLACE "\\b",
    ": [-(\\d., ]{0,40}\\d\\)? != \\(?-?\\d", "\\bexpected\\b.{1,40}\\bbut (?:got|was|found)\\b",
    /* "error" as a message, and not as a column's name */
    "^\\W*+errors?\\b(?!\\s*+[(|,]|\\s{2}|\\s*+$)|^\\W*+error(?:!*$|, [a-z]+ [a-z]+ )",
    "\\berr(?:or\\s*+[:!]|or @)|(?-i:(?<![A-Z])ERROR\\b(?!\\s{2}|\\s*+$)|^ERR:)",
    "\\berror (?:at|in|on|code|while|when|during|occurred|calling|opening|reading|\\d+ at)\\b",
    "\\b(?:cuda|cublas|cufft|curand|cudnn|cusparse|cusolver|nccl|hip|mpi|api|gpu|kernel|launch|"
    "runtime|allocation|malloc|memcpy|access|execution|verification|returned)[ _]?error\\b",
    /* a count of errors */
    "(?<![\\w.])(?:" NOT_ZERO " " FEW_WORDS "(?:errors\\b|error\\(s\\))|1 error\\b)",
    "\\b(?:errors|error count)[ a-z]{0,12}[:=]\\s*+" NOT_ZERO "\\b(?!\\.\\d)",
    /* work that could not start, unless the program carries on without it */
    "^(?!.{0,200}\\b(?:warning|using|falling back|instead)\\b).{0,200}?"
    "\\b(?:could ?not|couldn't|can ?not|can't|unable to) (?:open|read|load|allocate)\\b",
    /* what shells and runtimes say, and crosses */
    "\\bsegmentation fault\\b|\\bcore dumped\\b|\\bterminate called\\b|\\bGPUassert\\b",
    "\\bTraceback \\(most recent|\xe2\x9d\x8c|\xe2\x9c\x97",
    /* CUDA's own names and words for its errors */
    "(?-i:\\bcudaError(?!NotReady)[A-Z]\\w+|\\bCUDA_ERROR_\\w+|\\bCU[A-Z]+_STATUS_(?!SUCCESS)\\w+)",
    "\\billegal (?:memory access|instruction|address)|\\bmisaligned address\\b|\\bout of memory\\b",
    "\\binvalid (?:configuration argument|argument|device (?:function|ordinal|symbol|pointer)|"
    "resource handle|pitch argument|program counter)\\b",
    "\\bno CUDA[- ](?:capable )?devices?\\b|\\bno kernel image\\b|\\bdriver version is insufficient",
    "\\btoo many (?:resources requested|blocks in cooperative)|\\bdevice-side assert",
    "\\blaunch timed out\\b|\\binitialization error\\b|\\bunknown error\\b|\\bunsupported toolchain\\b",
    "\\bbusy or unavailable\\b|\\bstub library\\b|\\boperation not (?:supported|permitted)\\b",
    NULL};

/* Searched before anything is blanked, which would take the label away. */
static const char *const unmeasurable_errors[] = {
    "\\b(?:error|diff(?:erence)?)\\b[^:=,;]{0,40}[:=]\\s*+-?(?:nan|inf)\\b",
    /* nan or inf beside the number that was expected */
    "\\b(?:nan|inf)\\b[^\\d]{0,12}\\b(?:expected|should be)\\b[ a-z]{0,16}[:=]?\\s*+-?\\d",
    "\\bexpected\\b[ a-z:=-]{0,18}\\d\\S{0,24}+ (?:but )?(?:got|actual)\\W{1,4}(?:nan|inf)\\b",
    NULL};

/* Every failure holds one of these, and most output holds none. */
static const char *const hints[] = {
    "err|fail|match|correct|wrong|fatal|abort|success|not |n't|differ|disagree|discrep|false",
    "\\bno\\b|nan|inf\\b|!=|expected|unable|fault|dumped|terminate|assert|traceback|\xe2[\x9c\x9d]",
    "_STATUS_|illegal|misalig|out of|invalid|insuffic|too many|timed out|unsupported|unavailable",
    "stub", NULL};

#define NEEDS "\\b(?:requires?|needs?)\\b[^.\\n]{0,40}?"
#define SEVERAL "\\b(?:two|[2-9]|multiple|more than one|a second)\\b"

static const char *const hardware_needs[] = {
    /* "needs two GPUs", "requires compute capability 9.0", "2 devices are required" */
    (NEEDS SEVERAL "[^.\\n]{0,24}?\\b(?:GPU|device)s?\\b"),
    (NEEDS "\\b(?:compute capability|SM)[ _]?(?:>= ?|of )?\\d"),
    "\\b(?:two|[2-9]) (?:or more )?(?:GPU|device)s\\b[^\\n]{0,60}\\brequired\\b",
    /* "the device does not support graphs, exiting" */
    "(?:\\bnot|n't) support[^\\n]{0,80}\\b(?:skipping|exiting)\\b",
    "\\b(?:skipping|exiting)\\b[^\\n]{0,80}(?:\\bnot|n't) support", NULL};

/* Compiles the alternatives on the first call. */
static GRegex *any_of(GRegex **slot, const char *const *alternatives) {
    if (g_once_init_enter(slot)) {
        g_autofree char *pattern = g_strjoinv("|", (char **)alternatives);
        g_autoptr(GError) error = NULL;
        GRegex *regex =
            g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, &error);
        g_assert_no_error(error);
        g_once_init_leave(slot, regex);
    }
    return *slot;
}

/* The start of the line of the first match at or after `from`, which starts a line. */
static const char *find_line(GRegex *regex, const char *from, const char *end) {
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (!g_regex_match_full(regex, from, end - from, 0, 0, &match, NULL))
        return NULL;
    g_match_info_fetch_pos(match, 0, &start, NULL);
    const char *newline = memrchr(from, '\n', (size_t)start);
    return newline ? newline + 1 : from;
}

static bool tells_of_failure(char *line, const GPtrArray *ignore, const GPtrArray *expected) {
    static GRegex *unmeasurable, *blank, *failure;
    size_t length = strlen(line);
    EACH (Pattern, pattern, expected)
        if (pattern_find(pattern, line, length, &(size_t){0}, &(size_t){0}))
            return false;
    patterns_overwrite(ignore, line, length);
    if (g_regex_match(any_of(&unmeasurable, unmeasurable_errors), line, 0, NULL))
        return true;
    g_autofree char *rest =
        g_regex_replace_literal(any_of(&blank, harmless), line, (gssize)length, 0, " ~ ", 0, NULL);
    return g_regex_match(any_of(&failure, failures), rest ? rest : line, 0, NULL);
}

const char *find_failure(const char *text, const Rules *rules) {
    static GRegex *hint;
    g_autoptr(GPtrArray) ignore = patterns_new(rules->ignore);
    g_autoptr(GPtrArray) expected = patterns_new(rules->expect_text);
    const char *end = text + strlen(text);
    for (const char *at = text; at < end && (at = find_line(any_of(&hint, hints), at, end));) {
        size_t length = (size_t)(strchrnul(at, '\n') - at);
        g_autofree char *line = g_strndup(at, length);
        if (tells_of_failure(line, ignore, expected))
            return at;
        at += length + 1;
    }
    return NULL;
}

const char *find_waiver(const char *text) {
    static GRegex *waiver;
    return find_line(text_regex(&waiver, "(?i)\\bwaiv(?:ing|ed)\\b"), text, text + strlen(text));
}

const char *find_usage(const char *text) {
    static GRegex *usage;
    return find_line(text_regex(&usage, "(?im)^\\W{0,4}usage\\s?:(?! *\\d)"), text,
                     text + strlen(text));
}

const char *find_hardware_need(const char *text) {
    static GRegex *need;
    return find_line(any_of(&need, hardware_needs), text, text + strlen(text));
}

const char *find_success(const char *text) {
    static GRegex *success;
    return find_line(text_regex(&success, "(?i)\\b(?:pass(?:ed)?|success\\w*|correct|match)\\b"),
                     text, text + strlen(text));
}
