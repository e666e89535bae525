#include "probe/toolkit.h"

#include "base/each.h"
#include "base/host_compiler.h"
#include "base/process.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* What `nvcc --dryrun` tells: the one source that is right behind a wrapper script too. */
typedef struct {
    GPtrArray *prefixes, *includes, *libraries; /* char *: folders */
    char *path;                                 /* where nvcc looks for its host compiler */
    char *compiler;
} Layout;

static void layout_clear(Layout *layout) {
    g_ptr_array_unref(layout->prefixes);
    g_ptr_array_unref(layout->includes);
    g_ptr_array_unref(layout->libraries);
    g_free(layout->path);
    g_free(layout->compiler);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)

/* `text` is a compiler's answer to --version, or NULL. */
static char *compiler_name(const char *text) {
    static GRegex *slot;
    g_autofree char *version =
        text ? text_capture(&slot, "\\([^)]*\\)(*SKIP)(*FAIL)| (\\d+\\.\\d+[.\\d]*)", text) : NULL;
    if (!version)
        return NULL;
    g_autofree char *name = g_strndup(text, strcspn(text, " \n"));
    const char *family = strstr(text, "clang")                      ? "clang"
                         : strstr(text, "Free Software Foundation") ? "gcc"
                                                                    : name;
    return g_strdup_printf("%s %s", family, version);
}

char *toolkit_host_backend_compiler(void) {
    g_autofree char *text = host_compiler_version();
    return compiler_name(text);
}

/* nvcc finds its parts beside the name it was called by, so a link to it is followed. A link to
 * anything else, such as ccache, needs the name. */
static char *locate(const char *program) {
    g_autofree char *found = g_find_program_in_path(program);
    if (!found)
        return NULL;
    g_autofree char *real = realpath(found, NULL);
    if (real && g_str_has_suffix(real, "/nvcc"))
        return g_steal_pointer(&real);
    return g_canonicalize_filename(found, NULL);
}

static char *locate_usual(void) {
    char *nvcc = locate("nvcc");
    const char *homes[] = {g_getenv("CUDA_HOME"), g_getenv("CUDA_PATH"), "/usr/local/cuda"};
    for (size_t i = 0; !nvcc && i < G_N_ELEMENTS(homes); i++) {
        g_autofree char *path = homes[i] ? g_build_filename(homes[i], "bin", "nvcc", NULL) : NULL;
        nvcc = path ? locate(path) : NULL;
    }
    return nvcc;
}

static int compare_ints(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static void *ask_version_and_targets(void *data) {
    static GRegex *slot;
    Toolkit *toolkit = data;
    g_autofree char *banner = process_ask((const char *[]){toolkit->nvcc, "--version", NULL}, NULL);
    toolkit->version =
        banner ? text_capture(&slot, "release [.\\d]+, V(\\d[.\\d]*)", banner) : NULL;
    g_autofree char *codes =
        process_ask((const char *[]){toolkit->nvcc, "--list-gpu-code", NULL}, NULL);
    for (char *at = codes; at && (at = strstr(at, "sm_"));) {
        int target = (int)strtol(at + strlen("sm_"), &at, 10);
        if (!g_ascii_isalpha(*at))
            g_array_append_val(toolkit->targets, target);
    }
    g_array_sort(toolkit->targets, compare_ints);
    return NULL;
}

static void add_folder(GPtrArray *folders, const char *parent, const char *child) {
    g_autofree char *path = g_build_filename(parent, child, NULL);
    char *real = realpath(path, NULL);
    if (real)
        g_ptr_array_add(folders, real);
}

static void add_flagged_folders(GPtrArray *folders, const char *words, const char *flag) {
    g_auto(GStrv) argv = NULL;
    if (!g_shell_parse_argv(words, NULL, &argv, NULL))
        return;
    for (char **word = argv; *word; word++)
        if (g_str_has_prefix(*word, flag) && !g_str_has_suffix(*word, "/stubs"))
            add_folder(folders, *word + strlen(flag), NULL);
}

/* A line sets a variable, or is a command. The only command is the host compiler's. */
static void read_dry_line(Layout *layout, char *line) {
    size_t name_size = strspn(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    g_auto(GStrv) command = NULL;
    if (line[name_size] != '=') {
        if (!layout->compiler && g_shell_parse_argv(line, NULL, &command, NULL))
            layout->compiler = g_strdup(command[0]);
        return;
    }
    line[name_size] = '\0';
    const char *value = line + name_size + 1;
    if (g_str_equal(line, "_HERE_"))
        add_folder(layout->prefixes, value, "..");
    else if (g_str_equal(line, "INCLUDES"))
        add_flagged_folders(layout->includes, value, "-I");
    else if (g_str_equal(line, "LIBRARIES"))
        add_flagged_folders(layout->libraries, value, "-L");
    else if (g_str_equal(line, "PATH") && !layout->path)
        layout->path = g_strdup(value);
}

static Layout ask_layout(const char *nvcc) {
    Layout layout = {.prefixes = g_ptr_array_new_with_free_func(free),
                     .includes = g_ptr_array_new_with_free_func(free),
                     .libraries = g_ptr_array_new_with_free_func(free)};
    g_autofree char *text =
        process_ask((const char *[]){nvcc, "--dryrun", "-E", "-x", "cu", "/dev/null", NULL}, NULL);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "#$ "))
            read_dry_line(&layout, *line + strlen("#$ "));
    /* Debian's package has its wrapper in /usr/bin, and its headers in /usr/include. */
    g_autofree char *bin = g_path_get_dirname(nvcc);
    add_folder(layout.prefixes, bin, "..");
    EACH (char, prefix, layout.prefixes) {
        add_folder(layout.includes, prefix, "include");
        add_folder(layout.includes, prefix, "extras/CUPTI/include");
        add_folder(layout.libraries, prefix, "lib64");
        add_folder(layout.libraries, prefix, "lib");
        add_folder(layout.libraries, prefix, "extras/CUPTI/lib64");
    }
    return layout;
}

