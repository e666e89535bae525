#include "base/files.h"
#include "probe/toolkit.h"

#include <string.h>
#include <unistd.h>

/* Each test builds a layout in a folder of its own, whose name has a space. */
typedef struct {
    TempFolder *parent;
    char *root;
    GStringChunk *paths;
} Tree;

static const char *at(Tree *tree, const char *path) {
    g_autofree char *whole = g_build_filename(tree->root, path, NULL);
    return g_string_chunk_insert(tree->paths, whole);
}

static void put(Tree *tree, const char *path, const char *script) {
    g_autofree char *text = g_strdup_printf("#!/bin/sh\nroot='%s'\n%s\n", tree->root, script);
    g_autoptr(GBytes) content = g_bytes_new(text, strlen(text));
    g_assert_true(files_write(at(tree, path), content, true, NULL));
}

static void put_nvcc(Tree *tree, const char *path, const char *dry_run) {
    g_autofree char *script =
        g_strdup_printf("case $1 in\n"
                        "--version) echo 'Cuda compilation tools, release 12.6, V12.6.85' ;;\n"
                        "--list-gpu-code) printf 'sm_100\\nsm_75\\nsm_90\\nsm_90a\\n' ;;\n"
                        "--dryrun) sed 's/^/#$ /' >&2 <<END\n_HERE_=${0%%/*}\n%s\nEND\nesac",
                        dry_run);
    put(tree, path, script);
}

static void set_up(Tree *tree, const void *unused G_GNUC_UNUSED) {
    tree->parent = temp_folder_new(g_get_tmp_dir(), NULL);
    g_autofree char *real = realpath(tree->parent, NULL);
    tree->root = g_build_filename(real, "my tools", NULL);
    tree->paths = g_string_chunk_new(256);
    g_unsetenv("GPUREC_NVCC");
}

static void tear_down(Tree *tree, const void *unused G_GNUC_UNUSED) {
    temp_folder_free(tree->parent);
    g_free(tree->root);
    g_string_chunk_free(tree->paths);
}

static void test_nvidia_layout_behind_a_link(Tree *tree, const void *unused G_GNUC_UNUSED) {
    put_nvcc(tree, "cuda/bin/nvcc",
             "INCLUDES=\"-I$root/cuda/bin/../targets/x/include\"\n"
             "LIBRARIES=  \"-L$root/cuda/targets/x/lib/stubs\" \"-L$root/cuda/targets/x/lib\"\n"
             "\"$root\"/c++ -E /dev/null");
    put(tree, "c++", "echo 'Debian clang version 14.0.6'");
    put(tree, "cuda/targets/x/include/cuda.h", "");
    put(tree, "cuda/targets/x/lib/libcudart_static.a", "");
    put(tree, "cuda/extras/CUPTI/include/cupti.h", "");
    put(tree, "cuda/extras/CUPTI/lib64/libcupti.so.12", "");
    put(tree, "cuda/bin/compute-sanitizer", "");
    g_assert_cmpint(symlink("cuda/bin/nvcc", at(tree, "nvcc")), ==, 0);

    g_autoptr(Toolkit) toolkit = toolkit_find(at(tree, "nvcc"), NULL);
    g_assert_cmpstr(toolkit->nvcc, ==, at(tree, "cuda/bin/nvcc"));
    g_assert_cmpstr(toolkit->home, ==, at(tree, "cuda"));
    g_assert_cmpstr(toolkit->version, ==, "12.6.85");
    g_assert_cmpstr(toolkit->host_compiler, ==, "clang 14.0.6");
    const int targets[] = {75, 90, 100};
    g_assert_cmpmem(toolkit->targets->data, toolkit->targets->len * sizeof(int), targets,
                    sizeof targets);
    g_assert_cmpstr(toolkit->include, ==, at(tree, "cuda/targets/x/include"));
    g_assert_cmpstr(toolkit->libraries, ==, at(tree, "cuda/targets/x/lib"));
    g_assert_cmpstr(toolkit->cupti_include, ==, at(tree, "cuda/extras/CUPTI/include"));
    g_assert_cmpstr(toolkit->cupti_library, ==, at(tree, "cuda/extras/CUPTI/lib64/libcupti.so.12"));
    g_assert_cmpstr(toolkit->sanitizer, ==, at(tree, "cuda/bin/compute-sanitizer"));
}

