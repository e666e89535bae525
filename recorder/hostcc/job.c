#include "hostcc/job.h"

#include "base/files.h"
#include "hostcc/unsupported.h"

#include <string.h>

typedef enum {
    IGNORE,
    SANITIZE,
    COMPILE_ONLY,
    PASS,
    /* These take a value. */
    IGNORE_VALUE,
    CACHE,
    OUTPUT,
    STANDARD,
    LANGUAGE,
    COMPILE_VALUE,
    COMPILE_LIST,
    LINK_LIST,
    BOTH_LIST,
} Action;

typedef struct {
    const char *names; /* each between spaces */
    Action action;
    const char *prefix; /* what the host compiler gets before each value */
} Option;

static const Option options[] = {
    {" --cache ", CACHE, NULL},
    {" --db ", IGNORE_VALUE, NULL},
    {" --sanitize ", SANITIZE, NULL},
    {" -c --compile -dc --device-c -dw --device-w ", COMPILE_ONLY, NULL},
    {" -o --output-file ", OUTPUT, NULL},
    {" -std --std ", STANDARD, NULL},
    {" -x --x ", LANGUAGE, NULL},
    {" -g ", PASS, NULL},
    {" -O --optimize ", COMPILE_VALUE, "-O"},
    {" -D --define-macro ", COMPILE_VALUE, "-D"},
    {" -U --undefine-macro ", COMPILE_LIST, "-U"},
    {" -I --include-path ", COMPILE_LIST, "-I"},
    {" -isystem --system-include ", COMPILE_LIST, "-isystem"},
    {" -include --pre-include ", COMPILE_LIST, "-include"},
    {" -l --library ", LINK_LIST, "-l"},
    {" -L --library-path ", LINK_LIST, "-L"},
    {" -Xlinker --linker-options ", LINK_LIST, "-Wl,"},
    {" -Xcompiler --compiler-options ", BOTH_LIST, ""},
    {" -G --device-debug --debug -lineinfo --generate-line-info -use_fast_math --use_fast_math"
     " -expt-relaxed-constexpr --expt-relaxed-constexpr -extended-lambda --extended-lambda"
     " -expt-extended-lambda --expt-extended-lambda -res-usage --resource-usage -m64 -w"
     " --disable-warnings -Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets -Wreorder"
     " -Wno-deprecated-declarations -allow-unsupported-compiler --allow-unsupported-compiler"
     " -forward-unknown-to-host-compiler --forward-unknown-to-host-compiler -restrict --restrict"
     " -extra-device-vectorization --extra-device-vectorization -keep --keep -v --verbose -dlto"
     " -src-in-ptx --source-in-ptx -MD -MMD -MP ",
     IGNORE, NULL},
    {" -arch --gpu-architecture -code --gpu-code -gencode --generate-code -Xptxas --ptxas-options"
     " -Xnvlink --nvlink-options -Xcudafe -Xfatbin -rdc --relocatable-device-code -maxrregcount"
     " --maxrregcount -fmad --fmad -ftz --ftz -prec-div --prec-div -prec-sqrt --prec-sqrt -ccbin"
     " --compiler-bindir -cudart --cudart -default-stream --default-stream -Werror --Werror -t"
     " --threads -diag-suppress --diag-suppress -dopt --dopt -m --machine -MF -MT ",
     IGNORE_VALUE, NULL},
};

static const Option *find_option(const char *name, size_t length) {
    g_autofree char *spaced = g_strdup_printf(" %.*s ", (int)length, name);
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (strstr(options[i].names, spaced))
            return &options[i];
    return NULL;
}

/* Reads -name, -name=VALUE or -IVALUE. `value` stays NULL if the word holds none. */
static const Option *read_option(const char *word, const char **value) {
    size_t length = strcspn(word, "=");
    const Option *option = find_option(word, length);
    if (option) {
        *value = word[length] ? word + length + 1 : NULL;
        return option;
    }
    if (!word[1] || !strchr("ODUIlL", word[1]) || g_str_equal(word, "-lib"))
        return NULL;
    *value = word + 2;
    return find_option(word, 2);
}

