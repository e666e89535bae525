#include "cli/cli.h"

#include "base/each.h"
#include "base/text.h"
#include "flows/docs/docs.h"
#include "flows/lessons.h"

static bool stays_stale(const StalePlace *place, DocsMode mode) {
    return mode == DOCS_CHECK || !place->mendable;
}

static json_t *places_json(const GPtrArray *places, DocsMode mode) {
    json_t *stale = json_array(), *mended = json_array();
    EACH (StalePlace, place, places)
        json_array_append_new(stays_stale(place, mode) ? stale : mended,
                              json_pack("{ss si ss ss sb}", "path", place->path, "line",
                                        place->line, "kind", place->kind, "reason", place->reason,
                                        "mendable", place->mendable));
    return json_pack("{so so}", "stale", stale, "mended", mended);
}

static void print_places(const GPtrArray *places, DocsMode mode, guint stale) {
    bool mendable = false;
    EACH (StalePlace, place, places) {
        g_autofree char *text = stale_place_text(place);
        say("%-7s %s\n", stays_stale(place, mode) ? "stale" : "mended", text);
        mendable |= place->mendable;
    }
    if (!stale)
        say("The pages agree with the sources and the evidence.\n");
    else
        say("%u stale place%s%s\n", stale, text_plural(stale),
            mode == DOCS_CHECK && mendable ? "; run `gpurec docs`" : "");
}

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
    g_autoptr(GPtrArray) lessons = course_lessons(call.course, NULL, &error);
    if (!lessons ||
        (!lessons->len && !fail_input(&error, "no lessons found in %s", call.course->folder)))
        return cli_fail(error);

    DocsMode mode = check ? DOCS_CHECK : refresh ? DOCS_REFRESH : DOCS_MEND;
    g_autoptr(GPtrArray) places = docs_update(call.course, lessons, call.store, mode, &error);
    if (!places)
        return cli_fail(error);
    guint stale = 0;
    EACH (StalePlace, place, places)
        stale += stays_stale(place, mode);
    if (call.json)
        cli_print_json(places_json(places, mode));
    else
        print_places(places, mode, stale);
    return stale ? EXIT_DRIFT : EXIT_QUIET;
}
