#include "probe/probe.h"

#include <glib/gstdio.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define THREE_GPUS "FAKE_GPUS=Fake H100:9.0,Fake T4:7.5,Fake A100 MIG 1g.5gb:8.0"
#define UUID_TAIL "-0405-0607-0809-0a0b0c0d0e0f"

static char *state_file;

static void fake(const char *settings) {
    g_assert_true(g_file_set_contents(state_file, settings, -1, NULL));
}

static Probe *start(const char *settings) {
    fake(settings);
    Probe *probe = probe_start(NULL);
    g_assert_nonnull(probe);
    return probe;
}

static void assert_fault(GError **error, ExitCode code, const char *words) {
    g_assert_error(*error, GPUREC_ERROR, (int)code);
    if (!strstr((*error)->message, words))
        g_error("\"%s\" lacks \"%s\"", (*error)->message, words);
    g_clear_error(error);
}

static json_int_t property(const Run *run, const char *name) {
    return json_integer_value(json_object_get(run->environment.properties, name));
}

static Run *describe(Probe *probe, int gpu) {
    Run *run = run_new();
    g_assert_true(probe_describe(probe, gpu, &run->environment, NULL));
    return run;
}

static CardState state_of(Probe *probe, int gpu) {
    CardState state;
    g_assert_true(probe_card_state(probe, gpu, &state, NULL));
    return state;
}

static void test_description(void) {
    g_autoptr(Probe) probe = start(THREE_GPUS "\nFAKE_DRIVER=550.54\nFAKE_CUDA=12040");
    g_autoptr(Run) run = describe(probe, 1);
    g_assert_cmpstr(run->environment.model, ==, "Fake T4");
    g_assert_cmpstr(run->environment.card, ==, "GPU-face0001" UUID_TAIL);
    g_assert_cmpstr(run->environment.compute_capability, ==, "7.5");
    g_assert_cmpstr(run->environment.driver, ==, "550.54");
    g_assert_cmpstr(run->environment.driver_cuda, ==, "12.4");
    g_assert_cmpint(property(run, "memory_bytes"), ==, 16LL << 30);
    g_assert_cmpint(property(run, "sm_clock_mhz"), ==, 1500);
    g_assert_cmpint(property(run, "power_limit_watts"), ==, 300);
    g_assert_cmpint(json_object_size(run->environment.unknown), ==, 0);
    g_autoptr(Run) instance = describe(probe, 2);
    g_assert_cmpstr(instance->environment.card, ==, "MIG-face0002" UUID_TAIL);
}

static void test_choice(void) {
    g_autoptr(Probe) probe = start(THREE_GPUS);
    const struct {
        const char *device;
        int first, count;
    } cases[] = {{"gpu", 0, 1},          {"ALL", 0, 3},      {"2", 2, 1},    {"GPU-face0001", 1, 1},
                 {"gpu-FACE0001", 1, 1}, {"face0001", 1, 1}, {"MIG-f", 2, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) gpus = probe_choose(probe, cases[i].device, NULL);
        g_assert_cmpint(gpus->len, ==, cases[i].count);
        g_assert_cmpint(g_array_index(gpus, int, 0), ==, cases[i].first);
    }
    GError *error = NULL;
    probe_choose(probe, "3", &error);
    assert_fault(&error, EXIT_MACHINE, "no GPU 3 is visible");
    probe_choose(probe, "GPU-face", &error);
    assert_fault(&error, EXIT_INPUT, "several");
    for (const char **bad = (const char *[]){"", "-1", "tpu", "GPU-", "\xff", NULL}; *bad; bad++) {
        probe_choose(probe, *bad, &error);
        assert_fault(&error, EXIT_INPUT, "is no device");
    }
}

static void test_renumbering(void) {
    g_setenv("CUDA_VISIBLE_DEVICES", "1,0", TRUE);
    g_autoptr(Probe) probe = start(THREE_GPUS);
    g_unsetenv("CUDA_VISIBLE_DEVICES");
    g_autoptr(Run) run = describe(probe, 0);
    g_assert_cmpstr(run->environment.model, ==, "Fake T4");
    g_assert_cmpint(state_of(probe, 0).celsius, ==, 41);
    g_assert_cmpint(state_of(probe, 1).celsius, ==, 40);
}

static void test_state(void) {
    g_autoptr(Probe) probe = start("");
    CardState idle = state_of(probe, 0), expected = {1500, 5000, 40, 0, 0};
    g_assert_cmpmem(&idle, sizeof idle, &expected, sizeof expected);
    fake("FAKE_THROTTLE=0x44\nFAKE_PROCESSES=300\nFAKE_UNSUPPORTED=clocks temperature");
    CardState busy = state_of(probe, 0);
    expected = (CardState){UNKNOWN, UNKNOWN, UNKNOWN, 0x44, 300};
    g_assert_cmpmem(&busy, sizeof busy, &expected, sizeof expected);
}

