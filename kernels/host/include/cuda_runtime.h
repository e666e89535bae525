// CUDA on the host: what a program sees in place of NVIDIA's headers. See docs/host.md.
// These headers are C++11, because the program chooses the standard.
#pragma once

#ifndef __cplusplus
#error "CUDA calls from C"
#endif

// nvcc includes these unasked, and programs rely on it.
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <type_traits>
#include <utility>

#define CUDART_VERSION 13000 // the release whose interface this follows
#define CUDART_CB
// Helper headers, such as those of NVIDIA's samples, look for these include guards.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__

#ifndef GPUREC_WARP_SIZE
#define GPUREC_WARP_SIZE 32
#endif
static_assert(GPUREC_WARP_SIZE == 32 || GPUREC_WARP_SIZE == 64, "a warp has 32 or 64 lanes");

// In a .cu file the rewriter deals with __global__, __shared__ and __noinline__.
#ifndef __CUDACC__
#define __global__
#endif
#define __host__
#define __device__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))

#include "gpurec_host/api.h"
#include "gpurec_host/vectors.h"

#ifdef __CUDACC__
#include "gpurec_host/atomics.h"
#include "gpurec_host/intrinsics.h"
#include "gpurec_host/kernel.h"
#include "gpurec_host/warp.h"
#endif
