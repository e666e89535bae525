#include "drift/text/ambient_forms.h"

#include "drift/text/ambient.h"

#define START "(?<![\\w.])"
#define NUMBER "\\d{1,12}(?:,\\d{3}){0,3}(?:\\.\\d{1,9})?(?:e[-+]?\\d{1,2})?(?!\\d|\\.\\d)"
/* From a label to its value: "(MHz): ", " is ", "\": ". */
#define LINK "(?: ?[(\\[][^)\\]\\d]{1,8}[)\\]])?(?: is| of| at)?[\"' \\t:=.]{1,40}\\K"
#define WORD(words) "(?<![a-z])(?:" words ")(?![a-z])"

#define YEAR "20[2-9]\\d"
#define MM "(?:0[1-9]|1[0-2])"
#define DD "(?:0[1-9]|[12]\\d|3[01])"
#define DAY "(?:[0-2]?\\d|3[01])(?:st|nd|rd|th)?(?!\\d)"
#define MONTH                                                                                      \
    "(?-i:(?=[A-Z]))" WORD("jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|"     \
                           "aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?")
/* In the languages of western Europe. */
#define ANY_MONTH                                                                                  \
    "(?:jan|ene|gen|f[e\\x{e9}][bv]|m[a\\x{e4}]r|a[bpv]r|ma[agiy]|mei|ju[iln]|giu|lug|a(?:ug|go|o\\x{fb})|se[pt]|o[cktu]t|nov|d[ei\\x{e9}][cz])\\p{L}{0,7}\\.?"
#define ANY_WEEKDAY                                                                                \
    "(?:\\p{L}{2,7}(?:day|d[i\\x{ec}]|[dt]ag|[cnv]es|[lt]es|woch|manche)|s\\x{e1}bado|domingo|sabato|domenica)"
#define AND_CLOCK "(?:[T_ -]?[0-2]\\d[-:_.h]?[0-5]\\d(?:[-:_.m]?[0-5]\\d)?)?(?!\\d|\\.\\d)"
#define SAYS_DATE WORD("dated?|today|day|stamp|timestamp|run|built|started|generated")

#define LONG_UNIT "(?:(?-i:[dhm])|days?|hrs?|hours?|mins?|minutes?)"
#define SHORT_UNIT "(?:(?:[nm]|u|\\x{b5}|\\x{3bc})?s(?:ecs?)?|(?:nano|micro|milli)?seconds?)"
#define SAYS_TIME                                                                                  \
    "\\x01|\\d:\\d\\d<|time|" WORD("took|elapsed|eta|remaining|left|in|at|after|wall|real|total|"  \
                                   "duration|up|started|finished|today|date|now|utc|[ap]m")
#define PREFIX "(?-i:[kKMGTP]i?)"

#define PART "gpu\\d{0,2}|cpu|device|card|board|core|die|chip|sm|mem|memory|graphics|hbm|vram"
#define SENSOR                                                                                     \
    WORD("temp|temperature|hotspot|junction|power|draw|energy|voltage|clocks?|freq|frequency")
#define SENSOR_DETAIL                                                                              \
    "(?:[ ._](?:" PART "|draw|usage|used|consumed|rate|speed|current|c|w|mw|mhz|khz)){0,2}"
#define USAGE WORD("free|avail|available|memfree|memavailable|used|in use|usage|rss|vmrss|resident")
#define USAGE_DETAIL "(?:[ _](?:" PART "|ram|disk|space|host|global|set|size)){0,3}"
#define HOST WORD("host ?name|node ?name|(?:machine|computer|server|user) ?name|machine|user|host")
#define BRAND WORD("nvidia|tesla|geforce|quadro")
#define MODEL "(?-i:(?: (?:GeForce|RTX|GTX|TITAN)){0,2} [A-Z]{0,3}\\d[\\w-]{0,20})"
#define EDITION "(?-i: (?:\\d{1,3}GB|HBM\\w{1,2}|PCIe|SXM\\d?|NVL|Ti|SUPER|Ada|Laptop GPU)\\b)"
#define BYTES "(?: ?(?:" PREFIX "B?|B|bytes)(?![a-z])| ?%)"
#define NAME "(?!(?:pass|fail|true|false|ok|yes|no|nan|inf)(?:ed)?\\b)[a-z][\\w.@-]{1,63}"
#define NUMBERED_NAME "(?=[a-z][a-z_.-]{0,40}\\d|[a-z-]{1,40}\\.[a-z]{1,20}\\.[a-z])" NAME
#define NO_HOST "nvidia|(?:[gc]pu|sm_?|cuda|device|stream|block|thread|u?int|float|b?fp?)\\d\\d?\\b"
#define JOB_VARIABLE                                                                                            \
    "\\b(?:nodelist(?=\\W{1,20}[a-z][a-z-]{0,40}\\[?\\d\\d)|(?-i:(?:SLURMD?|PBS|LSB|SGE)_(?:[A-Z]{1,12}_){0,2}" \
    "(?:(?:JOB|STEP)_?(?:ID|GPUS)|NODE(?:LIST|NAME|FILE)|HOSTS?|PID)|"                                          \
    "(?:CUDA|NVIDIA)_VISIBLE_DEVICES|MASTER_ADDR))"
