#include "execute/pipelines.h"

#include <stdbool.h>
#include <string.h>

/* Not every sh has pipefail, so bash runs the line, with an echo that behaves as sh's does. A stage
 * that dies of SIGPIPE (141), as in `./sum | head`, has not failed. */
#define PRELUDE                                                                                    \
    "set -o pipefail; [ -n \"$(sh -c 'echo \"\\c\"')\" ] || shopt -s xpg_echo; "                   \
    "gpurec_code() { [ $1 = 141 ] || return $1; "                                                  \
    "for gpurec_stage; do case $gpurec_stage in 0 | 141) ;; *) return $gpurec_stage ;; esac; "     \
    "done; }; "
#define FORGIVE_SIGPIPE " || gpurec_code $? \"${PIPESTATUS[@]}\" "

/* The line with SIGPIPE forgiven before each `&&` and at its end, or NULL if it has no pipe. */
static char *guard_pipes(const char *line) {
    g_autoptr(GString) script = g_string_new(PRELUDE "{ ");
    bool piped = false;
    char quote = 0;
    for (const char *at = line; *at; at++) {
        if ((*at == '\\' && quote != '\'' && at[1]) || (!quote && !strncmp(at, "||", 2)))
            g_string_append_c(script, *at++);
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = quote ? 0 : *at;
        else if (!quote && *at == '|')
            piped = true;
        else if (!quote && piped && !strncmp(at, "&&", 2))
            g_string_append(script, FORGIVE_SIGPIPE);
        g_string_append_c(script, *at);
    }
    return piped ? g_strconcat(script->str, "\n}" FORGIVE_SIGPIPE, NULL) : NULL;
}

GStrv command_keeping_exit_codes(GStrv run) {
    bool shell = g_strv_length(run) == 3 && g_str_equal(run[0], "sh") && g_str_equal(run[1], "-c");
    g_autofree char *script = shell ? guard_pipes(run[2]) : NULL;
    g_autofree char *bash = script ? g_find_program_in_path("bash") : NULL;
    return g_strdupv(bash ? (char *[]){bash, "--posix", "-c", script, "sh", NULL} : run);
}
