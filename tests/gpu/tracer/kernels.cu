// Kernel records, and the ways in which a program can end.
#include "scene.cuh"

#include <csignal>
#include <sys/wait.h>

__global__ void idle(int) {}

static void shapes() {
    idle<<<dim3(2, 3, 4), dim3(8, 4, 2)>>>(0);
    delay();
}

static void launch_many(int count) {
    for (int i = 0; i < count; i++)
        idle<<<1, 32>>>(i);
}

static void fill_and_copy(int first) {
    int *device = device_buffer();
    std::vector<int> host(COUNT);
    launch_fill(device, first);
    CHECK(cudaMemcpy(host.data(), device, BYTES, cudaMemcpyDeviceToHost));
    expect_filled(first);
}

static void crash() {
    fill_and_copy(1);
    usleep(600 * 1000);
    fill_and_copy(2);
    raise(SIGSEGV);
}

static void forked() {
    fill_and_copy(1);
    if (fork() == 0)
        exit(0);
    wait(nullptr);
    fill_and_copy(2);
}

__managed__ int calls;

extern "C" __global__ void count_call() {
    calls++;
}

static void launchers() {
    int *device = device_buffer(), *pinned = pinned_buffer(), first = 2;
    cudaLaunchConfig_t config = {COUNT / 256, 256};
    count_call<<<1, 1>>>();
    CHECK(cudaLaunchKernelEx(&config, fill, device, 1));
    copy_back(pinned, device, 0);
    expect_filled(1);
    void *arguments[] = {&device, &first};
    CHECK(cudaLaunchCooperativeKernel((void *)fill, 1, 32, arguments));
    CHECK(cudaMemcpy(pinned, device, 128, cudaMemcpyDeviceToHost));
    expect_filled(2, "fill", 32);
}

// Like a global's destructor, this handler runs after the tracer's. The runtime may be gone.
static void late() {
    atexit([] {
        if (cudaFree(nullptr) == cudaSuccess)
            fill_and_copy(2);
    });
    fill_and_copy(1);
}

int main(int argc, char **argv) {
    return play(argc, argv,
                {{"shapes", shapes},
                 {"some", [] { launch_many(100 * 1000); }},
                 {"million", [] { launch_many(1000 * 1000); }},
                 {"crash", crash},
                 {"forked", forked},
                 {"launchers", launchers},
                 {"late", late},
                 {"abandoned", [] { spin<<<1, 1>>>(16LL * 1000 * 1000 * 1000); }}});
}
