#include "hostcc/unsupported.h"

#include "hostcc/job.h"

/* Each pattern captures the name to show. Names that merely look like CUDA's, such as a mistyped
 * cudaMaloc, match none and so remain compile errors. */
#define HEADER(names)                                                                              \
    "(?:error: '?|/usr/include/)((?:" names ")[\\w/.]*?)(?:: No such|' file not|:\\d)"
#define NAME(names)                                                                                \
    "(?:error: (?|'(?:::)?((?:" names ")\\w*)' (?:was not|has not|does not|is not)"                \
    "|(?:use of undeclared identifier|unknown type name|no template named) '((?:" names            \
    ")\\w*)'))"
#define FIELD(names)                                                                               \
    "error: (?|'[^']*cudaDeviceProp'[^\\n]* named '(" names ")'"                                   \
    "|no member named '(" names ")' in 'cudaDeviceProp')"

static const struct {
    const char *feature, *pattern;
} features[] = {
    {"cuBLAS", HEADER("cublas")},
    {"a CUDA library", HEADER("cudnn|cufft|curand|cusolver|cusparse|cutensor|cupti|cufile|nccl|"
                              "npp|nvjpeg|nvrtc|nvml|nvToolsExt|nvtx3/|thrust/|cub/|cuda/|"
                              "cutlass/|cute/")},
    {"tensor cores", HEADER("mma\\.h")},
    {"cooperative groups", HEADER("cooperative_groups")},
    {"a CUDA header", HEADER("cuda_(?:fp\\d|bf16|pipeline|profiler|occupancy|awbarrier|gl_|"
                             "texture|surface)|cuComplex|math_functions|"
                             "device_functions|device_atomic|driver_types|builtin_types|"
                             "vector_functions|sm_\\d\\d_|texture_")},
    {"CUDA calls from a C file", "error: (?:#error )?\"CUDA calls from C\"()"},
    {"the occupancy API", NAME("cudaOccupancy|cudaFuncAttributes|cudaFuncGetAttributes")},
    {"graphs", NAME("cudaGraph|cudaStream\\w*Captur|cudaKernelNode")},
    {"textures and surfaces", NAME("cudaTexture|cudaSurface|cudaArray|cudaMallocArray|cudaResource|"
                                   "cuda(?:Create)?Channel|tex[123]D|surf[123]D")},
    {"a hardware figure", NAME("cudaMemGetInfo|cudaDevAttr|cuda(?:Driver|Runtime)GetVersion|"
                               "clock64|__CUDA_ARCH__|__CUDACC_VER")},
    {"a hardware figure", FIELD("\\w*(?:[Tt]exture|[Ss]urface|Supported|L2|[Aa]ccess|MultiGpu)"
                                "\\w*|uuid|luid|tccDriver|clusterLaunch")},
    {"the driver API", NAME("CU(?:result|device|context|module|function|stream|event)|"
                            "cu(?:Init|Device|Ctx|Mem|Module|Launch|Driver)")},
    {"a part of the runtime API",
     NAME("cudaLaunch(?:Kernel|Coop|Config|Attr)|cudaDevice(?:[GS]et(?:Limit|Cache|Shared|Default|"
          "Mem|PCI|P2P)|\\w+Peer|Schedule|MapHost)|cudaLimit|cuda[GS]etDeviceFlags|cudaIpc|"
          "cudaMem(?:Advise|Pool|Location|Range|oryType|cpy3D|cpyPeer|set[23]D)|cudaMalloc3D|"
          "(?:make_)?cuda(?:Extent|PitchedPtr|Pos)|cudaPointer|cudaProfiler|cudaChooseDevice|"
          "cudaStream(?:Get|Set|Attach|Attr)|cudaGetSymbolSize|cudaSharedmem|cudaThread|"
          "cudaComputeMode|cudaError[A-Z]|cudaHost(?:Register|Get)|cudaFuncSetShared")},
    {"a constant", NAME("CUDART_")},
    {"an intrinsic",
     NAME(
         "__(?:half|nv_|[fd](?:add|sub|mul|div|maf?|rcp|r?sqrt)_|(?:float|double|u?int|u?ll)2|"
         "hiloint|byte_perm|funnelshift|dp[24]a|u?sad|u?r?hadd|mul64hi|fns|v[a-z]+[24]|ld(?:lu|cv)|"
         "st(?:cg|cs|wb|wt)|is(?:Global|Shared)|cvta|cluster|pipeline|brkpt|builtin_assume)|"
         "(?:r?norm[34]d|rhypot|rcbrt|erfc?inv|erfcx|normcdfinv|sincospi|sinpi|cospi|u?llm(?:in|ax)|"
         "um(?:in|ax))f?\\b")},
    {"a compiler without sanitizers",
     "(?:cannot find|error:) \\S*?(lib[a-z_.]*(?:asan|ubsan)|-lasan|sanitizer/)"},
};

bool fail_unsupported(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(GPUREC_ERROR, EXIT_UNSUPPORTED, format, arguments));
    va_end(arguments);
    return false;
}

char *unsupported_feature(const char *diagnostics) {
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++) {
        g_autoptr(GRegex) regex = g_regex_new(features[i].pattern, G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(regex, diagnostics, 0, &match))
            continue;
        g_autofree char *name = g_match_info_fetch(match, 1);
        return *name ? g_strdup_printf("%s (%s)", features[i].feature, name)
                     : g_strdup(features[i].feature);
    }
    return NULL;
}
