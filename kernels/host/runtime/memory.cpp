// Allocations and copies. Device memory is ordinary memory that a table knows the bounds of.
#include <sys/mman.h>

#include <map>

#include "runtime.h"

namespace gpurec_host {
namespace {

constexpr size_t alignment = 512;

struct Allocation {
    size_t bytes;
    Memory kind;
    bool is_symbol;
};
using Allocations = std::map<uintptr_t, Allocation>;

#ifdef GPUREC_SANITIZE
void *take_zeroed(size_t bytes) {
    void *memory = nullptr;
    return posix_memalign(&memory, alignment, bytes) == 0 ? memset(memory, 0, bytes) : nullptr;
}
void give_back(void *memory, size_t) {
    free(memory);
}
#else
// Off the heap, so that a kernel's small overrun does as little harm as it does on a GPU. The
// extra byte keeps a pointer to one buffer's end from being the start of the next.
void *take_zeroed(size_t bytes) {
    void *memory = mmap(nullptr, bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    return memory == MAP_FAILED ? nullptr : memory;
}
void give_back(void *memory, size_t bytes) {
    munmap(memory, bytes + 1);
}
#endif

// Where a pointer leads, and how many bytes follow it there.
struct Place {
    bool on_device;
    size_t room;
};

Place locate(const void *pointer) {
    const Allocations &all = lasting<Allocations>();
    auto after = all.upper_bound(uintptr_t(pointer));
    if (after != all.begin()) {
        const auto &[start, allocation] = *--after;
        size_t offset = uintptr_t(pointer) - start;
        if (offset < allocation.bytes)
            return {allocation.kind != Memory::pinned, allocation.bytes - offset};
    }
    return {false, pointer ? SIZE_MAX : 0};
}

cudaError_t release(const char *name, void *pointer, bool pinned) {
    Call call(name);
    flush_device_output();
    if (cudaError_t crash = call.status(); crash || !pointer)
        return crash;
    Allocations &all = lasting<Allocations>();
    auto found = all.find(uintptr_t(pointer));
    if (found == all.end() || found->second.is_symbol ||
        (found->second.kind == Memory::pinned) != pinned)
        return call.fail(cudaErrorInvalidValue);
    capture_release(pointer);
    give_back(pointer, found->second.bytes);
    all.erase(found);
    return cudaSuccess;
}

cudaError_t fill(const char *name, void *to, int value, size_t bytes) {
    Call call(name);
    if (cudaError_t crash = call.status(); crash || bytes == 0)
        return crash;
    size_t room = locate(to).room;
    if (room < bytes || room == SIZE_MAX)
        return call.fail(cudaErrorInvalidValue);
    memset(to, value, bytes);
    return cudaSuccess;
}

cudaError_t copy(const char *name, void *to, size_t to_pitch, const void *from, size_t from_pitch,
                 size_t width, size_t height, cudaMemcpyKind kind) {
    Call call(name);
    flush_device_output();
    if (cudaError_t crash = call.status(); crash || width == 0 || height == 0)
        return crash;
    if (unsigned(kind) > cudaMemcpyDefault)
        return call.fail(cudaErrorInvalidMemcpyDirection);
    if (width > to_pitch || width > from_pitch)
        return call.fail(cudaErrorInvalidPitchValue);
    Place target = locate(to), source = locate(from);
    bool needs_target = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    bool needs_source = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    if ((needs_target && target.room == SIZE_MAX) || (needs_source && source.room == SIZE_MAX) ||
        target.room < (height - 1) * to_pitch + width ||
        source.room < (height - 1) * from_pitch + width)
        return call.fail(cudaErrorInvalidValue);
    for (size_t row = 0; row < height; row++)
        memmove(static_cast<char *>(to) + row * to_pitch,
                static_cast<const char *>(from) + row * from_pitch, width);
    if (kind == cudaMemcpyDeviceToHost || (source.on_device && !target.on_device))
        capture_copy(from, to, to_pitch, width, height);
    else
        capture_upload(to, height == 1 && !source.on_device ? from : nullptr, width);
    return cudaSuccess;
}

// Enters the variable in the table. Null, which no copy accepts, if `offset` lies outside it.
char *symbol_address(const Symbol &symbol, size_t offset) {
    Call call("cudaGetSymbolAddress");
    lasting<Allocations>().insert(
        {uintptr_t(symbol.address), {symbol.bytes, Memory::device, true}});
    return offset < symbol.bytes ? static_cast<char *>(symbol.address) + offset : nullptr;
}

} // namespace

cudaError_t allocate(const char *name, Memory kind, void **pointer, size_t bytes) {
    Call call(name);
    if (cudaError_t crash = call.status())
        return crash;
    if (!pointer)
        return call.fail(cudaErrorInvalidValue);
    *pointer = bytes ? take_zeroed(bytes) : nullptr;
    if (*pointer) {
        lasting<Allocations>()[uintptr_t(*pointer)] = {bytes, kind, false};
        capture_allocation(*pointer, bytes, 1, bytes, kind);
    }
    return *pointer || bytes == 0 ? cudaSuccess : call.fail(cudaErrorMemoryAllocation);
}

cudaError_t allocate_rows(void **pointer, size_t *pitch, size_t width, size_t height) {
    *pitch = (width + alignment - 1) / alignment * alignment;
    cudaError_t status = allocate("cudaMallocPitch", Memory::device, pointer, *pitch * height);
    if (!status)
        capture_allocation(*pointer, width, height, *pitch, Memory::device); // without its padding
    return status;
}

void free_all_memory() {
    capture_release_all();
    for (const auto &[start, allocation] : lasting<Allocations>())
        if (!allocation.is_symbol)
            give_back(reinterpret_cast<void *>(start), allocation.bytes);
    lasting<Allocations>().clear();
}

} // namespace gpurec_host

using namespace gpurec_host;

cudaError_t cudaFree(void *pointer) {
    return release(__func__, pointer, false);
}
cudaError_t cudaFreeAsync(void *pointer, cudaStream_t) {
    return release(__func__, pointer, false);
}
cudaError_t cudaFreeHost(void *pointer) {
    return release(__func__, pointer, true);
}

// All memory is the host's already, so there is nothing to pin or to move.
cudaError_t cudaHostRegister(void *, size_t, unsigned) {
    return Call(__func__).status();
}
cudaError_t cudaHostUnregister(void *) {
    return Call(__func__).status();
}
cudaError_t cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t) {
    return Call(__func__).status();
}

cudaError_t cudaMemset(void *to, int value, size_t bytes) {
    return fill(__func__, to, value, bytes);
}
cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t) {
    return fill(__func__, to, value, bytes);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    return copy(__func__, to, bytes, from, bytes, bytes, 1, kind);
}
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t) {
    return copy(__func__, to, bytes, from, bytes, bytes, 1, kind);
}
cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
    return copy(__func__, to, to_pitch, from, from_pitch, width, height, kind);
}
cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t) {
    return copy(__func__, to, to_pitch, from, from_pitch, width, height, kind);
}

cudaError_t cudaMemcpyToSymbol(const Symbol &to, const void *from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind, cudaStream_t) {
    return copy(__func__, symbol_address(to, offset), bytes, from, bytes, bytes, 1, kind);
}
cudaError_t cudaMemcpyFromSymbol(void *to, const Symbol &from, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind, cudaStream_t) {
    return copy(__func__, to, bytes, symbol_address(from, offset), bytes, bytes, 1, kind);
}
cudaError_t cudaGetSymbolAddress(void **address, const Symbol &symbol) {
    *address = symbol_address(symbol, 0);
    return cudaSuccess;
}
