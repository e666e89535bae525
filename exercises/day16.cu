// Worksheet for day 16. The questions are in lessons/day16-scan/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=16
// Warp sizes: 32 64

#include "../kernels/scan.cuh"

#include "exercise.cuh"

// What one tile has published.
struct Published {
    bool running; // Whether `sum` covers the earlier tiles too.
    unsigned sum;
};

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. How many kernels scan_by_levels launches, with blocks of 256.
int launches(int n) {
    return 0;
}

// 2. The sum of everything before the tile that comes after these.
unsigned sum_before(const std::vector<Published> &tiles) {
    return 0;
}

// 3. counts[i] is how many of in[0] to in[i] are odd. One element per thread.
__global__ void pack_odd(const unsigned *in, const unsigned *counts, unsigned *out, size_t n) {}

#endif

void exercise_1() {
    for (int n : {256, 257, 1 << 16, 1 << 24, (1 << 24) + 1})
        std::printf("n = %8d: %d\n", n, launches(n));
}

__global__ void look_back_once(TileStatus *status, int tile, unsigned *before) {
    const unsigned sum = look_back(status, tile, 4);
    if (warp::lane() == 0)
        *before = sum;
}

void compare(const char *name, const std::vector<Published> &tiles) {
    std::vector<TileStatus> words;
    for (const Published &tile : tiles)
        words.push_back((tile.running ? tile_running_sum : tile_own_sum) | tile.sum);
    words.push_back(tile_pending);
    DeviceBuffer<TileStatus> status(words);
    DeviceBuffer<unsigned> before(1);
    look_back_once<<<1, warp::size>>>(status.data(), tiles.size(), before.data());
    CUDA_CHECK_LAUNCH();
    std::printf("%s: by hand %u, look_back %u\n", name, sum_before(tiles), before.download()[0]);
}

void exercise_2() {
    compare("the worked example", {{true, 5}, {false, 3}, {true, 15}, {false, 2}, {false, 6}});
    std::vector<Published> many(100, {false, 2});
    many[0].running = true;
    compare("100 tiles", many);
    compare("no running sum", {{false, 5}, {false, 3}});
}

__global__ void mark_odd(const unsigned *in, unsigned *marks, size_t n) {
    const size_t i = global_thread();
    if (i < n)
        marks[i] = in[i] % 2;
}

void exercise_3() {
    const std::vector<unsigned> values = {3, 1, 4, 1, 5, 9, 2, 6, 5, 8};
    const size_t n = values.size();
    DeviceBuffer<unsigned> in(values), counts(n);
    DeviceBuffer<TileStatus> scratch(scan_scratch_size(n));
    mark_odd<<<ceil_div(n, 4), 4>>>(in.data(), counts.data(), n);
    CUDA_CHECK_LAUNCH();
    scan(counts.data(), counts.data(), n, scratch.data());
    DeviceBuffer<unsigned> out(counts.download().back());
    out.fill_bytes(0);
    pack_odd<<<ceil_div(n, 4), 4>>>(in.data(), counts.data(), out.data(), n);
    CUDA_CHECK_LAUNCH();
    print_values("values", values);
    print_values("counts", counts.download());
    print_values("packed", out.download());
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2, exercise_3});
}
