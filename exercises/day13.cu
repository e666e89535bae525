// Worksheet for day 13. The questions are in lessons/day13-bank-conflicts/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=13

#include <set>

#include "exercise.cuh"

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. The most different words that any one of the 32 banks is asked for.
int ways(const std::vector<int> &words) {
    return 0;
}

// 2. The word, from 0 to 1023, that holds element (y, x).
int place(int y, int x) {
    return 32 * y + x;
}

#endif

void exercise_1() {
    for (int padding : {0, 2, 3, 4})
        std::printf("a column of tile[64][%d]: %d-way\n", 64 + padding,
                    ways(for_each_lane([=](int lane) { return lane * (64 + padding); })));
    std::printf("word lane / 2: %d-way\n", ways(for_each_lane([](int lane) { return lane / 2; })));
}

void exercise_2() {
    std::set<int> used;
    int rows = 0, columns = 0;
    for (int i = 0; i < 32; i++) {
        const std::vector<int> row = for_each_lane([=](int lane) { return place(i, lane); });
        used.insert(row.begin(), row.end());
        rows = std::max(rows, ways(row));
        columns = std::max(columns, ways(for_each_lane([=](int lane) { return place(lane, i); })));
    }
    std::printf("worst row: %d-way, worst column: %d-way\n", rows, columns);
    std::printf("%zu different words, from %d to %d\n", used.size(), *used.begin(), *used.rbegin());
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
