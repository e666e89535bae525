#include "probe/probe.h"

#include "probe/channel.h"
#include "probe/driver.h"
#include "probe/health_check.h"
#include "probe/monitor.h"

#include <stdlib.h>
#include <string.h>

struct Probe {
    Channel monitor, health_check;
};

bool probe_driver_installed(void) {
    return driver_is_installed();
}

double probe_limit_seconds(void) {
    return channel_limit_seconds();
}

Probe *probe_start(GError **error) {
    g_autoptr(Probe) probe = g_new0(Probe, 1);
    if (!channel_open(&probe->monitor, monitor_start, monitor_answer, error) ||
        !channel_open(&probe->health_check, NULL, health_check_answer, error))
        return NULL;
    return g_steal_pointer(&probe);
}

void probe_free(Probe *probe) {
    if (!probe)
        return;
    channel_close(&probe->monitor);
    channel_close(&probe->health_check);
    g_free(probe);
}

static json_t *ask(Channel *channel, Question question, int gpu, GError **error) {
    return channel_ask(channel, json_pack("{si si}", "ask", question, "gpu", gpu), error);
}

static bool is_index(const char *device) {
    return *device && strlen(device) < 8 && !device[strspn(device, "0123456789")];
}

static bool is_uuid(const char *device) {
    return g_regex_match_simple("^((GPU|MIG)-|[0-9a-f]{7})[0-9a-f][0-9a-f-]*$", device,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool names_gpu(const char *device, int index, const char *card) {
    if (g_ascii_strcasecmp(device, "all") == 0)
        return true;
    if (g_ascii_strcasecmp(device, "gpu") == 0)
        return index == 0;
    if (is_index(device))
        return index == strtol(device, NULL, 10);
    return g_ascii_strncasecmp(card, device, strlen(device)) == 0 ||
           g_ascii_strncasecmp(card + strlen("GPU-"), device, strlen(device)) == 0;
}

GArray *probe_choose(Probe *probe, const char *device, GError **error) {
    bool all = g_ascii_strcasecmp(device, "all") == 0;
    if (!all && g_ascii_strcasecmp(device, "gpu") != 0 && !is_index(device) && !is_uuid(device)) {
        fail_input(error, "\"%s\" is no device; use gpu, all, host, auto, an index or a UUID",
                   device);
        return NULL;
    }
    json_auto_t *answer = ask(&probe->monitor, ASK_CARDS, 0, error);
    if (!answer)
        return NULL;
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GString) visible = g_string_new(NULL);
    const json_t *cards = json_object_get(answer, "cards");
    for (int i = 0; i < (int)json_array_size(cards); i++) {
        const char *card = json_string_value(json_array_get(cards, i));
        g_string_append_printf(visible, "%s%d (%s)", i ? ", " : "", i, card);
        if (names_gpu(device, i, card))
            g_array_append_val(chosen, i);
    }
    if (chosen->len == 0)
        fail_machine(error, "no GPU %s is visible; there is %s", device, visible->str);
    else if (chosen->len > 1 && !all)
        fail_input(error, "%s is the start of several UUIDs: %s", device, visible->str);
    else
        return g_steal_pointer(&chosen);
    return NULL;
}

static void take_text(char **field, const json_t *answer, const char *name) {
    g_free(*field);
    *field = g_strdup(json_string_value(json_object_get(answer, name)));
}

bool probe_describe(Probe *probe, int gpu, Environment *environment, GError **error) {
    json_auto_t *answer = ask(&probe->monitor, ASK_DESCRIPTION, gpu, error);
    if (!answer)
        return false;
    take_text(&environment->model, answer, "model");
    take_text(&environment->card, answer, "card");
    take_text(&environment->compute_capability, answer, "compute_capability");
    take_text(&environment->driver, answer, "driver");
    take_text(&environment->driver_cuda, answer, "driver_cuda");
    json_object_update(environment->properties, json_object_get(answer, "properties"));
    json_object_update(environment->unknown, json_object_get(answer, "unknown"));
    return true;
}

bool probe_card_state(Probe *probe, int gpu, CardState *state, GError **error) {
    *state = CARD_STATE_UNKNOWN;
    json_auto_t *answer = ask(&probe->monitor, ASK_STATE, gpu, error);
    if (answer)
        json_unpack(answer, "{s?i s?i s?i s?i s?i}", "sm_mhz", &state->sm_mhz, "memory_mhz",
                    &state->memory_mhz, "celsius", &state->celsius, "throttle", &state->throttle,
                    "other_processes", &state->other_processes);
    return answer;
}

bool probe_check_health(Probe *probe, int gpu, GError **error) {
    CardState state;
    if (!probe_card_state(probe, gpu, &state, error))
        return false;
    json_auto_t *answer = channel_ask(&probe->health_check, json_pack("{si}", "gpu", gpu), error);
    return answer;
}
