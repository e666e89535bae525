#include "probe/monitor.h"

#include "probe/driver.h"

#include <string.h>

enum { MOST_PROCESSES = 256 };

typedef struct {
    int device;
    char name[256];
    char *uuid;
    int nvml_code;   /* why the handles are NULL */
    NvmlDevice own;  /* for its processes */
    NvmlDevice card; /* for its sensors: the same, or the card that a MIG instance is part of */
} Gpu;

static struct {
    GError *fault;
    int nvml_code;
    char release[96];
    int count;
    Gpu *gpus;
} monitor;

/* The numbers are CUdevice_attribute's. */
static const struct {
    const char *name;
    int attribute, divisor;
} attributes[] = {
    {"multiprocessors", 16, 1},
    {"sm_clock_mhz", 13, 1000},
    {"memory_clock_mhz", 36, 1000},
    {"memory_bus_bits", 37, 1},
    {"l2_cache_bytes", 38, 1},
    {"shared_bytes_per_block", 8, 1},
    {"shared_bytes_per_multiprocessor", 81, 1},
    {"registers_per_block", 12, 1},
    {"threads_per_block", 1, 1},
    {"threads_per_multiprocessor", 39, 1},
    {"warp_size", 10, 1},
    {"ecc", 32, 1},
    {"compute_mode", CU_COMPUTE_MODE, 1},
};

static void *start_nvml(void *unused G_GNUC_UNUSED) {
    monitor.nvml_code = driver_start_nvml();
    if (monitor.nvml_code == 0)
        (void)DRIVER(nvmlSystemGetDriverVersion, monitor.release, sizeof monitor.release);
    return NULL;
}

static char *uuid_text(const char *kind, const unsigned char *bytes) {
    GString *text = g_string_new(kind);
    for (int i = 0; i < CU_UUID_BYTES; i++)
        g_string_append_printf(text, i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-%02x" : "%02x",
                               bytes[i]);
    return g_string_free(text, FALSE);
}

/* CUDA and NVML number their devices differently, so they meet at the UUID. */
static bool identify(Gpu *gpu, int index, GError **error) {
    unsigned char bytes[CU_UUID_BYTES] = {0};
    if (!driver_check(DRIVER(cuDeviceGet, &gpu->device, index), "find the GPU", error) ||
        !driver_check(DRIVER(cuDeviceGetName, gpu->name, sizeof gpu->name - 1, gpu->device),
                      "read the GPU's name", error) ||
        !driver_check(DRIVER(cuDeviceGetUuid_v2, bytes, gpu->device), "read the GPU's UUID", error))
        return false;
    gpu->uuid = uuid_text(strstr(gpu->name, " MIG ") ? "MIG" : "GPU", bytes);
    return true;
}

static bool list_gpus(GError **error) {
    if (!driver_start_cuda(error) ||
        !driver_check(DRIVER(cuDeviceGetCount, &monitor.count), "count the GPUs", error) ||
        !driver_check(monitor.count > 0 ? 0 : CU_NO_DEVICE, "find a GPU", error))
        return false;
    monitor.gpus = g_new0(Gpu, monitor.count);
    for (int i = 0; i < monitor.count; i++)
        if (!identify(&monitor.gpus[i], i, error))
            return false;
    return true;
}

void monitor_start(void) {
    GThread *nvml = g_thread_new("nvml", start_nvml, NULL);
    if (!list_gpus(&monitor.fault))
        return;
    g_thread_join(nvml);
    driver_check_nvml(monitor.nvml_code, &monitor.fault);
}

static bool find_in_nvml(Gpu *gpu, GError **error) {
    if (!gpu->own && !gpu->nvml_code) {
        gpu->nvml_code = monitor.nvml_code
                             ? monitor.nvml_code
                             : DRIVER(nvmlDeviceGetHandleByUUID, gpu->uuid, &gpu->own);
        gpu->card = gpu->own;
        if (!gpu->nvml_code && g_str_has_prefix(gpu->uuid, "MIG"))
            (void)DRIVER(nvmlDeviceGetDeviceHandleFromMigDeviceHandle, gpu->own, &gpu->card);
    }
    return driver_check_nvml(gpu->nvml_code, error);
}

static json_t *answer_cards(void) {
    json_t *cards = json_array();
    for (int i = 0; i < monitor.count; i++)
        json_array_append_new(cards, json_string(monitor.gpus[i].uuid));
    return json_pack("{so}", "cards", cards);
}

/* `reason` is NULL where the value is known. */
static void set_property(json_t *description, const char *name, json_int_t value,
                         const char *reason) {
    json_object_set_new(json_object_get(description, "properties"), name,
                        reason ? json_null() : json_integer(value));
    if (reason)
        json_object_set_new(json_object_get(description, "unknown"), name, json_string(reason));
}

