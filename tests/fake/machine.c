#include "machine.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Setting fake_setting(const char *name, const char *otherwise) {
    Setting setting;
    const char *variable = getenv(name), *path = getenv("FAKE_STATE");
    snprintf(setting.text, sizeof setting.text, "%s", variable ? variable : otherwise);
    FILE *state = path ? fopen(path, "re") : NULL;
    if (!state)
        return setting;
    size_t size = strlen(name);
    for (char line[FAKE_TEXT]; fgets(line, sizeof line, state);) {
        line[strcspn(line, "\n")] = '\0';
        if (strncmp(line, name, size) == 0 && line[size] == '=')
            snprintf(setting.text, sizeof setting.text, "%s", line + size + 1);
    }
    fclose(state);
    return setting;
}

long fake_number(const char *name, const char *otherwise) {
    return strtol(fake_setting(name, otherwise).text, NULL, 0);
}

bool fake_fault(const char *fault) {
    Setting setting = fake_setting("FAKE_FAULT", "");
    if (strcmp(setting.text, "crash") == 0)
        raise(SIGKILL);
    while (strcmp(setting.text, "hang") == 0)
        pause();
    return strcmp(setting.text, fault) == 0;
}

bool fake_gpu(int slot, FakeGpu *gpu) {
    Setting gpus = fake_setting("FAKE_GPUS", "Fake H100:9.0");
    char *rest = NULL, *entry = strtok_r(gpus.text, ",", &rest);
    for (int i = 0; entry && i < slot; i++)
        entry = strtok_r(NULL, ",", &rest);
    if (!entry || slot < 0)
        return false;
    char *capability = strchr(entry, ':');
    *gpu = (FakeGpu){.major = 9, .uuid = {0xfa, 0xce, fake_number("FAKE_SERIAL", "0"), slot}};
    if (capability) {
        *capability = '\0';
        gpu->major = (int)strtol(capability + 1, &capability, 10);
        gpu->minor = *capability ? (int)strtol(capability + 1, NULL, 10) : 0;
    }
    snprintf(gpu->name, sizeof gpu->name, "%s", entry);
    for (int i = 4; i < 16; i++)
        gpu->uuid[i] = i;
    snprintf(gpu->uuid_text, sizeof gpu->uuid_text, "%s-face%02x%02x-0405-0607-0809-0a0b0c0d0e0f",
             strstr(entry, " MIG ") ? "MIG" : "GPU", gpu->uuid[2], gpu->uuid[3]);
    return true;
}

int fake_slot_of(const char *uuid) {
    FakeGpu gpu;
    for (int slot = 0; fake_gpu(slot, &gpu); slot++)
        if (strncmp(gpu.uuid_text, uuid, strlen(uuid)) == 0)
            return slot;
    return -1;
}
