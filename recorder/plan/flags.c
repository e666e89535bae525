#include "plan/flags.h"

#include "base/each.h"
#include "base/text.h"
#include "lesson/lesson.h"
#include "lesson/suites.h"

#include <string.h>

/* A library outside the toolkit may be absent, so an include under #ifdef does not bring it in. */
static const struct {
    const char *header, *flags;
    bool outside_toolkit;
} libraries[] = {
    {"^cublasLt\\.h", "-lcublasLt -lcublas", false},
    {"^cublas(_v2|Xt)?\\.h", "-lcublas", false},
    {"^cufftw\\.h", "-lcufftw", false},
    {"^cufft(Xt|w)?\\.h", "-lcufft", false},
    {"^curand\\.h", "-lcurand", false},
    {"^cusolver\\w*\\.h", "-lcusolver -lcusparse -lcublas", false},
    {"^cusparse(_v2)?\\.h", "-lcusparse", false},
    {"^cudnn\\w*\\.h", "-lcudnn", false},
    {"^cutensor\\.h", "-lcutensor", false},
    {"^cufile\\.h", "-lcufile", false},
    {"^nccl\\.h", "-lnccl", false},
    {"^nvrtc\\.h", "-lnvrtc", false},
    {"^nvJitLink\\.h", "-lnvJitLink", false},
    {"^nvvm\\.h", "-lnvvm", false},
    {"^nvjpeg\\.h", "-lnvjpeg", false},
    {"^nvml\\.h", "-lnvidia-ml", false},
    {"^nvToolsExt\\w*\\.h", "-lnvToolsExt", true},
    {"^npp\\w*\\.h",
     "-lnppc -lnppial -lnppicc -lnppidei -lnppif -lnppig -lnppim -lnppist -lnppisu -lnppitc -lnpps",
     false},
    {"^mpi\\.h", "-ccbin=mpicxx", true},
    {"^(cblas|openblas\\w*)\\.h", "-lopenblas", true},
    {"^FreeImage\\.h", "-lfreeimage", true},
    {"^png\\.h", "-lpng", true},
    {"^zlib\\.h", "-lz", true},
    {"^opencv2/",
     "-I/usr/include/opencv4 -lopencv_core -lopencv_imgcodecs -lopencv_imgproc -lopencv_highgui",
     true},
    {"^EGL/egl\\.h", "-lEGL", true},
    {"^GLES[23]/", "-lGLESv2", true},
    {"^vulkan/", "-lvulkan", true},
    {"^X11/Xlib\\.h", "-lX11", true},
    {"^GLFW/", "-lglfw", true},
    {"^GL/glew\\.h", "-lGLEW", true},
    {"^GL/glu\\.h", "-lGLU", true},
    {"^GL/", "-lGL", true},
};

void flags_add(GPtrArray *flags, const char *words) {
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    for (char **word = list; *word; word++)
        if (**word != '-' || !g_ptr_array_find_with_equal_func(flags, *word, g_str_equal, NULL))
            g_ptr_array_add(flags, g_strdup(*word));
}

static void add_because(Program *program, GPtrArray *flags, const char *words, const char *why) {
    flags_add(flags, words);
    reasons_add(program->reasons, "%s: %s", words, why);
}

static bool code_matches(const Program *program, GRegex **slot, const char *pattern) {
    EACH (Node, source, program->sources)
        if (text_matches(slot, pattern, node_scan(source)->code))
            return true;
    return false;
}

static bool needs_cpp20(const Program *program) {
    static GRegex *headers, *syntax;
    const Include *include = program_external_header(
        program, text_regex(&headers, "^(span|concepts|ranges|bit|numbers|format|compare|latch|"
                                      "barrier|semaphore|source_location|coroutine)$"));
    return (include && !include->conditional) ||
           (program_mentions(program, "concept consteval") &&
            code_matches(program, &syntax, "\\bconcept\\s+\\w+\\s*=|\\bconsteval\\s+\\w"));
}

/* nvcc hands .cpp files to the host compiler, and compiles .c files as C. */
static const char *why_all_is_cuda(const Program *program) {
    static GRegex *c_linkage;
    bool has_c = false, has_cu = false;
    EACH (Node, unit, program->units) {
        const Scan *scan = node_scan(unit);
        bool cu = node_has_extension(unit, "cu");
        if (!cu && (strstr(scan->code, "<<<") || strstr(scan->code, "__device__") ||
                    strstr(scan->code, "threadIdx")))
            return "there is device code outside the .cu files";
        has_c |= node_has_extension(unit, "c");
        has_cu |= cu;
        if (cu && !g_str_has_suffix(unit->name, ".cu"))
            return "nvcc knows .cu in lower case only";
    }
    return has_c && has_cu && !code_matches(program, &c_linkage, "extern\\s*\"\"")
               ? "C and CUDA sources call each other without extern \"C\""
               : NULL;
}

