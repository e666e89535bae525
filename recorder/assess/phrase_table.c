/* Every rule about a line's words. Rows apply from top to bottom, and the gravest meaning wins.
 *
 * A row is its meaning, its cues, its pattern and its examples (see phrases.h). Patterns keep
 * their repeats bounded or possessive, since one line may be megabytes long. Of a number with
 * several digits they may ask only whether it is zero, since lines of one shape share an answer. */
#include "assess/phrases.h"

/* The start of a line, of a field, or of a log's message. */
#define START "(?:^|; |\\] )[^\\w;\\]]{0,12}+"
/* What stands between a label and its value. */
#define IS "(?: ?+ ?+(?:[=-]{1,2}>|[:=?|]{1,2}+|\\.{2,80}+:?) *+|  )"
/* A value ends here, and is not the start of a sentence or a comparison. */
#define END                                                                                        \
    "(?= *+(?:$|[,;|/%()\\]}~>]|!(?!=)|\\.(?!\\d)|- |of \\d|out of\\b|ok\\b|pass|"                 \
    "\\w{1,24} *+[:=])|  )"
#define NOTHING "(?:0++(?:\\.0++)?+(?![.,]?\\d|x)|zero|none|no|false|null|n/a|-|\\[\\])"
#define SOME "0*+[1-9]\\d*+(?!\\.\\d|e[-+]?\\d)"
#define FRACTION "[-+]?\\d++(?:\\.\\d++(?:e[-+]?\\d++)?|e[-+]?\\d++)"
#define NONFINITE "(?:nans?|infs?|infinity|infinities|non-?finite)"
/* What can be counted, and should count zero. */
#define FAULTS                                                                                     \
    "(?:errors|failures|fails|mismatches|differences|diffs|discrepancies|violations|hazards|"      \
    "faults|problems|issues|leaks|races|(?:error|failure|mismatch)\\(e?s\\))"
#define FAULT                                                                                      \
    "(?:error|fail(?:ed|ure|ing)?|mismatch(?:ed|ing)?|incorrect|wrong|bad|invalid|"                \
    "corrupt(?:ed|ion)?|differ(?:s|ent|ing|ence)?|discrepancy|violation|overflow|underflow|"       \
    "race(?: condition)?|out.of.(?:bounds|range|tolerance|order)|timed out|aborted|crashed|"       \
    "skipped)"
#define FAULT_CUES                                                                                 \
    "err|fail|mismatch|incorrect|wrong|bad|invalid|corrupt|diff|discrep|violat|flow|race|"         \
    "out of|out-of|timed|abort|crash|skipped|hazard|fault|problem|issue|leak"
#define ITEMS                                                                                      \
    "(?:(?:tests?|checks?|cases?|assertions?|elements?|values?|entries|results?|outputs?|"         \
    "pixels?|rows?|items?|kernels?|runs?|samples?|bytes|cells|were|was|are|have|has) ){0,3}"
#define KINDS                                                                                      \
    "(?:(?:any|cuda|gpu|api|runtime|kernel|launch|memory|data|numerical|significant|further|"      \
    "test|validation|verification|such) ){0,2}"
/* In "GPU 0 errors", the zero says which GPU. */
#define NO_ORDINAL                                                                                 \
    "(?<![\\w.#=\\[-])(?<!gpu |device |rank |stream |block |thread |test |case |trial |"           \
    "batch |layer |row |index )"
#define NO_COUNT_FOLLOWS "(?! *+[:=] *+[1-9])"
#define NORM                                                                                       \
    "(?:max(?:imum)?|min(?:imum)?|mean|median|avg|average|worst|largest|rms|l1|l2|linf|"           \
    "rel(?:ative)?|abs(?:olute)?|squared?|norm|residual|round(?:ing|.?off|.?trip)|estimated?|"     \
    "standard|std|approx(?:imation|imate)?|quanti[sz]ation|reconstruction|truncation|"             \
    "discreti[sz]ation|interpolation|prediction|percent(?:age)?|ulp|fp\\d\\d|bf16)"
/* The label of a check that should hold. */
#define CHECK                                                                                      \
    "(?:match(?:es|ed|ing)?|correct(?:ness|ly)?|equal|identical|agrees?|all ?close|verified|"      \
    "verif(?:y|ication)|valid(?:ated|ation)?|pass(?:ed)?|success(?:ful)?|succeeded|ok|sorted|"     \
    "within tol(?:erance)?)"
/* Words that mostly mean trouble, and are too loose to fail a lesson. */
#define TROUBLE                                                                                    \
    "(?:miscompare[ds]?|erroneous(?:ly)?|deadlock(?:s|ed)?|(?:data )?race condition|data races?|"  \
    "overruns?|overflow(?:ed|s)|(?:stack|buffer|integer) overflow|leak(?:s|ed)?|hung|hangs|"       \
    "stuck|"                                                                                       \
    "regressions? (?:detected|found)|corrupt(?:ed|ion)?|clobbered|trashed|damaged|malformed|"      \
    "garbled|abnormal(?:ly)?|no good|limit exceeded|suspicious|implausible|nonsense|"              \
    "unacceptable|unrecoverable|uninitiali[sz]ed|oom|"                                             \
    "inconsisten(?:t|cy|cies)|unexpected(?:ly)?|broken|garbage(?! collect)|bogus|inaccurate|"      \
    "crash(?:ed|es)?|oops|nope|nok|tripped|refused|watchdog|(?:giving|gave) up|bailing|"           \
    "divi(?:de|sion) by zero|invalid(?! (?:pixels|points|entries|moves)\\b))"
#define TROUBLE_CUES                                                                               \
    "miscomp|erron|deadlock|race|overrun|overflow|leak|hung|hangs|stuck|regress|corrupt|clobber|"  \
    "abnormal|no good|exceeded|trash|damag|malform|garb|suspic|implaus|nonsense|unaccept|"         \
    "unrecov|uninit|oom|inconsist|"                                                                \
    "unexpect|broken|bogus|inaccur|crash|oops|nope|nok|tripped|refused|watchdog|ing up|gave up|"   \
    "bailing|by zero|invalid"
/* What a program checks. */
#define SUBJECT                                                                                    \
    "(?:results?|outputs?|answers?|(?:check)?sums?|totals?|kernels?|launch|checks?|tests?|"        \
    "tolerance|verification|validation|reference|hash|gradients?|solution)"
#define APPROVAL                                                                                   \
    "(?:ok|okay|pass|succe|true|yes|y\\b|good|fine|valid|verified|correct|match|equal|identical|"  \
    "same|agree|exact|bit|clean|healthy|done|complete|finish|converged|sorted|all\\b|within|"      \
    "on\\b|off\\b|enabled|disabled|none|skip|start|running|ready|active|idle|cpu|gpu|initiali|"    \
    "optimal|finite|stable|conserved|consistent|accept|close)"
/* The words that fail a lesson wherever no other row explains them. */
#define FAILURE                                                                                    \
    "(?:fail(?:ed|ures?|s)?|mismatch(?:es|ed)?|incorrect(?:ly)?|wrong|fatal|abort(?:ed|ing)|"      \
    "unsuccessful|faulty)(?![a-z])"
#define FAILURE_CUES "fail|mismatch|incorrect|wrong|fatal|abort|unsuccessful|faulty"
/* A zero that counts what follows it, or a denial. */
#define NOT_ONE "(?:(?:^\\W{0,4}|[,;:] )0|\\b(?:zero|no|none(?: of(?: the)?)?|neither(?: of the)?))"
/* What became of items that a program should have kept. */
#define ASTRAY "(?:missing|lost|misplaced|unmatched|unaccounted|out of (?:place|order))"
#define ASTRAY_CUES "missing|lost|misplaced|unmatched|unaccounted|out of"
/* The arguments of a call, or a remark. */
#define BRACKETED "(?: ?\\((?:[^()]|\\([^()]{0,60}+\\)){0,120}+\\))?"
/* Errors and failure in Spanish, Portuguese, French, Italian, German, Russian, Chinese, Japanese
 * and Korean. Letter case is ignored in ASCII only. */
#define FOREIGN_ERRORS                                                                             \
    "(?:\\b(?:errores|erros?|erreurs?|error[ei]|fehler|fallos?|falhas?)\\b|(?:é|É|"              \
    "\\be)checs?\\b|(?:о|О)шиб(?:ка|ки|ок)|ОШИБКА|错误|錯誤|エラー|오류)"
