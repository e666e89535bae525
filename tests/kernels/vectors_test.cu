// Vector add, reduction, scan and histogram against the host, on awkward sizes.
#include "../../kernels/histogram.cuh"
#include "../../kernels/reduce.cuh"
#include "../../kernels/scan.cuh"
#include "../../kernels/vector_add.cuh"
#include "sizes.cuh"

void test_vector_add(size_t n) {
    const std::vector<float> host_a = seeded_fractions(n, 1), host_b = seeded_fractions(n, 2);
    const DeviceBuffer<float> a(host_a), b(host_b);
    check_output(reference::add(host_a, host_b), "vector add",
                 [&](float *sum) { vector_add(a.data(), b.data(), sum, n); });
}

void test_reduce(size_t n) {
    const std::vector<unsigned> values = seeded_integers<unsigned>(n, 3, 32); // The sum wraps.
    const DeviceBuffer<unsigned> in(values);
    check_output<unsigned>({reference::sum(values)}, "sum of " + std::to_string(n),
                           [&](unsigned *total) { reduce(in.data(), n, total); });
}

template <int Threads, int Quads> void test_scan(size_t n) {
    const std::vector<unsigned> values = seeded_integers<unsigned>(n, 4, 32);
    const std::vector<unsigned> want = reference::scan(values);
    DeviceBuffer<unsigned> in(values);
    DeviceBuffer<TileStatus> scratch(scan_scratch_size<Threads, Quads>(n));
    scratch.poison();
    check_output(want, "scan",
                 [&](unsigned *out) { scan<Threads, Quads>(in.data(), out, n, scratch.data()); });
    scan<Threads, Quads>(in.data(), in.data(), n, scratch.data());
    check_equal(in.download(), want, "scan in place, with used scratch");
}

void test_histogram(const std::vector<unsigned char> &values) {
    const DeviceBuffer<unsigned char> in(values);
    check_output(reference::histogram(values), "histogram of " + std::to_string(values.size()),
                 [&](unsigned *bins) { histogram(in.data(), in.size(), bins); });
}

// A tile that finds only own sums must keep looking back. Real launches get there only by timing,
// so stage it: every earlier tile sums to 1, and only tile `finished` knows its running sum.
__global__ void staged_look_back(TileStatus *status, int tile, unsigned *before) {
    const unsigned sum = look_back(status, tile, 5);
    if (threadIdx.x == 0)
        *before = sum;
}

void test_look_back(unsigned tile, unsigned finished) {
    std::vector<TileStatus> staged(tile + 1, tile_own_sum | 1);
    if (finished < tile)
        staged[finished] = tile_running_sum | (finished + 1);
    staged[tile] = tile_pending;
    DeviceBuffer<TileStatus> status(staged);
    check_output<unsigned>({tile}, "look-back from tile " + std::to_string(tile),
                           [&](unsigned *sum) {
                               staged_look_back<<<1, warp::size>>>(status.data(), tile, sum);
                               CUDA_CHECK_LAUNCH();
                           });
    staged[tile] = tile_running_sum | (tile + 5);
    check_equal(status.download(), staged, "statuses after a look-back");
}

int main(int argc, char **argv) {
    const bool small = wants_small(argc, argv);
    for (size_t n : awkward_sizes(4 * vector_add_threads, small))
        test_vector_add(n);
    for (size_t n : awkward_sizes(4 * reduce_threads * reduce_quads, small))
        test_reduce(n);
    for (size_t n : awkward_sizes(4 * scan_threads * scan_quads, small))
        test_scan<scan_threads, scan_quads>(n);
    test_scan<64, 1>(small ? 20003 : 20000003); // Tiny tiles, so that many wait on each other.
    for (unsigned tile : {0, 1, 31, 32, 33, 64, 65, 200})
        for (unsigned finished : {0u, tile / 2, tile - 1, tile})
            test_look_back(tile, finished);
    for (size_t n : awkward_sizes(histogram_threads * histogram_bytes_per_thread, small)) {
        test_histogram(seeded_integers<unsigned char>(n, 5, 8));
        test_histogram(std::vector<unsigned char>(n, 255));
    }
    return finish_checks();
}
