#include "probe/channel.h"

#include "base/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PACKET_BYTES = 1 << 15,
    CHILD_SOCKET = 3,
    LIMIT_SECONDS = 60, /* eight cold GPUs can take half of that to start */
    POLL_MS = 50,
};

static void send_packet(int socket, json_t *message) {
    char packet[PACKET_BYTES];
    size_t size = json_dumpb(message, packet, sizeof packet, JSON_COMPACT);
    json_decref(message);
    send(socket, packet, MIN(size, sizeof packet), MSG_NOSIGNAL);
}

/* NULL once the other end has gone. */
static json_t *receive_packet(int socket) {
    char packet[PACKET_BYTES];
    ssize_t size = TEMP_FAILURE_RETRY(recv(socket, packet, sizeof packet, 0));
    return size > 0 ? json_loadb(packet, (size_t)size, 0, NULL) : NULL;
}

pid_t fork_dependent(void) {
    pid_t parent = getpid(), pid = fork();
    if (pid == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
        _exit(1);
    return pid;
}

/* closefrom came only with glibc 2.34. */
static void close_above(int last) {
    DIR *files = opendir("/proc/self/fd");
    if (!files)
        return;
    for (const struct dirent *entry; (entry = readdir(files));) {
        int file = (int)strtol(entry->d_name, NULL, 10);
        if (file > last && file != dirfd(files))
            close(file);
    }
    closedir(files);
}

static void keep_only(int socket) {
    dup2(socket, CHILD_SOCKET);
    int null = open("/dev/null", O_RDWR);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        dup2(null, stream);
    close_above(CHILD_SOCKET);
}

static void serve(AnswerFunction answer) {
    for (json_t *question; (question = receive_packet(CHILD_SOCKET)); json_decref(question)) {
        g_autoptr(GError) error = NULL;
        json_t *reply = answer(question, &error);
        if (!reply) {
            g_autofree char *message = g_utf8_make_valid(error->message, -1);
            reply = json_pack("{ss}", "error", message);
        }
        send_packet(CHILD_SOCKET, reply);
    }
}

bool channel_open(Channel *channel, void (*prepare)(void), AnswerFunction answer, GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_machine(error, "cannot start the GPU probe: %s", g_strerror(errno));
    pid_t pid = fork_dependent();
    if (pid == 0) {
        signal(SIGINT, SIG_IGN); /* Ctrl-C is the parent's to report */
        keep_only(ends[1]);
        if (prepare)
            prepare();
        serve(answer);
        _exit(0);
    }
    if (pid > 0) {
        *channel = (Channel){.pid = pid, .socket = ends[0]};
    } else {
        fail_machine(error, "cannot start the GPU probe: %s", g_strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    return pid > 0;
}

double channel_limit_seconds(void) {
    const char *setting = g_getenv("GPUREC_PROBE_SECONDS");
    double seconds = setting ? g_ascii_strtod(setting, NULL) : 0;
    return seconds > 0 && seconds < 1e6 ? seconds : LIMIT_SECONDS;
}

static json_t *await_reply(int socket, GError **error) {
    double limit = channel_limit_seconds();
    gint64 deadline = g_get_monotonic_time() + (gint64)(limit * G_USEC_PER_SEC);
    struct pollfd watched = {.fd = socket, .events = POLLIN};
    while (poll(&watched, 1, POLL_MS) <= 0 && !process_interrupt()) {
        if (g_get_monotonic_time() > deadline) {
            fail_machine(error,
                         "the NVIDIA driver hangs: no answer in %g s; check `nvidia-smi` and "
                         "`dmesg`; the machine may need a reboot",
                         limit);
            return NULL;
        }
    }
    json_t *reply = process_interrupt() ? NULL : receive_packet(socket);
    if (!reply)
        fail_machine(error, process_interrupt()
                                ? "interrupted"
                                : "the NVIDIA driver crashed the GPU probe; check `dmesg`");
    return reply;
}

json_t *channel_ask(Channel *channel, json_t *question, GError **error) {
    json_t *reply = NULL;
    if (channel->broken) {
        json_decref(question);
    } else {
        send_packet(channel->socket, question);
        reply = await_reply(channel->socket, &channel->broken);
    }
    if (!reply) {
        g_propagate_error(error, g_error_copy(channel->broken));
    } else if (json_object_get(reply, "error")) {
        fail_machine(error, "%s", json_string_value(json_object_get(reply, "error")));
        g_clear_pointer(&reply, json_decref);
    }
    return reply;
}

void channel_close(Channel *channel) {
    if (channel->pid > 0) {
        kill(channel->pid, SIGKILL);
        waitpid(channel->pid, NULL, WNOHANG);
        close(channel->socket);
    }
    g_clear_error(&channel->broken);
    channel->pid = 0;
}
