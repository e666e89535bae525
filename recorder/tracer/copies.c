#include "copies.h"

#include "cbid.h"
#include "driver.h"
#include "kernels.h"
#include "output.h"

#include <string.h>

typedef enum { PAGEABLE, PINNED, ON_DEVICE } Place;

/* Managed memory counts as the device's: reading it here would migrate it, or fault. */
static Place place_of(CUdeviceptr address) {
    unsigned type = 0, managed = 0;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_IS_MANAGED};
    driver.cuPointerGetAttributes(2, asked, (void *[]){&type, &managed}, address);
    if (managed || type == CU_MEMORYTYPE_DEVICE)
        return ON_DEVICE;
    return type == CU_MEMORYTYPE_HOST ? PINNED : PAGEABLE;
}

CUdeviceptr copies_source(const CUDA_MEMCPY3D *copy) {
    if (copy->srcMemoryType == CU_MEMORYTYPE_ARRAY)
        return 0;
    return copy->srcMemoryType == CU_MEMORYTYPE_HOST ? (CUdeviceptr)copy->srcHost : copy->srcDevice;
}

static CUdeviceptr target_of(const CUDA_MEMCPY3D *copy) {
    return copy->dstMemoryType == CU_MEMORYTYPE_HOST ? (CUdeviceptr)copy->dstHost : copy->dstDevice;
}

Region copies_region(const CUDA_MEMCPY3D *copy) {
    if (copy->dstMemoryType == CU_MEMORYTYPE_ARRAY)
        return (Region){0};
    /* The direction that a call states may be wrong and still work, so the addresses decide. */
    CUdeviceptr from = copies_source(copy), to = target_of(copy);
    bool from_device = copy->srcMemoryType == CU_MEMORYTYPE_ARRAY ||
                       copy->srcMemoryType == CU_MEMORYTYPE_DEVICE || place_of(from) == ON_DEVICE;
    if (!from_device || place_of(to) == ON_DEVICE ||
        (copy->dstMemoryType == CU_MEMORYTYPE_DEVICE && place_of(to) != PINNED))
        return (Region){0};
    size_t layer_pitch = copy->dstPitch * copy->dstHeight;
    return (Region){.start = (const char *)to + copy->dstZ * layer_pitch +
                             copy->dstY * copy->dstPitch + copy->dstXInBytes,
                    .width = copy->WidthInBytes,
                    .rows = copy->Height,
                    .layers = copy->Depth,
                    .row_pitch = copy->dstPitch,
                    .layer_pitch = layer_pitch};
}

static void CUDA_CB on_arrival(CUstream stream, CUresult status, void *result) {
    (void)stream;
    results_settle(result, status == CUDA_SUCCESS);
}

/* Whatever tells the program that the copy is done (a synchronization, a query, an event, a host
 * function) comes later in the stream than this callback, and so does the buffer's next copy.
 * Unlike a host function, a stream callback also runs after a fault. */
void copies_digest_in_stream(const Region *region, CUdeviceptr from, CUstream stream) {
    Result *result =
        results_issue(region, kernels_last(), buffers_copied(from, region_bytes(region)));
    if (driver.cuStreamAddCallback(stream, on_arrival, result, 0) != CUDA_SUCCESS)
        results_settle(result, false);
}

