#include "cli/cli.h"
#include "render/documents.h"

#include "base/git.h"
#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

enum { USUAL_DAYS_BACK = 7, USUAL_DAYS_AHEAD = 2 };

/* What --json has been promised, and what has come of it. */
static bool owes_json;
static char *first_error;

void call_clear(Call *call) {
    g_strfreev(call->operands);
    g_free(call->db);
    g_clear_pointer(&call->checkout, checkout_free);
    g_clear_pointer(&call->store, store_close);
    g_clear_pointer(&call->course, course_free);
}

static const char *command_summary(const char *command) {
#define COMMAND(function, name, summary)                                                           \
    if (g_str_equal(command, name))                                                                \
        return summary;
#include "cli/commands.def"
#undef COMMAND
    return command;
}

bool cli_parse(Call *call, const Syntax *syntax, int argc, char **argv, GError **error) {
    const char *command = argv[0];
    const GOptionEntry common[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &call->json, "Print one JSON document", NULL},
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &call->db, "Use this database", "FILE"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &call->operands, NULL, NULL},
        {0}};
    g_autofree char *program = g_strconcat("gpurec ", command, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(syntax->operands);
    g_option_context_set_summary(context, command_summary(command));
    if (syntax->options)
        g_option_context_add_main_entries(context, syntax->options, NULL);
    g_option_context_add_main_entries(context, syntax->reports ? common : common + 1, NULL);

    /* Looked for by hand, since a parse that fails sets nothing. */
    for (int i = 1; syntax->reports && i < argc && !g_str_equal(argv[i], "--"); i++)
        owes_json |= g_str_equal(argv[i], "--json");
    g_autoptr(GError) problem = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &problem))
        return fail_input(error, "%s; see `%s --help`", problem->message, program);
    if (!call->operands)
        call->operands = g_new0(char *, 1);
    int count = (int)g_strv_length(call->operands);
    if (count < syntax->least || (syntax->most >= 0 && count > syntax->most))
        return fail_input(error, "too %s arguments; usage: %s %s",
                          count < syntax->least ? "few" : "many", program,
                          syntax->operands ? syntax->operands : "");
    if (call->db && !*call->db)
        return fail_input(error, "--db needs a file name");
    return true;
}

bool cli_settle_night(char **night, GError **error) {
    g_autofree char *noon = *night ? g_strconcat(*night, "T12:00:00Z", NULL) : NULL;
    g_autoptr(GDateTime) date =
        noon ? g_date_time_new_from_iso8601(noon, NULL) : g_date_time_new_now_utc();
    g_autofree char *settled = date ? g_date_time_format(date, "%F") : NULL;
    if (*night && g_strcmp0(settled, *night) != 0)
        return fail_input(error, "--night takes a date such as 2026-12-25, not \"%s\"", *night);
    gint64 days =
        (g_date_time_to_unix(date) * G_USEC_PER_SEC - g_get_real_time()) / G_TIME_SPAN_DAY;
    if (days < -USUAL_DAYS_BACK || days >= USUAL_DAYS_AHEAD)
        say_aside("gpurec: warning: --night %s is %" G_GINT64_FORMAT
                  " days %s. It only names the transcripts; runs count by their true times\n",
                  *night, ABS(days), days < 0 ? "ago" : "ahead");
    if (!*night)
        *night = g_steal_pointer(&settled);
    return true;
}

const char *cli_database(const Call *call) {
    return call->db ? call->db : call->course->database;
}

static bool open_store(Call *call, const char *path, StoreMode mode, GError **error) {
    return (call->course = course_open(path, error)) &&
           (call->store = store_open(cli_database(call), mode, error));
}

static bool open_checkout(Call *call, GError **error) {
    return (call->checkout = checkout_open(call->course, call->store, NULL, NULL, error));
}

bool cli_open(Call *call, const char *path, StoreMode mode, GError **error) {
    return open_store(call, path, mode, error) && open_checkout(call, error);
}

bool cli_open_record(Call *call, const char *path, StoreMode mode, GError **error) {
    if (!open_store(call, path, mode, error))
        return false;
    bool alone = call->db && !path;
    if ((alone && mode == STORE_READ) || !git_tracks(call->course->root))
        return true;
    /* A folder that has neither a record nor a baseline file may be anything, and large. */
    bool related =
        alone ? checkout_has_files(call->course, call->store)
              : access(cli_database(call), F_OK) == 0 || checkout_has_files(call->course, NULL);
    return !related || open_checkout(call, error);
}

void cli_warn_of_short_history(const Call *call) {
    if (checkout_lacks_history(call->checkout))
        say_aside("gpurec: warning: this clone's history is too short to tell whether a lesson was "
                  "deleted; `git fetch --unshallow` gets the rest\n");
}

char *cli_ask(const char *prompt) {
    say("%s", prompt);
    fflush(stdout);
    g_autofree char *answer = NULL;
    size_t size = 0;
    bool answered = getline(&answer, &size, stdin) >= 0;
    if (!answered || !isatty(STDIN_FILENO))
        say("\n");
    return answered ? g_strstrip(g_steal_pointer(&answer)) : NULL;
}

int cli_fail(const GError *error) {
    if (!first_error)
        first_error = text_printable(error->message, -1);
    say_aside("gpurec: %s\n", error->message);
    return error_exit_code(error);
}

void cli_print_json(json_t *document) {
    print_json(document);
    owes_json = false;
}

void cli_finish(int code) {
    g_autofree char *message = g_steal_pointer(&first_error);
    if (owes_json && message)
        cli_print_json(error_json(message, code));
}
