// Worksheet for day 11. The questions are in lessons/day11-coalescing/README.md.
// Edit the part between #else and #endif, then run: make exercises DAY=11

#include <set>

#include "exercise.cuh"

#ifdef ANSWERS
#include "answers.cuh" // The code from the page.
#else

// 1. How many 32-byte sectors hold these 4-byte words.
int sectors(const std::vector<int> &words) {
    return 0;
}

// 2. The word that holds field 0, 1 or 2 of a particle, among the 3 * n words of n particles.
int place(int particle, int field, int n) {
    return 3 * particle + field;
}

#endif

void exercise_1() {
    const auto show = [](const char *name, auto rule) {
        std::printf("%-11s %2d\n", name, sectors(for_each_lane(rule)));
    };
    show("in reverse", [](int lane) { return 31 - lane; });
    show("one word", [](int) { return 5; });
    show("two arrays", [](int lane) { return lane % 2 * 1024 + lane / 2; });
    show("offset 7", [](int lane) { return lane + 7; });
    show("stride 5", [](int lane) { return 5 * lane; });
}

void exercise_2() {
    constexpr int n = 1024;
    std::set<int> used;
    for (int field = 0; field < 3; field++) {
        for (int particle = 0; particle < n; particle++)
            used.insert(place(particle, field, n));
        std::printf("%c: %d sectors\n", "xyz"[field],
                    sectors(for_each_lane([=](int lane) { return place(lane, field, n); })));
    }
    std::printf("%zu different words, from %d to %d\n", used.size(), *used.begin(), *used.rbegin());
}

int main(int argc, char **argv) {
    return run_exercise(argc, argv, {exercise_1, exercise_2});
}
