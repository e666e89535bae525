// Transpose and matmul against the host, on awkward shapes.
#include "../../kernels/matmul.cuh"
#include "../../kernels/transpose.cuh"
#include "sizes.cuh"

std::string by(size_t rows, size_t columns) {
    return std::to_string(rows) + " by " + std::to_string(columns);
}

void test_transpose(size_t rows, size_t columns) {
    const std::vector<float> values = seeded_fractions(rows * columns, 1);
    const DeviceBuffer<float> in(values);
    check_output(reference::transpose(values, rows, columns), "transpose of " + by(rows, columns),
                 [&](float *out) { transpose(in.data(), out, rows, columns); });
}

void test_matmul(int m, int n, int k) {
    const std::vector<float> host_a = seeded_integers<float>(m * k, 2, 4);
    const std::vector<float> host_b = seeded_integers<float>(k * n, 3, 4);
    const DeviceBuffer<float> a(host_a), b(host_b);
    check_output(reference::matmul(host_a, host_b, m, n, k), by(m, k) + " times " + by(k, n),
                 [&](float *c) { matmul(a.data(), b.data(), c, m, n, k); });
}

int main(int argc, char **argv) {
    const bool small = wants_small(argc, argv);
    for (size_t rows : {0, 1, 3, 63, 64, 65, 130})
        for (size_t columns : {0, 1, 3, 63, 64, 65, 130})
            test_transpose(rows, columns);
    test_transpose(128, 192); // The path with no edge tests, on many tiles.

    constexpr int rows = matmul_tile, columns = matmul_tile;
    constexpr int depth = matmul_depth;
    for (int m : {0, 1, rows - 1, rows, rows + 1})
        for (int n : {0, 1, columns - 1, columns, columns + 2})
            for (int k : {0, 1, depth - 1, depth, 2 * depth + 1})
                test_matmul(m, n, k);
    test_matmul(2 * rows, 3 * columns, 3 * depth); // The path with no edge tests, on many tiles.

    if (!small) {
        test_transpose(4099, 2051);
        test_transpose(5000001, 2); // More tiles along one side than a grid's y can count.
        test_transpose(2, 5000001);
        test_matmul(1024, 512, 768);
        test_matmul(515, 1001, 333);
    }
    return finish_checks();
}
