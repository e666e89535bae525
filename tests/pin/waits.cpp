// Ways of waiting. `waits WAY` waits, then prints a seed from each clock; `waits` lists the ways.
// It aborts if a wait is too short or a clock goes backwards.
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <future>
#include <map>
#include <semaphore.h>
#include <shared_mutex>
#include <string>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <thread>
#include <threads.h>
#include <unistd.h>
#include <vector>

using namespace std::chrono;

constexpr auto length = 100ms;

static void require(bool condition) {
    if (!condition)
        abort();
}

static nanoseconds read_clock(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return seconds(now.tv_sec) + nanoseconds(now.tv_nsec);
}

static timespec as_timespec(nanoseconds time) {
    return {time / 1s, (time % 1s).count()};
}

static timespec deadline_on(clockid_t clock) {
    return as_timespec(read_clock(clock) + length);
}

template <typename Clock> static void spin() {
    for (auto end = Clock::now() + length; Clock::now() < end;)
        continue;
}

static void spin_on(clockid_t clock) {
    for (auto end = read_clock(clock) + length; read_clock(clock) < end;)
        continue;
}

static void spin_on_time() {
    for (time_t end = time(nullptr) + 2; time(nullptr) < end;)
        continue;
}

static void spin_on_clock() {
    for (clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;)
        continue;
}

// Its seeds are all the same, so it need not take its time; it must end.
static void spin_and_reseed() {
    for (time_t end = time(nullptr) + 2; time(nullptr) < end;)
        srand(time(nullptr));
    std::this_thread::sleep_for(length);
}

// Polls for an event in real time, with a time-out that must not run out. The site in read_clock
// wears out sooner than the other one.
static void poll_for_event() {
    auto event = read_clock(CLOCK_MONOTONIC_RAW) + 10 * length;
    auto end = read_clock(CLOCK_MONOTONIC) + 50s;
    for (int round = 0; round < 100 || read_clock(CLOCK_MONOTONIC_RAW) < event; round++) {
        timespec now{};
        clock_gettime(CLOCK_MONOTONIC, &now);
        require(read_clock(CLOCK_MONOTONIC) < end && read_clock(CLOCK_MONOTONIC) < end);
        usleep(100);
    }
}

static void sleep_moves_clocks() {
    time_t before = time(nullptr);
    auto steady = steady_clock::now();
    sleep(1);
    require(time(nullptr) > before && steady_clock::now() - steady >= 1s);
}

static void sleep_on(clockid_t clock, int flags) {
    timespec time = flags ? deadline_on(clock) : as_timespec(length);
    require(clock_nanosleep(clock, flags, &time, nullptr) == 0);
}

static void wait_on_condition(clockid_t clock) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, clock);
    pthread_cond_t cond;
    pthread_cond_init(&cond, &attributes);
    std::mutex mutex;
    std::lock_guard<std::mutex> held(mutex);
    timespec deadline = deadline_on(clock);
    require(pthread_cond_timedwait(&cond, mutex.native_handle(), &deadline) == ETIMEDOUT);
}

static void wait_on_semaphore(timespec deadline) {
    sem_t semaphore;
    sem_init(&semaphore, 0, 0);
    require(sem_timedwait(&semaphore, &deadline) != 0 && errno == ETIMEDOUT);
}

// As if a library had read the clock for the program.
static void wait_for_real_deadline() {
    timespec now{};
    syscall(SYS_clock_gettime, CLOCK_REALTIME, &now);
    wait_on_semaphore(as_timespec(seconds(now.tv_sec) + nanoseconds(now.tv_nsec) + length));
}

// One deadline, and wake-ups that come sooner than it does.
static void wait_through_wake_ups() {
    sem_t semaphore;
    sem_init(&semaphore, 0, 0);
    std::atomic<bool> done{false};
    std::thread waker([&] {
        for (; !done; select(0, nullptr, nullptr, nullptr, std::vector<timeval>{{0, 1000}}.data()))
            sem_post(&semaphore);
    });
    timespec deadline = as_timespec(read_clock(CLOCK_REALTIME) + 10 * length);
    while (sem_timedwait(&semaphore, &deadline) == 0)
        continue;
    done = true;
    waker.join();
}

template <typename Clock> static void wait_on_variable() {
    std::mutex mutex;
    std::unique_lock<std::mutex> held(mutex);
    require(std::condition_variable().wait_until(held, Clock::now() + length) ==
            std::cv_status::timeout);
}

template <typename Clock> static void wait_on_future() {
    std::promise<void> never;
    require(never.get_future().wait_until(Clock::now() + length) == std::future_status::timeout);
}

static void wait_for_result() {
    auto result = std::async(std::launch::async, [] { std::this_thread::sleep_for(length); });
    require(result.wait_for(5min) == std::future_status::ready);
}

template <typename Mutex> static void wait_for_lock() {
    Mutex mutex;
    std::lock_guard<Mutex> held(mutex);
    std::thread([&] {
        require(!mutex.try_lock_for(length / 2));
        require(!mutex.try_lock_until(system_clock::now() + length / 2));
    }).join();
}