void flags_for_compiling(Program *program, GPtrArray *flags) {
    static GRegex *lambda;
    bool cpp20 = needs_cpp20(program), openmp = false, nested = false, std_on_device = false;
    bool hopper_only = false;
    EACH (Node, source, program->sources) {
        openmp |= node_scan(source)->uses_openmp;
        EACH (char, literal, node_scan(source)->strings)
            hopper_only |= strstr(literal, "wgmma.") || strstr(literal, "setmaxnreg.");
        if (!source_has_device_code(source))
            continue;
        nested |= node_symbols(source)->launches_from_device;
        std_on_device |= node_symbols(source)->std_in_device_code;
    }
    if (cpp20)
        add_because(program, flags, "-std=c++20", "it uses C++20");
    flags_add(flags, cpp20 ? "-O3" : "-std=c++17 -O3");
    if (hopper_only)
        add_because(program, flags, "-gencode=arch=compute_90a,code=sm_90a",
                    "it has instructions that only that target has");
    else
        flags_add(flags, "-arch=native");
    const char *why = why_all_is_cuda(program);
    if (why)
        add_because(program, flags, "-x cu", why);
    if (nested || program->device_code_crosses)
        add_because(program, flags, "-rdc=true",
                    nested ? "device code launches a kernel"
                           : "device code in one source uses another's");
    if (code_matches(program, &lambda, "\\]\\s*(\\([^()]*\\)\\s*)?(__host__\\s+)?__device__"))
        add_because(program, flags, "--extended-lambda", "it has a __device__ lambda");
    if (std_on_device)
        add_because(program, flags, "--expt-relaxed-constexpr", "device code uses std::");
    if (openmp || program_mentions(program, "omp_get_thread_num omp_get_wtime omp_get_max_threads"))
        add_because(program, flags, "-Xcompiler=-fopenmp", "it uses OpenMP");
}

/* Many sources include cuda.h and call nothing in it. */
static bool calls_driver(const Program *program) {
    static GRegex *call;
    return code_matches(program, &call,
                        "\\bcu(Init|Ctx|Device|Driver|Module|Library|Mem|Launch|Stream|Func|Graph|"
                        "Pointer|TensorMap|GetError|Event|Occupancy)\\w*\\s*\\(");
}

static void add_test_framework(Program *program, GPtrArray *flags) {
    static GRegex *gtest, *gmock, *catch2, *catch3;
    bool mocks = program_external_header(program, text_regex(&gmock, "^gmock/"));
    bool needs_main = !program_has_main(program);
    if (mocks)
        add_because(program, flags, "-lgmock", "it uses GoogleMock");
    if (mocks || program_external_header(program, text_regex(&gtest, "^gtest/")))
        add_because(program, flags, needs_main ? "-lgtest_main -lgtest" : "-lgtest",
                    "it uses GoogleTest");
    else if (program_external_header(program, text_regex(&catch3, "^catch2/catch_")))
        add_because(program, flags, needs_main ? "-lCatch2Main -lCatch2" : "-lCatch2",
                    "it uses Catch2");
    else if (needs_main && code_matches(program, &catch2, "\\b(TEST_CASE|SCENARIO)\\b"))
        add_because(program, flags, "-DCATCH_CONFIG_MAIN", "it uses Catch2, and has no main");
}

void flags_for_linking(Program *program, GPtrArray *flags) {
    static GRegex *headers[G_N_ELEMENTS(libraries)];
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
        const Include *include =
            program_external_header(program, text_regex(&headers[i], libraries[i].header));
        if (!include || (include->conditional && libraries[i].outside_toolkit))
            continue;
        g_autofree char *why = g_strconcat("it includes ", include->name, NULL);
        add_because(program, flags, libraries[i].flags, why);
    }
    add_test_framework(program, flags);
    if (program_mentions(program, "glutInit"))
        add_because(program, flags, "-lglut -lGLU -lGL", "it opens a window with GLUT");
    if (calls_driver(program))
        add_because(program, flags, "-lcuda", "it calls the driver API");
}
