#include "base/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The files that `name` may stand for, in order. execvp would hand a file of no known format to
 * sh, where it should fail. */
static GStrv list_candidates(const char *name) {
    if (!*name || strchr(name, '/'))
        return g_strdupv((char *[]){(char *)name, NULL});
    const char *path = g_getenv("PATH");
    GStrv files = g_strsplit(!path ? "/bin:/usr/bin" : *path ? path : ".", ":", -1);
    for (char **file = files; *file; file++) {
        g_autofree char *folder = *file;
        *file = g_build_filename(folder, name, NULL);
    }
    return files;
}

/* From here to `become`, code runs in the child, which shares the parent's memory. It may make
 * system calls, but must not allocate or lock. */

static bool copy_to(int stream, int file) {
    return file == stream ? fcntl(file, F_SETFD, 0) == 0 : dup2(file, stream) == stream;
}

static bool open_as(int stream, const char *path, int mode) {
    close(stream);
    int file = open(path, mode);
    return file == stream || (file >= 0 && copy_to(stream, file) && close(file) == 0);
}

static bool connect_streams(const Spawn *request) {
    /* Opened by name it becomes the controlling terminal, so a killed recorder hangs it up. */
    return (request->terminal ? open_as(STDOUT_FILENO, request->terminal, O_RDWR)
                              : copy_to(STDOUT_FILENO, request->output)) &&
           (request->drops_stderr ? open_as(STDERR_FILENO, "/dev/null", O_WRONLY)
                                  : copy_to(STDERR_FILENO, STDOUT_FILENO)) &&
           open_as(STDIN_FILENO, request->input, O_RDONLY);
}

static bool is_absence(int failure) {
    return failure == ENOENT || failure == ENOTDIR || failure == ESTALE || failure == ENODEV ||
           failure == ETIMEDOUT;
}

/* Returns only if it fails, with the errno. Inlined, it could overwrite the parent's variables. */
__attribute__((noinline)) static int become(const Spawn *request, char **candidates) {
    for (int number = 1; number < NSIG; number++)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (setsid() < 0 || !connect_streams(request) ||
        (request->folder && chdir(request->folder) != 0))
        return errno;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    bool denied = false;
    for (char **file = candidates; *file; file++) {
        execve(*file, (char **)request->argv, (char **)request->environment);
        if (errno == EACCES)
            denied = true;
        else if (!is_absence(errno))
            return errno;
    }
    return denied ? EACCES : errno;
}

/* vfork, because fork would take longer the more memory the recorder holds, and a run's time
 * includes its start. */
static int start(const Spawn *request, char **candidates, pid_t *pid) {
    volatile int failure = 0;
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    pid_t child = vfork();
    if (child == 0) {
        failure = become(request, candidates);
        _exit(127);
    }
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    if (child < 0)
        return errno;
    if (failure)
        waitpid(child, NULL, 0);
    else
        *pid = child;
    return failure;
}

int spawn(const Spawn *request, pid_t *pid) {
    g_auto(GStrv) candidates = list_candidates(request->argv[0]);
    /* Until the child has reset them, the parent's handlers would run in it. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = start(request, candidates, pid);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}
