/* Reading what make prints. */
#include "base/each.h"
#include "plan/make_answer.h"

static const MakePlace place = {"/repo", "/scratch/course", NULL};

/* Each step of the line as "KIND FOLDER: WORDS > OUTPUTS". */
static void check_steps(const char *text, const char *expected) {
    static const char *const kinds[] = {"other", "folders", "archive", "compile", "dlink", "link"};
    g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func((GDestroyNotify)make_step_free);
    make_steps_read(&(MakeLine){&place, "/scratch/course/a", "all", "$(info building it)"}, text,
                    steps);
    g_autoptr(GString) found = g_string_new(NULL);
    EACH (const MakeStep, step, steps) {
        g_string_append_printf(found, "%s%s %s:", found->len ? "; " : "", kinds[step->kind],
                               step->folder);
        EACH (const char, word, step->words)
            g_string_append_printf(found, " %s", word);
        EACH (const char, output, step->outputs)
            g_string_append_printf(found, " => %s", output);
    }
    g_assert_cmpstr(found->str, ==, expected);
}

static void test_outputs(void) {
    check_steps("nvcc a.cu", "link /repo/a: nvcc a.cu => /repo/a/a.out");
    check_steps("ccache nvcc -dc src/a.cu b.cu",
                "compile /repo/a: nvcc -dc src/a.cu b.cu => /repo/a/a.o => /repo/a/b.o");
    check_steps("nvcc --ptx k.cu 2>&1 | tee log",
                "compile /repo/a: nvcc --ptx k.cu => /repo/a/k.ptx");
    check_steps("g++-12 a.o -o=../bin/a", "link /repo/a: g++-12 a.o -o=../bin/a => /repo/bin/a");
    check_steps("./gen >n.h", "other /repo/a: ./gen >n.h => /repo/a/n.h");
}

static void test_lists(void) {
    check_steps(
        "mkdir -p o && cd ../b && nvcc '-DS=a;b' b.cu -o b; rm -f x",
        "folders /repo/a: mkdir -p o => /repo/a/o; link /repo/b: nvcc -DS=a;b b.cu -o b => /repo/b/b");
    check_steps("if true; then nvcc a.cu; fi", "other /repo/a: if true; then nvcc a.cu; fi");
}

static void test_idle_lines(void) {
    static const char *const lines[] = {"echo nvcc a.cu", "make -C ../b", "building it", "=== Done",
                                        ""};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        check_steps(lines[i], "");
}

static void test_paths_of_the_copy(void) {
    check_steps(
        "/scratch/cuda/bin/nvcc -I/scratch/course/ab -I/scratch/cuda/include /scratch/course/a/a.cu -o /scratch/course/x",
        "link /repo/a: nvcc -I../ab -I/usr/local/cuda/include ./a.cu -o ../x => /repo/x");
}

/* make 4.4 words its trace otherwise than 4.3. */
static void test_answer(void) {
    const Node folder = {.path = "/repo"};
    MakeAnswer *answer =
        make_answer_read("# make: Entering directory '/scratch/course'\n"
                         "Makefile:2: update target 'all' due to: target is .PHONY\n"
                         "make -C a\n"
                         "make[1]: Entering directory '/scratch/course/a'\n"
                         "<builtin>: target 'a' does not exist\n"
                         "nvcc a.cu \\\n -o a\n"
                         "make[1]: *** No rule to make target 'old.cu', needed by 'b'.\n"
                         "make[1]: Leaving directory '/scratch/course/a'\n"
                         "nvcc top.cu\n",
                         &folder, &place);
    g_assert_cmpuint(answer->steps->len, ==, 2);
    g_assert_cmpstr(((MakeStep *)answer->steps->pdata[0])->target, ==, "/repo/a/a");
    g_assert_cmpuint(((MakeStep *)answer->steps->pdata[0])->words->len, ==, 4);
    g_assert_cmpstr(((MakeStep *)answer->steps->pdata[1])->target, ==, "/repo/all");
    g_assert_cmpstr(answer->missing, ==, "/repo/a/old.cu");
    make_answer_free(answer);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/make/outputs", test_outputs);
    g_test_add_func("/make/lists", test_lists);
    g_test_add_func("/make/idle-lines", test_idle_lines);
    g_test_add_func("/make/paths-of-the-copy", test_paths_of_the_copy);
    g_test_add_func("/make/answer", test_answer);
    return g_test_run();
}
