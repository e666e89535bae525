// Device memory that frees itself. Day 03 makes the same calls by hand.
#pragma once

#include <vector>

#include "check.cuh"

// An array on the device, aligned well enough for any vector load. It may be empty.
template <typename T> class DeviceBuffer {
  public:
    // The contents start undefined.
    explicit DeviceBuffer(size_t size) : size_(size) {
        if (size_ > 0)
            CUDA_CHECK(cudaMalloc(&data_, bytes()));
    }
    explicit DeviceBuffer(const std::vector<T> &values) : DeviceBuffer(values.size()) {
        if (size_ > 0)
            CUDA_CHECK(cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice));
    }
    DeviceBuffer(const DeviceBuffer &) = delete;
    DeviceBuffer &operator=(const DeviceBuffer &) = delete;
    ~DeviceBuffer() {
        CUDA_CHECK(cudaFree(data_));
    }

    T *data() const {
        return data_;
    }
    size_t size() const {
        return size_;
    }
    size_t bytes() const {
        return size_ * sizeof(T);
    }

    void fill_bytes(unsigned char byte) {
        if (size_ > 0)
            CUDA_CHECK(cudaMemset(data_, byte, bytes()));
    }
    // Sets every bit (-1, or a NaN), so that a kernel can't pass on an earlier kernel's results.
    void poison() {
        fill_bytes(0xff);
    }

    // Waits for the default stream. The result is valid until the next download.
    const std::vector<T> &download() {
        host_copy_.resize(size_);
        if (size_ > 0)
            CUDA_CHECK(cudaMemcpy(host_copy_.data(), data_, bytes(), cudaMemcpyDeviceToHost));
        return host_copy_;
    }

  private:
    T *data_ = nullptr;
    size_t size_;
    std::vector<T> host_copy_;
};