#define NODE_LIST "[\\w/][\\w./-]{0,80}+(?:\\[[\\d,-]{1,80}\\]|,\\w[\\w.-]{0,60}+){0,16}"
/* Drawn at random: a letter follows a digit, or the case changes twice. "640x480" is a size. */
#define RANDOM_NAME                                                                                \
    "(?!\\d{1,5}x\\d)(?=[a-z\\d]{0,10}(?:\\d[a-z]|(?-i:[A-Z][a-z]{1,4}[A-Z]|[a-z][A-Z]{2})))"      \
    "[a-z\\d]{6,12}(?![a-z\\d])"

/* A match is the ambient stretch; what comes before a \K only leads to it. Letter case doesn't
 * count. Where rows overlap, the earlier one holds. */
static const struct {
    Ambient kind;
    const char *form;
    const char *needs; /* somewhere in the line; or NULL */
} forms[] = {
    /* 61.10s (0:01:01), as pytest has it from a minute on */
    {AMBIENT_DURATION, " in \\K" NUMBER "s \\(\\d{1,2}(?::\\d\\d){2}\\)", NULL},

    /* timeout 500 ms: a setting */
    {AMBIENT_NONE,
     WORD("timeout|sleep|sleeping|dt|timestep|interval|limit|budget|simulated time|theoretical|"
          "deadline") "(?:(?! in )[^\\d,;|]){1,16}\\K" NUMBER,
     NULL},

    /* 3.5 m/s: a simulation's speed */
    {AMBIENT_NONE, START NUMBER " ?(?-i:[kcm]?m|ft|rad|deg)/s", NULL},

    /* /tmp/tmpa81_kq0z and tmp.Zk3PqL0aXe, as tempfile and mktemp name them */
    {AMBIENT_MACHINE, "(?-i:/tmp\\K[a-z\\d_]{8}|\\btmp\\.\\K[A-Za-z\\d]{10})\\b", NULL},
    /* /tmp/build-x4Tq9b, runs/20261225_030001-k2v9x0qa */
    {AMBIENT_MACHINE, "/[\\w.-]{0,60}[-_.]\\K" RANDOM_NAME,
     "/te?mp/|/[\\w.-]{0,40}(?:\\x01|" YEAR MM DD ")"},
    /* 0000:3B:00.0, a card's place on the bus */
    {AMBIENT_MACHINE, START "0000(?:[\\da-f]{4})?:[\\da-f]{2}:[01][\\da-f]\\.[0-7]\\b", NULL},

    /* The end of 2026-12-25T03-00-01 */
    {AMBIENT_DATE, "\\x01\\K[T_-][0-2]\\d[-:_.h]?[0-5]\\d(?:[-:_.m]?[0-5]\\d)?(?!\\d)", NULL},
    /* out_20261225.csv, 20261225-0300, 25122026 */
    {AMBIENT_DATE, "(?<![\\d.])(?:" YEAR MM DD "|(?:" DD MM "|" MM DD ")" YEAR ")" AND_CLOCK, NULL},
    /* 2026_12_25, 25-12-2026, 12/25/26 */
    {AMBIENT_DATE,
     "(?<![\\d.])(?:" YEAR "[-/._]\\d\\d?[-/._]\\d\\d?|\\d\\d?[-/._]\\d\\d?[-/._]" YEAR "|" DAY
     "/" DAY "/[2-9]\\d|" DD "[-.]" MM "[-.][2-9]\\d|" MM "-" DD "-[2-9]\\d|[2-9]\\d-" MM "-" DD
     ")" AND_CLOCK,
     NULL},
    /* date: 261225, today is 12/25 */
    {AMBIENT_DATE, "(?<![\\d.])(?:[2-9]\\d" MM DD "|" DAY "/" DAY ")(?!\\d|\\.\\d)", SAYS_DATE},
    /* log_261225.txt */
    {AMBIENT_DATE, "[a-z][_-]\\K[2-9]\\d" MM DD AND_CLOCK, NULL},
    /* 25th of December, 25-Dec-26, 2026-Dec-25 */
    {AMBIENT_DATE,
     "(?<![\\d.])(?:" YEAR "[ -]?" MONTH "[ -]?" DAY "|" DAY "[ ./-]{0,2}(?:of )?" MONTH
     "(?:,?[ /-]?" YEAR "|[/-]\\d\\d)?)",
     NULL},
    /* December 25th, 2026 */
    {AMBIENT_DATE, MONTH "[ ._-]{0,2}" DAY "(?:,?[ _-]" YEAR ")?" AND_CLOCK, NULL},
    /* 25 dec 2026, Freitag, 25. Dezember 2026, and the Chinese, Japanese and Korean way */
    {AMBIENT_DATE,
     START "(?:" ANY_WEEKDAY ",? )?(?:" DAY "(?:\\.? | de |-)" ANY_MONTH "(?: de |[ -])|" ANY_MONTH
           " " DAY ",? )" YEAR,
     NULL},
    {AMBIENT_DATE, YEAR "[^\\x00-\\x7f] ?\\d\\d?[^\\x00-\\x7f] ?\\d\\d?", NULL},
    /* I1225 03:00:01, as glog has it */
    {AMBIENT_DATE, "^[IWEF]\\K" MM DD "(?= \\x01)", NULL},
    /* today: 25.12., unix time 1798167601 */
    {AMBIENT_MOMENT, WORD("today|date") LINK "\\d[\\d./-]{2,16}+(?! ?\\p{L}{3})", NULL},
    {AMBIENT_MOMENT, START "(?:1[7-9]|2[01])\\d{8}(?:\\d{3}){0,3}(?:\\.\\d{1,9})?\\b",
     "time|" WORD("unix|now|date|ts|seed|started|(?:run|session)[ _]?id")},
    /* Friday */
    {AMBIENT_MOMENT,
     "(?-i:(?=[A-Z]))" WORD("(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"),
     NULL},
    /* December 2026, 2026-W52, (c) 2026, day of year: 359 */
    {AMBIENT_MOMENT, MONTH ",? " YEAR "|" START YEAR "-(?:W\\d\\d(?:-\\d)?|" MM ")\\b", NULL},
    {AMBIENT_MOMENT, START YEAR "\\b(?!\\.\\d)", "\\(c\\)|" WORD("copyright|year|today|date")},
    {AMBIENT_MOMENT, WORD("week|day|day of (?:the )?year") LINK "\\d{1,3}\\b", YEAR "|today|year"},
    /* 03:00:01 CET, 03:00:01+01:00, 3:00 PM */
    {AMBIENT_MOMENT, "\\x01 ?\\K(?:(?-i:[A-Z]{1,3}T|UTC)\\b|[-+][01]\\d:?[03]0\\b)", NULL},
    {AMBIENT_MOMENT, START "[01]?\\d(?::[0-5]\\d){1,2} ?[ap]m\\b", NULL},

    /* uptime 3 days, 4:02 */
    {AMBIENT_MACHINE, WORD("uptime") LINK "\\d[^|;]{0,40}", NULL},
    /* up 3 days, 4:02, 2 users, as the uptime command has it */
    {AMBIENT_MACHINE, "\\bup {1,2}\\K\\d[^|;]{0,40}?(?=, {1,2}load av)", NULL},
    /* (up 19 days) */
    {AMBIENT_MACHINE, "[(,] ?up \\K\\d{1,4} days?\\b", NULL},
    /* 1m 00s, 1 hour and 2 minutes */
    {AMBIENT_DURATION,
     START "(?:" NUMBER " ?" LONG_UNIT "(?:,? (?:and )?|:)?){1,3}" NUMBER " ?(?:" SHORT_UNIT
           "|" LONG_UNIT ")\\b(?![/^]| ?=)",
     NULL},
    /* PT1M0.2S, less than a second */
    {AMBIENT_DURATION, START "(?-i:PT(?:" NUMBER "[HMS]){1,3})\\b", NULL},
    {AMBIENT_DURATION,
     "(?:\\b(?:less than|under|about) (?:an?|one|1)|< ?1) ?(?:" SHORT_UNIT "|minute|hour)\\b",
     NULL},
    /* 0:00:13, eta 01:02 */
    {AMBIENT_DURATION, "(?<![\\w.:])\\d{1,3}(?::[0-5]\\d){2}(?:\\.\\d{1,9})?(?![\\d:])", NULL},
    {AMBIENT_DURATION, "(?<![\\w.:])\\d{1,3}:[0-5]\\d(?:\\.\\d{1,9})?(?![\\d:])", SAYS_TIME},
    {AMBIENT_DURATION, "^\\[\\K\\d\\d:[0-5]\\d(?=\\])", NULL},
    /* 1.2it/s, 1.2s/it */
    {AMBIENT_RATE, START NUMBER " ?(?:(?:it|step|batch)/s|m?s/(?:it|step|batch))\\b", NULL},
    /* 1s 20ms, 59.6s, 1.0 min; but not "max 9 min 3" or "t=0.5 s=3" */
    {AMBIENT_DURATION,
     START "(?:\\d\\d? ?s )?" NUMBER "(?: ?(?!s ?=)" SHORT_UNIT "|(?-i:[hm])| ?(?:hrs?|hours?|"
           "minutes?|mins?(?![ :=]{1,3}-?\\d)))\\b(?![-^]|/s)",
     NULL},
    /* elapsed: 59.6 */
    {AMBIENT_DURATION, WORD("elapsed|took|eta") LINK NUMBER, NULL},
    /* 999 MB/s, 1.0 TFLOPS, throughput: 1.2k. The unit is compared, less its prefix. */
    {AMBIENT_RATE,
     START NUMBER " ?(?:" PREFIX "|thousand|[mb]illion)?(?= ?(?:[a-z]{0,12}(?: ?/ ?| per )"
                  "s(?:ec|econd)?|(?:fl)?ops|flop|[bfu]ps)\\b)",
     NULL},
    {AMBIENT_RATE, WORD("throughput|bandwidth|flops|per_sec(?:ond)?") LINK NUMBER PREFIX "?", NULL},

    /* 71.3 W, 1980 MHz */
    {AMBIENT_SENSOR, START NUMBER " ?(?:(?-i:[mk]?W|mV)|watts?|[kmg]hz|rpm)\\b(?! ?[=\\[])", NULL},
    {AMBIENT_SENSOR, START NUMBER " ?(?:(?-i:[mk]?J|V)|joules|k?wh)\\b",
     WORD(PART "|nvml|consumed|consumption|used")},
    /* power_w=71, sm_mhz=1980, GPU at 41 degrees */
    {AMBIENT_SENSOR, "(?:(?:power|draw)_(?:m?w|watts)|_[km]hz)" LINK NUMBER, NULL},
    {AMBIENT_SENSOR, START "\\d\\d(?= ?(?:deg(?:rees)?\\b|\\x{b0}))",
     WORD("gpu|card|temp|temperature")},
    /* 41 C, 41.5°C, GPU temp: 41 */
    {AMBIENT_SENSOR,
     START "\\d{2,3}(?:\\.\\d\\d?)?(?= ?(?:\\x{b0}|deg(?:rees)? ?)(?:[CF]|celsius)\\b)", NULL},
    {AMBIENT_SENSOR, START "\\d{2,3}(?:\\.\\d\\d?)?(?= ?(?:(?-i:C)|celsius)\\b(?! ?[=:\\[]))",
     NULL},
    {AMBIENT_SENSOR, WORD("temp|temperature") "(?:[._](?:gpu|c))?" LINK "\\d\\d(?!\\d|\\.\\d)",
     NULL},
    {AMBIENT_SENSOR, SENSOR SENSOR_DETAIL LINK NUMBER, WORD(PART "|nvml|draw|[kmg]hz")},

    /* fan 30%, load average: 0.52, 0.58, 0.59 */
    {AMBIENT_MACHINE,
     WORD("fan(?: speed)?|util|utili[sz]ation(?:\\.gpu|\\.memory)?|(?:" PART
          ") (?:load|usage|busy)") LINK NUMBER,
     WORD("fan|util|" PART)},
    {AMBIENT_MACHINE, WORD("load ?(?:average|avg)s?") LINK NUMBER "(?:,? " NUMBER "){0,2}", NULL},
    {AMBIENT_MACHINE, START NUMBER "(?= ?%)", "\\d ?(?-i:C)\\b.{0,80}\\d ?(?-i:W)\\b"},
    /* pstate P0 */
    {AMBIENT_MACHINE, "\\b(?-i:P)\\d\\d?\\b", WORD("p-?state|perf|performance|mhz") "|\\dW\\b"},
    /* throttle reasons: none, PCIe link: Gen5 x16 */
    {AMBIENT_MACHINE,
     WORD(
         "throttl(?:ed?|ing)(?:[ _]reasons?)?|pcie[ _](?:link|gen|width)") "[\"' ]{0,20}[:=] {0,20}\\K[^,;|]{1,60}",
     NULL},
    /* 1.2 GiB free, memory in use: 512 MB, 512MiB / 81559MiB */
    {AMBIENT_MACHINE, USAGE USAGE_DETAIL LINK NUMBER BYTES, NULL},
    {AMBIENT_MACHINE,
     START NUMBER BYTES "(?= (?:of [\\w. ]{1,16} )?(?:free|available|used|in use)\\b(?! ?[:=]))",
     NULL},
    {AMBIENT_MACHINE, START NUMBER BYTES "?(?= ?(?:/|of) ?" NUMBER " ?" PREFIX "B)",
     WORD(PART "|ram|free|used") "|\\dW\\b"},
    /* disk space left: 212G, 9.7 GiB to spare */
    {AMBIENT_MACHINE, WORD("disk space(?: left| free)?") LINK NUMBER "(?:" BYTES "|" PREFIX ")",
     NULL},
    {AMBIENT_MACHINE, START NUMBER " ?(?-i:[MGT]i?B?)(?= (?:to spare|(?:left|free) on disk)\\b)",
     NULL},
    /* hostname: ada, running on node17, pid 4021 */
    {AMBIENT_MACHINE, HOST "[\"' ]{0,20}[:=][\"' ]{0,20}\\K" NAME, NULL},
    {AMBIENT_MACHINE,
     WORD("on|hello from|host|node|server|machine|(?:gpu|device|card) name") LINK "(?!" NO_HOST
                                                                                  ")" NUMBERED_NAME,
     NULL},
    {AMBIENT_MACHINE,
     "(?:@|\\[)\\K(?=[\\w-]{0,20}(?:node|dgx|gpu-|compute-|worker-))" NUMBERED_NAME, NULL},
    {AMBIENT_MACHINE, "(?:\\bon (?:host|node|machine)|^(?:hostname|machine)(?= \\S+$)) \\K" NAME,
     NULL},
    /* SLURM_NODELIST=gpu-a-[014-015], and what else a scheduler chooses for a job */
    {AMBIENT_MACHINE, JOB_VARIABLE "[\"' ]{0,20}[:=][\"' ]{0,20}\\K" NODE_LIST, NULL},
    /* "worker": "runner-8f2c", pod train-7d9f */
    {AMBIENT_MACHINE,
     WORD("worker|runner|pod|container") LINK
     "(?![\\w-]{0,40}\\dx\\d)(?=[a-z]{2,20}-[a-z\\d-]{0,20}(?:\\d[a-z]|[a-z]\\d))" NAME,
     NULL},
    /* Hello from mira@kepler */
    {AMBIENT_MACHINE, WORD("from|on|as|by") " \\K[a-z][\\w.-]{1,31}@(?!\\d)[\\w.-]{2,63}", NULL},
    /* me@ada:~, as a prompt has it; and the lines of uname and of NCCL's tests */
    {AMBIENT_MACHINE, START NAME "(?<=\\w)(?=:[~/])", "\\w@\\w"},
    {AMBIENT_MACHINE, "\\bLinux (?:" NAME " )?\\d\\d?\\.\\d\\d?\\.\\d[\\w.+-]{0,60}", NULL},
    {AMBIENT_MACHINE, "\\bon {1,20}\\K" NAME " device {1,3}\\d\\d? \\[[\\dxa-f:.]{4,16}\\]", NULL},
    {AMBIENT_MACHINE, WORD("serial") LINK "\\d{13}\\b", WORD(PART)},
    {AMBIENT_MACHINE,
     WORD("pid|job[ _]?id|slurm job|serial(?: number| no)|driver(?: version)?|vbios(?: version)?")
         LINK "\\d[\\w.-]{0,40}",
     NULL},
    /* Job 4423981, which is too large a number for one of a lesson's own jobs */
    {AMBIENT_MACHINE, "(?:^\\W{0,4}|\\b(?:batch|pbs|lsf) )job #?\\K\\d{5,12}\\b(?![.,]\\d)", NULL},
    /* /scratch/ada/4423981, a job's own folder */
    {AMBIENT_MACHINE,
     "/(?:scratch|te?mp|local)/(?:[\\w.-]{1,40}/)?(?:job[_.-]?|slurm[_.-]?|pbs\\.)?\\K\\d{5,12}(?![\\w.-])",
     NULL},
    /* ip-10-0-3-41, as a cloud names a machine */
    {AMBIENT_MACHINE, START "ip(?:-\\d{1,3}){4}\\b", NULL},
    /* port 41877, from the range in which Linux picks a free one */
    {AMBIENT_MACHINE, "(?:" WORD("port") LINK "|(?:localhost|127\\.0\\.0\\.1):\\K)[3-6]\\d{4}\\b",
     NULL},
    {AMBIENT_MACHINE, WORD("uuid") LINK "[\\da-f-]{32,36}", NULL},
    {AMBIENT_MACHINE, "\\b(?:GPU|MIG)-\\K[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}\\b", NULL},
    /* AMD EPYC 7763 64-Core Processor, NVIDIA H100 80GB HBM3 */
    {AMBIENT_MACHINE, "\\b(?:AMD|Intel)(?:\\(R\\))? (?:EPYC|Ryzen|Xeon|Core)[^,;|:]{0,60}", NULL},
    {AMBIENT_MACHINE, BRAND MODEL EDITION "{0,3}", NULL},
};

