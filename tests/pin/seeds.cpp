// Ways of seeding. `seeds WAY` prints what that way draws; `seeds` lists the ways. Those named
// day_* use the time of day.
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <string>
#include <sys/random.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

using namespace std::chrono;
using Value = unsigned long long;

// Not known to the compiler, so that _FORTIFY_SOURCE picks its checking functions.
static volatile size_t value_size = sizeof(Value);
static volatile int read_only = O_RDONLY;

static void require(bool condition) {
    if (!condition)
        abort();
}

static Value from_rand(unsigned seed) {
    srand(seed);
    return rand();
}

static Value from_clock(clockid_t clock) {
    timespec now{};
    require(clock_gettime(clock, &now) == 0);
    return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

template <typename Clock> static Value from_chrono() {
    return std::mt19937_64(Clock::now().time_since_epoch().count())();
}

static Value from_descriptor(int file) {
    Value value = 0;
    require(read(file, &value, value_size) == sizeof value);
    return value;
}

static Value from_stream(FILE *stream) {
    Value value = 0;
    require(stream && fread(&value, value_size, 1, stream) == 1);
    value += getc(stream) + from_descriptor(fileno(stream));
    require(fclose(stream) == 0);
    return value;
}

// Reads far more than a seed, as a program does that fills its input from the device.
static Value from_ifstream() {
    std::vector<Value> values(1 << 19);
    std::ifstream device("/dev/urandom", std::ios::binary);
    require(bool(device.read(reinterpret_cast<char *>(values.data()), values.size() * value_size)));
    require(std::set<Value>(values.end() - 9999, values.end()).size() == 9999);
    return values.back();
}

static Value from_threads() {
    std::vector<Value> values(4000);
    std::vector<std::thread> threads;
    threads.reserve(4);
    for (size_t first = 0; first < 4; first++)
        threads.emplace_back([&values, first] {
            std::random_device device;
            for (size_t at = first; at < values.size(); at += 4)
                values[at] = device();
        });
    for (auto &thread : threads)
        thread.join();
    return std::accumulate(values.begin(), values.end(), Value(0));
}

// Each child must draw a value of its own.
static Value from_children(Value (*draw)()) {
    int ends[2];
    require(pipe(ends) == 0);
    std::set<Value> values;
    for (int i = 0; i < 3; i++) {
        if (fork() == 0) {
            Value value = draw();
            _exit(write(ends[1], &value, sizeof value) < 0);
        }
        values.insert(from_descriptor(ends[0]));
        wait(nullptr);
    }
    values.insert(draw());
    require(values.size() == 4);
    return std::accumulate(values.begin(), values.end(), Value(0));
}

static Value reseeded() {
    Value sum = 0;
    for (int i = 0; i < 500; i++)
        sum += from_rand(time(nullptr));
    return sum;
}

static Value with_pid() {
    return from_rand(time(nullptr) ^ getpid());
}

static Value from_device() {
    return std::mt19937(std::random_device{}())();
}

// So that the clocks of CPU time differ between runs that are not pinned.
static void work_a_while() {
    for (Value end = from_clock(CLOCK_MONOTONIC_RAW) + from_device() % 20000000;
         from_clock(CLOCK_MONOTONIC_RAW) < end;)
        continue;
}

static const time_t at_start = time(nullptr);

// The value is what the statements leave in `value`.
#define WAY(name, ...)                                                                             \
    {                                                                                              \
        name, [] {                                                                                 \
            Value value = 0;                                                                       \
            __VA_ARGS__;                                                                           \
            return value;                                                                          \
        }                                                                                          \
    }

static const std::map<std::string, Value (*)()> ways = {
    WAY("day_time", value = from_rand(time(nullptr))),
    WAY("day_time_out", time_t now; time(&now); value = now),
    WAY("day_static", value = at_start),
    WAY("day_srandom", srandom(time(nullptr) + getpid()); value = random()),
    WAY("day_srand48", srand48(time(nullptr) * getpid()); value = lrand48()),
    WAY("day_pid", value = with_pid()),
    WAY("day_pid_children", value = from_children(with_pid)),
    WAY("day_reseeded", value = reseeded()),
    WAY("day_timeval", timeval now; gettimeofday(&now, nullptr); value = now.tv_sec * now.tv_usec),
    WAY("day_timespec", timespec now; timespec_get(&now, TIME_UTC);
        value = now.tv_sec ^ now.tv_nsec),
    WAY("day_realtime", value = from_clock(CLOCK_REALTIME)),
    WAY("day_coarse", value = from_clock(CLOCK_REALTIME_COARSE)),
    WAY("day_system", value = from_chrono<system_clock>()),
    WAY("day_high_resolution", value = from_chrono<high_resolution_clock>()),
    WAY("steady", value = from_chrono<steady_clock>()),
    WAY("monotonic", value = from_clock(CLOCK_MONOTONIC)),
    WAY("monotonic_coarse", value = from_clock(CLOCK_MONOTONIC_COARSE)),
    WAY("boottime", value = from_clock(CLOCK_BOOTTIME)),
    WAY("cpu_process", work_a_while(); value = from_clock(CLOCK_PROCESS_CPUTIME_ID)),
    WAY("cpu_thread", work_a_while(); value = from_clock(CLOCK_THREAD_CPUTIME_ID)),
    WAY("cpu_clock", work_a_while(); value = clock()),
    WAY("device", value = from_device()),
    WAY("device_token", value = std::random_device("/dev/urandom")()),
    WAY("device_threads", value = from_threads()),
    WAY("device_children", value = from_children(from_device)),
    WAY("getrandom", require(getrandom(&value, sizeof value, 0) == sizeof value)),
    WAY("getentropy", require(getentropy(&value, sizeof value) == 0)),
#if __GLIBC_PREREQ(2, 36)
    WAY("arc4random", value = arc4random()),
    WAY("arc4random_buf", arc4random_buf(&value, sizeof value)),
    WAY("arc4random_uniform", value = arc4random_uniform(1 << 30); require(value < 1 << 30)),
#endif
    WAY("open", value = from_descriptor(open("/dev/urandom", read_only))),
    WAY("openat", value = from_descriptor(openat(open("/dev", O_RDONLY), "random", O_RDONLY))),
    WAY("fopen", value = from_stream(fopen("/dev/urandom", "rb"))),
    WAY("fopen64", value = from_stream(fopen64("/dev/random", "r"))),
    WAY("fdopen", value = from_stream(fdopen(open("/dev/urandom", O_RDONLY), "r"))),
    WAY("ifstream", value = from_ifstream()),
};

// What must be the same with the library and without it.
static void print_constants(const char *file) {
    getpid();
    printf("%llu\n", from_rand(42));
    srand48(-5000000000L);
    printf("%ld\n", lrand48());
    printf("%llu\n", from_stream(fopen("/dev/zero", "r")));
    printf("%llu\n", from_descriptor(open(file, O_RDONLY)));
    printf("%d\n", fopen("/no such file", "r") ? 0 : errno);
    printf("%d\n", kill(getpid(), 0));
}

// Seeds from every clock but steady_clock, perhaps after a timer that uses that one.
static void print_seeds(bool timed) {
    for (int i = 0; timed && i < 100; i++)
        steady_clock::now();
    for (const char *way : {"day_time", "day_realtime", "day_system", "monotonic", "device"})
        printf("%llu\n", ways.at(way)());
}

int main(int argc, char **argv) {
    if (argc < 2)
        for (const auto &way : ways)
            puts(way.first.c_str());
    else if (strcmp(argv[1], "constants") == 0)
        print_constants(argv[0]);
    else if (strcmp(argv[1], "several") == 0)
        print_seeds(argc > 2);
    else
        printf("%llu\n", ways.at(argv[1])());
}