#define FOREIGN_FAILED                                                                             \
    "(?:\\b(?:fehlerhaft|incorrec?t[oae]s?|erra[dt][oa]s?|sbagliat[oaie]|falsche?[srn]?|"          \
    "fall(?:id[oa]s?|it[oaie])|falhou|fehlgeschlagen|no coinciden?)\\b|\\bfalló|"                 \
    "(?:é|É|\\be)chou|(?:п|П)ровал|"                                                      \
    "(?:н|Н)е(?:верн| совпад| пройден|удач)|"                              \
    "失败|失敗|不正确|不匹配|不一致|未通过|"                                       \
    "不通过|不合格|실패|불일치)"
#define FOREIGN "(?:" FOREIGN_ERRORS "|" FOREIGN_FAILED ")"
#define FOREIGN_CUES                                                                               \
    "err|fehl|incorre|sbagl|falsch|fall|falh|coincid|chec|chou|"                                   \
    "шиб|ШИБ|верн|совпад|пройден|удач|ровал|"                      \
    "错误|錯誤|失|不|未通过|エラー|실패|오류|불일치"
#define PLACE "(?:index|idx|element|position|pos|line|row|offset|pixel)"
#define NEEDS "\\b(?:requires?|needs?)\\b[^.]{0,40}?"

