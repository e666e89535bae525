#include "base/each.h"
#include "base/text.h"
#include "cli/reading.h"
#include "flows/review/accept.h"
#include "render/accept.h"
#include "render/overview_text.h"

typedef enum { CHOICE_ACCEPT, CHOICE_SKIP, CHOICE_QUIT } Choice;

static Choice ask_choice(void) {
    static const char *const words[] = {"accept", "skip", "quit"};
    for (;;) {
        g_autofree char *answer = cli_ask("[a]ccept, [s]kip or [q]uit? ");
        if (!answer)
            return CHOICE_QUIT;
        g_autofree char *lower = g_ascii_strdown(answer, -1);
        for (Choice choice = 0; *lower && choice < G_N_ELEMENTS(words); choice++)
            if (g_str_has_prefix(words[choice], lower))
                return choice;
    }
}

/* Replaces `*reason`; an empty answer keeps the one before. False at the end of the input. */
static bool ask_reason(char **reason) {
    g_autofree char *prompt =
        *reason ? g_strdup_printf("Reason [%s]: ", *reason) : g_strdup("Reason: ");
    do {
        g_autofree char *answer = cli_ask(prompt);
        if (!answer)
            return false;
        if (!accept_is_blank(answer)) {
            g_free(*reason);
            *reason = g_steal_pointer(&answer);
        }
    } while (!*reason);
    return true;
}

/* Removes from `open` what gets accepted. Each acceptance is stored at once. */
static bool step_through(const Workspace *workspace, GPtrArray *open, const char *by,
                         GError **error) {
    g_autofree char *reason = NULL;
    for (guint at = 0, step = 1, steps = open->len; at < open->len; step++) {
        Standing *standing = open->pdata[at];
        say("%s[%u of %u] ", step > 1 ? "\n" : "", step, steps);
        standing_load_sources(workspace, standing, false);
        print_standing(standing, false);
        Choice choice = CHOICE_SKIP;
        if (standing->acceptable || standing_is_doubted(standing))
            choice = ask_choice();
        else
            say("  It lacks the repeats that a baseline needs. Record it again:\n  $ %s\n",
                standing->command);
        if (choice == CHOICE_QUIT || (choice == CHOICE_ACCEPT && !ask_reason(&reason)))
            break;
        if (choice == CHOICE_SKIP) {
            at++;
            continue;
        }
        g_autoptr(GPtrArray) shown = g_ptr_array_new();
        g_ptr_array_add(shown, standing);
        if (!accept_standings(workspace, shown, by, reason, true, error))
            return false;
        print_accepted(standing, true);
        g_ptr_array_remove_index(open, at);
    }
    return true;
}

int cmd_review(int argc, char **argv) {
    g_autofree char *course = NULL, *model = NULL, *by = NULL;
    const GOptionEntry options[] = {
        MODEL_OPTION(&model), BY_OPTION(&by), COURSE_OPTION(&course), {0}};
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    Workspace workspace;
    if (!cli_parse(&call, &(Syntax){"[LESSON...]", 0, -1, false, options}, argc, argv, &error) ||
        !reading_open_record(&call, course, STORE_WRITE, &workspace, &error))
        return cli_fail(error);
    g_autoptr(GPtrArray) cells = workspace_cells(&workspace, call.operands, model, &error);
    g_autoptr(GPtrArray) standings =
        cells ? standings_load(&workspace, cells, NULL, LOAD_OPEN, &error) : NULL;
    if (!standings)
        return cli_fail(error);

    g_autoptr(GPtrArray) open = g_ptr_array_new();
    EACH (Standing, standing, standings)
        if (standing_waits(standing))
            g_ptr_array_add(open, standing);
    standings_sort(open);
    guint waiting = open->len;
    g_autofree char *author = accept_author(&workspace, by);
    if (!step_through(&workspace, open, author, &error))
        return cli_fail(error);
    if (waiting)
        say("\n%u accepted, %u still open.\n", waiting - open->len, open->len);
    else
        say("Nothing waits for a decision.\n");
    return standings_exit_code(open);
}
