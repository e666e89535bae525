// The one part of the conformance program that differs between back ends: starting a kernel.
//
// launch(block, kernel, rows) runs `block_count` blocks. Each thread calls kernel(thread, row) with
// its number in its block and its own element of `rows`, which is copied there and back.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "../../kernels/warp.cuh"

constexpr int block_count = 2;

struct Block {
    int x, y = 1, z = 1;
    bool warps_per_row = false; // Each row starts a new warp, as it does in SYCL on a CPU.

    int threads() const {
        return x * y * z;
    }
};

#ifdef SYCL_LANGUAGE_VERSION

// The tests set this to another size, to see that the back end refuses it.
#ifndef SUB_GROUP_SIZE
#define SUB_GROUP_SIZE warp::size
#endif

template <int Dimensions, typename Kernel, typename Row>
void launch_range(sycl::queue &queue, sycl::range<Dimensions> local, Kernel kernel, Row *rows) {
    sycl::range<Dimensions> global = local;
    global[0] *= block_count;
    const auto body = [=](sycl::nd_item<Dimensions> item)
                          [[sycl::reqd_sub_group_size(SUB_GROUP_SIZE)]] {
                              kernel(item.get_local_linear_id(), rows[item.get_global_linear_id()]);
                          };
    queue.parallel_for(sycl::nd_range<Dimensions>(global, local), body).wait_and_throw();
}

// To get CUDA's warps from a block whose rows are not whole warps, it is launched as one row.
template <typename Kernel, typename Row>
void launch(Block block, Kernel kernel, std::vector<Row> &rows) {
    static sycl::queue queue(sycl::cpu_selector_v);
    Row *on_device = sycl::malloc_device<Row>(rows.size(), queue);
    queue.copy(rows.data(), on_device, rows.size()).wait();
    if (block.x % warp::size != 0 && !block.warps_per_row)
        launch_range(queue, sycl::range<1>(block.threads()), kernel, on_device);
    else if (block.z == 1)
        launch_range(queue, sycl::range<2>(block.y, block.x), kernel, on_device);
    else
        launch_range(queue, sycl::range<3>(block.z, block.y, block.x), kernel, on_device);
    queue.copy(on_device, rows.data(), rows.size()).wait();
    sycl::free(on_device, queue);
}

#else

#ifdef __HIP__
#define RUNTIME(name) hip##name
#else
#define RUNTIME(name) cuda##name
#endif

template <typename Status> void require(Status status) {
    if (status == RUNTIME(Success))
        return;
    std::fprintf(stderr, "FAIL: %s\n", RUNTIME(GetErrorString)(status));
    std::exit(EXIT_FAILURE);
}

template <typename Kernel, typename Row> __global__ void run_threads(Kernel kernel, Row *rows) {
    const int thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    kernel(thread, rows[blockIdx.x * blockDim.x * blockDim.y * blockDim.z + thread]);
}

template <typename Kernel, typename Row>
void launch(Block block, Kernel kernel, std::vector<Row> &rows) {
    const size_t bytes = rows.size() * sizeof(Row);
    Row *on_device = nullptr;
    require(RUNTIME(Malloc)(&on_device, bytes));
    require(RUNTIME(Memcpy)(on_device, rows.data(), bytes, RUNTIME(MemcpyHostToDevice)));
    run_threads<<<block_count, dim3(block.x, block.y, block.z)>>>(kernel, on_device);
    require(RUNTIME(GetLastError)());
    require(RUNTIME(Memcpy)(rows.data(), on_device, bytes, RUNTIME(MemcpyDeviceToHost)));
    require(RUNTIME(Free)(on_device));
}

#endif
