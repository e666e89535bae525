// Worksheet for day 17. The questions are in lessons/day17-matmul/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=17

#include "exercise.cuh"

constexpr int patch = 4, depth = 8;
int reads = 0;

// These stand for the slices of A and B in shared memory, and count how often they are read.
float read_a(int row, int k) {
    reads++;
    return row + k;
}

float read_b(int k, int column) {
    reads++;
    return k * column + 1;
}

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. sums[i][j] += A(i, k) * B(k, j), for every k below `depth`.
void multiply(float (&sums)[patch][patch]) {
    for (int i = 0; i < patch; i++)
        for (int j = 0; j < patch; j++)
            for (int k = 0; k < depth; k++)
                sums[i][j] += read_a(i, k) * read_b(k, j);
}

// 2. How many tiles of 128 by 128 cover an n by n matrix, and how many waves of 132 they take.
int tiles(int n) {
    return 0;
}

int waves(int n) {
    return 0;
}

#endif

void exercise_1() {
    float sums[patch][patch] = {};
    multiply(sums);
    for (const auto &row : sums)
        std::printf("%3.0f %3.0f %3.0f %3.0f\n", row[0], row[1], row[2], row[3]);
    std::printf("%d reads for %d multiply-adds\n", reads, patch * patch * depth);
}

void exercise_2() {
    for (int n : {512, 2048, 2049})
        std::printf("side %4d: tiles %3d, waves %d, idle SMs in the last wave %3d\n", n, tiles(n),
                    waves(n), waves(n) * 132 - tiles(n));
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
