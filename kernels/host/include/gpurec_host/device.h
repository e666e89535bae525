// What the device says about itself: its name, its warp size and the limits of a launch.
#pragma once

// Figures that only real hardware has, as X(type, field of cudaDeviceProp, cudaDevAttr suffix).
// clang-format off
#define GPUREC_HARDWARE_FIGURES(X)                                                                 \
    X(int, major, ComputeCapabilityMajor)                                                          \
    X(int, minor, ComputeCapabilityMinor)                                                          \
    X(int, multiProcessorCount, MultiProcessorCount)                                               \
    X(int, maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor)                               \
    X(int, maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor)                                 \
    X(int, regsPerBlock, MaxRegistersPerBlock)                                                     \
    X(int, regsPerMultiprocessor, MaxRegistersPerMultiprocessor)                                   \
    X(size_t, sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor)                        \
    X(size_t, sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin)                                \
    X(size_t, reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock)                             \
    X(size_t, totalGlobalMem, TotalGlobalMemory)                                                   \
    X(size_t, totalConstMem, TotalConstantMemory)                                                  \
    X(size_t, memPitch, MaxPitch)                                                                  \
    X(size_t, textureAlignment, TextureAlignment)                                                  \
    X(int, l2CacheSize, L2CacheSize)                                                               \
    X(int, clockRate, ClockRate)                                                                   \
    X(int, memoryClockRate, MemoryClockRate)                                                       \
    X(int, memoryBusWidth, GlobalMemoryBusWidth)                                                   \
    X(int, asyncEngineCount, AsyncEngineCount)                                                     \
    X(int, deviceOverlap, GpuOverlap)                                                              \
    X(int, concurrentKernels, ConcurrentKernels)                                                   \
    X(int, cooperativeLaunch, CooperativeLaunch)                                                   \
    X(int, computeMode, ComputeMode)                                                               \
    X(int, kernelExecTimeoutEnabled, KernelExecTimeout)                                            \
    X(int, integrated, Integrated)                                                                 \
    X(int, canMapHostMemory, CanMapHostMemory)                                                     \
    X(int, unifiedAddressing, UnifiedAddressing)                                                   \
    X(int, managedMemory, ManagedMemory)                                                           \
    X(int, concurrentManagedAccess, ConcurrentManagedAccess)                                       \
    X(int, ECCEnabled, EccEnabled)                                                                 \
    X(int, pciBusID, PciBusId)                                                                     \
    X(int, pciDeviceID, PciDeviceId)                                                               \
    X(int, pciDomainID, PciDomainId)
// clang-format on

enum cudaDeviceAttr {
#define GPUREC_ENUMERATOR(type, field, attribute) cudaDevAttr##attribute,
    GPUREC_HARDWARE_FIGURES(GPUREC_ENUMERATOR)
#undef GPUREC_ENUMERATOR
        cudaDevAttrWarpSize,
    cudaDevAttrMaxThreadsPerBlock,
    cudaDevAttrMaxBlockDimX,
    cudaDevAttrMaxBlockDimY,
    cudaDevAttrMaxBlockDimZ,
    cudaDevAttrMaxGridDimX,
    cudaDevAttrMaxGridDimY,
    cudaDevAttrMaxGridDimZ,
    cudaDevAttrMaxSharedMemoryPerBlock
};

namespace gpurec_host {
// An address that cannot be read: trying ends the program as unsupported, with the figure's name.
const void *missing_figure(cudaDeviceAttr figure);
} // namespace gpurec_host

// A hardware figure is a reference to such an address. It so keeps its plain type, for printf and
// templates, and only a program that really reads it is stopped.
struct cudaDeviceProp {
    char name[256];
    int warpSize;
    int maxThreadsPerBlock;
    int maxThreadsDim[3];
    int maxGridSize[3];
    size_t sharedMemPerBlock;
#define GPUREC_FIELD(type, field, attribute)                                                       \
    const type &field = *(const type *)gpurec_host::missing_figure(cudaDevAttr##attribute);
    GPUREC_HARDWARE_FIGURES(GPUREC_FIELD)
#undef GPUREC_FIELD

    cudaDeviceProp &operator=(const cudaDeviceProp &other) {
        if (this != &other)
            memcpy((void *)this, (const void *)&other, sizeof other);
        return *this;
    }
};
