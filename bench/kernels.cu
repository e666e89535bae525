// Times each tuned kernel beside its peer, on the same inputs in the same process, and prints the
// table of docs/kernels.md. A wrong result exits 1; a ratio under its goal is only printed.
#include <algorithm>
#include <cub/cub.cuh>
#include <string>

#include "../kernels/blas.cuh"
#include "../kernels/buffer.cuh"
#include "../kernels/half_matmul.cuh"
#include "../kernels/histogram.cuh"
#include "../kernels/inputs.cuh"
#include "../kernels/matmul.cuh"
#include "../kernels/reduce.cuh"
#include "../kernels/reference.cuh"
#include "../kernels/scan.cuh"
#include "../kernels/timing.cuh"
#include "../kernels/transpose.cuh"
#include "../kernels/vector_add.cuh"

constexpr int side = 16384;
constexpr int words = side * side; // 1 GiB an array: twenty times an H100's L2.
constexpr int rounds = 9;
constexpr int calls_per_round = 10;

struct Row {
    const char *kernel, *peer, *unit;
    double our_work, peer_work; // Bytes or operations per call.
    int goal_percent;           // 0 for none.
};

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

// The two take turns, so that a change of clock speed touches both.
template <typename Ours, typename Peer> void compare(Row row, Ours ours, Peer peer) {
    std::vector<double> our_rates, peer_rates;
    for (int round = 0; round < rounds; round++) {
        peer_rates.push_back(giga_per_second(row.peer_work, time_ms(peer, calls_per_round)));
        our_rates.push_back(giga_per_second(row.our_work, time_ms(ours, calls_per_round)));
    }
    const double our_rate = median(our_rates), peer_rate = median(peer_rates);
    const std::string goal = row.goal_percent ? std::to_string(row.goal_percent) + "%" : "";
    std::printf("| %s | %.0f %s | %s | %.0f %s | %.1f%% | %s |\n", row.kernel, our_rate, row.unit,
                row.peer, peer_rate, row.unit, 100 * our_rate / peer_rate, goal.c_str());
}

// `peer(scratch, bytes)` is a CUB call, which with no scratch says how much it needs.
template <typename Ours, typename Peer> void compare_with_cub(Row row, Ours ours, Peer peer) {
    size_t bytes = 0;
    CUDA_CHECK(peer(nullptr, bytes));
    DeviceBuffer<char> scratch(bytes);
    compare(row, ours, [&] { CUDA_CHECK(peer(scratch.data(), bytes)); });
}

void bench_copies() {
    const std::vector<float> host_a = seeded_fractions(words, 1),
                             host_b = seeded_fractions(words, 2);
    DeviceBuffer<float> a(host_a), b(host_b), out(words);
    const double bytes = a.bytes();
    const auto copy = [&] {
        CUDA_CHECK(cudaMemcpyAsync(out.data(), a.data(), a.bytes(), cudaMemcpyDeviceToDevice));
    };
    compare(
        {"Vector add", "Device-to-device copy", "GB/s", 3 * bytes, 2 * bytes, 90},
        [&] { vector_add(a.data(), b.data(), out.data(), words); }, copy);
    check_equal(out.download(), reference::add(host_a, host_b), "vector add");
    compare(
        {"Transpose", "Device-to-device copy", "GB/s", 2 * bytes, 2 * bytes, 95},
        [&] { transpose(a.data(), out.data(), side, side); }, copy);
    check_equal(out.download(), reference::transpose(host_a, side, side), "transpose");
}

void bench_sums() {
    DeviceBuffer<unsigned> in(seeded_integers<unsigned>(words, 3, 32));
    DeviceBuffer<unsigned> our_sum(1), peer_sum(1), ours(words), peers(words);
    DeviceBuffer<TileStatus> status(scan_scratch_size(words));
    const double bytes = in.bytes();
    compare_with_cub(
        {"Reduction", "CUB DeviceReduce", "GB/s", bytes, bytes, 98},
        [&] { reduce(in.data(), words, our_sum.data()); },
        [&](void *scratch, size_t &size) {
            return cub::DeviceReduce::Sum(scratch, size, in.data(), peer_sum.data(), words);
        });
    check_equal(our_sum.download(), peer_sum.download(), "reduction");
    compare_with_cub(
        {"Scan", "CUB DeviceScan", "GB/s", 2 * bytes, 2 * bytes, 90},
        [&] { scan(in.data(), ours.data(), words, status.data()); },
        [&](void *scratch, size_t &size) {
            return cub::DeviceScan::InclusiveSum(scratch, size, in.data(), peers.data(), words);
        });
    check_equal(ours.download(), peers.download(), "scan");
}

