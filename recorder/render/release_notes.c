#include "render/release_notes.h"

#include "base/each.h"
#include "base/text.h"
#include "render/markdown.h"

static const struct {
    const char *name, *heading;
} kinds[] = {[NOTE_ACCEPTED] = {"accepted", "Accepted"},
             [NOTE_TAKEN_BACK] = {"taken-back", "Taken back"},
             [NOTE_REPLACED] = {"replaced", "Given a new baseline that nobody accepted"},
             [NOTE_FASTER] = {"faster", "Faster"},
             [NOTE_ADDED] = {"added", "Added"},
             [NOTE_RENAMED] = {"renamed", "Renamed"},
             [NOTE_REMOVED] = {"removed", "Removed"},
             [NOTE_MODEL_ADDED] = {"model-added", "Recorded on a new model"},
             [NOTE_MODEL_DROPPED] = {"model-dropped", "No longer recorded on a model"}};

static void append_signature(GString *line, const char *before, const Decision *decision) {
    g_autofree char *moment = text_moment(decision->at);
    g_string_append_printf(line, "%s%s (%s, %.10s)", before, decision->reason, decision->by,
                           moment);
}

static char *headline(const Note *note) {
    GString *line = g_string_new(note->lesson);
    const Decision *decision = note->decision;
    if (note->former_name)
        return g_string_free(
            g_string_append(g_string_append(line, ", formerly "), note->former_name), FALSE);
    for (guint i = 0; i < note->models->len; i++)
        g_string_append_printf(line, "%s%s", i ? ", " : " on ",
                               model_label(note->models->pdata[i]));
    if (decision && decision->size != SIZE_UNKNOWN)
        g_string_append_printf(line, " (%s)", size_names[decision->size]);
    if (decision && note->kind == NOTE_FASTER)
        g_string_append_printf(line, ": up to %.2f times as fast as its baseline",
                               decision->speed_up);
    else if (decision && decision->by && decision->reason)
        append_signature(line, ": ", decision);
    if (note->undoing && note->undoing->by && note->undoing->reason)
        append_signature(line, "; undone: ", note->undoing);
    return g_string_free(line, FALSE);
}

static void plain(GString *out, const char *before, const char *text) {
    g_autofree char *line = text_line(text);
    g_string_append_printf(out, "%s%s", before, line);
}

void print_release_notes(const ReleaseNotes *notes, bool as_markdown) {
    void (*put)(GString *, const char *, const char *) = as_markdown ? markdown : plain;
    g_autoptr(GString) out = g_string_new(NULL);
    put(out, as_markdown ? "# From " : "From ", notes->from);
    put(out, " to ", notes->to);
    if (!notes->had_baselines)
        put(out, "\n\n",
            "The first of the two has no baseline files, so every lesson counts as added.");
    if (!notes->notes->len)
        put(out, "\n\n", "No baseline changed.");
    for (guint i = 0; i < notes->notes->len; i++) {
        const Note *note = notes->notes->pdata[i];
        if (!i || note->kind != ((Note *)notes->notes->pdata[i - 1])->kind)
            g_string_append_printf(out, as_markdown ? "\n\n## %s\n" : "\n\n%s",
                                   kinds[note->kind].heading);
        g_autofree char *line = headline(note);
        put(out, as_markdown ? "\n- " : "\n  ", line);
        char **changes =
            note->decision && note->kind != NOTE_REMOVED ? note->decision->changes : NULL;
        for (; changes && *changes; changes++)
            put(out, as_markdown ? "\n  - " : "\n      ", *changes);
    }
    say("%s\n", out->str);
}

static json_t *note_json(const Note *note) {
    const Decision *decision = note->decision ? note->decision : &(Decision){0};
    json_t *models = json_array(), *changes = json_array();
    EACH (const char, model, note->models)
        json_array_append_new(models, json_string(model));
    for (char **change = decision->changes; change && *change; change++)
        json_array_append_new(changes, json_string(*change));
    g_autofree char *at = note->decision ? text_moment(decision->at) : NULL;
    g_autofree char *summary = headline(note);
    return json_pack("{ss ss ss? so ss ss? ss? ss? ss? so}", "kind", kinds[note->kind].name,
                     "lesson", note->lesson, "former_name", note->former_name, "models", models,
                     "summary", summary, "at", at, "by", decision->by, "reason", decision->reason,
                     "size", decision->changes ? size_names[decision->size] : NULL, "changes",
                     changes);
}

json_t *release_notes_json(const ReleaseNotes *notes) {
    json_t *list = json_array();
    EACH (const Note, note, notes->notes)
        json_array_append_new(list, note_json(note));
    return json_pack("{ss ss so}", "from", notes->from_commit, "to", notes->to_commit, "notes",
                     list);
}