static void test_debian_layout_behind_a_wrapper(Tree *tree, const void *unused G_GNUC_UNUSED) {
    put(tree, "usr/bin/nvcc", "exec \"$root/usr/lib/toolkit/bin/nvcc\" \"$@\"");
    put_nvcc(tree, "usr/lib/toolkit/bin/nvcc",
             "PATH=$root/usr/lib/toolkit/bin:/usr/bin\nLIBRARIES=\"-L$root/usr/lib/x86_64\"\n"
             "gcc -E /dev/null");
    put(tree, "usr/lib/toolkit/bin/gcc",
        "echo 'gcc-11 (Debian 11.2.9-12) 11.3.0'; echo Free Software Foundation");
    put(tree, "usr/include/cuda.h", "");
    put(tree, "usr/lib/x86_64/libcudart.so", "");
    put(tree, "usr/lib/x86_64/libcupti.so", "");

    g_setenv("GPUREC_NVCC", at(tree, "usr/bin/nvcc"), TRUE);
    g_autoptr(Toolkit) toolkit = toolkit_find(NULL, NULL);
    g_assert_cmpstr(toolkit->nvcc, ==, at(tree, "usr/bin/nvcc"));
    g_assert_cmpstr(toolkit->home, ==, at(tree, "usr"));
    g_assert_cmpstr(toolkit->host_compiler, ==, "gcc 11.3.0");
    g_assert_cmpstr(toolkit->include, ==, at(tree, "usr/include"));
    g_assert_cmpstr(toolkit->libraries, ==, at(tree, "usr/lib/x86_64"));
    g_assert_cmpstr(toolkit->cupti_library, ==, at(tree, "usr/lib/x86_64/libcupti.so"));
    g_assert_null(toolkit->cupti_include);
}

static void test_nvidia_layout_behind_a_wrapper(Tree *tree, const void *unused G_GNUC_UNUSED) {
    put(tree, "local/bin/nvcc", "exec \"$root/local/cuda/bin/nvcc\" \"$@\"");
    put_nvcc(tree, "local/cuda/bin/nvcc", "gcc -E /dev/null");
    put(tree, "local/cuda/include/cuda.h", "");

    g_autoptr(Toolkit) toolkit = toolkit_find(at(tree, "local/bin/nvcc"), NULL);
    g_assert_cmpstr(toolkit->nvcc, ==, at(tree, "local/bin/nvcc"));
    g_assert_cmpstr(toolkit->home, ==, at(tree, "local/cuda"));
}

static void test_no_nvcc(Tree *tree, const void *unused G_GNUC_UNUSED) {
    put(tree, "other", "echo other 1.0");
    for (const char **name = (const char *[]){"other", "absent", "", NULL}; *name; name++) {
        g_autoptr(GError) named = NULL, inherited = NULL;
        g_assert_null(toolkit_find(at(tree, *name), &named));
        g_assert_error(named, GPUREC_ERROR, EXIT_INPUT);
        g_setenv("GPUREC_NVCC", at(tree, *name), TRUE);
        g_assert_null(toolkit_find(NULL, &inherited));
        g_assert_error(inherited, GPUREC_ERROR, EXIT_MACHINE);
    }
}

static void test_variables_hold_no_path(void) {
    const char *cases[][2] = {
        {"-O3 -DRATIO=1/2 -I../include", "-O3 -DRATIO=1/2 -I../include"},
        {"-I/home/ann/include -ccbin=/home/ann -g", "-I<path> -ccbin=<path> -g"},
        {"\"-I/home/Ann Lee\" -I /home/Ann\\ Lee", "\"-I<path>\" -I <path>"},
        {"lib:/home/ann:/opt", "lib:<path>:<path>"},
        {"/home/Ann Lee/bin/g++", "<path>"},
        {"-D\xff", "-D\\xff"},
    };
    g_setenv("SOME_TOKEN", "secret", TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_setenv("NVCC_APPEND_FLAGS", cases[i][0], TRUE);
        g_autoptr(Run) run = run_new();
        describe_system(&run->environment);
        const json_t *variables = run->environment.variables;
        g_assert_cmpstr(json_string_value(json_object_get(variables, "NVCC_APPEND_FLAGS")), ==,
                        cases[i][1]);
        g_assert_null(json_object_get(variables, "SOME_TOKEN"));
        g_assert_nonnull(strstr(run->environment.os, ", Linux "));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add("/toolkit/nvidia", Tree, NULL, set_up, test_nvidia_layout_behind_a_link, tear_down);
    g_test_add("/toolkit/debian", Tree, NULL, set_up, test_debian_layout_behind_a_wrapper,
               tear_down);
    g_test_add("/toolkit/wrapper", Tree, NULL, set_up, test_nvidia_layout_behind_a_wrapper,
               tear_down);
    g_test_add("/toolkit/none", Tree, NULL, set_up, test_no_nvcc, tear_down);
    g_test_add_func("/system/variables", test_variables_hold_no_path);
    return g_test_run();
}
