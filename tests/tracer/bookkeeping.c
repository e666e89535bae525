/* Drives the tracer's CUPTI-free parts. Usage: bookkeeping SCENE TRACE_FILE.
 * tests/cli/tracer.bats judges the file, beside the digests that a scene prints. */
#include "tracer/failures.h"
#include "tracer/legacy_digest.h"
#include "tracer/output.h"
#include "tracer/results.h"
#include "tracer/series.h"

#include <assert.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKERS = 4, ROUNDS = 200 };

static Lines lines;

static void launch(const char *name, int blocks, uint64_t ns) {
    series_add(&lines, (KernelShape){name, {blocks, 1, 1}, {32, 2, 1}, 16}, ns);
}

static Region row(const void *start, size_t size) {
    return (Region){.start = start, .width = size, .rows = 1, .layers = 1};
}

static Result *issue(const void *start, size_t size, const char *after) {
    Region region = row(start, size);
    return results_issue(&region, after, (CopySource){0});
}

static void print_digest(uint64_t digest) {
    printf("%016" PRIx64 "\n", digest);
}

static void folding(void) {
    for (int i = 1; i <= 2501; i++) {
        char name[] = "busy"; /* equal text, whatever its address, is one series */
        launch(name, 1, i);
    }
    launch("busy", 2, 5);
}

static void untimed(void) {
    for (int i = 0; i < SERIES_SINGLES + SERIES_BATCH + 10; i++)
        launch("k", 1, 0);
    launch("k", 1, 70);
}

static void many_series(void) {
    for (int blocks = 1; blocks <= 2 * SERIES_MAX; blocks++)
        launch("k", blocks, 1);
    for (int i = 0; i < 1500; i++)
        launch("k", 1, 1);
}

static void escaping(void) {
    launch("a\"b\\c\n\x01\xff%s", 1, 1);
}

static void out_of_order(void) {
    char buffer[] = "one";
    Result *early = issue(buffer, 3, NULL), *late = issue(buffer, 2, "k");
    results_settle(late, true);
    assert(results_pending());
    buffer[0] = 'a';
    results_settle(early, true);
    assert(!results_pending());
    print_digest(legacy_digest(0, "ane", 3));
    print_digest(legacy_digest(0, "on", 2));
}

static void pitched(void) {
    Region region = {"ab.cd...ef.gh", 2, 2, 2, 3, 8};
    results_settle(results_issue(&region, NULL, (CopySource){0}), true);
    uint64_t digest = 0;
    for (const char *at = "abcdefgh"; *at; at += 2)
        digest = legacy_digest(digest, at, 2);
    print_digest(digest);
}

/* Reading either lost copy would crash. */
static void lost_copies(void) {
    results_settle(issue(NULL, 1, NULL), false);
    Result *stuck = issue(NULL, 2, NULL);
    results_settle(issue("abc", 3, NULL), true);
    results_abandon();
    results_settle(stuck, true);
    results_settle(issue("abcd", 4, NULL), true);
}

/* Every pair of small tiles of one image, beside a comparison of their bytes. */
static void overlaps(void) {
    enum { PITCH = 4, STARTS = 12, TILES = STARTS * PITCH * 2 };
    static const char image[STARTS + 2 * PITCH];
    Region tiles[TILES];
    unsigned covered[TILES] = {0};
    for (size_t i = 0; i < TILES; i++) {
        size_t start = i % STARTS, width = 1 + i / STARTS % PITCH, rows = 1 + i / STARTS / PITCH;
        tiles[i] = (Region){image + start, width, rows, 1, PITCH, 0};
        for (size_t y = 0; y < rows; y++)
            covered[i] |= ((1U << width) - 1) << (start + y * PITCH);
        for (size_t j = 0; j <= i; j++)
            assert(regions_overlap(&tiles[i], &tiles[j]) == ((covered[i] & covered[j]) != 0));
    }
}

static void *copy_often(void *unused) {
    static const char data[ROUNDS];
    for (size_t size = 1; size <= ROUNDS; size++)
        results_settle(issue(data, size, NULL), true);
    return unused;
}

static void crowd(void) {
    pid_t child = fork();
    pthread_t threads[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        pthread_create(&threads[i], NULL, copy_often, NULL);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(threads[i], NULL);
    if (child == 0)
        _exit(0);
    waitpid(child, NULL, 0);
}

static void errors(void) {
    assert(failures_returns_code("cudaMemcpy") && failures_returns_code("__cudaLaunchKernel"));
    assert(!failures_returns_code("cudaGetErrorString"));
    assert(!failures_returns_code("cudaCreateChannelDesc"));
    assert(!failures_returns_code("__cudaRegisterFatBinary"));
    failures_report("cudaMalloc", 0, NULL);
    failures_report("cudaStreamQuery", 600, NULL);
    failures_report("cudaFree", 4, NULL);
    failures_report("__cudaLaunchKernel_ptsz", 9, NULL);
    failures_report("cudaGetLastError", 9, NULL);
    failures_report("cudaGetLastError", 98, NULL);
    failures_report_unseen("exit", 9, NULL);
    failures_report_unseen("exit", 700, "k");
    for (int i = 0; i < 1000; i++)
        failures_report("cuMemAlloc_v2", 2, NULL);
}

static void elsewhere(void) {
    int moved = chdir("/");
    assert(moved == 0);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
        {"folding", folding},         {"untimed", untimed},           {"many_series", many_series},
        {"escaping", escaping},       {"out_of_order", out_of_order}, {"pitched", pitched},
        {"lost_copies", lost_copies}, {"overlaps", overlaps},         {"crowd", crowd},
        {"errors", errors},           {"elsewhere", elsewhere}};
    for (size_t i = 0; argc == 3 && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(argv[1], scenes[i].name) != 0)
            continue;
        if (!output_begin(argv[2]) || !lines_open(&lines))
            return 1;
        scenes[i].play();
        series_flush(&lines);
        lines_commit(&lines);
        output_end();
        return 0;
    }
    return 2;
}
