#include "render/night_markdown.h"

#include "base/text.h"
#include "model/overview.h"
#include "render/markdown.h"

enum { MOST_DETAILS = 6 };

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static State state_in(const json_t *lesson) {
    return state_of(name_index(status_names, text_at(lesson, "status")),
                    name_index(verdict_names, text_at(lesson, "verdict")),
                    json_is_true(json_object_get(lesson, "known")));
}

static void write_details(GString *out, const json_t *lesson, const char *key, const char *label) {
    const json_t *details = json_object_get(lesson, key);
    for (size_t i = 0; i < MIN(json_array_size(details), MOST_DETAILS); i++) {
        const json_t *detail = json_array_get(details, i);
        const char *size = text_at(detail, "size");
        g_string_append_printf(out, "\n  - %s", label ? label : text_at(detail, "kind"));
        if (size)
            g_string_append_printf(out, " (%s)",
                                   g_str_equal(size, "unknown") ? "size unknown" : size);
        markdown(out, ": ", text_at(detail, "summary"));
    }
    if (json_array_size(details) > MOST_DETAILS)
        g_string_append_printf(out, "\n  - and %zu more", json_array_size(details) - MOST_DETAILS);
}

static void write_lesson(GString *out, const json_t *lesson) {
    State state = state_in(lesson);
    const char *comparison = text_at(json_object_get(lesson, "comparison"), "summary");
    const char *stress = state_is_open(state) ? "**" : "";
    g_string_append_printf(out, "\n- %s%s%s", stress, state_names[state], stress);
    markdown(out, ": ", text_at(lesson, "name"));
    if (text_at(lesson, "reason"))
        markdown(out, "\n  - ", text_at(lesson, "reason"));
    if (comparison)
        markdown(out, "\n  - ", comparison);
    else if (state == STATE_NEW)
        g_string_append(out, "\n  - it has no baseline, so nothing was compared");
    write_details(out, lesson, "drift", NULL);
    write_details(out, lesson, "unsure", "unsure");
    write_details(out, lesson, "doubts", "doubt");
    write_details(out, lesson, "causes", "since the baseline");
}

/* Neither changes the exit code, so the headline must not let them pass for a clean night. */
static void write_reservations(GString *out, const json_t *lessons) {
    const json_t *lesson;
    size_t index, unsure = 0, doubted = 0;
    json_array_foreach (lessons, index, lesson) {
        unsure += state_in(lesson) == STATE_UNSURE;
        doubted += json_array_size(json_object_get(lesson, "doubts")) > 0;
    }
    if (unsure)
        g_string_append_printf(out, ", but %zu %s unsure", unsure, unsure == 1 ? "is" : "are");
    if (doubted)
        g_string_append_printf(out, "%s %zu %s", unsure ? " and" : ", but", doubted,
                               doubted == 1 ? "has a doubt" : "have doubts");
}

static void write_night(GString *out, const json_t *night) {
    const json_t *lessons = json_object_get(night, "lessons"), *lesson;
    size_t index, open = 0, count = json_array_size(lessons);
    json_array_foreach (lessons, index, lesson)
        open += state_is_open(state_in(lesson));
    bool recorded = json_is_true(json_object_get(night, "recorded"));
    markdown(out, recorded ? "# Night on " : "# Check on ",
             model_label(text_at(json_object_get(night, "device"), "model")));
    if (text_at(night, "error"))
        markdown(out, "\n\n**It was cut short:** ", text_at(night, "error"));
    if (open) {
        g_string_append_printf(out, "\n\n**%zu of %zu lesson%s failed or drifted.**\n", open, count,
                               text_plural((gint64)count));
    } else if (count) {
        g_string_append_printf(out, "\n\n**No failure and no drift in %zu lesson%s", count,
                               text_plural((gint64)count));
        write_reservations(out, lessons);
        g_string_append(out, ".**");
    } else {
        g_string_append(out, "\n\n**No lesson was run.**");
    }
    for (State state = 0; state <= STATE_RETIRED; state++)
        json_array_foreach (lessons, index, lesson)
            if (state_in(lesson) == state)
                write_lesson(out, lesson);
    g_string_append_c(out, '\n');
}

char *night_markdown(const json_t *nights) {
    GString *out = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(nights); i++)
        write_night(g_string_append(out, i ? "\n" : ""), json_array_get(nights, i));
    return g_string_free(out, FALSE);
}