/* `stream` is NULL for a synchronous copy. */
static void observe(CUDA_MEMCPY3D copy, CUstream stream) {
    Region region = copies_region(&copy);
    if (region_bytes(&region) == 0 && copy.dstMemoryType != CU_MEMORYTYPE_ARRAY) {
        bool in_one_piece = copy.Height == 1 && copy.Depth == 1 && !copy.srcXInBytes &&
                            !copy.srcY && copy.srcMemoryType != CU_MEMORYTYPE_ARRAY &&
                            place_of(copies_source(&copy)) != ON_DEVICE;
        buffers_uploaded(target_of(&copy), in_one_piece ? (const void *)copies_source(&copy) : NULL,
                         copy.WidthInBytes);
    }
    if (region_bytes(&region) == 0 || (stream && driver_is_capturing(stream)) ||
        driver_called_by_package())
        return;
    if (stream && place_of((CUdeviceptr)region.start) == PINNED) {
        copies_digest_in_stream(&region, copies_source(&copy), stream);
        return;
    }
    /* A copy to pageable memory blocks even if "asynchronous", and programs rely on that: they may
     * free the buffer at once. The synchronization makes sure, and normally has nothing to wait
     * for. */
    Result *result = results_issue(&region, kernels_last(),
                                   buffers_copied(copies_source(&copy), region_bytes(&region)));
    results_settle(result, !stream || driver.cuStreamSynchronize(stream) == CUDA_SUCCESS);
}

static CUDA_MEMCPY3D linear(CUdeviceptr to, CUmemorytype from_type, CUdeviceptr from, size_t size) {
    return (CUDA_MEMCPY3D){.srcMemoryType = from_type,
                           .srcDevice = from,
                           .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                           .dstDevice = to,
                           .WidthInBytes = size,
                           .Height = 1,
                           .Depth = 1};
}

static CUDA_MEMCPY3D to_host(void *to, CUdeviceptr from, size_t size) {
    return linear((CUdeviceptr)to, CU_MEMORYTYPE_DEVICE, from, size);
}

static CUDA_MEMCPY3D unified(CUdeviceptr to, CUdeviceptr from, size_t size) {
    return linear(to, CU_MEMORYTYPE_UNIFIED, from, size);
}

static CUDA_MEMCPY3D from_2d(const CUDA_MEMCPY2D *copy) {
    return (CUDA_MEMCPY3D){.srcMemoryType = copy->srcMemoryType,
                           .srcHost = copy->srcHost,
                           .srcDevice = copy->srcDevice,
                           .dstMemoryType = copy->dstMemoryType,
                           .dstHost = copy->dstHost,
                           .dstDevice = copy->dstDevice,
                           .dstXInBytes = copy->dstXInBytes,
                           .dstY = copy->dstY,
                           .dstPitch = copy->dstPitch,
                           .WidthInBytes = copy->WidthInBytes,
                           .Height = copy->Height,
                           .Depth = 1};
}

/* The two differ only in that a peer copy's contexts fill the reserved fields. */
static CUDA_MEMCPY3D from_peer(const CUDA_MEMCPY3D_PEER *peer) {
    CUDA_MEMCPY3D copy;
    _Static_assert(sizeof copy == sizeof *peer, "one layout");
    memcpy(&copy, peer, sizeof copy);
    return copy;
}

#if CUDA_VERSION >= 12080
static void observe_batch(const CUdeviceptr *to, const CUdeviceptr *from, const size_t *sizes,
                          size_t count, CUstream stream) {
    for (size_t i = 0; i < count; i++)
        observe(unified(to[i], from[i], sizes[i]), stream);
}

static void observe_3d_batch(const CUDA_MEMCPY3D_BATCH_OP *copies, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (copies[i].dst.type == CU_MEMCPY_OPERAND_TYPE_POINTER &&
            place_of(copies[i].dst.op.ptr.ptr) != ON_DEVICE)
            output_incomplete("batched 3D copies to the host are not digested");
}
#endif

/* Newer toolkits add ways to copy, and any of them may bring a result back. */
static void observe_unknown(const char *function) {
    if (!function || (strncmp(function, "cuMemcpy", strlen("cuMemcpy")) != 0 &&
                      strncmp(function, "cu64Memcpy", strlen("cu64Memcpy")) != 0))
        return;
    char reason[160];
    snprintf(reason, sizeof reason, "the tracer doesn't know the copy call %s", function);
    output_incomplete(reason);
}

