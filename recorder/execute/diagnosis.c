#include "execute/diagnosis.h"

#include "base/text.h"

#include <string.h>

enum { CAUSE_WIDTH = 160 };

/* The first row that matches wins. A cause may quote what the pattern captures. */
static const struct {
    const char *pattern, *cause, *fix;
} known[] = {
    {"(?|(?:Build|CMake) step for (\\S+) failed|CMakeFiles/fc-tmp/([^/]+)/)",
     "FetchContent could not get \\1, and the system has no such package",
     "connect to the network, or install the package where CMake finds it"},
    {"(?s)CMake Error.*?(?|Could NOT find (\\w+)|provided\\s+by\\s+\"(\\w+)\")",
     "CMake can't find the package \\1", "install it, or add its folder to CMAKE_PREFIX_PATH"},
    {"links to(?::| target)\\s+\"?([\\w.+-]+::[\\w.+-]+)", "CMake has no target \\1",
     "install the package that has it, and look for it with find_package"},
    {"set to NOTFOUND\\.\\n.*\\n(\\w+)", "CMake can't find \\1",
     "install the library, or add its folder to CMAKE_PREFIX_PATH"},
    {"Cannot find source file:\\s+(.+)", "CMake names \\1, which is missing", NULL},
    /* FindCUDA says "Error generating" after the compiler's own error. */
    {"CMake Error.*\\n ++(?!Error generating)(.+)\\n(?:\\n? +(?:\\S*/tree/)?(.+))?",
     "CMake: \\1 \\2", NULL},
    {"Unsupported gpu architecture '(\\w+)'", "this toolkit has no target \\1",
     "build with -arch=native, or choose another toolkit with --nvcc"},
    {"unsupported (GNU|clang) version", "the host compiler is too new for this toolkit",
     "set NVCC_CCBIN to an older g++, or choose a newer toolkit with --nvcc"},
    {"fatal error: (nvToolsExt\\w*\\.h): No such|cannot find -lnvToolsExt",
     "CUDA 12.9 removed NVTX 2", "include <nvtx3/nvToolsExt.h>, and drop -lnvToolsExt"},
    {"fatal error: (torch|ATen|pybind11)/", "it is a PyTorch extension",
     "build it with its setup.py, or set \"skip\" in lesson.json"},
    {"fatal error: hip/", "it is a HIP program", "set \"skip\" in lesson.json"},
    {"fatal error: (windows|conio|d3d\\w+)\\.h: No such", "it is written for Windows",
     "set \"skip\" in lesson.json"},
    {"(fatal error: mpi\\.h|mpicxx): No such", "MPI is not installed, or not on nvcc's path",
     "install it, and build with -ccbin=mpicxx"},
    {"fatal error: (helper_\\w+\\.h): No such", "\\1 is missing",
     "copy it from Common/ in NVIDIA's cuda-samples to anywhere in the repository"},
    {"fatal error: cub/cub/", "it includes its own copy of CUB, which is missing",
     "include <cub/cub.cuh>, which the toolkit has, or run `git submodule update --init`"},
    {"fatal error: ([^\\s:]+): No such file", "\\1 is missing",
     "install the library or the git submodule that has it, or add its folder as -I to build_flags in gpurec.json"},
    {"cannot find (-l[\\w+.-]+)", "the library \\1 is missing",
     "install it, or add its folder as -L to build_flags in gpurec.json"},
    {"has no member (?:named )?\\W+(clockRate|memoryClockRate|computeMode|deviceOverlap|"
     "kernelExecTimeoutEnabled|cooperativeMultiDeviceLaunch|singleToDoublePrecisionPerfRatio)\\b",
     "CUDA 13 removed fields of cudaDeviceProp, such as clockRate",
     "ask cudaDeviceGetAttribute instead, or build with CUDA 12 through --nvcc"},
    {"error: .*\\bint\\b.*(cuda|CU)[mM]emLocation",
     "CUDA 13 changed cudaMemPrefetchAsync and cudaMemAdvise",
     "pass a cudaMemLocation in place of the device's number, or build with CUDA 12 through --nvcc"},
    {"cudaThread(Synchronize|Exit)\\W+ (is undefined|was not declared)",
     "CUDA 13 removed the cudaThread calls", "call cudaDeviceSynchronize or cudaDeviceReset"},
    {"\"CUFFT_(LICENSE_ERROR|PARSE_ERROR|INCOMPLETE_PARAMETER_LIST)\" is undefined",
     "CUDA 13 removed some of cuFFT's error codes",
     "delete their cases, or build with CUDA 12 through --nvcc"},
    {"CUctxCreateParams|too few arguments to function .*cuCtxCreate", "CUDA 13 changed cuCtxCreate",
     "pass NULL as its second argument, or build with CUDA 12 through --nvcc"},
    {"texture is not a template|\"cudaBindTexture\\w*\" is undefined",
     "CUDA 12 removed texture references", "use a cudaTextureObject_t"},
    {"\"__(shfl(_up|_down|_xor)?|any|all|ballot)\" is undefined|without '\\.sync' is not supported",
     "warp intrinsics without _sync were removed from sm_70 on",
     "call the _sync form with a mask, such as __shfl_down_sync(0xffffffff, ...)"},
    {"__host__ function\\(\"cudaDeviceSynchronize\"\\)",
     "CUDA 12 removed cudaDeviceSynchronize from device code",
     "launch the dependent work into cudaStreamTailLaunch"},
    {"(?s)-static-global-template-stub=true.*undefined reference",
     "CUDA 13 can't launch a kernel template that another source defines",
     "define it in a header, or build with -static-global-template-stub=false"},
    {"requires at least C\\+\\+ ?17", "Thrust and CUB need C++17", "build with -std=c++17"},
    {"requires \\.target (sm_\\d+\\w?)", "it needs a newer card: \\1",
     "set \"min_compute\" in lesson.json, so that older cards skip it"},
    {"requires separate compilation mode|Unresolved extern function",
     "it needs relocatable device code", "build with -rdc=true"},
    {"lambda requires --(expt-)?extended-lambda", "it has a device lambda",
     "build with --extended-lambda"},
    {"flag '--expt-relaxed-constexpr' can be used", "device code calls a host constexpr function",
     "build with --expt-relaxed-constexpr"},
    {"identifier \"(FIXME|TODO)\\w*\" is undefined", "it is an exercise with blanks to fill in",
     "fill them in, or set \"skip\" in lesson.json"},
    {"identifier \"(u?int\\d+_t|FLT_M(AX|IN)|INT_M(AX|IN)|printf|assert)\" is undefined",
     "a standard header is not included",
     "include <cstdint>, <cfloat>, <climits>, <cstdio> or <cassert>, whichever declares the name"},
    {"undefined reference to .(cublas|cufft|curand|cusparse|cusolver|cudnn|nvrtc|nccl)",
     "it is not linked with \\1", "add the library to the build command as -lNAME"},
    {"undefined reference to .main'", "it has no main",
     "name the source with main in the build command"},
    {"undefined reference to", "a function is declared but not linked in",
     "name its source or library in a Build line, or in \"build\" of lesson.json"},
    {"multiple definition of", "two sources define the same function",
     "name the right sources in a Build line, or in \"build\" of lesson.json"},
};

