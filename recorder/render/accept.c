#include "render/accept.h"

#include "base/each.h"
#include "base/text.h"
#include "render/overview_json.h"

void print_accepted(const Standing *standing) {
    g_autofree char *name = text_line(standing->result->lesson);
    say("Accepted %s on %s (%s, run %s)%s.\n", name, model_label(standing_model(standing)),
        status_names[standing->result->status], standing->result->run->id,
        standing->state == STATE_MISSING ? ": it is retired" : "");
}

void print_acceptance(const GPtrArray *named, GPtrArray *accepted, bool all) {
    EACH (const Standing, standing, named) {
        g_autofree char *name = text_line(standing->result->lesson);
        if (g_ptr_array_find(accepted, standing, NULL))
            print_accepted(standing);
        else if (!all)
            say("There is nothing to accept for %s on %s: its latest result %s the baseline.\n",
                name, model_label(standing_model(standing)),
                standing->is_baseline ? "is" : "agrees with");
    }
    if (!accepted->len && (all || !named->len))
        say("There is nothing to accept.\n");
}

json_t *acceptance_json(const char *by, const GPtrArray *accepted) {
    json_t *list = json_array();
    EACH (const Standing, standing, accepted)
        json_array_append_new(list, standing_brief_json(standing));
    return json_pack("{ss so}", "by", by, "accepted", list);
}