enum { FORMS = G_N_ELEMENTS(forms), CLAIMED = 0x80 };

typedef struct {
    Pattern *any; /* most lines have no form, and one search tells so */
    Pattern *form[FORMS], *needs[FORMS];
} Patterns;

static Pattern *compile(const char *expression) {
    g_autofree char *caseless = g_strconcat("(?i)", expression, NULL);
    g_autoptr(GError) error = NULL;
    Pattern *pattern = pattern_new(caseless, &error);
    g_assert_no_error(error);
    pattern_optimize(pattern);
    return pattern;
}

static const Patterns *patterns(void) {
    static Patterns all;
    if (all.any)
        return &all;
    g_autoptr(GString) any = g_string_new(NULL);
    for (guint i = 0; i < FORMS; i++) {
        all.form[i] = compile(forms[i].form);
        all.needs[i] = forms[i].needs ? compile(forms[i].needs) : NULL;
        g_string_append_printf(any, "%s(?:%s)", i ? "|" : "", forms[i].form);
    }
    all.any = compile(any->str);
    return &all;
}

static bool matches(Pattern *pattern, const char *text, guint length) {
    return pattern_find(pattern, text, length, &(size_t){0}, &(size_t){0});
}

guint8 *ambient_forms_find(const char *text, guint length) {
    const Patterns *all = patterns();
    if (!matches(all->any, text, length))
        return NULL;
    guint8 *kinds = g_malloc0(length);
    for (guint i = 0; i < FORMS; i++) {
        if (all->needs[i] && !matches(all->needs[i], text, length))
            continue;
        for (size_t start = 0, end = 0; pattern_find(all->form[i], text, length, &start, &end);
             start = end)
            for (size_t at = start; at < end && !kinds[at]; at++)
                kinds[at] = CLAIMED | forms[i].kind;
    }
    for (guint at = 0; at < length; at++)
        kinds[at] &= ~CLAIMED;
    return kinds;
}
