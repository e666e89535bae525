// The right answers, by the plainest loops, on the host.
#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

namespace reference {

template <typename T> std::vector<T> add(std::vector<T> a, const std::vector<T> &b) {
    for (size_t i = 0; i < a.size(); i++)
        a[i] += b[i];
    return a;
}

inline std::vector<float> transpose(const std::vector<float> &in, size_t rows, size_t columns) {
    constexpr size_t band = 16; // A CPU has cache lines too.
    std::vector<float> out(in.size());
    for (size_t top = 0; top < rows; top += band)
        for (size_t column = 0; column < columns; column++)
            for (size_t row = top; row < top + band && row < rows; row++)
                out[column * rows + row] = in[row * columns + column];
    return out;
}

inline std::vector<unsigned> histogram(const std::vector<unsigned char> &in) {
    std::vector<unsigned> bins(256);
    for (unsigned char value : in)
        bins[value]++;
    return bins;
}

inline unsigned sum(const std::vector<unsigned> &in) {
    return std::accumulate(in.begin(), in.end(), 0u);
}

inline std::vector<unsigned> scan(std::vector<unsigned> values) {
    std::partial_sum(values.begin(), values.end(), values.begin());
    return values;
}

inline std::vector<float> matmul(const std::vector<float> &a, const std::vector<float> &b, size_t m,
                                 size_t n, size_t k) {
    std::vector<float> c(m * n);
    for (size_t row = 0; row < m; row++)
        for (size_t inner = 0; inner < k; inner++)
            for (size_t column = 0; column < n; column++)
                c[row * n + column] += a[row * k + inner] * b[inner * n + column];
    return c;
}

} // namespace reference
