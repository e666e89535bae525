#include "hostcc/rewrite.h"
#include "hostcc/unsupported.h"

#include <string.h>

#define CONFIGURE "(::gpurec_host::configure("
#define DYNAMIC " = ::gpurec_host::DynamicShared()"

static char *rewritten(const char *source, bool *has_ptx) {
    return g_string_free(rewrite_cuda(source, strlen(source), has_ptx), FALSE);
}

static void expect(const char *source, const char *wanted) {
    bool has_ptx = true;
    g_autofree char *got = rewritten(source, &has_ptx);
    g_assert_cmpstr(got, ==, wanted);
    g_assert_false(has_ptx);
}

static void test_launch_names(void) {
    static const char *const names[] = {
        "k",       "::k",     "a::b::k", "k<int>",    "k<A<B<int>>, (1 > 2)>",
        "(*p)",    "t[i][j]", "s.k",     "p->t[0].k", "C<T>::template k<T>",
        "pick(1)",
    };
    static const char *const contexts[] = {"", "if (a) ", "else ", "return ", "x; ", "a > b ? "};
    for (size_t n = 0; n < G_N_ELEMENTS(names); n++) {
        for (size_t c = 0; c < G_N_ELEMENTS(contexts); c++) {
            g_autofree char *source = g_strconcat(contexts[c], names[n], "<<<1,2>>>(x);", NULL);
            g_autofree char *wanted =
                g_strconcat(contexts[c], CONFIGURE "1,2), ", names[n], "(x));", NULL);
            bool has_ptx = false;
            g_autofree char *got = rewritten(source, &has_ptx);
            /* The name's own spaces stay behind, where it stood. */
            g_autoptr(GRegex) gap = g_regex_new("configure\\( +", 0, 0, NULL);
            g_autofree char *closed =
                g_regex_replace_literal(gap, got, -1, 0, "configure(", 0, NULL);
            g_assert_cmpstr(closed, ==, wanted);
        }
    }
}

static void test_launch_configurations(void) {
    expect("k << <g, b >> > ();", CONFIGURE "  g, b ), k   ());");
    expect("k<<<n>>1,f(a>>b)>>>(\")\");", CONFIGURE "n>>1,f(a>>b)), k(\")\"));");
    expect("k<<<1,N<4>>>>();", CONFIGURE "1,N<4>), k());");
    expect("k<<<dim3{1,2},1'024>>>({3});", CONFIGURE "dim3{1,2},1'024), k({3}));");
    expect("k\n<<<1,\n2>>>\n(x);", CONFIGURE "\n1,\n2), k \n(x));");
}

static void test_plain_cpp_is_untouched(void) {
    static const char *const sources[] = {
        "puts(\"k<<<1,1>>>() \\\" __shared__\");",
        "auto s = R\"x(\" )\" k<<<1,1>>>(); __global__ )x\";",
        "friend S &operator<<<T>(S &, A<B<C<T>>>(x));",
        "char c = '\"'; /* k<<<1,1>>>(); */ // k<<<1,1>>>();",
        "#pragma message k<<<1,1>>>()\n",
        "__attribute__((__noinline__)) void f(); [[gnu::__noinline__]] void g();",
        "asm volatile(\"\" ::: \"memory\"); int f() __asm__(\"g\");",
        "# 1 \"/usr/include/a.h\" 1 3 4\nasm(\"cld; rep\");",
        "k<<<1,1>>;",
        "k<<<1,1>>>(",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        expect(sources[i], sources[i]);
}

static void test_shared_memory(void) {
    expect("__shared__ int a[4];", "static int a[4];");
    expect("{static volatile __shared__ int a;", "{ volatile static int a;");
    expect("extern __shared__ float a[];", " static float (&a)[]" DYNAMIC ";");
    expect("__shared__ extern P<A, B> a[][4], b[];",
           "static  P<A, B> (&a)[][4]" DYNAMIC ", (&b)[]" DYNAMIC ";");
    expect("extern int a; __shared__ int b[1];", "extern int a; static int b[1];");
}

static void test_kernels(void) {
    expect("__global__ void k(int);", " void k(int);");
    bool has_ptx = false;
    g_autofree char *got =
        rewritten("__global__ void k(S s = {}) { if (s) { f('}'); } } int z;", &has_ptx);
    g_assert_true(g_str_has_prefix(got, " void k(S s = {}) { struct gpurec_kernel"));
    g_assert_true(g_str_has_suffix(got, "mutable { if (s) { f('}'); } }); } int z;"));
}

static void test_inline_ptx(void) {
    bool has_ptx = false;
    g_free(rewritten("# 3 \"a3.cu\" 2\nasm volatile(\"{\" \"mov.u32 %0, %%laneid;\" : \"=r\"(x));",
                     &has_ptx));
    g_assert_true(has_ptx);
}

static void test_unsupported_features(void) {
    static const char *const cases[][2] = {
        {"a.cu:1:10: fatal error: cublas_v2.h: No such file or directory", "cuBLAS (cublas_v2.h)"},
        {"a.cu:1:10: fatal error: 'thrust/scan.h' file not found",
         "a CUDA library (thrust/scan.h)"},
        {"/usr/include/curand.h:7:1: error: conflicting declaration", "a CUDA library (curand.h)"},
        {"a.cu:2:5: error: 'cudaGraph_t' was not declared in this scope", "graphs (cudaGraph_t)"},
        {"a.cu:2:5: error: unknown type name 'cudaGraph_t'", "graphs (cudaGraph_t)"},
        {"a.cu:1:10: fatal error: mine.h: No such file or directory", NULL},
        {"a.cu:2:5: error: 'cudaMaloc' was not declared in this scope", NULL},
        {"a.cu:2:5: error: 'x' was not declared in this scope; did you mean 'cudaGraphs'?", NULL},
        {"cublas_demo.cu:2:5: error: expected ';'", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *feature = unsupported_feature(cases[i][0]);
        g_assert_cmpstr(feature, ==, cases[i][1]);
    }
}

static size_t count_lines(const char *text) {
    size_t lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static void test_any_text_keeps_its_lines(void) {
    static const char *const pieces[] = {
        "k",           "<<<",
        ">>>",         "(",
        ")",           "[",
        "]",           "{",
        "}",           "<",
        ">",           ";",
        ",",           "\n",
        " ",           "::",
        "\"",          "R\"(",
        "extern ",     "__shared__ ",
        "__global__ ", "k<<<1,\n1>>>(",
        "template ",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) source = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, 24); i > 0; i--)
            g_string_append(source, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        bool has_ptx = false;
        g_autofree char *got = rewritten(source->str, &has_ptx);
        g_assert_cmpuint(count_lines(got), ==, count_lines(source->str));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rewrite/launch-names", test_launch_names);
    g_test_add_func("/rewrite/launch-configurations", test_launch_configurations);
    g_test_add_func("/rewrite/plain-cpp-is-untouched", test_plain_cpp_is_untouched);
    g_test_add_func("/rewrite/shared-memory", test_shared_memory);
    g_test_add_func("/rewrite/kernels", test_kernels);
    g_test_add_func("/rewrite/inline-ptx", test_inline_ptx);
    g_test_add_func("/rewrite/unsupported-features", test_unsupported_features);
    g_test_add_func("/rewrite/any-text-keeps-its-lines", test_any_text_keeps_its_lines);
    return g_test_run();
}