static void spin_in_threads() {
    std::atomic<steady_clock::time_point> latest{steady_clock::now()};
    std::vector<std::thread> threads(4);
    for (auto &thread : threads)
        thread = std::thread([&] {
            for (auto end = steady_clock::now() + 5 * length; latest.load() < end;) {
                auto seen = latest.load(), now = steady_clock::now();
                require(now >= seen);
                latest = now;
            }
        });
    for (auto &thread : threads)
        thread.join();
}

// One thread's first look at a clock must not run out the time-out of another.
static void spin_beside_thread() {
    auto end = steady_clock::now() + 50s;
    spin<steady_clock>();
    std::thread([end] { require(steady_clock::now() < end); }).join();
}

static void fork_while_spinning() {
    std::atomic<bool> done{false};
    std::thread spinner([&] {
        for (int i = 0; i < 100 || !done; i++)
            steady_clock::now();
    });
    for (int i = 0, status = 0; i < 50; i++) {
        if (fork() == 0)
            _exit(time(nullptr) <= 0);
        require(wait(&status) > 0 && status == 0);
    }
    done = true;
    spinner.join();
    std::this_thread::sleep_for(length);
}

static void spin_under_signals() {
    signal(SIGALRM, [](int) { time(nullptr); });
    ualarm(500, 500);
    for (int i = 0; i < 100; i++)
        pause();
    spin<steady_clock>();
    ualarm(0, 0);
}

static const std::map<std::string, void (*)()> ways = {
    {"spin_time", spin_on_time},
    {"spin_clock", spin_on_clock},
    {"spin_system", spin<system_clock>},
    {"spin_steady", spin<steady_clock>},
    {"spin_realtime", [] { spin_on(CLOCK_REALTIME); }},
    {"spin_monotonic", [] { spin_on(CLOCK_MONOTONIC); }},
    {"spin_reseed", spin_and_reseed},
    {"spin_threads", spin_in_threads},
    {"spin_beside_thread", spin_beside_thread},
    {"spin_fork", fork_while_spinning},
    {"spin_signals", spin_under_signals},
    {"poll", poll_for_event},
    {"sleep", sleep_moves_clocks},
    {"usleep", [] { usleep(length / 1us); }},
    {"thrd_sleep", [] { thrd_sleep(std::vector<timespec>{as_timespec(length)}.data(), nullptr); }},
    {"sleep_for", [] { std::this_thread::sleep_for(length); }},
    {"sleep_until_system", [] { std::this_thread::sleep_until(system_clock::now() + length); }},
    {"sleep_until_steady", [] { std::this_thread::sleep_until(steady_clock::now() + length); }},
    {"nanosleep_relative", [] { sleep_on(CLOCK_MONOTONIC, 0); }},
    {"nanosleep_realtime", [] { sleep_on(CLOCK_REALTIME, TIMER_ABSTIME); }},
    {"nanosleep_monotonic", [] { sleep_on(CLOCK_MONOTONIC, TIMER_ABSTIME); }},
    {"cond_realtime", [] { wait_on_condition(CLOCK_REALTIME); }},
    {"cond_monotonic", [] { wait_on_condition(CLOCK_MONOTONIC); }},
    {"semaphore", [] { wait_on_semaphore(deadline_on(CLOCK_REALTIME)); }},
    {"semaphore_time", [] { wait_on_semaphore(as_timespec(seconds(time(nullptr) + 2))); }},
    {"semaphore_real", wait_for_real_deadline},
    {"semaphore_woken", wait_through_wake_ups},
    {"variable_system", wait_on_variable<system_clock>},
    {"variable_steady", wait_on_variable<steady_clock>},
    {"variable_after_jump", [] { spin<steady_clock>(), wait_on_variable<steady_clock>(); }},
    {"future_system", wait_on_future<system_clock>},
    {"future_steady", wait_on_future<steady_clock>},
    {"future_woken", wait_for_result},
    {"timed_mutex", wait_for_lock<std::timed_mutex>},
    {"shared_mutex", wait_for_lock<std::shared_timed_mutex>},
};

// Each from a site of its own, as read_clock's may be worn.
static void print_seeds() {
    timespec real{}, monotonic{};
    clock_gettime(CLOCK_REALTIME, &real);
    clock_gettime(CLOCK_MONOTONIC, &monotonic);
    printf("%ld %ld %ld.%ld %ld.%ld %ld %ld\n", time(nullptr), clock(), real.tv_sec, real.tv_nsec,
           monotonic.tv_sec, monotonic.tv_nsec, system_clock::now().time_since_epoch().count(),
           steady_clock::now().time_since_epoch().count());
}

int main(int argc, char **argv) {
    if (argc < 2) {
        for (const auto &way : ways)
            puts(way.first.c_str());
        return 0;
    }
    auto start = read_clock(CLOCK_MONOTONIC_RAW);
    ways.at(argv[1])();
    // A loop's first readings take a millisecond each, and no real time.
    bool spins = std::string(argv[1]).find("spin") == 0;
    require(read_clock(CLOCK_MONOTONIC_RAW) - start >= (spins ? length / 2 : length - 5ms));
    print_seeds();
}
