#include "render/housekeeping.h"

#include "base/each.h"
#include "base/text.h"
#include "render/terminal.h"

void print_prunable(const GPtrArray *paths, int days) {
    EACH (const char, path, paths)
        print_line(STYLE_PLAIN, "%s", path);
    if (paths->len)
        say("%u transcript%s of quiet nights over %d days ago can go.\n", paths->len,
            text_plural(paths->len), days);
    else
        say("Nothing to prune: every transcript is recent, or is needed.\n");
}

void print_pruned(const GPtrArray *paths, bool removed) {
    if (removed)
        say("Removed %u. The database that recorded those nights keeps them.\n", paths->len);
    else if (paths->len)
        say("Nothing was removed; --yes removes them.\n");
}

static json_t *path_json(const char *path) {
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    return json_string(valid);
}

json_t *prune_json(const GPtrArray *paths, bool removed) {
    json_t *list = json_array();
    EACH (const char, path, paths)
        json_array_append_new(list, path_json(path));
    return json_pack("{so sb}", "transcripts", list, "removed", removed);
}

void print_conflicts(const GPtrArray *conflicts) {
    guint left = 0;
    EACH (const Conflict, conflict, conflicts) {
        print_line(STYLE_PLAIN, "%s %s: %s", conflict->settled ? "Settled" : "Left", conflict->path,
                   conflict->outcome);
        left += !conflict->settled;
    }
    if (!conflicts->len)
        say("Git has no conflict in this course.\n");
    else if (!left)
        say("All is staged. Go on with `git commit`, or `git rebase --continue`.\n");
}

json_t *conflicts_json(const GPtrArray *conflicts) {
    json_t *list = json_array();
    EACH (const Conflict, conflict, conflicts)
        json_array_append_new(list, json_pack("{so sb so}", "path", path_json(conflict->path),
                                              "settled", conflict->settled, "outcome",
                                              path_json(conflict->outcome)));
    return json_pack("{so}", "conflicts", list);
}