static void test_without_nvml(void) {
    g_autoptr(Probe) probe = start("FAKE_FAULT=no-nvml");
    g_autoptr(Run) run = describe(probe, 0);
    g_assert_null(run->environment.driver);
    g_assert_nonnull(json_object_get(run->environment.unknown, "driver"));
    g_assert_true(json_is_null(json_object_get(run->environment.properties, "power_limit_watts")));
    g_assert_cmpint(state_of(probe, 0).throttle, ==, UNKNOWN);
}

static void test_faults_at_the_start(void) {
    const char *cases[][2] = {{"FAKE_GPUS=", "finds none"},
                              {"FAKE_FAULT=mismatch", "do not match"},
                              {"FAKE_FAULT=crash", "crashed"},
                              {"FAKE_FAULT=stub", "stub"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Probe) probe = start(cases[i][0]);
        GError *error = NULL;
        probe_choose(probe, "gpu", &error);
        assert_fault(&error, EXIT_MACHINE, cases[i][1]);
        g_assert_cmpint(probe_driver_installed(), ==, !strstr(cases[i][0], "stub"));
    }
}

static void test_faults_halfway(void) {
    const char *cases[][2] = {{"FAKE_FAULT=gone", "is gone"},
                              {"FAKE_FAULT=busy", "CUDA error 46"},
                              {"FAKE_FAULT=corrupt", "other data"},
                              {"FAKE_FAULT=mismatch", "do not match"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Probe) probe = start("");
        g_assert_true(probe_check_health(probe, 0, NULL));
        fake(cases[i][0]);
        GError *error = NULL;
        g_assert_false(probe_check_health(probe, 0, &error));
        assert_fault(&error, EXIT_MACHINE, cases[i][1]);
    }
}

static void test_hang(void) {
    g_autoptr(Probe) probe = start("FAKE_FAULT=hang");
    g_setenv("GPUREC_PROBE_SECONDS", "0.1", TRUE);
    GError *error = NULL;
    probe_choose(probe, "gpu", &error);
    assert_fault(&error, EXIT_MACHINE, "hangs");
    g_unsetenv("GPUREC_PROBE_SECONDS");
    g_assert_false(probe_check_health(probe, 0, &error));
    assert_fault(&error, EXIT_MACHINE, "no answer in 0.1 s");
}

static void test_holds_no_file_of_its_parent(void) {
    int ends[2];
    g_assert_cmpint(pipe(ends), ==, 0);
    g_autoptr(Probe) probe = start("FAKE_FAULT=hang");
    close(ends[1]);
    g_assert_cmpint(poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, 30000), ==, 1);
    close(ends[0]);
}

static void test_dies_with_its_parent(void) {
    process_adopt_orphans();
    pid_t parent = fork();
    if (parent == 0) {
        setpgid(0, 0);
        g_setenv("GPUREC_PROBE_SECONDS", "0.1", TRUE);
        probe_choose(start("FAKE_FAULT=hang"), "gpu", NULL);
        raise(SIGKILL);
    }
    g_assert_cmpint(waitpid(parent, NULL, 0), ==, parent);
    alarm(60);
    int children = 0;
    while (waitpid(-parent, NULL, 0) > 0)
        children++;
    alarm(0);
    g_assert_cmpint(children, ==, 2);
}

/* The loader reads LD_LIBRARY_PATH only when a program starts. */
static void restart_with_fake_driver(char **argv) {
    g_autofree char *folder = g_path_get_dirname(argv[0]);
    g_autofree char *fake_folder = g_build_filename(folder, "..", "fake", NULL);
    if (g_strcmp0(g_getenv("LD_LIBRARY_PATH"), fake_folder) != 0) {
        g_setenv("LD_LIBRARY_PATH", fake_folder, TRUE);
        execv(argv[0], argv);
    }
}

int main(int argc, char **argv) {
    restart_with_fake_driver(argv);
    g_test_init(&argc, &argv, NULL);
    close(g_file_open_tmp(NULL, &state_file, NULL));
    g_setenv("FAKE_STATE", state_file, TRUE);
    g_unsetenv("CUDA_VISIBLE_DEVICES");
    g_test_add_func("/probe/description", test_description);
    g_test_add_func("/probe/choice", test_choice);
    g_test_add_func("/probe/renumbering", test_renumbering);
    g_test_add_func("/probe/state", test_state);
    g_test_add_func("/probe/without-nvml", test_without_nvml);
    g_test_add_func("/probe/faults-at-the-start", test_faults_at_the_start);
    g_test_add_func("/probe/faults-halfway", test_faults_halfway);
    g_test_add_func("/probe/hang", test_hang);
    g_test_add_func("/probe/holds-no-file", test_holds_no_file_of_its_parent);
    g_test_add_func("/probe/dies-with-parent", test_dies_with_its_parent);
    int code = g_test_run();
    g_unlink(state_file);
    return code;
}
