#include "drift/phrases.h"

#include "base/each.h"
#include "base/pattern.h"
#include "base/text.h"
#include "drift/page.h"

#include <string.h>

#define ZERO "(?:0+(?:\\.0+)?(?![.,]?\\d|x)|zero\\b|none\\b|no\\b|false\\b)"
#define NOT_ZERO "0*[1-9]\\d*"
#define BAD "(?:errors?|fail(?:ed|ures?|s|ing)?|mismatch(?:es|ed|ing)?|incorrect|wrong)"
#define FEW_WORDS "(?:[a-z]+ ){0,2}"
#define SIZE_OF_ERROR                                                                              \
    "(?:max(?:imum)?|min(?:imum)?|mean|avg|average|rms|l1|l2|linf|rel(?:ative)?|abs(?:olute)?|"    \
    "squared?|norm|total|residual|rounding|estimated?|standard|std|approx(?:imation|imate)?|"      \
    "numerical|final|training|test|validation|quanti[sz]ation|reconstruction|truncation)"

/* Blanked before a line is searched: counts of zero, sizes of errors, and talk about failing. */
static const char harmless_pattern[] =
    "(?i)\\\\x[0-9a-f]{2}"
    "|(?<![\\w.#\\[-])(?<!test |case |kernel |index |element |device |gpu |block |thread |step |"
    "row |iteration |run |rank |stream )"
    "(?:0|0\\.0+%?|0%|zero|no|without|without any|not any) (?:of \\d+ )?" FEW_WORDS BAD "\\b"
    "(?: or " BAD "\\b)?"
    "|(?:cuda |last )?(?:errors?|status)(?: (?:code|string|message))?\\s*[:=]\\s*\\(?"
    "(?:no error|none|cudaSuccess|success)"
    "|\\b" BAD "\\b[ a-z_()]{0,24}[:=]\\s*" ZERO
    "(?=\\s*(?:$|[,;|/%()]|\\.(?!\\d)|of\\b|out\\b|\\w+\\s*[:=]))"
    "|^\\W*" BAD "\\s+0\\s*$"
    "|\\b" SIZE_OF_ERROR "[ ._-]{1,2}(?:(?:abs|rel)[a-z]*\\.? )?errors?\\b"
    "(?=[^:=]{0,40}[:=]?\\s*[-+]?\\.?\\d)(?!s\\b)(?<!total errors)"
    "|\\berrors? (?:rate|bounds?|tolerance|threshold|norm|margin|analysis|checking|handling|"
    "correction|estimate|function|bars?)\\b"
    "|\\berror\\s*[:=]\\s*[-+]?\\d+(?:\\.\\d+(?:e[-+]?\\d+)?|e[-+]?\\d+|(?= ulps?\\b))"
    "|\\b(?:will|would|should|may|might|can|could|must|to|never|not|n't|if (?:\\w+ ){0,3}\\w+) "
    "(?:be )?(?:fails?|wrong|incorrect)\\b"
    "|\\b(?:failed|fails|failure) as expected\\b|\\bexpected (?:failure|to fail)s?\\b"
    "|\\bfail[- ]?(?:safe|fast|over)\\b|\\bpass/fail\\b|\\bfailure rate\\b"
    "|\\bcheck(?:ing)? for " BAD "\\b";

