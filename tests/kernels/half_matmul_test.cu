// Both tensor-core kernels against the host. Small whole numbers make every sum exact.
#include "../../kernels/half_matmul.cuh"
#include "sizes.cuh"

void test_half_matmul(int m, int n, int k) {
    const std::vector<float> host_a = seeded_integers<float>(m * k, 2, 4);
    const std::vector<float> host_b = seeded_integers<float>(k * n, 3, 4);
    const DeviceBuffer<half> a(std::vector<half>(host_a.begin(), host_a.end()));
    const DeviceBuffer<half> b(std::vector<half>(host_b.begin(), host_b.end()));
    const std::vector<float> want = reference::matmul(host_a, host_b, m, n, k);
    const std::string sizes =
        std::to_string(m) + ", " + std::to_string(n) + ", " + std::to_string(k);
    check_output(want, "WMMA at " + sizes,
                 [&](float *c) { half_matmul_wmma(a.data(), b.data(), c, m, n, k); });
    check_output(want, "the card's best at " + sizes,
                 [&](float *c) { half_matmul(a.data(), b.data(), c, m, n, k); });
}

int main(int argc, char **argv) {
    const bool small = wants_small(argc, argv);
    std::printf("This card runs %s\n", has_wgmma() ? "wgmma" : "WMMA");
    for (int m : {0, 1, 2})
        for (int n : {0, 1, 3})
            for (int steps : {0, 1, 2, 3, 4, 7}) // Fewer and more than the stages of a pipeline.
                test_half_matmul(m * half_tile, n * half_tile, steps * half_depth);
    if (!small)
        test_half_matmul(2304, 2560, 320); // More tiles than a card holds at once.
    return finish_checks();
}
