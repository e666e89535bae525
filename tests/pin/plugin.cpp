// A shared library that prints what it sees, one thing on each line.
#include <chrono>
#include <cstdio>
#include <fstream>
#include <future>
#include <random>

using namespace std::chrono;

extern "C" void report() {
    unsigned long value = 0;
    std::ifstream("/dev/urandom").read(reinterpret_cast<char *>(&value), sizeof value);
    printf("%ld\n", time(nullptr));
    printf("%ld\n", system_clock::to_time_t(system_clock::now()));
    printf("%lu\n", value);
    printf("%u\n", std::random_device()());
    printf("%u\n", std::random_device("/dev/urandom")());
    std::promise<void> never;
    never.get_future().wait_for(1ms);
}
