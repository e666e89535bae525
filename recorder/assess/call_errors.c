#include "assess/call_errors.h"

#include "base/text.h"

enum { KERNEL_WIDTH = 70 };

/* The runtime's names, less "cudaError". The driver gives the same faults the same numbers. */
// clang-format off
static const struct {
    int code;
    const char *name;
} error_names[] = {
    {1, "InvalidValue"}, {2, "MemoryAllocation"}, {3, "InitializationError"},
    {4, "CudartUnloading"}, {5, "ProfilerDisabled"}, {9, "InvalidConfiguration"},
    {12, "InvalidPitchValue"}, {13, "InvalidSymbol"}, {18, "InvalidTexture"},
    {19, "InvalidTextureBinding"}, {20, "InvalidChannelDescriptor"},
    {21, "InvalidMemcpyDirection"}, {26, "InvalidFilterSetting"}, {27, "InvalidNormSetting"},
    {34, "StubLibrary"}, {35, "InsufficientDriver"}, {36, "CallRequiresNewerDriver"},
    {37, "InvalidSurface"}, {43, "DuplicateVariableName"}, {44, "DuplicateTextureName"},
    {45, "DuplicateSurfaceName"}, {46, "DevicesUnavailable"}, {49, "IncompatibleDriverContext"},
    {52, "MissingConfiguration"}, {65, "LaunchMaxDepthExceeded"}, {66, "LaunchFileScopedTex"},
    {67, "LaunchFileScopedSurf"}, {68, "SyncDepthExceeded"}, {69, "LaunchPendingCountExceeded"},
    {98, "InvalidDeviceFunction"}, {100, "NoDevice"}, {101, "InvalidDevice"},
    {102, "DeviceNotLicensed"}, {103, "SoftwareValidityNotEstablished"}, {127, "StartupFailure"},
    {200, "InvalidKernelImage"}, {201, "DeviceUninitialized"}, {205, "MapBufferObjectFailed"},
    {206, "UnmapBufferObjectFailed"}, {207, "ArrayIsMapped"}, {208, "AlreadyMapped"},
    {209, "NoKernelImageForDevice"}, {210, "AlreadyAcquired"}, {211, "NotMapped"},
    {212, "NotMappedAsArray"}, {213, "NotMappedAsPointer"}, {214, "ECCUncorrectable"},
    {215, "UnsupportedLimit"}, {216, "DeviceAlreadyInUse"}, {217, "PeerAccessUnsupported"},
    {218, "InvalidPtx"}, {219, "InvalidGraphicsContext"}, {220, "NvlinkUncorrectable"},
    {221, "JitCompilerNotFound"}, {222, "UnsupportedPtxVersion"}, {223, "JitCompilationDisabled"},
    {224, "UnsupportedExecAffinity"}, {225, "UnsupportedDevSideSync"}, {226, "Contained"},
    {300, "InvalidSource"}, {301, "FileNotFound"}, {302, "SharedObjectSymbolNotFound"},
    {303, "SharedObjectInitFailed"}, {304, "OperatingSystem"}, {400, "InvalidResourceHandle"},
    {401, "IllegalState"}, {402, "LossyQuery"}, {500, "SymbolNotFound"}, {600, "NotReady"},
    {700, "IllegalAddress"}, {701, "LaunchOutOfResources"}, {702, "LaunchTimeout"},
    {703, "LaunchIncompatibleTexturing"}, {704, "PeerAccessAlreadyEnabled"},
    {705, "PeerAccessNotEnabled"}, {708, "SetOnActiveProcess"}, {709, "ContextIsDestroyed"},
    {710, "Assert"}, {711, "TooManyPeers"}, {712, "HostMemoryAlreadyRegistered"},
    {713, "HostMemoryNotRegistered"}, {714, "HardwareStackError"}, {715, "IllegalInstruction"},
    {716, "MisalignedAddress"}, {717, "InvalidAddressSpace"}, {718, "InvalidPc"},
    {719, "LaunchFailure"}, {720, "CooperativeLaunchTooLarge"}, {721, "TensorMemoryLeak"},
    {800, "NotPermitted"}, {801, "NotSupported"}, {802, "SystemNotReady"},
    {803, "SystemDriverMismatch"}, {804, "CompatNotSupportedOnDevice"},
    {805, "MpsConnectionFailed"}, {806, "MpsRpcFailure"}, {807, "MpsServerNotReady"},
    {808, "MpsMaxClientsReached"}, {809, "MpsMaxConnectionsReached"},
    {810, "MpsClientTerminated"}, {811, "CdpNotSupported"}, {812, "CdpVersionMismatch"},
    {900, "StreamCaptureUnsupported"}, {901, "StreamCaptureInvalidated"},
    {902, "StreamCaptureMerge"}, {903, "StreamCaptureUnmatched"}, {904, "StreamCaptureUnjoined"},
    {905, "StreamCaptureIsolation"}, {906, "StreamCaptureImplicit"}, {907, "CapturedEvent"},
    {908, "StreamCaptureWrongThread"}, {909, "Timeout"}, {910, "GraphExecUpdateFailure"},
    {911, "ExternalDevice"}, {912, "InvalidClusterSize"}, {913, "FunctionNotLoaded"},
    {914, "InvalidResourceType"}, {915, "InvalidResourceConfiguration"}, {999, "Unknown"}};
// clang-format on

static char *describe_code(int code) {
    for (size_t i = 0; i < G_N_ELEMENTS(error_names); i++)
        if (error_names[i].code == code)
            return g_strdup_printf("cudaError%s (%d)", error_names[i].name, code);
    return code == UNKNOWN ? g_strdup("a CUDA error") : g_strdup_printf("CUDA error %d", code);
}

static char *describe(const CallError *failure) {
    g_autofree char *code = describe_code(failure->code);
    if (!failure->after)
        return g_strdup_printf("%s failed with %s", failure->call, code);
    g_autofree char *name = text_kernel_name(failure->after);
    g_autofree char *kernel = text_excerpt(name, KERNEL_WIDTH);
    return g_strdup_printf("%s failed with %s, after the kernel %s", failure->call, code, kernel);
}

char *unexpected_error(const Trace *trace, const Rules *rules) {
    const CallError *failure = trace_unexpected_error(trace, rules);
    return failure ? describe(failure) : NULL;
}
