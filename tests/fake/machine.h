/* The made-up machine behind the fake libcuda.so.1 and libnvidia-ml.so.1. It runs no kernels.
 *
 * A setting is a line NAME=VALUE in the file $FAKE_STATE, which is read again at every call and
 * whose last line wins, or else the variable of that name:
 *
 *   FAKE_GPUS         models with compute capabilities: "Fake H100:9.0,Fake T4:7.5"; "" for none
 *   FAKE_SERIAL       a number that goes into every UUID, to stand for another machine
 *   FAKE_DRIVER       the release: 580.10.01
 *   FAKE_CUDA         the newest CUDA that it supports: 13000
 *   FAKE_THROTTLE     NVML's reasons, as bits
 *   FAKE_PROCESSES    how many others use each GPU
 *   FAKE_UNSUPPORTED  any of: clocks temperature throttle processes power
 *   FAKE_INJECT       1 to load the library that CUDA_INJECTION64_PATH names
 *   FAKE_INIT_ERROR   what cuInit returns, whatever NVML says
 *   FAKE_FAULT        mismatch, stub, hang, crash, gone, no-nvml, or
 *                     busy (new contexts fail) or corrupt (copies are wrong) */
#ifndef GPUREC_TESTS_FAKE_MACHINE_H
#define GPUREC_TESTS_FAKE_MACHINE_H

#include <stdbool.h>

enum { FAKE_TEXT = 512 };

typedef struct {
    char text[FAKE_TEXT];
} Setting;

typedef struct {
    char name[FAKE_TEXT];
    int major, minor;
    unsigned char uuid[16];
    char uuid_text[48];
} FakeGpu;

Setting fake_setting(const char *name, const char *otherwise);
long fake_number(const char *name, const char *otherwise);

/* Whether this is the fault. Where the fault is a hang or a crash, that happens here. */
bool fake_fault(const char *fault);

/* The GPU in this slot of the machine, whatever CUDA_VISIBLE_DEVICES says. */
bool fake_gpu(int slot, FakeGpu *gpu);

/* The slot of the GPU whose UUID starts so, or -1. */
int fake_slot_of(const char *uuid);

#endif
