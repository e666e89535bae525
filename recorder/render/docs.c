#include "render/docs.h"

#include "base/each.h"
#include "base/text.h"

char *stale_place_text(const StalePlace *place) {
    return g_strdup_printf("%s:%d: %s", place->path, place->line, place->reason);
}

json_t *places_json(const GPtrArray *places) {
    json_t *stale = json_array(), *mended = json_array();
    EACH (StalePlace, place, places)
        json_array_append_new(!place->mended ? stale : mended,
                              json_pack("{ss si ss ss sb}", "path", place->path, "line",
                                        place->line, "kind", place->kind, "reason", place->reason,
                                        "mendable", place->mendable));
    return json_pack("{so so}", "stale", stale, "mended", mended);
}

void print_places(const GPtrArray *places, guint stale) {
    bool mendable = false;
    EACH (StalePlace, place, places) {
        g_autofree char *text = stale_place_text(place);
        say("%-7s %s\n", !place->mended ? "stale" : "mended", text);
        mendable |= place->mendable && !place->mended;
    }
    if (!stale)
        say("The pages agree with the sources and the evidence.\n");
    else
        say("%u stale place%s%s\n", stale, text_plural(stale),
            mendable ? "; run `gpurec docs`" : "");
}
