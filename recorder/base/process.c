#include "base/process.h"

#include "base/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum {
    POLL_MS = 10,
    TERM_GRACE_US = 1000 * 1000,
    KILL_GRACE_US = 10 * 1000 * 1000, /* a process stuck inside a sick driver never dies */
    DRAIN_US = 500 * 1000,            /* an escaped grandchild may print for ever */
    ASK_SECONDS = 30,
    BUSY_TRIES = 200,
};

static atomic_int caught_signal;

typedef struct {
    pid_t pid;
    int reader; /* -1 once the output has closed */
    GString *output;
    size_t limit;
    bool flooded;
} Child;

void outcome_clear(Outcome *outcome) {
    g_clear_pointer(&outcome->output, g_bytes_unref);
}

bool outcome_succeeded(const Outcome *outcome) {
    return outcome->ending == ENDING_EXITED && outcome->code == 0;
}

const char *outcome_text(const Outcome *outcome) {
    const char *text = g_bytes_get_data(outcome->output, NULL);
    return text ? text : "";
}

static bool open_terminal(int ends[2], char *name, size_t size) {
    ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (ends[0] < 0)
        return false;
    struct termios mode;
    if (unlockpt(ends[0]) == 0 && ptsname_r(ends[0], name, size) == 0 &&
        (ends[1] = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC)) >= 0 &&
        tcgetattr(ends[1], &mode) == 0) {
        cfmakeraw(&mode);
        return tcsetattr(ends[1], TCSANOW, &mode) == 0;
    }
    close(ends[0]);
    return false;
}

/* Returns whether there may be more to read at once. */
static bool read_output(Child *child, int wait_ms) {
    struct pollfd watched = {.fd = child->reader, .events = POLLIN};
    if (child->reader < 0 || poll(&watched, 1, wait_ms) <= 0)
        return false;
    char chunk[1 << 16];
    ssize_t size = read(child->reader, chunk, sizeof chunk);
    if (size < 0 && errno == EINTR)
        return true;
    if (size <= 0) {
        child->reader = -1;
        return false;
    }
    size_t room = child->limit - child->output->len;
    child->flooded |= (size_t)size > room;
    g_string_append_len(child->output, chunk, (gssize)MIN((size_t)size, room));
    return true;
}