static char *file_in(const GPtrArray *folders, const char *name) {
    EACH (char, folder, folders) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static char *folder_of(const GPtrArray *folders, const char *name) {
    g_autofree char *path = file_in(folders, name);
    return path ? g_path_get_dirname(path) : NULL;
}

static char *host_compiler_of(const Layout *layout) {
    if (!layout->compiler)
        return NULL;
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_auto(GStrv) path = g_strsplit(layout->path ? layout->path : "", ":", -1);
    for (char **folder = path; *folder && !strchr(layout->compiler, '/'); folder++)
        g_ptr_array_add(folders, *folder);
    g_autofree char *program = file_in(folders, layout->compiler);
    g_autofree char *text = process_ask(
        (const char *[]){program ? program : layout->compiler, "--version", NULL}, NULL);
    return compiler_name(text);
}

/* Debian keeps the real nvcc apart from the headers, which builds look for under the home. */
static char *home_of(const Layout *layout, const char *include) {
    EACH (char, prefix, layout->prefixes) {
        g_autofree char *inside = g_build_filename(prefix, "/", NULL);
        if (!include || g_str_has_prefix(include, inside))
            return g_strdup(prefix);
    }
    return g_strdup(layout->prefixes->pdata[0]);
}

static void find_parts(Toolkit *toolkit, const Layout *layout) {
    toolkit->include = folder_of(layout->includes, "cuda.h");
    toolkit->home = home_of(layout, toolkit->include);
    toolkit->libraries = folder_of(layout->libraries, "libcudart_static.a");
    if (!toolkit->libraries)
        toolkit->libraries = folder_of(layout->libraries, "libcudart.so");
    toolkit->cupti_include = folder_of(layout->includes, "cupti.h");
    toolkit->cupti_library = file_in(layout->libraries, "libcupti.so");
    if (!toolkit->cupti_library) { /* NVIDIA's Python wheels have no links */
        g_autofree char *name =
            g_strdup_printf("libcupti.so.%ld", strtol(toolkit->version, NULL, 10));
        toolkit->cupti_library = file_in(layout->libraries, name);
    }
    toolkit->sanitizer = file_in(layout->prefixes, "bin/compute-sanitizer");
    if (!toolkit->sanitizer)
        toolkit->sanitizer = g_find_program_in_path("compute-sanitizer");
}

static void explain_absence(const char *option, const char *variable, GError **error) {
    if (process_interrupt())
        fail_machine(error, "interrupted");
    else if (option)
        fail_input(error, "%s is no nvcc: it does not answer --version as nvcc does", option);
    else if (variable)
        fail_machine(error, "no nvcc at GPUREC_NVCC=%s; correct the variable or unset it",
                     variable);
    else
        fail_machine(error, "no nvcc that works in PATH, $CUDA_HOME or /usr/local/cuda; install "
                            "the CUDA toolkit, or name its nvcc with --nvcc or GPUREC_NVCC");
}

Toolkit *toolkit_find(const char *nvcc, GError **error) {
    const char *variable = g_getenv("GPUREC_NVCC");
    variable = variable && *variable ? variable : NULL;
    g_autoptr(Toolkit) toolkit = g_new0(Toolkit, 1);
    toolkit->targets = g_array_new(FALSE, FALSE, sizeof(int));
    toolkit->nvcc = nvcc ? locate(nvcc) : variable ? locate(variable) : locate_usual();
    if (toolkit->nvcc) {
        GThread *beside = g_thread_new("nvcc", ask_version_and_targets, toolkit);
        g_auto(Layout) layout = ask_layout(toolkit->nvcc);
        toolkit->host_compiler = host_compiler_of(&layout);
        g_thread_join(beside);
        if (toolkit->version) {
            find_parts(toolkit, &layout);
            return g_steal_pointer(&toolkit);
        }
    }
    explain_absence(nvcc, variable, error);
    return NULL;
}
