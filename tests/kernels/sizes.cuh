// What the kernel tests share: awkward sizes, and outputs that notice a write past their end.
#pragma once

#include <cstring>
#include <string>

#include "../../kernels/buffer.cuh"
#include "../../kernels/inputs.cuh"
#include "../../kernels/reference.cuh"

// With --small, a test leaves out the sizes that only a GPU finishes quickly.
inline bool wants_small(int argc, char **argv) {
    if (argc > 2 || (argc == 2 && std::strcmp(argv[1], "--small") != 0)) {
        std::fprintf(stderr, "usage: %s [--small]\n", argv[0]);
        std::exit(2);
    }
    return argc == 2;
}

// Nothing, almost nothing, every remainder of four, and one off a warp and off one and two tiles.
inline std::vector<size_t> awkward_sizes(size_t tile, bool small) {
    std::vector<size_t> sizes = {0, 1, 2, 3, 4, 5, 15, 16, 17, 31, 33, 127, 129, 1001};
    sizes.insert(sizes.end(), {tile - 1, tile, tile + 1, 2 * tile - 2, 2 * tile + 3});
    if (!small)
        sizes.insert(sizes.end(), {33 * tile + 1, 20000003});
    return sizes;
}

// Gives `launch` a poisoned output with room to spare. It must write `want` and nothing after it.
template <typename T, typename Launch>
void check_output(const std::vector<T> &want, const std::string &what, Launch launch) {
    constexpr size_t spare = 64;
    DeviceBuffer<T> out(want.size() + spare);
    out.poison();
    launch(out.data());
    const std::vector<T> &all = out.download();
    check_equal(std::vector<T>(all.begin(), all.end() - spare), want, what.c_str());
    const std::vector<unsigned char> poison(spare * sizeof(T), 0xff);
    check(std::memcmp(&all[want.size()], poison.data(), poison.size()) == 0,
          "%s: wrote past the end", what.c_str());
}