/* Leaves a zombie, so that the group's id can't be reused before the group is killed. */
static bool has_ended(const Child *child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

/* The end of the process and the end of its output are separate events, in either order. */
static bool wait_until(Child *child, gint64 deadline, bool stop_early) {
    for (gulong nap_us = 20; !has_ended(child);) {
        if (g_get_monotonic_time() > deadline || (stop_early && (child->flooded || caught_signal)))
            return false;
        if (child->reader >= 0) {
            read_output(child, POLL_MS);
        } else {
            g_usleep(nap_us);
            nap_us = MIN(nap_us * 2, 500);
        }
    }
    return true;
}

static void supervise(Child *child, const Process *process, gint64 start, Outcome *outcome) {
    gint64 deadline = process->timeout_seconds > 0
                          ? start + (gint64)(process->timeout_seconds * G_USEC_PER_SEC)
                          : G_MAXINT64;
    bool in_time = wait_until(child, deadline, true);
    outcome->wall_ns = (g_get_monotonic_time() - start) * 1000;
    bool timed_out = !in_time && !child->flooded;
    if (!in_time) {
        kill(-child->pid, SIGTERM);
        wait_until(child, g_get_monotonic_time() + TERM_GRACE_US, false);
    }
    kill(-child->pid, SIGKILL);
    wait_until(child, g_get_monotonic_time() + KILL_GRACE_US, false);
    int status = 0;
    waitpid(child->pid, &status, WNOHANG);
    for (gint64 end = g_get_monotonic_time() + DRAIN_US;
         read_output(child, 0) && g_get_monotonic_time() < end;) {
    }
    if (timed_out || child->flooded) {
        outcome->ending = timed_out ? ENDING_TIMED_OUT : ENDING_FLOODED;
    } else {
        outcome->ending = WIFSIGNALED(status) ? ENDING_SIGNALED : ENDING_EXITED;
        outcome->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    }
}

bool process_run(const Process *process, Outcome *outcome, GError **error) {
    *outcome = (Outcome){.ending = ENDING_UNSTARTED};
    if (caught_signal)
        return fail_machine(error, "interrupted");
    int ends[2] = {-1, -1};
    char terminal[64] = "";
    if (process->terminal ? !open_terminal(ends, terminal, sizeof terminal)
                          : pipe2(ends, O_CLOEXEC) != 0)
        return fail_machine(error, "cannot capture a program's output: %s", g_strerror(errno));

    Child child = {.reader = ends[0],
                   .output = g_string_new(NULL),
                   .limit = process->output_limit ? process->output_limit : G_MAXSSIZE};
    Spawn request = {.argv = process->argv,
                     .environment =
                         process->environment ? process->environment : (const char *const *)environ,
                     .folder = process->folder,
                     .input = process->input ? process->input : "/dev/null",
                     .terminal = process->terminal ? terminal : NULL,
                     .output = ends[1],
                     .drops_stderr = process->drops_stderr};
    gint64 start = g_get_monotonic_time();
    int failure = spawn(&request, &child.pid);
    /* A file just written is busy while another thread's child has yet to close its copy. */
    for (int tries = 0; failure == ETXTBSY && tries < BUSY_TRIES; tries++) {
        g_usleep(POLL_MS * 1000);
        failure = spawn(&request, &child.pid);
    }
    close(ends[1]);
    if (failure)
        g_string_printf(child.output, "cannot start %s: %s\n", process->argv[0],
                        g_strerror(failure));
    else
        supervise(&child, process, start, outcome);
    /* No sooner: it would hang up on a program that has closed its output but not yet exited. */
    close(ends[0]);
    outcome->output = g_string_free_to_bytes(child.output);
    if (failure == EAGAIN || failure == ENOMEM || failure == EMFILE || failure == ENFILE)
        return fail_machine(error, "cannot start %s: %s", process->argv[0], g_strerror(failure));
    return !caught_signal || fail_machine(error, "interrupted");
}

char *process_ask(const char *const *argv, const char *folder) {
    Process process = {.argv = argv, .folder = folder, .timeout_seconds = ASK_SECONDS};
    g_auto(Outcome) outcome = {0};
    if (!process_run(&process, &outcome, NULL) || !outcome_succeeded(&outcome))
        return NULL;
    return g_strstrip(g_utf8_make_valid(outcome_text(&outcome), -1));
}

static void note_signal(int number) {
    caught_signal = number;
}

void process_catch_interrupts(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction inherited;
        sigaction(signals[i], NULL, &inherited);
        bool under_nohup = signals[i] == SIGHUP && inherited.sa_handler == SIG_IGN;
        if (!under_nohup)
            sigaction(signals[i], &action, NULL);
    }
}

int process_interrupt(void) {
    return caught_signal;
}

void process_adopt_orphans(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

/* Children in the recorder's own session, such as the probe, are not orphans. */
static bool kill_one_generation(void) {
    g_autofree char *path = g_strdup_printf("/proc/self/task/%d/children", getpid());
    g_autofree char *children = NULL;
    if (!g_file_get_contents(path, &children, NULL, NULL))
        return false;
    bool found = false;
    char *next = children;
    for (pid_t pid; (pid = (pid_t)strtol(next, &next, 10)) > 0;) {
        if (getsid(pid) == getsid(0))
            continue;
        kill(pid, SIGKILL);
        waitpid(pid, NULL, WNOHANG);
        found = true;
    }
    return found;
}

void process_kill_orphans(void) {
    gint64 end = g_get_monotonic_time() + TERM_GRACE_US;
    while (kill_one_generation() && g_get_monotonic_time() < end)
        g_usleep(200);
}
