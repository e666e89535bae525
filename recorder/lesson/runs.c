#include "lesson/runs.h"

/* A run is a command alone, or an object of settings. */
static json_t *run_object(json_t *run) {
    return json_is_array(run) ? json_pack("{sO}", "run", run) : json_incref(run);
}

json_t *runs_settings(const json_t *lesson, const char *name) {
    json_t *settings = json_deep_copy(lesson);
    g_autoptr(json_t) own = run_object(json_object_get(json_object_get(settings, "runs"), name));
    json_object_del(settings, "runs");
    /* What the run sets is what makes it that run, so the lesson's overrides give way too. */
    const char *glob, *key;
    json_t *overrides, *value;
    json_object_foreach (own, key, value) {
        json_object_foreach (json_object_get(settings, "models"), glob, overrides)
            json_object_del(overrides, key);
        json_t *shared = json_object_get(settings, key);
        if (g_str_equal(key, "env") && shared)
            json_object_update(shared, value);
        else
            json_object_set_new(settings, key, json_deep_copy(value));
    }
    return settings;
}

static void add_command(GPtrArray *commands, const json_t *settings) {
    if (json_object_get(settings, "run"))
        g_ptr_array_add(commands, settings_strings(json_object_get(settings, "run")));
}

GPtrArray *runs_commands(const json_t *lesson) {
    GPtrArray *commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    add_command(commands, lesson);
    const char *name;
    json_t *run;
    json_object_foreach (json_object_get(lesson, "runs"), name, run) {
        g_autoptr(json_t) own = run_object(run);
        add_command(commands, own);
    }
    return commands;
}