/* A program that really calls one of these is caught by its header. */
static bool is_toolkit_library(const char *flag) {
    return g_regex_match_simple("^-l(cuda|cublas|cudnn|cufft|curand|cusolver|cusparse|cupti|nccl|"
                                "npp|nvrtc|nvToolsExt|nvidia-ml)",
                                flag, 0, 0);
}

/* NVIDIA's own headers would clash with those of the back end. */
static bool is_toolkit_headers(const char *folder) {
    g_autofree char *inside = g_build_filename(folder, "crt/host_config.h", NULL);
    g_autofree char *beside = g_build_filename(folder, "../crt/host_config.h", NULL);
    return g_file_test(inside, G_FILE_TEST_EXISTS) || g_file_test(beside, G_FILE_TEST_EXISTS);
}

static void add_list(Job *job, const Option *option, const char *list) {
    g_auto(GStrv) values = g_strsplit_set(list, option->action == BOTH_LIST ? ", " : ",", -1);
    for (char **value = values; *value; value++) {
        g_autofree char *flag = g_strconcat(option->prefix, *value, NULL);
        if (!**value || is_toolkit_library(flag) || is_toolkit_headers(*value))
            continue;
        if (option->action != LINK_LIST)
            g_ptr_array_add(job->compile_flags, g_strdup(flag));
        if (option->action != COMPILE_LIST)
            g_ptr_array_add(job->link_flags, g_strdup(flag));
    }
}

static void set_text(char **field, const char *value) {
    g_free(*field);
    *field = g_strdup(value);
}

static void apply(Job *job, const Option *option, const char *word, const char *value) {
    switch (option->action) {
    case IGNORE:
    case IGNORE_VALUE:
        break;
    case SANITIZE:
        job->sanitize = true;
        break;
    case COMPILE_ONLY:
        job->compile_only = true;
        break;
    case PASS:
        g_ptr_array_add(job->compile_flags, g_strdup(word));
        break;
    case CACHE:
        set_text(&job->cache, value);
        break;
    case OUTPUT:
        set_text(&job->output, value);
        break;
    case STANDARD:
        set_text(&job->standard, value);
        break;
    case LANGUAGE:
        set_text(&job->language, value);
        break;
    case COMPILE_VALUE:
        g_ptr_array_add(job->compile_flags, g_strconcat(option->prefix, value, NULL));
        break;
    case COMPILE_LIST:
    case LINK_LIST:
    case BOTH_LIST:
        add_list(job, option, value);
        break;
    }
}

bool job_parse(Job *job, char **arguments, GError **error) {
    *job = (Job){.cache = files_cache_folder(),
                 .standard = g_strdup("c++17"),
                 .inputs = g_ptr_array_new_with_free_func(g_free),
                 .compile_flags = g_ptr_array_new_with_free_func(g_free),
                 .link_flags = g_ptr_array_new_with_free_func(g_free)};
    for (; *arguments; arguments++) {
        const char *word = *arguments, *value = NULL;
        if (word[0] != '-') {
            g_ptr_array_add(job->inputs, g_strdup(word));
            continue;
        }
        const Option *option = read_option(word, &value);
        if (!option)
            return fail_unsupported(error, "the nvcc option %s", word);
        if (option->action >= IGNORE_VALUE && !value && !(value = *++arguments))
            return fail_input(error, "%s needs a value", word);
        apply(job, option, word, value);
    }
    if (job->inputs->len == 0)
        return fail_input(error, "no input files; see `gpurec host-nvcc --help`");
    if (job->compile_only && job->output && job->inputs->len > 1)
        return fail_input(error, "-c with -o takes one source");
    return true;
}

void job_clear(Job *job) {
    g_free(job->cache);
    g_free(job->output);
    g_free(job->standard);
    g_free(job->language);
    g_clear_pointer(&job->inputs, g_ptr_array_unref);
    g_clear_pointer(&job->compile_flags, g_ptr_array_unref);
    g_clear_pointer(&job->link_flags, g_ptr_array_unref);
}
