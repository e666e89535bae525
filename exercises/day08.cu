// Worksheet for day 8. The questions are in lessons/day08-transfers/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=08

#include "exercise.cuh"

int copies = 0;

// A cudaMemcpy to the device that counts its calls.
void upload(int *device, const int *host, size_t count) {
    copies++;
    CUDA_CHECK(cudaMemcpy(device, host, count * sizeof(int), cudaMemcpyHostToDevice));
}

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. How long one copy takes, at 10 us per call and 50,000 bytes per us.
double copy_us(double bytes) {
    return bytes / 50000;
}

// 2. Puts the rows on the device, end to end, with one call of upload.
void upload_rows(int *device, const std::vector<std::vector<int>> &rows) {
    for (const std::vector<int> &row : rows) {
        upload(device, row.data(), row.size());
        device += row.size();
    }
}

#endif

void exercise_1() {
    for (int bytes : {5000, 50000, 500000, 5000000, 50000000})
        std::printf("%8d bytes: %4.1f GB/s\n", bytes, bytes / copy_us(bytes) / 1000);
}

void exercise_2() {
    std::vector<std::vector<int>> rows;
    std::vector<int> want;
    for (int row = 0; row < 100; row++) {
        rows.push_back(seeded_integers<int>(1 + row % 7, row, 20));
        want.insert(want.end(), rows.back().begin(), rows.back().end());
    }
    DeviceBuffer<int> device(want.size());
    device.poison();
    upload_rows(device.data(), rows);
    std::printf("copies: %d, wrong elements: %zu\n", copies, count_wrong(device.download(), want));
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
