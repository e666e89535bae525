// kernels/warp.cuh on every back end. Each result is checked against a model that runs on the host,
// and a part of them is printed. With 32 lanes, the output must be what a real GPU printed, which
// is conformance.expected. A wrong result is reported on stderr, and the program exits 1.
//
// Each test is a struct: operator() runs on the device, and model() says what it must give.
#include <algorithm>
#include <string>

#include "launch.cuh"

using Answer = unsigned long long;
using warp::Mask;

static_assert(sizeof(Mask) * 8 == warp::size && Mask(-1) > 0, "a mask has one bit for each lane");
static_assert(warp::full == ~0ull >> (64 - warp::size), "full has every lane");
static_assert(warp::first_lanes(0) == 0 && warp::first_lanes(warp::size) == warp::full &&
                  warp::first_lanes(warp::size - 1) == warp::full / 2,
              "first_lanes counts from lane 0");

// What one thread found. A thread that takes no part leaves its row as it was.
template <int Count> struct Row { Answer answers[Count]; };
constexpr Answer untouched = 0xdeadbeefdeadbeef;

// A thread as the model sees it.
struct Place {
    int thread, lane, warp_index;
    int lanes; // in its warp

    Place(Block block, int thread) : thread(thread) {
        const int span = block.warps_per_row ? block.x : block.threads();
        const int warps_in_span = (span + warp::size - 1) / warp::size;
        lane = thread % span % warp::size;
        warp_index = thread / span * warps_in_span + thread % span / warp::size;
        lanes = std::min(warp::size, span - (thread % span - lane));
    }
    int thread_in(int other_lane) const {
        return thread - lane + other_lane;
    }
    template <typename Condition> Answer lanes_where(Condition holds) const {
        Answer mask = 0;
        for (int other = 0; other < lanes; other++)
            mask |= Answer{holds(other)} << other;
        return mask;
    }
};

// The whole warp, with the default mask.
struct Collectives {
    static constexpr const char *names[] = {
        "thread", "lane", "index",         "members",    "count",  "ballot",        "all",
        "any",    "sum",  "inclusive_sum", "lowest + 1", "rotate", "active is sane"};
    static constexpr int count = 13;

    __device__ void operator()(int thread, Row<count> &row) const {
        const int lane = warp::lane(), lanes = warp::count(warp::members());
        const Mask active = warp::active(); // Only this much is promised of it.
        row = {{warp::thread_in_block(), Answer(lane), Answer(warp::index()), warp::members(),
                Answer(lanes), warp::ballot(thread % 2 == 1), warp::all(thread != 2),
                warp::any(thread == 2), Answer(warp::sum(thread + 1)),
                Answer(warp::inclusive_sum(thread + 1.0)),
                Answer(warp::lowest(warp::ballot(lane == warp::size - 1)) + 1),
                Answer(warp::shuffle(static_cast<unsigned char>(lane), (lane + 1) % lanes)),
                warp::contains(active, lane) && (active | warp::members()) == warp::members()}};
    }

    void model(Place me, Row<count> &row) const {
        Answer sum = 0, through_own = 0;
        for (int other = 0; other < me.lanes; other++) {
            sum += me.thread_in(other) + 1;
            through_own = other == me.lane ? sum : through_own;
        }
        const bool has_two = me.lanes_where([&](int l) { return me.thread_in(l) == 2; }) != 0;
        row = {{Answer(me.thread), Answer(me.lane), Answer(me.warp_index),
                me.lanes_where([](int) { return true; }), Answer(me.lanes),
                me.lanes_where([&](int l) { return me.thread_in(l) % 2 == 1; }), !has_two, has_two,
                sum, through_own, Answer(me.lanes == warp::size ? warp::size : 0),
                Answer((me.lane + 1) % me.lanes), 1}};
    }
};

// How a warp divides before a test. Its two sides are every third lane, and the others.
enum Split {
    together,  // It doesn't.
    branch,    // The larger side takes a branch, and the smaller skips it.
    two_masks, // Both sides make the same calls, each with its own mask.
};

