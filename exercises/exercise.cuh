// What every worksheet shares. A worksheet has one function per exercise, which calls the student's
// code and prints what came of it, and a main that hands those functions to run_exercise.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "../kernels/buffer.cuh"
#include "../kernels/grid.cuh"
#include "../kernels/inputs.cuh"

// How many elements differ. Missing and extra ones count too.
template <typename T> size_t count_wrong(const std::vector<T> &got, const std::vector<T> &want) {
    size_t wrong = std::max(got.size(), want.size());
    for (size_t i = 0; i < got.size() && i < want.size(); i++)
        wrong -= got[i] == want[i];
    return wrong;
}

template <typename T> void print_values(const char *title, const std::vector<T> &values) {
    std::printf("%s:", title);
    for (T value : values)
        std::printf(" %s", std::to_string(value).c_str());
    std::printf("\n");
}

// The word that each of a warp's 32 lanes asks for.
template <typename Rule> std::vector<int> for_each_lane(Rule word_of) {
    std::vector<int> words;
    for (int lane = 0; lane < 32; lane++)
        words.push_back(word_of(lane));
    return words;
}

// Runs the exercise that the program's argument names, and gives main its exit code. Each exercise
// gets a process of its own, so that a crash in one doesn't hide the others.
inline int run_exercise(int argc, char **argv, const std::vector<void (*)()> &exercises) {
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ); // Or a crash would lose what was printed.
    for (size_t i = 0; argc == 2 && i < exercises.size(); i++) {
        if (argv[1] == std::to_string(i + 1)) {
            exercises[i]();
            return EXIT_SUCCESS;
        }
    }
    std::fprintf(stderr, "usage: %s EXERCISE, from 1 to %zu\n", argv[0], exercises.size());
    return 2;
}
