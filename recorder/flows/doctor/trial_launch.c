#include "flows/doctor/trial_launch.h"

#include "assess/assess.h"
#include "base/files.h"
#include "execute/diagnosis.h"
#include "execute/runner.h"
#include "probe/probe.h"

#include <string.h>

#define OR_UNTRACED ", or record with --no-trace"

static const char SOURCE[] =
    "#include <cstdio>\n"
    "__global__ void answer(int *out) { *out = 42; }\n"
    "int main() {\n"
    "    int *out = nullptr, copy = 0;\n"
    "    cudaMalloc(&out, sizeof copy);\n"
    "    answer<<<1, 1>>>(out);\n"
    "    cudaMemcpy(&copy, out, sizeof copy, cudaMemcpyDeviceToHost);\n"
    "    if (copy != 42)\n"
    "        printf(\"CUDA error: %s\\n\", cudaGetErrorString(cudaGetLastError()));\n"
    "    return copy != 42;\n"
    "}\n";

static Recipe *trial_recipe(void) {
    Recipe *recipe = recipe_new();
    g_autoptr(GBytes) content = g_bytes_new_static(SOURCE, strlen(SOURCE));
    g_ptr_array_add(recipe->files, source_file_new("launch.cu", content, false));
    g_ptr_array_add(recipe->build, g_strsplit("nvcc -arch=native -o launch launch.cu", " ", -1));
    recipe->identity = g_strdup("launch");
    recipe->folder = g_strdup(".");
    recipe->run = g_strsplit("./launch", " ", -1);
    recipe->cuda = true;
    return recipe;
}

static bool build(const Toolkit *toolkit, const Environment *gpu, const char *folder,
                  const Recipe *recipe, Product *product, GError **error) {
    Builder builder = {.cache = folder,
                       .nvcc = toolkit->nvcc,
                       .cuda_home = toolkit->home,
                       .targeting = {.supported = toolkit->targets,
                                     .target = target_of_capability(gpu->compute_capability),
                                     .has_card = true},
                       .compilers = toolkit->version};
    if (!builder_build(&builder, recipe, product, error))
        return false;
    if (product->status == STATUS_BUILT)
        return true;
    g_autoptr(Diagnosis) diagnosis = diagnose_build(product->build->log);
    return fail_machine(error, "a launch does not build: %s; install the toolkit again",
                        g_strdelimit(diagnosis->cause, ";", ','));
}

static const char *remedy_for(const char *reason) {
    if (strstr(reason, "INSUFFICIENT_PRIVILEGES"))
        return "allow profiling on this GPU (on Tegra, run as root)" OR_UNTRACED;
    if (strstr(reason, "MULTIPLE_SUBSCRIBERS"))
        return "start gpurec outside any profiler or debugger" OR_UNTRACED;
    return "update the driver and the toolkit" OR_UNTRACED;
}

/* What is wrong with the traced run, or NULL. Borrowed. */
static const char *trace_complaint(const Sample *sample) {
    const Trace *trace = sample->trace;
    if (sample->status != STATUS_PASSED)
        return sample->reason;
    if (trace->state != TRACE_COMPLETE)
        return trace->reason;
    if (!trace->kernels->len)
        return "CUPTI reported no kernel";
    return trace->copies->len ? NULL : "CUPTI reported no copy";
}

static Sample *run(const Runner *runner, const Program *program, bool traced, GError **error) {
    Sample *sample = runner_sample(runner, program, (RunMode){.traced = traced}, error);
    if (sample)
        assess_sample(sample, program->rules);
    return sample;
}

bool trial_launch(const Toolkit *toolkit, const char *tracer, const Environment *gpu, bool *timed,
                  GError **error) {
    g_autoptr(TempFolder) folder = temp_folder_new(g_get_tmp_dir(), error);
    g_autoptr(Recipe) recipe = trial_recipe();
    g_auto(Product) product = {0};
    if (!folder || !build(toolkit, gpu, folder, recipe, &product, error))
        return false;
    g_autoptr(Rules) rules = rules_new();
    rules->timeout_seconds = probe_limit_seconds();
    Program program = {.recipe = recipe, .product = &product, .rules = rules};
    Runner runner = {
        .scratch = folder, .card = gpu->card, .libraries = toolkit->libraries, .tracer = tracer};

    g_autoptr(Sample) plain = run(&runner, &program, false, error);
    if (!plain)
        return false;
    if (plain->status != STATUS_PASSED)
        return fail_machine(error,
                            "a launch fails even without the tracer: %s; update the driver, or "
                            "name another toolkit's nvcc with --nvcc or GPUREC_NVCC",
                            g_strdelimit(plain->reason, ";", ','));
    g_autoptr(Sample) traced = run(&runner, &program, true, error);
    if (!traced)
        return false;
    g_autofree char *complaint = g_strdup(trace_complaint(traced));
    if (complaint)
        return fail_machine(error, "a launch works, but not with the tracer: %s; %s",
                            g_strdelimit(complaint, ";", ','), remedy_for(complaint));
    *timed = ((const Kernel *)traced->trace->kernels->pdata[0])->median_ns != UNKNOWN;
    return true;
}