__host__ __device__ bool on_larger_side(Split split, int lane) {
    return split == together || lane % 3 != 1;
}

// Runs Test on the sides of a warp that take part.
template <typename Test> struct Divided {
    static constexpr auto &names = Test::names;
    static constexpr int count = Test::count;
    Split split;
    Test test;

    __device__ void operator()(int thread, Row<count> &row) const {
        const bool larger = on_larger_side(split, warp::lane());
        const Mask larger_side = warp::ballot(larger);
        if (larger || split == two_masks)
            test(thread, larger ? larger_side : warp::members() ^ larger_side, row);
    }

    void model(Place me, Row<count> &row) const {
        const bool larger = on_larger_side(split, me.lane);
        const Answer side =
            me.lanes_where([&](int l) { return on_larger_side(split, l) == larger; });
        if (larger || split == two_masks)
            test.model(me, side, row);
    }
};

struct Votes {
    static constexpr const char *names[] = {"ballot", "all", "any", "active is sane", "loop"};
    static constexpr int count = 5;

    __device__ void operator()(int, Mask mask, Row<count> &row) const {
        const int lane = warp::lane();
        row = {{warp::ballot(lane > 2, mask), warp::all(lane != 4, mask),
                warp::any(lane == 4, mask), warp::contains(warp::active(), lane), 0}};
        // Lanes leave the loop four at a time, and count who is still in it.
        for (int turn = 0;; turn++) {
            const bool stays = turn < lane / 4;
            mask = warp::ballot(stays, mask);
            if (!stays)
                break;
            row.answers[4] += warp::count(mask);
        }
    }

    void model(Place me, Answer mask, Row<count> &row) const {
        const bool has_four = mask >> 4 & 1;
        row = {{mask >> 3 << 3, !has_four, has_four, 1, 0}};
        for (int other = 0; other < me.lanes; other++)
            row.answers[4] += (mask >> other & 1) * (std::min(me.lane, other) / 4);
    }
};

// Not a whole number of words.
struct Parcel {
    short parts[5];
};

__device__ Parcel pack(int thread) {
    Parcel parcel;
    for (int i = 0; i < 5; i++)
        parcel.parts[i] = static_cast<short>(thread + 1000 * i);
    return parcel;
}

// The thread that packed it, or all ones if it arrived in pieces.
__device__ Answer sender(Parcel parcel) {
    for (int i = 0; i < 5; i++)
        if (parcel.parts[i] != parcel.parts[0] + 1000 * i)
            return ~0ull;
    return parcel.parts[0];
}

struct Shuffles {
    static constexpr const char *names[] = {"from", "down", "up", "xor", "from own"};
    static constexpr int count = 5;
    int amount, width;

    // A source that differs from lane to lane, and lies below 0 or beyond the width in some.
    __host__ __device__ int own_source(int lane) const {
        return 3 * lane - amount;
    }

    __device__ void operator()(int thread, Mask mask, Row<count> &row) const {
        const Parcel parcel = pack(thread);
        row = {{sender(warp::shuffle(parcel, amount, width, mask)),
                sender(warp::shuffle_down(parcel, amount, width, mask)),
                sender(warp::shuffle_up(parcel, amount, width, mask)),
                sender(warp::shuffle_xor(parcel, amount, width, mask)),
                sender(warp::shuffle(parcel, own_source(warp::lane()), width, mask))}};
    }

    void model(Place me, Answer mask, Row<count> &row) const {
        const int start = me.lane / width * width, end = start + width;
        const auto from = [&](int source, bool in_reach) -> Answer {
            return in_reach && mask >> source & 1 ? me.thread_in(source) : me.thread;
        };
        row = {{from(start + amount % width, true), from(me.lane + amount, me.lane + amount < end),
                from(me.lane - amount, me.lane - amount >= start),
                from(me.lane ^ amount, (me.lane ^ amount) < end),
                from(start + (own_source(me.lane) % width + width) % width, true)}};
    }
};

