/* A settings file is either refused with a message, or safe to use. */
#include "lesson/settings.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GBytes) text = g_bytes_new(data, size);
    json_decref(settings_parse(SETTINGS_COURSE, "gpurec.json", text, NULL));

    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) lesson = settings_parse(SETTINGS_LESSON, "lesson.json", text, &error);
    if (!lesson) {
        g_assert_true(g_str_has_prefix(error->message, "lesson.json"));
        return 0;
    }
    g_autoptr(json_t) merged = settings_for_model(lesson, "NVIDIA H100");
    g_autoptr(Rules) rules = rules_new();
    settings_apply(merged, rules);
    g_assert_cmpfloat(rules->timeout_seconds, >, 0);
    return 0;
}
