#include "plan/prompts.h"

#include "base/each.h"
#include "base/text.h"

#include <string.h>

/* A read that keeps what it got. Literals are empty in a Scan's code. */
#define READ                                                                                       \
    "(?:\\b(?:std::)?(?:scanf(?:_s)?\\s*\\([^;()]*,|cin\\s*>>|cin\\s*\\.\\s*getline\\b|"           \
    "getline\\s*\\(\\s*(?:std::)?cin\\b|fscanf\\s*\\(\\s*stdin\\b|"                                \
    "(?:fgets|fread|getline)\\s*\\([^;]*\\bstdin\\s*\\))|"                                         \
    "=\\s*(?:getchar\\s*\\(|f?getc\\s*\\(\\s*stdin\\b|(?:std::)?cin\\s*\\.\\s*get\\b))"
/* What follows a read that only keeps a window open. */
#define PAUSE "[^;{}]*;\\s*(?:return\\s+(?:0|EXIT_SUCCESS)\\s*;\\s*)?}\\s*\\z"

/* Whether main reaches `read` on every path, and uses what it got without a test. */
static bool is_blind(const char *code, const char *read) {
    static GRegex *start, *plain;
    g_autoptr(GMatchInfo) match = NULL;
    int body = 0, depth = 1;
    if (!g_regex_match(text_regex(&start, "\\bmain\\s*\\([^;{}]*\\{"), code, 0, &match) ||
        !g_match_info_fetch_pos(match, 0, NULL, &body) || code + body > read)
        return false;
    const char *statement = code + body;
    int branches = 0;
    for (const char *at = statement; at < read && depth; at++) {
        depth += (*at == '{') - (*at == '}');
        branches += (*at == MARK_IF) - (*at == MARK_ENDIF);
        if (strchr(";{}", *at))
            statement = at + 1;
    }
    g_autofree char *before = g_strndup(statement, (gsize)(read - statement));
    return depth == 1 && !branches &&
           text_matches(&plain, "^\\s*(?:while\\s*\\(\\s*!\\s*\\(?\\s*)?\\z", before);
}

static bool is_fed_by_its_command(const Plan *plan) {
    for (char **word = plan->run; word && *word; word++)
        if (strchr(*word, '<') || g_regex_match_simple("\\|\\s*\\./", *word, G_REGEX_RAW, 0))
            return true;
    /* A script may give it anything. */
    Node *script = NULL;
    for (char **word = plan->run; word && *word && !script; word++)
        if ((script = node_find_file(plan->site.folder, *word)) && !node_is_script(script))
            script = NULL;
    return script || program_mentions(plan->program, "freopen");
}

InputUse plan_input_use(const Plan *plan) {
    static GRegex *reads, *tests;
    InputUse use = INPUT_UNUSED;
    if (!program_mentions(plan->program, "scanf scanf_s cin stdin getchar") ||
        is_fed_by_its_command(plan))
        return use;
    EACH (Node, source, plan->program->sources) {
        const char *code = node_scan(source)->code;
        bool tested = text_matches(
            &tests,
            "\\bcin\\s*\\.\\s*(?:fail|good|eof)\\b|\\(\\s*!?\\s*(?:std::)?cin\\s*\\)|\\bfeof\\b",
            code);
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match(text_regex(&reads, "(?>" READ ")(?!" PAUSE ")"), code, 0, &match);
        for (int at = 0; g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_match_info_fetch_pos(match, 0, &at, NULL);
            if (!tested && is_blind(code, code + at))
                return INPUT_NEEDED;
            use = INPUT_POSSIBLE;
        }
    }
    return use;
}
