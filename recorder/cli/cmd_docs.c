#include "cli/cli.h"

#include "base/each.h"
#include "flows/docs/docs.h"
#include "flows/lessons.h"
#include "render/docs.h"

int cmd_docs(int argc, char **argv) {
    gboolean check = FALSE, refresh = FALSE;
    const GOptionEntry options[] = {
        {"check", 0, 0, G_OPTION_ARG_NONE, &check, "Write nothing; exit 1 if anything is stale",
         NULL},
        {"refresh", 0, 0, G_OPTION_ARG_NONE, &refresh,
         "Quote the latest night, even where an earlier one is still true", NULL},
        {0}};
    const Syntax syntax = {.operands = "[PATH]", .most = 1, .reports = true, .options = options};
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    if (!cli_parse(&call, &syntax, argc, argv, &error) ||
        (check && refresh && !fail_input(&error, "give --check or --refresh, not both")) ||
        !cli_open(&call, call.operands[0], STORE_READ, &error))
        return cli_fail(error);
    g_auto(Survey) survey = {0};
    const GPtrArray *lessons =
        checkout_survey(call.checkout, call.course, &survey, &error) ? survey.lessons : NULL;
    if (!lessons ||
        (!lessons->len && !fail_input(&error, "no lessons found in %s", call.course->folder)))
        return cli_fail(error);

    DocsMode mode = check ? DOCS_CHECK : refresh ? DOCS_REFRESH : DOCS_MEND;
    g_autoptr(GPtrArray) places =
        docs_update(call.course, lessons, call.store, call.checkout, mode, &error);
    if (!places)
        return cli_fail(error);
    guint stale = 0;
    EACH (StalePlace, place, places)
        stale += !place->mended;
    if (call.json)
        cli_print_json(places_json(places));
    else
        print_places(places, stale);
    return stale ? EXIT_DRIFT : EXIT_QUIET;
}