const Phrase phrase_table[] = {
    /* Programs that decline to run, or never start. */
    {MEANS_WAIVER, "waiv", "\\bwaiv(?:ing|ed)\\b", "Waiving test."},
    {MEANS_USAGE, "usage", "^\\W{0,4}usage ?:(?! *\\d)", "Usage: ./blur IN OUT"},
    {MEANS_NEED, "requir|need",
     NEEDS "\\b(?:compute capability|SM|CC)[ _]?(?:>= ?|of )?\\d|\\b(?:compute capability|"
           "SM)[ _]?(?:>= ?)?\\d[^,;]{0,24}\\b(?:required|needed)\\b",
     "It needs compute capability 10.0\nSM 9.0 or higher is required"},
    {MEANS_NEED, "requir|need",
     NEEDS "\\b(?:two|[2-9]|multiple|more than one|a second)\\b[^.]{0,24}?\\b(?:GPU|device)s?\\b|"
           "\\b(?:two|[2-9]) (?:or more )?(?:GPU|device)s\\b.{0,60}\\brequired\\b",
     "This sample requires two or more GPUs\n2 devices are required"},
    {MEANS_NEED, "support",
     "(?:\\bnot|n't) support.{0,80}\\b(?:skipping|exiting)\\b|\\b(?:skipping|"
     "exiting)\\b.{0,80}(?:\\bnot|n't) support",
     "This card does not support graphs, exiting"},
    {MEANS_REFUSAL, "skip|exit|quit|waiv|found|detected|only|but |sorry|this |your |current",
     "\\b(?:skip(?:ping|ped)|exiting|quitting|waiving|found|detected|only|but|sorry|(?:this|"
     "your|current) (?:gpu|device|card|one))\\b",
     "Found 1 device\nThis GPU has 7.5\nExiting..."},

    /* A lesson is given one GPU, so a need for more is never met. */
    {MEANS_REFUSAL, "gpus|devices|second",
     "\\b(?:two|[2-9]|multiple)\\b[^.]{0,24}?\\b(?:GPU|device)s\\b|\\bsecond (?:GPU|"
     "device)\\b",
     "Needs 2 GPUs"},
    {MEANS_SKIP, "skip",
     START "skip(?:ped|ping)?(?:\\W{0,4}$| ?[:\\](,-](?! *+(?:\\d++|none|no|false)" END
           ")| (?:because|since|as|due)\\b)|\\b(?:tests?|lesson|sample|example|demo|benchmark|run|"
           "status|result)(?: was| is| ?[:=])? skipped\\b(?!" IS "\\d)(?<!\\d tests skipped)",
     "Skipped: no kernel for this size\n[SKIP] fp8\nSKIPPED\nTest skipped\nstatus = skipped"},
    {MEANS_SKIP, "skip",
     "\\bskipping (?:the |this |all )?(?:\\w+ )?(?:tests?|lesson|sample|example|demo|"
     "benchmark)\\b|[,;.-] skipping\\W{0,4}$",
     "Skipping the fp8 test\nNo tensor cores, skipping."},
    {MEANS_UNSTARTED, "found|open|such file|denied|format error",
     "^\\S{0,200}(?:sh|env|python[\\d.]*|perl|make): .{0,300}(?:not found|(?:can't|"
     "cannot) open|no such file|permission denied|exec format error)",
     "sh: 0: cannot open gone.sh: No such file\ngo.sh: 2: ./bench: not found\n"
     "python3: can't open file 'a.py'"},
    {MEANS_UNSTARTED, "shared librar|symbol lookup|module|import|syntax|indentation",
     "\\berror while loading shared libraries\\b|\\bsymbol lookup error\\b|"
     "\\bno module named\\b|^(?:Import|Syntax|Indentation) ?Error\\b|"
     "sh: .{0,24}\\bsyntax error\\b",
     "./a: error while loading shared libraries: libcublas.so.12\n"
     "ModuleNotFoundError: No module named 'torch'"},
    {MEANS_SUCCESS, "pass|success|correct|match|ok|verified|✓|✅",
     "(?<!not |n't )\\b(?:pass(?:ed)?|success\\w*|correct|match(?:es)?|ok|verified)\\b(?!" IS
     "(?:0|no|false)\\b)|✓|✅",
     "Test PASSED\nResults match"},

    /* An error that is too large or can't be measured, before its label is taken for harmless. */
    {MEANS_FAILURE, "exceed|above|outside|too ",
     "\\b(?:err(?:or)?|diff(?:erence)?)\\b[^;]{0,32}?(?<!not|n't|never) (?:exceeds|exceeded|"
     "is above|is outside) (?:the )?(?:tol|threshold|limit)(?![^;:=]{0,24}[:=?] *+" NOTHING END
     ")|\\b(?:error|difference) (?:is )?too (?:large|high|big)\\b|\\btolerance exceeded\\b(?!" IS
         NOTHING ")",
     "Difference exceeds tolerance!\nError too large"},
    {MEANS_FAILURE, "nan|inf",
     "\\b(?:err(?:or)?|diff(?:erence)?)\\b[^:=,;]{0,40}[:=] *+[-+]?(?:nan|inf)\\b(?![ -]norm)",
     "max error: nan\nMax diff = -inf\nmax error in fp16: nan"},
    {MEANS_FAILURE, "nan|inf",
     "\\b(?:nan|inf)\\b[^\\d]{0,12}\\b(?:expected|should be)\\b[ a-z]{0,16}[:=]? *+-?\\d|"
     "\\bexpected\\b[ a-z:=-]{0,18}\\d\\S{0,24}+ (?:but )?(?:got|actual)\\W{1,4}(?:nan|"
     "inf)\\b",
     "Sum: -inf Expected sum: 0.5\nexpected 3.0, got nan"},

    {MEANS_DOUBT, "err|diff|resid|failure rate",
     "\\b(?:err(?:or)?|diff(?:erence)?|residual)[:= ]{1,3}" FRACTION
     " (?:>=?|exceeds) (?:[a-z]{1,12}[:= ]{1,3}){0,2}\\d[\\d.e+-]{0,24}+(?! ?[:?]|, contin)|"
     "\\b(?:rel(?:ative)? (?:err(?:or)?|diff)[:= ]{1,3}\\d{2,12}|(?:error|"
     "failure) rate[:= ]{1,3}\\d{3})(?:\\.\\d++)?%",
     "max diff 0.5 > 0.001\nresidual 3.2e+04 exceeds limit 1e-6\nrelative error = 100%"},

    /* One count of several is enough, and a heading may have anything under it. */
    {MEANS_DOUBT, "errors|fail|mismatches",
     "\\b" FAULTS IS "0 ?\\([a-z ]{1,24}\\),? (?:0 ?\\([a-z ]{1,24}\\),? ){0,8}" SOME " ?\\(|"
     "^(?:" FAULTS "|failed [a-z]{1,12}s):$",
     "Errors: 0 (naive), 12 (tiled)\nFailed tests:"},

    /* The name of a test that passed. */
    {MEANS_HARMLESS, "pass|ok|✓|✔|✅",
     "^(?!.{0,120}(?:(?-i:FAIL|ERROR|MISMATCH)|failed|\\bnot |n't ))(?:"
     "(?:\\[ {0,2}(?:pass(?:ed)?|ok) {0,2}\\]|(?-i:PASS(?:ED)?:)|✓|✔|✅) {1,2}[a-z_ '()-]{1,100}$|"
     "(?:(?:test|case) \\d{1,4}:? )?[a-z_ '()-]{1,100}+(?::|\\.{3,80}+) {0,2}(?:pass(?:ed)?|ok)$)",
     "[PASS] rejects invalid input\n✓ fails on empty input\nTest 3 (wrong size): PASSED\n"
     "test_mismatch_detection ... ok"},

    /* A zero or a denial that counts the failure itself. */
    {MEANS_HARMLESS, "err|status",
     "(?:cuda |last )?(?:err(?:ors?)?|status)(?: (?:code|string|message|status|"
     "check))?(?: (?:after|before|from) [a-z ]{1,24})?" IS
     "(?:0 )?\\(?(?:no errors?\\b|(?:none|null|cuda ?Success|success|CU\\w{1,12}_SUCCESS)" END ")",
     "CUDA error: no error\nerror = null\nCUDA error after launch: cudaSuccess"},
    {MEANS_HARMLESS, FAULT_CUES,
     NO_ORDINAL "(?:0(?:\\.0++)?%?(?:(?: ?/ ?| of | out of )\\d++)?|zero|no|without|"
                "not any) (?:(?!fail)[a-z-]{1,16} ){0,2}" FAULTS "(?!\\w)" NO_COUNT_FOLLOWS
                "(?! at )(?: (?:or|and) (?:" FAULTS "|" FAULT "\\b))?",
     "Found 0 errors\n0 out of 64 mismatches\nNo errors or mismatches found\n"
     "Completed without errors\n0 error(s)"},
    {MEANS_HARMLESS, FAULT_CUES,
     "\\b(?:no|zero|without|none(?: of the)?|nothing(?: went| is)?|never|not (?:a single|"
     "one)) " KINDS ITEMS FAULT "\\b" NO_COUNT_FOLLOWS "(?! at )(?: (?:or|and) " FAULT "\\b)?",
     "No mismatch found\nno tests failed\nNone of the checks failed\nfinished without error\n"
     "No CUDA error\nNot a single mismatch\nnothing went wrong"},
    {MEANS_HARMLESS, FAULT_CUES,
     NOT_ONE
     " (?:\\d++ )?(?:run|thread|block|warp|test|case|check|kernel|launche?|call|element|trial|"
     "iteration|version|variant)s? (?:(?:produced|gave|had|has|returned|reported|showed|saw|"
     "found|got) (?:an? |any |the )?|(?:ran|completed|finished) and )(?:" FAULTS "|" FAULT
     "\\b)" NO_COUNT_FOLLOWS "|\\bneither (?:of the )?(?:[a-z]{1,16} ){0,2}" FAULT "\\b",
     "No thread saw a wrong value\n0 cases ran and failed\nNeither kernel failed"},
    {MEANS_HARMLESS, ASTRAY_CUES,
     NOT_ONE " (?:[a-z]{1,16} )?(?:(?:is|are|was|were|went) )?" ASTRAY "\\b" NO_COUNT_FOLLOWS,
     "Sent 64, 0 packets were lost\nNo key is missing"},
    {MEANS_HARMLESS, FOREIGN_CUES,
     "(?:" NO_ORDINAL
     "0 ?(?:个|件の?)?|(?:\\b(?:sin|sem|sans|senza|ohne|keine?|aucune?|nessun|nenhum|ningún|"
     "no hay|pas d')|(?:б|Б)ез|(?:н|Н)ет|没有(?:发现)?|未发现|无) ?)" FOREIGN NO_COUNT_FOLLOWS
     "|" FOREIGN_ERRORS "(?:(?: ?[^\\d ,;:=]{1,24}?)? ?(?:[:=]|：) *+0" END
     "|[^\\d,;:=]{0,32}?(?:[:=]|：) *+" FRACTION END
     "| ?(?:нет|なし|없음))|(?:[,;] |，)" FOREIGN_FAILED "(?:[:=]|：) *+0" END,
     "Todo bien, 0 errores\nKeine Fehler\nErreur maximale : 1.2e-07\n错误数：0\nОшибок нет"},
    {MEANS_HARMLESS, TROUBLE_CUES,
     "(?:\\b(?:no|not|never|zero|without|avoids?|prevents?|for)|" NO_ORDINAL
     "0) " KINDS ITEMS TROUBLE "\\b|\\b" TROUBLE
     "(?:[ -](?:free|check|test|guard|summary|detection|timer)\\b|"
     "(?: [a-z]{1,16})?" IS NOTHING END ")",
     "No deadlock occurred\n0 bytes leaked\nMiscompares: 0\nLeak check is on"},
    {MEANS_HARMLESS, FAULT_CUES,
     "(?:(?:^\\W{0,12}|[,;|(/] *+|\\b(?:found|with|and|had|detected|pass(?:ed)?|ok) {1,2}|"
     "\\b(?:tests|cases|checks|summary|results?|total|done|verification|"
     "validation): *+)0(?:\\.0++)?%? |(?<![\\w.])0(?: ?/ ?| of | out of )\\d++ |" NO_ORDINAL
     "0 (?=[a-z]{2,12}s ))" ITEMS FAULT "\\b" NO_COUNT_FOLLOWS "(?! (?:at|to|with|on)\\b)",
     "12 passed, 0 failed\n0/12 tests failed\nSummary: 0 failed\nchecked 64 with 0 wrong\n"
     "scan: 0 elements differ"},
    {MEANS_HARMLESS, FAULT_CUES,
     "\\b(?:" FAULTS "(?![a-z])(?! at )[^:=,;]{0,32}?|(?<!verification |validation |test |check |"
     "first )(?:err|" FAULT
     ")\\b(?: (?:test )?(?:count|code|flag|found|detected|total|[a-z]{2,16}s|"
     "\\([a-z%]{1,8}\\)|[<>] ?[\\d.e-]{1,12})){0,2}?)" IS NOTHING END
     "(?!,? ?\\(?(?:expected|vs)\\b)",
     "Failures: 0\nFailed tests: 0\nerrors = 0, time = 3 ms\nMismatches above 1e-3: 0\n"
     "Mismatches: 0 / 1024\nerror code: 0\nhas errors: false"},
    {MEANS_HARMLESS, "fail|err|mismatch|wrong|incorrect",
     "(?:(?:^\\W{0,12}|[,;|] *+|\\d )" FAULT "|\\b" FAULTS ") 0(?= *+$|[,;)] ?| [a-z]{1,12} \\d)",
     "passed 9, failed 0\nerrors 0 warnings 0"},
    {MEANS_HARMLESS, FAULT_CUES,
     "\\b" FAULTS "(?:(?: found| detected)?(?: - | )0(?:/\\d++)?$|"
     ":(?: (?:[a-z]{1,16}[ =])?0,?){2,32}$)|"
     "\\b(?:" FAULTS "|failed [a-z]{1,12}s): \\(none\\)|^fail(?:ed)? 0 ?[/|] ?pass|"
     "\\b(?:are|were) 0 " FAULT "\\b",
     "mismatches 0/1024\nmismatches: naive 0, tiled 0\nFailed tests: (none)\n"
     "There are 0 wrong elements"},
    {MEANS_HARMLESS, "nan|inf|finite",
     "\\b(?:(?:no|zero|without(?: any)?|free of|(?:check(?:s|ing|ed)?|scanning|testing) for|"
     "(?:not|n't) (?:contain|have|produce)(?: any)?) |(?:^|(?<=[,;:(] |found |"
     "with ))0 (?=nans\\b|infs\\b|\\w++ (?:values|found)|nan,|inf$))" NONFINITE
     "(?: values)?(?:(?:/|, | (?:or|and|nor) )" NONFINITE ")*+\\b",
     "No NaN or Inf values found\nChecking for NaN/Inf\nfound 0 NaNs"},
    {MEANS_HARMLESS, "nan|inf|finite",
     "(?<![:=] |[\\d:=-]|\\d )\\b" NONFINITE "(?:(?:/| or | and )" NONFINITE
     ")?(?:(?: (?:count|values|elements|found|detected|present|"
     "in \\w{1,16})){0,2} ?[:=?] *+" NOTHING END "|[ -](?:check|test|free|guard|handling)\\b)",
     "NaN count: 0\nhas nan = false\nNaN/Inf check: passed"},
    {MEANS_HARMLESS, "inf",
     "\\bl[ _-]?inf(?:inity)?\\b|\\binf(?:inity)?[ _-](?:norm|time|latency)\\b|"
     "(?-i:\\[INF\\](?= *+[A-Za-z]))|\\b(?:limit|timeout|ord|max norm)[:= ]{1,3}inf\\b|"
     "\\|_?inf\\b|\\binf/s",
     "L-inf norm 3e-7\n[INF] starting\nmax diff 0.01, limit: inf"},

    {MEANS_HARMLESS, "expected",
     "\\b" NONFINITE ",? \\(?as expected\\b|\\b(nan|inf) \\(expected(?::? -?\\1)?\\)",
     "log(0) = -inf, as expected\n0/0 = nan (expected nan)"},

    /* The size of an error. comparisons.c holds it against its tolerance. */
    {MEANS_HARMLESS, "err",
     "\\b" NORM "[ ._-]{1,2}(?:(?:abs|"
     "rel)[a-z]*\\.? )?err(?:ors?)?\\b(?=[^:=]{0,40}(?:[:=]? *+(?:\\w{1,16} ?= ?)?[-+]?\\.?\\d|"
     ": *+$)|[ ()A-Z]{0,8}(?: [a-z]{1,16})?\\W{0,8}$| *+[|,]|  )",
     "mean error 3\nRMS error: 5.7e-06\nRelative error:\nRelative error: w = 0.5%, b = 0.04%\n"
     "Mean Squared Error (MSE) Calculation"},
    {MEANS_HARMLESS, "err",
     "\\b(?:total|numerical|final|initial|train(?:ing)?|test|val(?:idation)?|energy|"
     "position)[ ._-]{1,2}error\\b(?! (?:at|in) (?:" PLACE
     "|\\d))(?=[^:=]{0,40}[:=]? *+[-+]?\\.?\\d)",
     "Training error: 12"},
    {MEANS_HARMLESS, "err",
     "\\berr(?:ors?)? *+[:=] *+(?:" FRACTION "|\\d++(?= ?ulps?\\b| ?%))(?! *+(?:!=|vs))|"
     "\\berr(?:or)?(?: [a-z\\x80-\\xff ()/.%-]{1,40}[:=])? *+" FRACTION
     "(?= *+(?:$|[%,;()<|]|\\w{1,16}[ :=]{1,3}\\d))",
     "Error: 0.000031\nError: 2%\nError máximo: 0.001\nEpoch 3, error 0.25\n"
     "Error between the two sums: 2e-07"},
    {MEANS_HARMLESS, "error",
     "^\\W{0,4}error(?:(?: (?:at t|after|for|with)\\b[\\w =.]{1,32})?: ?| (?=~|≈|±))(?:<|~|≈|±)? ?"
     "(?:0?\\.\\d++|\\d(?:\\.\\d++)?e-\\d++)$",
     "Error after 100 steps: 3e-4\nError: <1e-6\nError ≈ 0.001"},
    {MEANS_HARMLESS, "mismatch|differ",
     "\\b" NORM " mismatch[:= ]{1,3}" FRACTION
     "|\\bdiffers? by (?:at most|less than|no more than|under)\\b",
     "Largest mismatch: 1e-7\nResults differ by at most 1e-7"},
    {MEANS_HARMLESS, "mismatch", "\\bmismatch(?:es)?\\b(?=.{0,40}\\b(?:gaps?|indels?)\\b)",
     "12 matches, 3 mismatches, 1 gap"},
    {MEANS_HARMLESS, "accuracy|epoch|classif",
     "\\b(?:errors|wrong|incorrect)\\b(?=.{0,80}\\b(?:accuracy|misclassified)\\b)|"
     "\\b(?:epoch|accuracy)\\b[^;!]{0,80}?\\b(?:errors|wrong|"
     "incorrect)\\b(?<!with errors)(?=[:= ]{1,3}\\d)",
     "test errors: 212 / 10000 (97.88% accuracy)"},

    /* Failure as a subject. */
    {MEANS_HARMLESS, "err|fail|mismatch",
     "\\b(?:error|failure|mismatch)[ _-](?:rate|bounds?|tolerance|threshold|norm|margin|"
     "analysis|check(?:s|ing)?(?!" IS
     "[1-9])|handl(?:ing|er)|correct(?:ion|ing)|estimate|function|bars?|metrics?|statistics|"
     "summary|comparison|distribution|diffusion|feedback|propagation|probability|modes?|demo|"
     "example|penalty|score|free)\\b|^\\W{0,12}error (?:vs|versus|against|by|per|grows)"
     "\\b[a-z .]{0,40}+$|\\b(?:probability|chance|risk|rate|point|"
     "margin) of (?:failure|error)\\b|\\bmismatch ?[:=]? ?-\\d|\\berrors? (?:is |"
     "are )?(?:within|below|under|<=?) (?![^:=?]{0,24}[:=?] *+(?:no|false)\\b)",
     "Error checking is on\nError within tolerance\nError statistics\n"
     "probability of failure = 0.01\nmatch 2, mismatch -1"},
    {MEANS_HARMLESS, "fail",
     "\\bfail[- ]?(?:safe|fast|over)\\b|\\bpass(?:ed)?(?:/| or )fail(?:ed)?\\b(?!" IS
     "\\d++/[1-9])|\\bfailed (?:cas |lock |steal )?(?:attempts|tries|swaps|probes|lookups|"
     "cas)\\b|\\b(?:cas|lock|swap|simulated(?: [a-z]{1,16})?) fail(?:ures|s|ed)\\b",
     "Pass/Fail summary\nfailed attempts: 3072\nCAS failures: 12"},
    {MEANS_HARMLESS, FAULT_CUES,
     "\\b(?:check(?:s|ing)?|looking|testing|scanning) for (?:[a-z]{1,16} ){0,2}?(?:" FAULTS
     "|" FAULT
     "\\b)|\\b(?:avoids?|avoiding|prevents?|preventing) (?:an? |the )?(?:[a-z]{1,16} )?\?(?:" FAULTS
     "|" FAULT "\\b)",
     "Checking for CUDA errors\nSubtracting the maximum avoids overflow"},
    /* A guess about this run's result is a doubt. One that hangs on a condition is advice. */
    {MEANS_DOUBT, "wrong|incorrect",
     "^(?!.{0,200}\\b(?:if|when|unless|otherwise|without)\\b).{0,200}?\\K\\b(?:" SUBJECT
     "|values?|data) (?:will|may|might|could) be (?:wrong|incorrect)\\b",
     "Warning: results may be incorrect\nN is no multiple of 32, so the output will be wrong"},
    {MEANS_HARMLESS, "fail|wrong|incorrect|differ",
     "\\b(?:will|would|should|may|might|can|could|must|to|never|not|n't|"
     "if (?:\\w{1,16} ){0,3}\\w{1,16}) (?:(?:be|cause|give|produce|go) )?(?:fails?|failures?|"
     "wrong|incorrect|differ)\\b",
     "This will fail if n is odd\nToo few threads may cause failures"},
    {MEANS_HARMLESS, "if you|legend",
     "\\bif you (?:see|get) (?:an? )?(?:" FAULTS "|" FAULT "\\b)|^legend:[a-z =,]{1,120}+$",
     "If you see FAILED above, rebuild\nLegend: P = pass, F = fail"},
    {MEANS_HARMLESS, "shows|demonstrat|illustrat|explains",
     "\\b(?:shows|demonstrates|illustrates|explains) (?:why|how|"
     "what)\\b(?-i:[a-z_ '()-]{0,160})",
     "This lesson shows why a naive sum is wrong"},
    {MEANS_HARMLESS, "expected",
     "\\b(?:failed|fails|failure) as expected\\b|(?<!un)expected (?:failure|to fail)s?\\b",
     "Launch failed as expected"},
    {MEANS_HARMLESS, FAULT_CUES,
     "\\b(?:" FAULTS "|" FAULT
     ")(?<!failed|fail)(?: (?:input|arguments?|size|handling|path|detection|access|test|"
     "check|case)){1,3}(?:" IS "| )(?:pass(?:ed)?|ok)\\b",
     "n=4: invalid input test: PASSED\n2. Overflow check ... ok"},
    {MEANS_HARMLESS, "correctly|handles|expected",
     "\\b(?:correctly (?:rejected|caught|detected|refused)|handles|caught (?:the )?expected)\\b"
     "[a-z :-]{0,80}+$|^[a-z .:-]{0,80}\\b(?:rejected|caught|detected|refused) correctly\\b",
     "Correctly rejected invalid size\nHandles out-of-range indices by clamping"},
    {MEANS_HARMLESS, "as expected",
     "(?<!not |n't |never |not be )\\b(?:rejected|refused|"
     "caught),? as expected(?: ?\\([a-z _]{1,80}+\\)|: [a-z _]{1,80}+$)?",
     "2048 threads were refused as expected: invalid configuration argument"},
    {MEANS_HARMLESS, "first|max|up to|most|will be",
     "\\b(?:on|at|after) (?:the )?first (?:error|failure|mismatch)\\b|\\b(?:(?:max|up to|at most) "
     "\\d++ )?" FAULTS " (?:will be|are) (?:shown|printed|listed|reported)\\b",
     "Stop on first failure: off\nMax 10 errors are shown"},
    {MEANS_HARMLESS, "too ",
     "\\btoo (?:large|big|long|many) (?:to (?:print|show|display|list)|for display)\\b",
     "(matrix too large to print)"},
    {MEANS_HARMLESS, "inf",
     "[\\[(]-inf, ?\\+?inf[\\])]|\\b(?:mask(?:ed)?(?: value| with)?|using|initiali[sz]ed? (?:to|"
     "with))"
     "[:= ]{1,3}-?inf(?:inity)?\\b|\\binf(?:inity)? (?:\\(|= |means )(?:unreachable|no path|"
     "masked)",
     "bounds: Z[-inf, inf]\nmask value: -inf\ndist[5] = INF (unreachable)"},
    {MEANS_HARMLESS, "--", "(?-i:(?<![\\w-])--[a-z]{1,24}(?:-[a-z]{1,24}){1,4})",
     "ctest --output-on-failure"},
    {MEANS_HARMLESS, "sorted",
     "\\b(?:input|before|initial(?:ly)?|original)\\b[ a-z:,]{0,24}\\bsorted\\b|"
     "\\bsorted before\\b",
     "Input sorted: no"},
    {MEANS_HARMLESS, "err",
     "\\b(?:ecc|correctable) errors?\\b(?= *+$|" IS
     "(?:0|n/a))|\\bstd::error\\w*+|(?<=\\w)[/_]errors?\\.(?:h|cuh|txt|csv|log|png)\\b",
     "wrote out/errors.csv"},

    /* A failure that the program says it meant, or got past. */
    {MEANS_DOUBT, "expected|intention|deliberate|on purpose|by design",
     "^(?=.{0,200}(?:\\((?:as |this is )?expected\\)|\\b(?:intentional(?:ly)?|"
     "deliberate(?:ly)?|on purpose|by design|expected error)\\b|(?<!not |n't |work |"
     "behave )\\bas expected\\b)).{0,200}\\b(?:" FAULT "\\b|" FAULTS
     "|cudaError\\w++)(?<!difference|different|differs|differ|race|skipped).{0,200}",
     "Without atomics the sum is wrong (expected)\n"
     "Deliberate error: invalid configuration argument"},
    {MEANS_HARMLESS, "using|falling back|instead|default",
     "\\b(?:could ?not|couldn't|can ?not|can't|unable to) (?:open|read|load|find|"
     "allocate)\\b(?=.{0,200}\\b(?:using|instead)\\b)",
     "Could not open a.cfg, using defaults"},
    {MEANS_HARMLESS, "query|determine",
     "\\bwarning: (?:could ?not|couldn't|can ?not|can't|unable to) (?:query|determine)\\b",
     "Warning: cannot query the frame rate"},
    {MEANS_FAILURE, "fail|mismatch",
     "(?-i:(?<![A-Z])(?:FAIL(?:ED|URE)?|MISMATCH)(?![A-Z]))|\\bmismatch at\\b|\\b(?:tests?|"
     "verification|validation|check)\\W{1,3}failed\\b",
     "FAIL\nTEST_FAILED\nTrial 0 FAILED\ndropout 0.0 FAILED\nno unroll FAILED\n"
     "Mismatch at i=0, cpu=1.5, gpu=0.0\nBatch 0 verification failed"},
    {MEANS_DOUBT, "retry|fall",
     "^.{0,200}\\b(?:retrying|(?:falling|fell|fall) ?back to (?:the )?(?:cpu|"
     "host))\\b.{0,200}",
     "cudaMalloc failed, retrying with half the size\nNo GPU, falling back to CPU"},
    {MEANS_DOUBT, "warn",
     "\\bwarn(?:ing)?\\b.{0,200}\\b(?:fail\\w*+|could ?not|couldn't|cannot|can't|unable|"
     "invalid|(?<!results |outputs )do(?:es)? not match)\\b.{0,200}",
     "Warning: failed to pin memory"},
    {MEANS_DOUBT, "fail|wrong|incorrect",
     "(?-i:(?<![\\w'])(?:[A-Za-z']{1,16},? ){7}(?:fails?|wrong|incorrect)\\b)",
     "A kernel that reads before the barrier gets the wrong value"},

    /* A word of failure in a sentence that no row understands. */
    {MEANS_DOUBT, FAILURE_CUES,
     "(?:" NOT_ONE " [a-z]{1,16}|\\b(?:never|nothing|nor)) (?:[a-z'-]{1,16} ){1,6}" FAILURE "(?!" IS
     "[1-9]| (?:at|to|with)\\b)",
     "None of the late blocks were wrong\nThe scan never once returned incorrect sums"},
    {MEANS_LIKELY_FAILURE, FAILURE_CUES,
     "(?<![\\w'-])(?<!\\d )(?:[a-z][a-z'-]{0,16} ){3}(?<! is | are | was | were )"
     "(?!failed(?! [a-z])|abort)" FAILURE "(?!" IS
     "|!| ?\\(?\\d| (?:at|to|with|for|on|in|between|because|found|detected|occurred|results?|"
     "outputs?|answers?)\\b)",
     "The queue recovers from failures\nLanes that guess wrong are replayed"},

    /* Failures. */
    {MEANS_FAILURE, FAILURE_CUES, "(?<![a-z])" FAILURE,
     "3 passed, 1 failed\nKernel 0 failed to launch\nLayer 0 mismatch: max diff 3.7\n"
     "Failed: 0 != 1\nMismatches above 1e-3: 4\nsums incorrect!\n"
     "cudaMalloc failed: 0 bytes free\nFailed at index: 0\nWrong value: 0\n"
     "Mismatch: 0, expected 5"},
    {MEANS_FAILURE, "not |n't |not_",
     "(?:\\bnot|n't)[ _](?:match(?:ing|ed)?|agree|correct|equal|pass(?:ed)?|ok|verif(?:y|"
     "ied)|valid(?:ated?)?|succe(?:ed|ssful)|the same|sorted|within (?:the )?tol\\w*+)\\b",
     "Results do not match\nThe keys are not sorted\nTENSOR NOT OK"},
    {MEANS_FAILURE, "false|no",
     "\\b" CHECK "\\b[ a-z]{0,24}?" BRACKETED IS "(?:false|no)\\b(?! [a-z]++(?![ a-z]{0,16}[:=]))",
     "correct=false time=3\nResults match: false\nResults match? No\n"
     "Match impl (tiled): false\npassed = false\n"
     "allclose(fused.cpu(), reference.cpu(), rtol=1e-3) => False"},
    {MEANS_FAILURE, "match|correct", "\\b(?:results?|outputs?) (?:match|correct)[:?] *+0 *+$",
     "Results match: 0"},
    {MEANS_FAILURE, "err|invalid|bad|ng|ko|nok|crash|time|corrupt|broken",
     "\\b(?:status|result|verdict|outcome|check|test|verif(?:y|ication)|validation|level|"
     "severity)" IS
     "(?:err(?:or)?|invalid|bad|ng|ko|nok|crash(?:ed)?|time(?:d )?out|corrupt(?:ed)?|"
     "broken)\\b(?= *+(?:$|[,;|.!(]|\\w{1,24} ?=))",
     "Result: INVALID\nstatus = error\nlevel=error msg=oops"},
    {MEANS_FAILURE, "differ|disagree|diverge|discrep",
     "\\b(?:results?|outputs?|arrays?|matrices|vectors|values|images|elements|"
     "(?:check)?sums) (?:differ|are different|disagree)\\b|\\b(?:differs?|"
     "discrepancy(?: found)?|difference found) at " PLACE
     "\\b|\\bdiffers? from (?:the )?(?:cpu|host|reference|expected)\\b(?! by)",
     "CPU and GPU results differ\nSums differ at index 9"},
    {MEANS_FAILURE, "!=|expected",
     ": [-(\\d., ]{0,40}\\d\\)? != \\(?-?\\d|\\bexpected\\b.{1,40}\\bbut (?:got|was|found)\\b",
     "row 7: 3 != 4\nexpected 10 but got 12"},
    {MEANS_DOUBT, "err", "(?:^|[,;] )err(?:or)? ?= ?-?\\d++" END, "size = 8; Error = 3"},
    {MEANS_FAILURE, "err",
     "^\\W{0,80}+errors?\\b(?! *+[(|,]|  | *+$)|^\\W{0,80}+error(?:!*+$|, [a-z]+ [a-z]+ )|"
     "\\berr(?:or *+[:!]|or = [a-z]|or @)|(?-i:(?<![A-Z])ERROR\\b(?!  | *+$)|^ERR:)|"
     "[\\[<] ?(?:err(?:or)?|critical) ?[\\]>]",
     "Error: d[1]!=r[1]\nError: 2.000000 != 3.000000\nerror: 700\nError, the grid is empty\n"
     "NVML_ERROR: 3\n[12:00:01] [error] no data\nRuntimeError: shape is bad"},
    {MEANS_FAILURE, "error",
     "\\berror (?:at|in|on|code|while|when|during|occurred|detected|encountered|calling|"
     "opening|reading|\\d++ at)\\b|\\b(?:cuda|cublas|cufft|curand|cudnn|cusparse|cusolver|"
     "nccl|hip|mpi|api|gpu|kernel|launch|runtime|allocation|malloc|memcpy|access|execution|"
     "verification|returned|bus|internal|initialization|unknown)[ _]?error\\b",
     "Validation error at index 5: 3 vs 4\nallocation error\nDriver API error = 4\nBus error"},
    {MEANS_FAILURE, "error|discrepanc|violation",
     "(?<![\\w.])(?:" SOME
     " (?:[a-z]{1,16} ){0,2}(?:errors\\b|error\\(s\\)|discrepancies|violations)|1 error\\b)|"
     "\\b(?:errors|error count|num err(?:or)?)[ a-z]{0,12}" IS "(?:" SOME
     "|true|yes|some)\\b|\\b(?:with|had|has|found|encountered|there were) errors\\b|"
     "\\berrors (?:were )?(?:found|detected|occurred)\\b",
     "Found 12 errors\n2 error(s)\nTotal errors: 4\n0 errors in A, 5 errors in B\n"
     "GPU 0 errors: 5\nTest completed with errors"},
    {MEANS_FAILURE, "not |n't |unable",
     "\\b(?:could ?not|couldn't|can ?not|can't|unable to) (?:open|read|load|allocate)\\b",
     "Could not open weights.bin\nUnable to allocate the buffer"},
    {MEANS_FAILURE, "❌|✗|✘", "❌|✗|✘", "❌ layernorm"},

    /* What shells, loaders and runtimes say. */
    {MEANS_FAILURE,
     "fault|dumped|terminate|assert|traceback|killed|exception|smashing|free|panicked|trap|"
     "sanitizer",
     "\\bsegmentation fault\\b|\\bsegfault\\b|\\bcore dumped\\b|\\bterminate called\\b|"
     "\\bGPUassert\\b|\\bassertion\\b.{0,200}\\bviolated\\b|\\bTraceback \\(most recent|(?:^|"
     "\\d )(?-i:Killed|Terminated)(?: *+$|  )|^floating point exception\\b|\\b(?:unhandled|"
     "uncaught) exception\\b|\\bstack smashing\\b|\\bdouble free\\b|\\bfree\\(\\): invalid|"
     "\\bpanicked at\\b|\\bbreakpoint trap\\b|\\b[a-z]{4,20} ?Sanitizer: ",
     "Segmentation fault (core dumped)\nKilled\nFloating point exception\n"
     "Assertion `a == b' violated"},
    {MEANS_FAILURE, "found|such file|denied",
     "\\bcommand not found\\b|sh: .{0,200}: (?:not found|no such file|permission denied)",
     "go.sh: 2: ./bench: not found"},

    /* CUDA's own names and words for its errors. */
    {MEANS_FAILURE, "error|_status_|cufft_|nccl",
     "(?-i:\\b(?:cuda|hip)Error(?!NotReady)[A-Z]\\w++|\\b(?:CUDA|NVRTC|"
     "NVML)_ERROR_(?!NOT_READY)\\w++|\\bCU[A-Z]{2,12}_STATUS_(?!SUCCESS)\\w++|"
     "\\bCUFFT_(?:INVALID|NOT)_\\w++|\\bnccl(?:Invalid\\w++|\\w{1,20}Error))",
     "cudaErrorInvalidValue\nCUBLAS_STATUS_NOT_INITIALIZED\nCUFFT_INVALID_PLAN"},
    {MEANS_FAILURE, "illegal|misaligned|out of memory|invalid",
     "\\billegal (?:memory access|instruction|address)|\\bmisaligned address\\b|"
     "\\bout of memory\\b|\\binvalid (?:configuration argument|argument|device (?:function|"
     "ordinal|symbol|pointer)|resource handle|pitch argument|program counter|"
     "__\\w{1,12}__ (?:read|write))\\b",
     "an illegal memory access was encountered\ninvalid configuration argument\nout of memory"},
    {MEANS_HARMLESS, "assert",
     NO_ORDINAL
     "(?:0(?= device-side assert(?:ion)?s)|no|zero) device-side assert(?:ion)?s?+\\b" NO_COUNT_FOLLOWS,
     "Detected 0 device-side assertions\nNo device-side assert was triggered"},
    {MEANS_FAILURE,
     "no cuda|no kernel|insufficient|too many|assert|timed out|toolchain|unavailable|stub|"
     "operation not",
     "\\bno CUDA[- ](?:capable )?devices?\\b|\\bno kernel image\\b|"
     "\\bdriver version is insufficient|\\btoo many (?:resources requested|"
     "blocks in cooperative)|\\bdevice-side assert|\\blaunch timed out\\b|"
     "\\bunsupported toolchain\\b|\\bbusy or unavailable\\b|\\bstub library\\b|"
     "\\boperation not (?:supported|permitted)\\b",
     "no CUDA-capable device is detected\ntoo many resources requested for launch"},

    {MEANS_FAILURE, "illegal value", "\\bparameter number \\d{1,2}\\b.{0,60} had an illegal value",
     " ** On entry to SGEMM  parameter number 8 had an illegal value\n"
     " ** On entry to cusparseSpMV() parameter number 5 (vecX) had an illegal value: NULL"},

    /* Lines that may report a failure. */
    {MEANS_DOUBT,
     "match|correct|equal|identical|agree|close|verif|valid|pass|succe|ok|sorted|within",
     "(?<!first |second |\\d |of |pattern |total |num )\\b" CHECK
     "\\b(?: (?:cpu|gpu|reference|impl|results?|tests|"
     "checks)){0,2}(?: ?\\([^()]{0,32}\\))?(?<![a-z] pass|^matches)" IS
     "(?:0|n|f|null)(?= *+(?:$|[,;|)])|  | \\w{1,24} ?[:=])|(?:^|[,:] )0 (?:tests? |"
     "checks? )?passed\\b",
     "correct=0\nTotal loss matches CPU: 0\n0 tests passed"},
    {MEANS_DOUBT, "false|no",
     "(?:(?:check|(?:\\b|_)(?:test|result|status|converged|consistent|same|close|finite|stable|"
     "conserved|deterministic))" BRACKETED "|== ?\\w{1,24})" IS
     "(?:false|no)\\b(?! [a-z])|\\breturned false\\b",
     "converged = false\nSanity check: no\nselfcheck(x, y) -> False\nGPU == CPU: false"},
    {MEANS_DOUBT, "false|no",
     "\\b(?:" CHECK " (?:(?:to|with|against|vs) )?|(?:same as|close to|consistent with) )"
     "(?=[a-z]{1,24}[.:_]{1,2}[a-z]|cpu|host|ref|expected|torch|numpy|cublas)[\\w.:]{1,40}?" BRACKETED
         IS "(?:false|no)\\b(?! [a-z])",
     "allclose to torch.softmax: False\nsame as std::copy_if? no"},
    {MEANS_DOUBT, "code|status|rc|ret|exit|errno",
     "\\b(?:(?:exit(?:ed)?|return(?:ed)?)(?: with)? (?:code|status)(?:" IS
     "| )|(?:status|rc|errno|retcode)" IS
     "|(?-i:cu(?:da|blas|fft|dnn)?[A-Z])\\w{1,32}(?:\\(\\))? returned |(?:driver|runtime|api|"
     "call|launch) returned )-?" SOME END,
     "exit code 139\nstatus=700\ncudaMalloc returned 2"},
    {MEANS_DOUBT, "skip",
     "\\bskipping (?:[a-z]{1,16} ){0,2}(?:verification|validation|checks?|comparison)\\b|"
     "\\b(?:verification|validation|check|comparison)\\W{1,3}(?:was )?skipped\\b",
     "Skipping CPU verification for large N\nVerification: skipped"},
    {MEANS_DOUBT, "converge|diverg|stab|explod|blew|singular|stalled|definite",
     "(?:\\bnot|n't|\\bno|\\bnever|\\bwithout) converg\\w++|\\b(?:(?<!warp )diverged|diverging|"
     "diverges? (?:at|from|after)|"
     "unstable(?! sort)|instability|exploded|blew up|is singular|stalled at|"
     "not positive definite)\\b(?!" IS NOTHING ")",
     "The solver did not converge\nLoss diverged"},
    {MEANS_DOUBT, TROUBLE_CUES, "\\b" TROUBLE "\\b",
     "Invalid array size: -1\nheap corruption\nUnexpected value 7\nMiscompare at offset 64\n"
     "Kernel hung\nGiving up after 3 attempts"},
    {MEANS_DOUBT, "bad|bug|unsorted|timeout|severe|crit|sig|abort|xid|ng",
     "(?-i:\\b(?:BAD|BUG|UNSORTED|SEVERE|CRIT|(?:MPI_)?ABORT|NG(?![:= ]{1,3}0)|SIG(?:SEGV|ABRT|"
     "BUS|FPE|ILL|KILL)|TIMEOUT(?! ?[:=])|Xid)\\b)|"
     "\\bbad(?: ?$|[ _](?:alloc|results?|values?|sum|checksum|output|data|elements?|count)\\b|" IS
     "[1-9])|\\d bad\\b|\\b(?:is|still|remains) unsorted\\b|\\b(?:received|caught|by|with|"
     "on) signal \\d|^abort\\b",
     "checksum BAD\nTIMEOUT\nchild terminated by signal 9"},
    {MEANS_DOUBT, "detected|found|occurred|out of|out-of|timed out|timeout|lost|missing|zero",
     "\\b(?:overflow|underflow|race|hazard|anomaly|problem|"
     "divergence|difference|timeout)s? (?:was |were )?(?:detected|found|occurred)\\b|"
     "\\bout.of.(?:bounds|range|tolerance|order at)\\b(?! (?:check|guard|threads|demo|example|"
     "test(?!.{0,80}(?:detected|found))))|"
     "\\btimed out\\b(?!" IS NOTHING
     ")|\\btimeout (?:waiting|after|while|expired|reached)\\b|\\b(?:output|"
     "result)s? (?:is|are) all zero|\\b(?:lost updates|updates lost|missing (?:elements|"
     "values|results))\\b(?!" IS "0)(?<!\\b0 lost updates|\\b0 updates lost|no lost updates)",
     "Overflow detected\nIndex 12 is out of bounds\ntimed out after 5 s"},
    {MEANS_DOUBT, "diff|hazard|violat|disagree|discrep|deviat|off by|unequal|!=|≠",
     "(?<![\\w.])" SOME " " ITEMS
     "(?:differ(?:ences|ent(?= *+$| (?:elements|pixels))|ing)?|diffs|hazards?)\\b|"
     "\\b(?:differences|diffs|(?:differing|different) [a-z]{1,12}|violations)" IS SOME
     "|\\bdiff(?:erence)? at (?:" PLACE
     "|\\d|[\\[(])|(?-i:\\bDIFF(?:ERS?|ERENT)?\\b(?! *+[:=|(]|  ))|\\b(?:disagree(?:s|ment)?|"
     "discrepanc(?:y|ies)|unequal|off by \\d++)\\b|(?<!not |n't )\\bdiffer(?:s?$|:)|\\b(?:differs|"
     "deviates?) (?:from|by|in \\d++)\\b|(?:[\\d\\])]|\\b0x[\\da-f]{1,16}) ?(?:!=|≠) ?(?:[-\\d]|"
     "\\w{1,24}[\\[(= ])|\\b(?:cpu|gpu|host|device) != ",
     "17 pixels differ\nDiff at index 3: CPU=1, CUDA=2\nc[3] = 5 != 6"},
    {MEANS_DOUBT, "not |n't |unable|no |nothing",
     "(?<!\\d |if it does|if it does )(?:\\bnot|n't) (?:found|exist|identical|close|"
     "conserved|consistent|as expected|work|launch(?:ed)?|complete|finish|implemented|"
     "accurate|right|in order|the original|sum to|add up)\\b|(?:^\\W{0,4}|: )(?:could ?not|"
     "couldn't|can ?not|can't) |\\bunable to |\\b(?:could ?not|couldn't|cannot|can't) (?:find|"
     "solve|"
     "create|write|save|launch|initiali[sz]e|parse|verify|continue|proceed|run|get)\\b|"
     "\\b(?:cuda|gpu|device) (?:is )?not available\\b|\\bno (?:such file|match\\b(?!es)|"
     "gpus? (?:found|available|detected))",
     "weights.bin not found\nCUDA is not available\nEnergy is not conserved\n"
     "data.bin: No such file or directory\nNO MATCH"},
    {MEANS_DOUBT, "device|gpu",
     "\\b(?:found|detected) (?:0|zero) (?:cuda(?:[- ]capable)? )?(?:device|gpu)s?\\b(?! [a-z])|"
     "^0 (?:cuda(?:[- ]capable)? )?(?:device|gpu)(?:s|\\(s\\))? (?:found|detected|available)|"
     "(?:^(?:cuda )?(?:device|gpu)(?: count|s found)|\\bnumber of (?:cuda )?(?:devices|gpus))" IS
     "0$",
     "Found 0 CUDA devices\n0 GPU(s) detected\nDevice count: 0\nNumber of CUDA devices: 0"},
    {MEANS_DOUBT, "violated|too |outside|beyond|exceed|below|lost|missing",
     "(?<!not |never )\\bviolated\\b|\\btoo (?:large|high|big|low|far)\\b|(?<!not |\\b0 |"
     "no )\\b(?:outside|beyond|exceeds?) (?:the )?tolerance\\b(?!" IS NOTHING
     ")|\\baccuracy (?:is )?below\\b|\\b(?:lost|missing) " SOME " [a-z]",
     "Invariant violated\nEnergy drift too large\nThe result is outside the tolerance\n"
     "Lost 12 updates"},
    {MEANS_DOUBT, "exception|denied|no space|insufficient|not enough|panic|critical|what()",
     "\\bexception(?: ?:| (?:caught|thrown|occurred|in)\\b)|\\bcaught (?:an? )?exception\\b|"
     "\\bpermission denied\\b|\\bno space left\\b|\\binsufficient\\b|\\bnot enough\\b|"
     "\\bpanic\\b|^\\W{0,4}critical ?:|\\bwhat\\(\\):",
     "Exception: vector too long\nNot enough shared memory"},
    {MEANS_DOUBT, "err|failing",
     "\\b(?:an|got|with|encountered|raised|threw) error\\b|(?-i:\\bERR(?:OR)?\\b(?! *+[:=|(]|"
     "  ))|\\b(?:errors|err)[ =:]{1,3}" SOME END "|\\bfirst error\\b|\\berror -?" SOME
     "\\b|\\w ?error[.!]?$(?<!lasterror)|\\bfailing\\b",
     "The kernel stopped with error 9\nsoftmax ... ERROR\n2 failing\nchecksum error"},
    {MEANS_DOUBT,
     "] |e: ", "(?-i:^[EF]\\d{4} \\d\\d:\\d\\d:\\d\\d|(?:^|\\] )\\[E\\] |^E: [A-Za-z])",
     "E0102 10:04:05.1 77 solver.cc:9] no data\n[E] the engine is null"},
    {MEANS_DOUBT, "cu|err",
     "(?:^|[,;] )(?-i:cu(?:da)? ?[A-Z])[a-z ]{2,32}\\(\\)" IS SOME "$|\\b(?:n|num ?)errs?" IS SOME
     "|\\berrno " SOME,
     "cudaGetLastError() = 9\nnerr=3"},

    {MEANS_DOUBT, "cublas|cufft|cudnn|curand|cusparse|cusolver|nccl|success",
     "\\b(?:cu(?:blas|fft|dnn|rand|sparse|solver)|nccl)\\w{0,32}+ (?:status|info|returned|code)"
     "(?:" IS "| )-?" SOME END "|!= ?(?:cudaSuccess|CU\\w{1,16}_SUCCESS)",
     "cublasSgemm status 13\ncusolver info = 3\nret != cudaSuccess"},
    {MEANS_DOUBT, "directory|too many|read-only|reset|shutting|unsupported|supported|terminated",
     ": (?:(?:is|not) a directory|read-only file system|connection reset)|"
     "\\btoo many open files\\b|"
     "\\bdriver (?:is )?shutting down\\b|\\bunsupported (?:display|gpu|ptx)\\b|"
     "\\bnot supported between\\b|\\b(?:compilation|process|program) terminated\\b(?! normally|"
     " succ)",
     "fopen: Is a directory\ndriver shutting down"},
    {MEANS_DOUBT, "accuracy|correctness",
     "^(?:final |test )?accuracy" IS "0(?:\\.0++)?%?$|\\bcorrectness" IS "\\d\\d?(?:\\.\\d++)?%",
     "Accuracy: 0.00%\nCorrectness: 98.5%"},

    {MEANS_DOUBT, "info", "(?:^|[,;:] )(?:dev ?|[dh] )?info ?= ?-?" SOME END,
     "potrf: info = 3\ndevInfo=-2"},
    {MEANS_DOUBT, "out of|exhausted|error|exception",
     "\\bout of (?:resources?|registers|(?:shared|device|host|gpu) memory|(?:disk )?space)\\b|"
     "\\b(?:memory|resources?|pool|heap|retries) (?:is |was )?exhausted\\b|"
     "^(?:\\w{1,32}\\.){1,6}(?:errors?|exceptions?)\\.[a-z ]{1,60}:",
     "The launch ran out of registers\nMemory pool exhausted\nnumba.core.errors.Unsupported: x"},
    {MEANS_DOUBT,
     "out_of|timed_|not_|invalid|illegal|exceeded|exhausted|corrupt|cancel|preempt|oom",
     IS "(?-i:(?:[A-Z]{1,16}_){0,3}(?:OUT_OF|TIMED_OUT|NOT_(?:FOUND|CONVERGED|RUN)|INVALID|ILLEGAL|"
        "EXCEEDED|EXHAUSTED|CORRUPT(?:ED)?|CANCELL?ED|PREEMPTED|OOM)(?![A-Z]))",
     "job state: OUT_OF_MEMORY\ncode = DEADLINE_EXCEEDED\nState: CANCELLED by 0"},

    /* General rules, for wordings that no row above foresaw. */
    {MEANS_DOUBT, "bad|" ASTRAY_CUES,
     "(?<![\\w.])" SOME " (?:[a-z]{1,16} ){0,4}(?<!not |no |never |with |without )" ASTRAY
     "\\b(?!" IS NOTHING END ")|\\b(?:bad|" ASTRAY ")(?: [a-z]{1,16})?" IS SOME,
     "12 queued items were lost\n3 keys out of order\nbad_tiles: 4\nmissing=7"},
    {MEANS_DOUBT, "uh-oh|uh oh|oh no|whoops|yikes|happen|way off|nowhere|never",
     "\\b(?:uh[ -]oh|oh no|whoops|yikes|should(?:n't| not| never) happen|way off|nowhere near|"
     "never (?:came back|finished|completed|arrived))\\b",
     "Uh-oh, the halo is stale\nThis should never happen\nWay off!\nThe copy never finished"},
    {MEANS_DOUBT, "correctly|properly|not what|cancelled at",
     "(?<!if it |if it is |if it does )(?:\\bnot|n't) (?:[a-z]{1,16} ){1,4}"
     "(?:correctly|properly)[.!]?$|"
     "(?:\\bis|'s) not what (?:[a-z]{1,16} ){1,3}(?:gets|gives|got|gave|says)\\b|"
     "(?-i:\\bCANCELLED AT\\b)",
     "The kernel is not adding the vectors correctly.\nThat's not what the CPU gives\n"
     "*** JOB 7 ON n1 CANCELLED AT 03:00 DUE TO TIME LIMIT ***"},
    {MEANS_DOUBT, "but ",
     "\\d,? but (?:[a-z]{1,16} ){1,4}(?:is|was|be|says|gives|gave|got|has|counted|"
     "found) -?\\d[\\d.,e+-]{0,24}+$",
     "primes = 160, but the sieve gives 168"},
    {MEANS_DOUBT, FOREIGN_CUES, FOREIGN,
     "La prueba falló\nRisultato errato\nÉchec du test\nTest fehlgeschlagen\n3 erros\n"
     "Тест не пройден\n测试失败\n結果が不一致\n검증 실패"},
    {MEANS_DOUBT, "verif|validat|check|compar|correctness|status|result",
     "\\b(?:(?:verif(?:y|ication)|validation|(?<=[a-z] )check|correctness|(?:^|test )status|"
     "test result)" IS "|(?:verifying|validating|checking (?:the )?" SUBJECT
     "|comparing)[a-z ]{0,40}+\\.{3,80}+ *+)(?!" APPROVAL ")[a-z]{1,16}+(?=[.!]?$|;)",
     "validation: negative\nChecking results... no\nstatus = degraded\nTest result: F"},
    {MEANS_DOUBT, "not|n't|never|no |none",
     "\\b" SUBJECT
     " (?:(?:is|are|was|were|do|does|did|has|have|may|might|could|can) ?)?(?:not|n't|never) "
     "(?!differ|shown|printed|need|require|use|using|depend|determin|[a-z]{1,12}[ -]bound|includ|"
     "timed|meant|saved|a multiple|~)[a-z]|"
     "\\b(?:not all|none of the(?: \\d++)?|nothing|no) (?:" SUBJECT
     " |elements |values )?(?:pass(?:ed)?|match(?:ed)?|"
     "succeeded|agreed?|(?:are|were|is) correct)\\b|\\b(?:produced|wrote|gave|"
     "returned) no " SUBJECT,
     "Kernel never ran\nTolerance not met\nNot all tests passed\nNone of the results match\n"
     "The answer is not what we expected"},
    {MEANS_DOUBT,
     "off|empty|missing|lost|problem|trouble|overwritten|modified|truncated|rejected|spec|"
     "unsupported|unknown|unrecog|short",
     "\\b(?:" SUBJECT
     "|something|file|input|device|canary|guard(?: bytes)?|sentinel) (?:(?:is|are|was|were|"
     "looks?|seems?) )?"
     "(?:(?:way )?off(?=$|[:!.]| by| with)|empty|missing|lost|(?:overwritten|modified|truncated)"
     "(?! to| in)|rejected|out of spec)\\b|"
     "\\b(?:was|is|had|found|hit) an? (?:problem|issue)\\b|\\b(?:definitely|"
     "indirectly) lost: [1-9]|"
     "^\\W{0,4}(?:unsupported|unrecogni[sz]ed|unknown (?:option|argument|flag|command|mode)|"
     "missing (?:input|file|argument)|short (?:read|write))\\b",
     "Output is empty\nSomething is off with the sum\nUnsupported data type\nDevice lost"},
    {MEANS_DOUBT, "should|instead of|, not|only|required|minimum|threshold|expected",
     "\\bshould(?:n't| not)? have [a-z]|\\d(?: instead of|, not) -?\\d[\\d.]*+\\W?$|(?:^|"
     ": )only \\d++ (?:of|out of) \\d++ (?!warps|sms|lanes)|"
     "\\b(?:is|was|fell) (?:below|under|above|over) the (?:required|allowed|minimum|maximum)\\b|"
     "\\bexpected\\b[^;]{1,40}(?:,| but) (?:counted|saw|read|received|have|has|only)\\b|"
     "\\bexpected:? ([a-z]{1,24}+),? (?:got|actual):? (?!\\1\\b)[a-z]",
     "Sum should have been 4096\nOnly 3 of 4 blocks finished\nExpected true, got false"},
    {MEANS_DOUBT, "error",
     "^(?!.{0,200}(?:\\d\\.\\d|\\de-\\d|error.{0,40}[:= ]0\\b|:$)).{0,200}(?<!the |ing |off |"
     "and |more |"
     "less )\\berror\\b",
     "Error(700)\nlast error = 700\nan odd kind of error, this"},
    {MEANS_DOUBT, "✖|✕|🔴|🚫|⛔|💥|👎|×|no|= x",
     "✖|✕|🔴|🚫|⛔|💥|👎|\\[ ?no ?\\]$|\\b(?:" CHECK "|check|status)" IS "(?:×|x)(?=$|;)",
     "🔴 softmax\nreduce ... [ NO ]\nPass = ×"},
    {MEANS_NONFINITE, "nan|inf|finite|a number",
     "\\b(?:non-?|not )finite\\b|\\bnot a number\\b|(?<![\\w./])(?:nans?|inf|infinity|infx|nanx)"
     "\\b(?![./]\\w)|\\d\\.#(?:inf|qnan)",
     "loss -nan\n0 3 INF\nNaN detected in the output\nSpeedup: infx\nThe loss is not finite"},
};

const guint phrase_count = G_N_ELEMENTS(phrase_table);
G_STATIC_ASSERT(G_N_ELEMENTS(phrase_table) <= MOST_PHRASES);
