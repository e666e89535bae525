// Messages on stderr and events in the trace file.
#include <fcntl.h>
#include <stdarg.h>
#include <unistd.h>

#include "runtime.h"

namespace gpurec_host {
namespace {

constexpr int exit_unsupported = 77;

struct Trace {
    const char *path = getenv("GPUREC_TRACE");
    int file = path && *path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666) : -1;
    std::string last_kernel = "null"; // as JSON

    bool wanted() const {
        return path && *path;
    }
    // One write for each event, so that a crash loses none.
    void append(const std::string &event) const {
        if (write(file, event.data(), event.size()) != ssize_t(event.size()))
            die("cannot write to the file that GPUREC_TRACE names");
    }
};

void say(const char *kind, const std::string &text) {
    fflush(stdout);
    fprintf(stderr, "gpurec host: %s: %s\n", kind, text.c_str());
}

// Exit handlers are passed over, because this may be a fiber or a signal handler.
[[noreturn]] void stop(int status, const char *kind, const std::string &text) {
    flush_device_output();
    say(kind, text);
    _exit(status);
}

} // namespace

// The tag is "Z", the kernel's own mangled name, "E" and the local type's name.
std::string mangled_name(const Kernel &kernel) {
    std::string name = kernel.tag;
    name = name.substr(0, name.rfind("E13gpurec_kernel"));
    if (name == format("Z%zu%s", strlen(kernel.name), kernel.name))
        return kernel.name;                            // extern "C"
    return "_Z" + name.substr(name[1] == 'L' ? 2 : 1); // nvcc does not mark a static kernel
}

std::string format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    char *text = nullptr;
    int length = vasprintf(&text, pattern, arguments);
    va_end(arguments);
    if (length < 0)
        abort();
    std::string result = text;
    free(text);
    return result;
}

std::string describe(Site site) {
    const char *slash = strrchr(site.file, '/');
    return format("%s:%d", slash ? slash + 1 : site.file, site.line);
}

std::string describe(dim3 size) {
    return format("(%u,%u,%u)", size.x, size.y, size.z);
}

void report(const std::string &fault) {
    say("error", fault);
}

void die(const std::string &fault) {
    stop(EXIT_FAILURE, "error", fault);
}

void unsupported(const std::string &reason) {
    stop(exit_unsupported, "unsupported", reason);
}

void trace_kernel(const Kernel &kernel, dim3 grid, dim3 block) {
    Trace &trace = lasting<Trace>();
    if (!trace.wanted())
        return;
    trace.last_kernel = '"' + mangled_name(kernel) + '"';
    trace.append(format(R"({"event":"kernel","name":%s,"grid":[%u,%u,%u],"block":[%u,%u,%u],)"
                        R"("registers":null,"ns":null})"
                        "\n",
                        trace.last_kernel.c_str(), grid.x, grid.y, grid.z, block.x, block.y,
                        block.z));
}

bool is_traced() {
    return lasting<Trace>().wanted();
}

void trace_line(const char *line) {
    lasting<Trace>().append(line);
}

const std::string &last_kernel_json() {
    return lasting<Trace>().last_kernel;
}

void trace_error(const char *call, cudaError_t code) {
    Trace &trace = lasting<Trace>();
    if (trace.wanted())
        trace.append(format(R"({"event":"error","call":"%s","code":%d,"after":%s})"
                            "\n",
                            call, code, trace.last_kernel.c_str()));
}

} // namespace gpurec_host