void bench_histogram(const char *name, const std::vector<unsigned char> &values) {
    DeviceBuffer<unsigned char> in(values);
    DeviceBuffer<unsigned> ours(histogram_bins), peers(histogram_bins);
    const double bytes = in.bytes();
    compare_with_cub(
        {name, "CUB DeviceHistogram", "GB/s", bytes, bytes, 95},
        [&] { histogram(in.data(), in.size(), ours.data()); },
        [&](void *scratch, size_t &size) {
            return cub::DeviceHistogram::HistogramEven(scratch, size, in.data(), peers.data(),
                                                       histogram_bins + 1, 0, histogram_bins,
                                                       static_cast<int>(in.size()));
        });
    check_equal(ours.download(), peers.download(), name);
}

// The orders of addition may differ. Each sum of n positive terms is within n/2^23 of exact, even
// where it is cut and not rounded, as on tensor cores.
void check_products(DeviceBuffer<float> &ours, DeviceBuffer<float> &peers, int n,
                    const char *name) {
    const std::vector<float> &got = ours.download(), &want = peers.download();
    const auto close = [=](float x, float y) { return std::fabs(x - y) <= y * n / (1 << 23); };
    check(std::equal(got.begin(), got.end(), want.begin(), close), "%s differs from cuBLAS", name);
}

void bench_matmuls() {
    constexpr int n = 4096;
    const std::vector<float> host_a = seeded_fractions(n * n, 5),
                             host_b = seeded_fractions(n * n, 6);
    DeviceBuffer<float> a(host_a), b(host_b), ours(n * n), peers(n * n);
    DeviceBuffer<half> half_a(std::vector<half>(host_a.begin(), host_a.end()));
    DeviceBuffer<half> half_b(std::vector<half>(host_b.begin(), host_b.end()));
    const Blas blas;
    const double operations = 2.0 * n * n * n;
    compare(
        {"Matmul", "cuBLAS SGEMM, no TF32", "GFLOP/s", operations, operations, 95},
        [&] { matmul(a.data(), b.data(), ours.data(), n, n, n); },
        [&] { blas.matmul(a.data(), b.data(), peers.data(), n, n, n); });
    check_products(ours, peers, n, "matmul");

    const auto compare_halves = [&](const char *name, int goal, auto product) {
        ours.poison();
        compare(
            {name, "cuBLAS, half inputs and float sums", "GFLOP/s", operations, operations, goal},
            [&] { product(half_a.data(), half_b.data(), ours.data(), n, n, n); },
            [&] { blas.matmul(half_a.data(), half_b.data(), peers.data(), n, n, n); });
        check_products(ours, peers, n, name);
    };
    compare_halves("Half matmul, WMMA", 0, half_matmul_wmma);
    if (has_wgmma())
        compare_halves("Half matmul, wgmma", 60, half_matmul_wgmma);
}

int main() {
    cudaDeviceProp card;
    CUDA_CHECK(cudaGetDeviceProperties(&card, 0));
    std::printf("%s, CUDA %d.%d\n\n", card.name, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    std::printf("| Kernel | Rate | Beside | Its rate | Ratio | Goal |\n");
    std::printf("|---|---|---|---|---|---|\n");
    bench_copies();
    bench_sums();
    const size_t bytes = words * sizeof(unsigned);
    bench_histogram("Histogram, uniform bytes", seeded_integers<unsigned char>(bytes, 4, 8));
    bench_histogram("Histogram, one value", std::vector<unsigned char>(bytes, 7));
    bench_matmuls();
    return finish_checks();
}