static void add_properties(json_t *description, const Gpu *gpu) {
    static const char silent[] = "the driver does not report it";
    size_t bytes = 0;
    int code = DRIVER(cuDeviceTotalMem_v2, &bytes, gpu->device);
    set_property(description, "memory_bytes", (json_int_t)bytes, code ? silent : NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++) {
        int value = 0;
        code = DRIVER(cuDeviceGetAttribute, &value, attributes[i].attribute, gpu->device);
        set_property(description, attributes[i].name, value / attributes[i].divisor,
                     code ? silent : NULL);
    }
    unsigned milliwatts = 0;
    code = gpu->nvml_code ? gpu->nvml_code
                          : DRIVER(nvmlDeviceGetEnforcedPowerLimit, gpu->card, &milliwatts);
    set_property(description, "power_limit_watts", milliwatts / 1000,
                 code ? driver_nvml_reason(code) : NULL);
}

static json_t *answer_description(Gpu *gpu, GError **error) {
    static const char action[] = "read the GPU's compute capability";
    int major = 0, minor = 0, cuda = 0;
    if (!driver_check(DRIVER(cuDeviceGetAttribute, &major, CU_COMPUTE_MAJOR, gpu->device), action,
                      error) ||
        !driver_check(DRIVER(cuDeviceGetAttribute, &minor, CU_COMPUTE_MINOR, gpu->device), action,
                      error) ||
        !driver_check(DRIVER(cuDriverGetVersion, &cuda), "read the driver's version", error))
        return NULL;
    g_autofree char *model = g_utf8_make_valid(gpu->name, -1);
    json_t *description =
        json_pack("{ss ss so so s{} s{}}", "model", model, "card", gpu->uuid, "compute_capability",
                  json_sprintf("%d.%d", major, minor), "driver_cuda",
                  json_sprintf("%d.%d", cuda / 1000, cuda % 1000 / 10), "properties", "unknown");
    if (*monitor.release)
        json_object_set_new(description, "driver", json_string(monitor.release));
    else
        json_object_set_new(json_object_get(description, "unknown"), "driver",
                            json_string(driver_nvml_reason(monitor.nvml_code)));
    add_properties(description, gpu);
    return description;
}

/* The monitor holds no context, so it is not among them. */
static int count_other_processes(const Gpu *gpu, unsigned *others) {
    /* Twice the room, since some 535 releases write longer entries than their header says. */
    static NvmlProcess processes[2 * MOST_PROCESSES];
    unsigned count = MOST_PROCESSES;
    int code = DRIVER(nvmlDeviceGetComputeRunningProcesses_v3, gpu->own, &count, processes);
    *others = count;
    return code == NVML_INSUFFICIENT_SIZE ? 0 : code;
}

static json_t *answer_state(const Gpu *gpu, GError **error) {
    json_t *state = json_object();
    if (gpu->nvml_code)
        return state;
    static const char *const names[] = {"sm_mhz", "memory_mhz", "celsius", "other_processes",
                                        "throttle"};
    unsigned values[G_N_ELEMENTS(names)] = {0};
    unsigned long long reasons = 0;
    const int codes[] = {
        DRIVER(nvmlDeviceGetClockInfo, gpu->card, NVML_SM_CLOCK, &values[0]),
        DRIVER(nvmlDeviceGetClockInfo, gpu->card, NVML_MEMORY_CLOCK, &values[1]),
        DRIVER(nvmlDeviceGetTemperature, gpu->card, NVML_DIE_SENSOR, &values[2]),
        count_other_processes(gpu, &values[3]),
        DRIVER(nvmlDeviceGetCurrentClocksThrottleReasons, gpu->card, &reasons),
    };
    values[4] = (unsigned)reasons;
    for (size_t i = 0; state && i < G_N_ELEMENTS(names); i++) {
        if (codes[i] == 0)
            json_object_set_new(state, names[i], json_integer(values[i] & G_MAXINT));
        else if (!driver_check_nvml(codes[i], error))
            g_clear_pointer(&state, json_decref);
    }
    return state;
}

json_t *monitor_answer(const json_t *question, GError **error) {
    if (monitor.fault) {
        g_propagate_error(error, g_error_copy(monitor.fault));
        return NULL;
    }
    json_int_t asked = json_integer_value(json_object_get(question, "ask"));
    json_int_t index = json_integer_value(json_object_get(question, "gpu"));
    if (asked == ASK_CARDS)
        return answer_cards();
    g_assert(index >= 0 && index < monitor.count);
    Gpu *gpu = &monitor.gpus[index];
    if (!find_in_nvml(gpu, error))
        return NULL;
    return asked == ASK_STATE ? answer_state(gpu, error) : answer_description(gpu, error);
}