std::string spell(Answer answer, const std::string &name) {
    char text[24];
    std::snprintf(text, sizeof text, name == "members" || name == "ballot" ? "%#llx" : "%llu",
                  answer);
    return answer == untouched ? "-" : text;
}

// One answer of each thread, with a run of equal ones as VALUE*TIMES.
template <int Count>
void print_line(const char *name, const Row<Count> *rows, int threads, int column) {
    std::printf("  %-14s", name);
    for (int thread = 0, run; thread < threads; thread += run) {
        const Answer answer = rows[thread].answers[column];
        for (run = 1; thread + run < threads && rows[thread + run].answers[column] == answer;)
            run++;
        std::printf(" %s", spell(answer, name).c_str());
        if (run > 1)
            std::printf("*%d", run);
    }
    std::printf("\n");
}

int wrong_results = 0;

template <typename Test> void run(Test test, Block block, const std::string &what, bool printed) {
    const std::string title = std::to_string(block.x) + " x " + std::to_string(block.y) + " x " +
                              std::to_string(block.z) + " threads, " + what;
    Row<Test::count> blank;
    std::fill_n(blank.answers, Test::count, untouched);
    std::vector<Row<Test::count>> rows(block_count * block.threads(), blank);
    launch(block, test, rows);

    for (size_t i = 0; i < rows.size(); i++) {
        const Place place(block, i % block.threads());
        Row<Test::count> want = blank;
        test.model(place, want);
        for (int column = 0; column < Test::count; column++) {
            const char *name = Test::names[column];
            if (rows[i].answers[column] != want.answers[column] && wrong_results++ < 10)
                std::fprintf(stderr, "FAIL: %s: %s is %s in thread %d, and should be %s\n",
                             title.c_str(), name, spell(rows[i].answers[column], name).c_str(),
                             place.thread, spell(want.answers[column], name).c_str());
        }
    }
    if (!printed)
        return;
    std::printf("\n%s\n", title.c_str());
    for (int column = 0; column < Test::count; column++)
        print_line(Test::names[column], rows.data(), block.threads(), column);
}

enum Printed { nothing, votes, votes_and_shuffles };

void test_block(Block block, Printed printed) {
    const std::string splits[] = {"together", "in a branch", "with two masks"};
    run(Collectives{}, block, "collectives", printed >= votes);
    for (Split split : {together, branch, two_masks}) {
        run(Divided<Votes>{split, {}}, block, "votes " + splits[split], printed >= votes);
        for (int width = 1; width <= warp::size; width *= 2)
            for (int amount : {0, 1, 5, warp::size / 2, warp::size - 1})
                run(Divided<Shuffles>{split, {amount, width}}, block,
                    "shuffles " + splits[split] + ", by " + std::to_string(amount) + ", width " +
                        std::to_string(width),
                    printed == votes_and_shuffles && (width == 4 || width == warp::size) &&
                        (amount == 1 || amount == 5));
    }
}

int main() {
    std::printf("Warps of %d lanes, masks of %zu bits\n", warp::size, 8 * sizeof(Mask));
    test_block({warp::size / 2 + 3, 2}, votes_and_shuffles);
    for (Block block : {Block{1}, Block{5}, Block{warp::size + 1}, Block{127}, Block{3, 5, 7},
                        Block{warp::size, 3}, Block{warp::size, 2, 2}})
        test_block(block, votes);
#ifdef SYCL_LANGUAGE_VERSION
    for (Block block : {Block{warp::size + 3, 2, 1, true}, Block{5, 3, 2, true}})
        test_block(block, nothing);
#endif
    if (wrong_results > 0) {
        std::fprintf(stderr, "FAIL: %d results differ from the model\n", wrong_results);
        return EXIT_FAILURE;
    }
    std::printf("\nEvery result agrees with the model.\n");
}