void copies_observe(CUpti_CallbackId id, const char *function, const void *params,
                    CUstream default_stream) {
    switch (id) {
        EITHER(cuMemcpyHtoA_v2, _ptds)
        EITHER(cuMemcpyHtoAAsync_v2, _ptsz)
        EITHER(cuMemcpyDtoA_v2, _ptds)
        EITHER(cuMemcpyAtoD_v2, _ptds)
        EITHER(cuMemcpyAtoA_v2, _ptds)
        EITHER(cuMemcpyPeer, _ptds)
        EITHER(cuMemcpyPeerAsync, _ptsz)
        break; /* these end on a device */
        ON_PTDS(cuMemcpyDtoH_v2,
                observe(to_host(call->dstHost, call->srcDevice, call->ByteCount), NULL))
        ON_PTDS(cuMemcpyAtoH_v2, observe(to_host(call->dstHost, 0, call->ByteCount), NULL))
        ON_PTDS(cuMemcpyHtoD_v2, buffers_uploaded(call->dstDevice, call->srcHost, call->ByteCount))
        ON_PTSZ(cuMemcpyHtoDAsync_v2,
                buffers_uploaded(call->dstDevice, call->srcHost, call->ByteCount))
        ON_PTDS(cuMemcpyDtoD_v2, buffers_uploaded(call->dstDevice, NULL, call->ByteCount))
        ON_PTSZ(cuMemcpyDtoDAsync_v2, buffers_uploaded(call->dstDevice, NULL, call->ByteCount))
        ON_PTDS(cuMemcpy, observe(unified(call->dst, call->src, call->ByteCount), NULL))
        ON_PTDS(cuMemcpy2D_v2, observe(from_2d(call->pCopy), NULL))
        ON_PTDS(cuMemcpy2DUnaligned_v2, observe(from_2d(call->pCopy), NULL))
        ON_PTDS(cuMemcpy3D_v2, observe(*call->pCopy, NULL))
        ON_PTDS(cuMemcpy3DPeer, observe(from_peer(call->pCopy), NULL))
        ON_PTSZ(cuMemcpyDtoHAsync_v2,
                observe(to_host(call->dstHost, call->srcDevice, call->ByteCount),
                        STREAM(call->hStream)))
        ON_PTSZ(cuMemcpyAtoHAsync_v2,
                observe(to_host(call->dstHost, 0, call->ByteCount), STREAM(call->hStream)))
        ON_PTSZ(cuMemcpyAsync,
                observe(unified(call->dst, call->src, call->ByteCount), STREAM(call->hStream)))
        ON_PTSZ(cuMemcpy2DAsync_v2, observe(from_2d(call->pCopy), STREAM(call->hStream)))
        ON_PTSZ(cuMemcpy3DAsync_v2, observe(*call->pCopy, STREAM(call->hStream)))
        ON_PTSZ(cuMemcpy3DPeerAsync, observe(from_peer(call->pCopy), STREAM(call->hStream)))
#if CUDA_VERSION >= 12080
        ON_PTSZ(cuMemcpyBatchAsync, observe_batch(call->dsts, call->srcs, call->sizes, call->count,
                                                  STREAM(call->hStream)))
        ON_PTSZ(cuMemcpy3DBatchAsync, observe_3d_batch(call->opList, call->numOps))
#endif
#if CUDA_VERSION >= 13000
        ON_PTSZ(cuMemcpyBatchAsync_v2, observe_batch(call->dsts, call->srcs, call->sizes,
                                                     call->count, STREAM(call->hStream)))
        ON_PTSZ(cuMemcpy3DBatchAsync_v2, observe_3d_batch(call->opList, call->numOps))
#endif
#if CUDA_VERSION >= 13020
        ON_PTSZ(cuMemcpyWithAttributesAsync,
                observe(unified(call->dst, call->src, call->size), STREAM(call->hStream)))
        ON_PTSZ(cuMemcpy3DWithAttributesAsync, observe_3d_batch(call->op, 1))
#endif
    default:
        observe_unknown(function);
        break;
    }
}