/* Matched in any letter case, except inside (?-i:). */
static const char failure_pattern[] =
    "(?i)(?<![a-z])(?:fail(?:ed|ures?|s)?|mismatch(?:es|ed)?|incorrect(?:ly)?|wrong|fatal|"
    "abort(?:ed|ing)|unsuccessful)(?![a-z])"
    "|(?:\\bnot|n't) (?:match(?:ing|ed)?|agree|correct|equal|pass(?:ed)?|ok|verified|the same)\\b"
    "|\\b(?:results?|outputs?|arrays?|matrices|values) (?:differ|are different|disagree)\\b"
    "|\\b(?:match(?:es|ed|ing)?|correct(?:ness)?|equal|verified|verification|valid|pass(?:ed)?|"
    "success(?:ful)?|ok|sorted)\\b[ a-z]{0,24}(?:[:=]|\\?:?)\\s*(?:false|no)\\b(?! [a-z])"
    "|^\\W*errors?\\b(?!\\s*[(|,]|\\s{2}|\\s*$)|^\\W*error!*$|\\berror\\s*[:!]|(?-i:\\bERROR\\b)(?!\\s{2}|\\s*$)"
    "|\\berror (?:at|in|on|code|while|when|during|occurred|\\d+ at)\\b"
    "|\\b(?:cuda|cublas|cufft|curand|cudnn|cusparse|cusolver|nccl|gpu|kernel|launch|runtime|"
    "allocation|malloc|memcpy)[ _]?error\\b"
    "|(?<![\\w.])" NOT_ZERO " " FEW_WORDS "(?-i:[Ee]rrors|ERRORS)\\b|(?<![\\w.])1 error\\b"
    "|\\b(?:errors|error count)[ a-z]{0,12}[:=]\\s*" NOT_ZERO "\\b(?!\\.\\d)"
    "|\\b(?:error|diff(?:erence)?)\\b[^:=]{0,40}[:=]\\s*-?(?:nan|inf)\\b"
    "|\\bsegmentation fault\\b|\\bcore dumped\\b|\\bterminate called\\b|\\bGPUassert\\b"
    "|\\bTraceback \\(most recent|\xe2\x9d\x8c|\xe2\x9c\x97"
    /* CUDA's own names and words for its errors */
    "|(?-i:\\bcudaError(?!NotReady)[A-Z]\\w+|\\bCUDA_ERROR_\\w+|\\bCU[A-Z]+_STATUS_(?!SUCCESS)\\w+)"
    "|\\billegal (?:memory access|instruction|address)|\\bmisaligned address\\b|\\bout of memory\\b"
    "|\\binvalid (?:configuration argument|argument|device (?:function|ordinal|symbol|pointer)|"
    "resource handle|pitch argument|program counter)\\b"
    "|\\bno CUDA[- ](?:capable )?devices?\\b|\\bno kernel image\\b|\\bdriver version is insufficient"
    "|\\btoo many (?:resources requested|blocks in cooperative)|\\bdevice-side assert"
    "|\\blaunch timed out\\b|\\binitialization error\\b|\\bunknown error\\b|\\bunsupported toolchain\\b"
    "|\\bbusy or unavailable\\b|\\bstub library\\b|\\boperation not (?:supported|permitted)\\b";

/* Every failure holds one of these, and most output holds none. */
static const char hint_pattern[] =
    "(?i)err|fail|match|correct|wrong|fatal|abort|success|not |n't|differ|disagree|false|\\bno\\b|"
    "nan|inf\\b|fault|dumped|terminate|assert|traceback|\xe2[\x9c\x9d]|_STATUS_|illegal|misalig|"
    "out of|invalid|insuffic|too many|timed out|unsupported|unavailable|stub";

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
    static GRegex *harmless, *failure;
    size_t length = strlen(line);
    EACH (Pattern, pattern, expected)
        if (pattern_find(pattern, line, length, &(size_t){0}, &(size_t){0}))
            return false;
    overwrite_ignored(line, length, ignore);
    g_autofree char *rest = g_regex_replace_literal(text_regex(&harmless, harmless_pattern), line,
                                                    (gssize)length, 0, " ~ ", 0, NULL);
    return g_regex_match(text_regex(&failure, failure_pattern), rest ? rest : line, 0, NULL);
}

const char *find_failure(const char *text, const Rules *rules) {
    static GRegex *hint;
    g_autoptr(GPtrArray) ignore = patterns_new(rules->ignore);
    g_autoptr(GPtrArray) expected = patterns_new(rules->expect_text);
    const char *end = text + strlen(text);
    for (const char *at = text;
         at < end && (at = find_line(text_regex(&hint, hint_pattern), at, end));) {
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
    static const char pattern[] =
        "(?i)\\b(?:requires?|needs?)\\b[^.\\n]{0,40}?(?:\\b(?:two|[2-9]|multiple|more than one|a second)"
        "\\b[^.\\n]{0,24}?\\b(?:GPU|device)s?\\b|\\b(?:compute capability|SM)[ _]?(?:>= ?|of )?\\d)"
        "|\\b(?:two|[2-9]) (?:or more )?(?:GPU|device)s\\b[^\\n]{0,60}\\brequired\\b";
    return find_line(text_regex(&need, pattern), text, text + strlen(text));
}