static char *first_error(const char *log) {
    static GRegex *complaint, *command;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(
        text_regex(&complaint, "(?i)(?:\\b(?:error|fatal)[ #\\w-]{0,12}:|\\*\\*\\*) *(.+)"), log, 0,
        &match);
    if (g_match_info_matches(match))
        return g_match_info_fetch(match, 1);
    /* A CMake build's log has its commands too. */
    g_autofree char *rest = g_regex_replace_literal(
        text_regex(&command, "(?m)^(gpurec: |(nvcc|cc|[cg]\\+\\+|gcc) .*-o ).*"), log, -1, 0, "", 0,
        NULL);
    log = rest + strspn(rest, " \t\n");
    return *log ? g_strndup(log, strcspn(log, "\n")) : g_strdup("the build failed in silence");
}

Diagnosis *diagnose_build(const char *log) {
    static GRegex *patterns[G_N_ELEMENTS(known)];
    Diagnosis *diagnosis = g_new0(Diagnosis, 1);
    g_autofree char *cause = NULL;
    for (size_t i = 0; !cause && i < G_N_ELEMENTS(known); i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(text_regex(&patterns[i], known[i].pattern), log, 0, &match))
            continue;
        cause = g_match_info_expand_references(match, known[i].cause, NULL);
        diagnosis->fix = g_strdup(known[i].fix);
    }
    if (!cause)
        cause = first_error(log);
    diagnosis->cause = text_excerpt(cause, CAUSE_WIDTH);
    return diagnosis;
}

void diagnosis_free(Diagnosis *diagnosis) {
    g_free(diagnosis->cause);
    g_free(diagnosis->fix);
    g_free(diagnosis);
}
