#include "lesson/lesson.h"

#include "base/text.h"

Lesson *lesson_new(const Course *course, const json_t *settings) {
    Lesson *lesson = g_new0(Lesson, 1);
    lesson->reasons = g_ptr_array_new_with_free_func(g_free);
    lesson->settings = g_new0(struct LessonSettings, 1);
    lesson->settings->document = json_deep_copy(settings);
    lesson->settings->course = json_incref(course->settings);
    return lesson;
}

void lesson_free(Lesson *lesson) {
    g_free(lesson->name);
    g_free(lesson->folder);
    g_free(lesson->main_source);
    g_free(lesson->evidence);
    g_clear_pointer(&lesson->recipe, recipe_free);
    g_free(lesson->problem);
    g_ptr_array_unref(lesson->reasons);
    json_decref(lesson->settings->document);
    json_decref(lesson->settings->course);
    g_free(lesson->settings->needs);
    g_free(lesson->settings);
    g_free(lesson);
}

bool lesson_refuse(Lesson *lesson, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!lesson->problem)
        lesson->problem = text_printable(problem, -1);
    return false;
}

void reasons_add(GPtrArray *reasons, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *reason = text_printable(raw, -1);
    if (!g_ptr_array_find_with_equal_func(reasons, reason, g_str_equal, NULL))
        g_ptr_array_add(reasons, g_steal_pointer(&reason));
}

Recipe *lesson_recipe_for(const Lesson *lesson, const char *model) {
    if (!lesson->recipe)
        return NULL;
    Recipe *recipe = recipe_copy(lesson->recipe);
    g_autoptr(json_t) settings = settings_for_model(lesson->settings->document, model);
    settings_apply_run(settings, recipe);
    return recipe;
}

Rules *lesson_rules_for(const Lesson *lesson, const char *model) {
    g_autoptr(json_t) settings = settings_for_model(lesson->settings->document, model);
    Rules *rules = rules_new();
    rules->min_compute = lesson->settings->min_compute;
    rules->lacks_input =
        lesson->settings->input != INPUT_UNUSED && !json_object_get(settings, "stdin");
    const char *needs = json_object_get(settings, "run") ? NULL : lesson->settings->needs;
    if (!needs && lesson->settings->needs_ctest && !json_object_get(settings, "run") &&
        !g_strcmp0(model, "host"))
        needs = "needs arguments, which CTest gives it only where there is nvcc";
    if (!needs && rules->lacks_input && lesson->settings->input == INPUT_NEEDED)
        needs = "needs input: it waits for something to be typed; " HOW_TO_GIVE_INPUT;
    /* What a program needs in order to run is no reason not to build it. */
    if (!(model && g_str_has_prefix(model, "build-only")))
        rules->skip = g_strdup(needs);
    settings_apply_tolerance(lesson->settings->course, rules);
    settings_apply(settings, rules);
    return rules;
}

bool lesson_sets_timeout(const Lesson *lesson, const char *model) {
    g_autoptr(json_t) settings = settings_for_model(lesson->settings->document, model);
    return json_object_get(settings, "timeout");
}
