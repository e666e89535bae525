#include "base/files.h"
#include "base/process.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>

#define WORDS(...) ((const char *[]){__VA_ARGS__, NULL})

static void expect(Process process, Ending ending, const char *output) {
    g_auto(Outcome) outcome = {0};
    g_assert_true(process_run(&process, &outcome, NULL));
    g_assert_cmpstr(outcome_text(&outcome), ==, output);
    g_assert_cmpint(outcome.ending, ==, ending);
    g_assert_true(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
}

static void put(const char *folder, const char *name, const char *text, int mode) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_assert_true(files_make_folder(parent, NULL) && g_file_set_contents(path, text, -1, NULL));
    g_assert_cmpint(g_chmod(path, mode), ==, 0);
}

static void test_finding_the_program(void) {
    g_autoptr(TempFolder) folder = temp_folder_new(g_get_tmp_dir(), NULL);
    put(folder, "a/tool", "#!/bin/sh\necho a", 0644);
    put(folder, "b/tool", "#!/bin/sh\necho b", 0755);
    put(folder, "a/locked", "#!/bin/sh\n", 0644);
    put(folder, "b/bare", "echo no interpreter is named", 0755);
    put(folder, "here", "#!/bin/sh\necho here", 0755);
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", "absent:here:a:b:", TRUE);
    expect((Process){WORDS("tool"), folder, .environment = WORDS("PATH=a")}, ENDING_EXITED, "b\n");
    expect((Process){WORDS("here"), .folder = folder}, ENDING_EXITED, "here\n");
    expect((Process){WORDS("b/tool"), .folder = folder}, ENDING_EXITED, "b\n");
    expect((Process){WORDS("locked"), .folder = folder}, ENDING_UNSTARTED,
           "cannot start locked: Permission denied\n");
    expect((Process){WORDS("bare"), .folder = folder}, ENDING_UNSTARTED,
           "cannot start bare: Exec format error\n");
    expect((Process){WORDS("none"), .folder = folder}, ENDING_UNSTARTED,
           "cannot start none: No such file or directory\n");
    expect((Process){WORDS(""), .folder = folder}, ENDING_UNSTARTED,
           "cannot start : No such file or directory\n");
    g_setenv("PATH", path, TRUE);
}

static void test_folder_and_streams(void) {
    g_autoptr(TempFolder) folder = temp_folder_new(g_get_tmp_dir(), NULL);
    put(folder, "input", "read\n", 0644);
    g_autofree char *input = g_build_filename(folder, "input", NULL);
    const char *const *both = WORDS("sh", "-c", "pwd -P; cat; echo aside >&2");
    expect((Process){both, "/", .input = input}, ENDING_EXITED, "/\nread\naside\n");
    expect((Process){both, "/", .drops_stderr = true}, ENDING_EXITED, "/\n");
    expect((Process){both, .folder = input}, ENDING_UNSTARTED,
           "cannot start sh: Not a directory\n");
    expect((Process){both, .input = "/no/such/file"}, ENDING_UNSTARTED,
           "cannot start sh: No such file or directory\n");
    expect((Process){WORDS("sh", "-c", "echo own >/dev/tty"), .terminal = true}, ENDING_EXITED,
           "own\n");
}

static void test_session_and_signals(void) {
    expect((Process){.argv = WORDS("awk", "{ print $1 == $6 }", "/proc/self/stat")}, ENDING_EXITED,
           "1\n");
    sigset_t blocked, after;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    signal(SIGUSR2, SIG_IGN);
    expect((Process){.argv = WORDS("grep", "SigBlk", "/proc/self/status")}, ENDING_EXITED,
           "SigBlk:\t0000000000000000\n");
    expect((Process){.argv = WORDS("sh", "-c", "kill -USR2 $$")}, ENDING_SIGNALED, "");
    sigprocmask(SIG_SETMASK, NULL, &after);
    g_assert_true(sigismember(&after, SIGUSR1) && !sigismember(&after, SIGINT));
    g_assert_true(signal(SIGUSR2, SIG_DFL) == SIG_IGN);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/process/finding-the-program", test_finding_the_program);
    g_test_add_func("/process/folder-and-streams", test_folder_and_streams);
    g_test_add_func("/process/session-and-signals", test_session_and_signals);
    return g_test_run();
}
