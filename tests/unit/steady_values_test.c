/* What the calendar, the clock and the machine may change, and what an edit may not. */
#include "played.h"

#include "drift/text/output_diff.h"

#define SAME VERDICT_SAME
#define UNSURE VERDICT_UNSURE
#define DRIFT VERDICT_DRIFT

/* Each side is what all four runs print. The baseline is of Friday 25 December 2026, and tonight is
 * 14 January 2027. */
typedef struct {
    const char *before, *after;
    Verdict same_build, edited;
} Example;

static const Example examples[] = {
    /* Facts that look like something else. */
    {"digest 0x5a3c9e71b2d0", "digest 0x5a3c9e71b2e0", SAME, DRIFT},
    {"the graph has 3 cycles", "the graph has 4 cycles", SAME, DRIFT},
    {"MS-SSIM 3 scales: 0.98", "MS-SSIM 3 scales: 0.97", DRIFT, DRIFT},
    {"wind 3.52 m/s", "wind 3.53 m/s", DRIFT, DRIFT},
    {"sec(x) = 1.25", "sec(x) = 1.26", DRIFT, DRIFT},
    {"period 5431.27 s", "period 6100.02 s", SAME, DRIFT},
    {"after 10 s it rests", "after 20 s it rests", SAME, DRIFT},
    {"Easter: 2024-03-31", "Easter: 2024-04-01", SAME, DRIFT},
    {"checksum 20261111", "checksum 20261112", SAME, DRIFT},
    {"plate: 41.27 C", "plate: 45.27 C", SAME, DRIFT},
    {"uuid 550e8400-e29b-41d4-a716-446655440000 n 5",
     "uuid 550e8400-e29b-41d4-a716-446655440000 n 6", DRIFT, DRIFT},

    /* What may be either. */
    {"buffer 0x302000000", "buffer 0x302000200", SAME, UNSURE},
    {"pulse 25 ms", "pulse 26 ms", SAME, UNSURE},
    {"finish time = 17", "finish time = 18", SAME, UNSURE},
    {"ns=7", "ns=8", SAME, UNSURE},
    {"half-life 0.05 s", "half-life 0.06 s", SAME, UNSURE},
    {"simulation time 10.0 s", "simulation time 10.1 s", SAME, UNSURE},
    {"due 2026-12-25", "due 2031-06-01", SAME, UNSURE},
    {"build 2020-01-01", "build 2020-01-02", SAME, UNSURE},
    {"zoom 2.5x", "zoom 2.6x", SAME, UNSURE},
    {"scan: 0.05 ms", "scan: 0.02 ms", SAME, UNSURE},
    {"sunrise 06:12:00", "sunrise 06:14:30", SAME, UNSURE},

    /* Coarse times. */
    {"scan: 0.01 ms", "scan: 0.02 ms", SAME, SAME},
    {"scan took 0.00 s", "scan took 0.01 s", SAME, SAME},
    {"Elapsed (ms): 3", "Elapsed (ms): 4", SAME, SAME},
    {"speedup 1.0x", "speedup 1.1x", SAME, SAME},
    {"copy 12.3 GB/s", "copy 12.2 GB/s", SAME, SAME},

    /* Today. */
    {"on 2026-12-25", "on 2027-01-14", SAME, SAME},
    {"out_20261225.csv", "out_20270114.csv", SAME, SAME},
    {"out_2026-12-25.csv", "out_2027-01-14.csv", SAME, SAME},
    {"log_261225.txt", "log_270114.txt", SAME, SAME},
    {"12/25/26", "1/14/27", SAME, SAME},
    {"25-Dec-2026", "14-Jan-2027", SAME, SAME},
    {"Friday, December 25th", "Thursday, January 14th", SAME, SAME},
    {"25th of December 2026 at 2:01 PM", "14th of January 2027 at 11:15 AM", SAME, SAME},
    {"Stand: 25. Dezember 2026", "Stand: 14. Januar 2027", SAME, SAME},
    {"2026年12月25日", "2027年1月14日", SAME, SAME},
    {"runs/Dec25_03-00-01", "runs/Jan14_03-10-02", SAME, SAME},
    {"2026-12-25 03:00:01 CET", "2027-04-14 03:00:01 CEST", SAME, SAME},
    {"ckpt-2026-12-25T03-00-01.bin", "ckpt-2027-01-14T03-10-22.bin", SAME, SAME},
    {"25 dec 2026", "14 jan 2027", SAME, SAME},
    {"vendredi 25 décembre 2026", "jeudi 14 janvier 2027", SAME, SAME},
    {"built on Nov  2 2026", "built on Jan 14 2027", SAME, SAME},
    {"Today: 25.12.", "Today: 14.01.", SAME, UNSURE},
    {"unix time 1798167601", "unix time 1799895601", SAME, UNSURE},
    {"sum 1798167601", "sum 1799895601", DRIFT, DRIFT},
    {"12 items 2048", "13 items 2048", DRIFT, DRIFT},
    {"today is Friday", "today is Monday", SAME, UNSURE},
    {"out_20261225.csv", "lost_20270114.csv", DRIFT, DRIFT},

    /* Other forms of a time or a rate. */
    {"done in 59.6s", "done in 1m 00s", SAME, UNSURE},
    {"done in 58 seconds", "done in 1 minute, 2 seconds", SAME, UNSURE},
    {"real 0m59.600s", "real 1m0.020s", SAME, UNSURE},
    {"elapsed: 59.6", "elapsed: 1:00.2", SAME, UNSURE},
    {"took PT59.6S", "took PT1M0.2S", SAME, UNSURE},
    {"done in less than a second", "done in 2 seconds", SAME, UNSURE},
    {"eta 0:00:10", "eta 0:00:13", SAME, UNSURE},
    {"999 MB/s", "1.0 GB/s", SAME, UNSURE},
    {"990 GFLOPS", "1.01 TFLOPS", SAME, UNSURE},
    {"998 items/s", "1.0k items/s", SAME, UNSURE},
    {"1.02it/s", "1.05s/it", SAME, UNSURE},
    {"999 MB/s", "1.0 Gitems/s", DRIFT, DRIFT},
    {"done in 59.6s, sum 3", "done in 1m 00s, sum 4", DRIFT, DRIFT},
    {"done in 59.6s", "done in nan s", DRIFT, DRIFT},
    {"max 9 min 3", "max 8 min 3", DRIFT, DRIFT},
    {"cell 2:30", "cell 2:31", DRIFT, DRIFT},

    /* The machine. */
    {"GPU 0: 41C, 71W, 1980 MHz", "GPU 0: 55C, 312W, 1.7 GHz", SAME, UNSURE},
    {"GPU temperature: 41", "GPU temperature: 46", SAME, UNSURE},
    {"{\"gpu_temp_c\": 41}", "{\"gpu_temp_c\": 48}", SAME, UNSURE},
    {"Clock rate (kHz): 1980000", "Clock rate (kHz): 1755000", SAME, UNSURE},
    {"temperature.gpu, power.draw\n41, 70.1", "temperature.gpu, power.draw\n47, 91.4", SAME,
     UNSURE},
    {"gpu_temp_c,power_w,sm_mhz\n41,70,1980", "gpu_temp_c,power_w,sm_mhz\n51,90,1410", SAME,
     UNSURE},
    {"temp,power,clock\n41,70,1980", "temp,power,clock\n51,90,1410", SAME, UNSURE},
    {"gpu_temp_c,gpu_sum\n41,70", "gpu_temp_c,gpu_sum\n51,71", DRIFT, DRIFT},
    {"step,temp,power\n1,41,70", "step,temp,power\n1,51,90", DRIFT, DRIFT},
    {"power_w=71 sm_mhz=1980", "power_w=93 sm_mhz=1755", SAME, UNSURE},
    {"GPU is at 41 degrees", "GPU is at 52 degrees", SAME, UNSURE},
    {"rotated by 45 degrees", "rotated by 90 degrees", DRIFT, DRIFT},
    {"throttle reasons: none", "throttle reasons: power cap", SAME, UNSURE},
    {"CPU: AMD EPYC 7763", "CPU: Intel(R) Xeon(R) Platinum 8480C", SAME, UNSURE},
    {"Linux ada 5.15.0-91-generic", "Linux turing 5.15.0-94-generic", SAME, UNSURE},
    {"me@ada:~", "me@turing:~", SAME, UNSURE},
    {"on  ada device 0 [0x1b]", "on  turing device 0 [0x43]", SAME, UNSURE},
    {"fan speed: 30%", "fan speed: 45%", SAME, UNSURE},
    {"load average: 0.52, 0.58", "load average: 9.01, 3.58", SAME, UNSURE},
    {"up 23:05,  1 user,  load average: 0.52", "up 1 day,  2 users,  load average: 1.07", SAME,
     UNSURE},
    {"warm up 3 rounds", "warm up 4 rounds", DRIFT, DRIFT},
    {"listening on port 41877", "listening on port 39215", SAME, UNSURE},
    {"store at localhost:50122", "store at localhost:36001", SAME, UNSURE},
    {"Job 4423981 starts", "Job 4431007 starts", SAME, UNSURE},
    {"items per job 65536", "items per job 32768", DRIFT, DRIFT},
    {"PBS job 88213.head", "PBS job 88760.head", SAME, UNSURE},
    {"ready (up 19 days)", "ready (up 22 days)", SAME, UNSURE},
    {"it makes up 19 days", "it makes up 22 days", DRIFT, DRIFT},
    {"job 12 runs first", "job 13 runs first", DRIFT, DRIFT},
    {"switch port 12", "switch port 13", DRIFT, DRIFT},
    {"run id 1798167601", "run id 1798254001", SAME, UNSURE},
    {"999 MB free of 80 GB", "1.0 GB free of 80 GB", SAME, UNSURE},
    {"SLURM_NODELIST=gpu-a-014", "SLURM_NODELIST=gpu-b-003", SAME, UNSURE},
    {"SLURM_JOB_NODELIST: g[01-02],h7", "SLURM_JOB_NODELIST: k[11,14]", SAME, UNSURE},
    {"SLURMD_NODENAME=ada n=8", "SLURMD_NODENAME=turing n=8", SAME, UNSURE},
    {"SLURMD_NODENAME=ada n=8", "SLURMD_NODENAME=turing n=9", DRIFT, DRIFT},
    {"PBS_JOBID=4418207.head", "PBS_JOBID=4431966.head", SAME, UNSURE},
    {"CUDA_VISIBLE_DEVICES=3", "CUDA_VISIBLE_DEVICES=0", SAME, UNSURE},
    {"SLURM_NTASKS=4", "SLURM_NTASKS=8", DRIFT, DRIFT},
    {"node list: 3,1,2", "node list: 3,2,1", DRIFT, DRIFT},
    {"{\"worker\": \"runner-8f2c\"}", "{\"worker\": \"runner-d17a\"}", SAME, UNSURE},
    {"worker: stage-2", "worker: stage-3", DRIFT, DRIFT},
    {"Hello from me@ws-kepler", "Hello from me@ws-noether", SAME, UNSURE},
    {"best by recall@10", "best by recall@20", DRIFT, DRIFT},
    {"PBS job 51702.head in /scratch/me/51702", "PBS job 52088.head in /scratch/me/52088", SAME,
     UNSURE},
    {"wrote /tmp/runs/65536.bin", "wrote /tmp/runs/32768.bin", DRIFT, DRIFT},
    {"Disk space left: 212G", "Disk space left: 98G", SAME, UNSURE},
    {"buffer 512 MiB; 14.2 GiB to spare", "buffer 512 MiB; 9.7 GiB to spare", SAME, UNSURE},
    {"buffer 512 MiB; 14.2 GiB to spare", "buffer 256 MiB; 9.7 GiB to spare", DRIFT, DRIFT},
    {"worker ip-10-0-3-41", "worker ip-10-0-7-118", SAME, UNSURE},
    {"nodelist: gpu[014-015]", "nodelist: gpu003", SAME, UNSURE},
    {"nodelist: A,B,C", "nodelist: A,C,B", DRIFT, DRIFT},
    {"BFS node_list = n0,n3,n5", "BFS node_list = n0,n5,n9", DRIFT, DRIFT},
    {"Shared: 16 KB to spare", "Shared: 2 KB to spare", DRIFT, DRIFT},
    {"runner: tiled-16x16", "runner: tiled-32x32", DRIFT, DRIFT},
    {"Using GPU-3f9a61c2-7b0e-4d15-a2c8-90e1b7745d30",
     "Using GPU-b81d04e7-22ac-49f3-8e6b-5c07fa19c2e4", SAME, UNSURE},
    {"hostname: ada", "hostname: turing", SAME, UNSURE},
    {"running on gpu-node-17", "running on dgx3.local", SAME, UNSURE},
    {"Device 0: NVIDIA H100 80GB HBM3", "Device 0: NVIDIA H100 PCIe", SAME, UNSURE},
    {"GPU 41 C, sum 10", "GPU 46 C, sum 11", DRIFT, DRIFT},
    {"running on GPU", "running on CPU", DRIFT, DRIFT},
    {"host: 4950", "host: 4951", DRIFT, DRIFT},
    {"host: passed", "host: other", DRIFT, DRIFT},
    {"temperature: 37.25", "temperature: 39.25", DRIFT, DRIFT},
    {"card at 0000:3B:00.0 ready", "card at 0000:17:00.0 ready", SAME, UNSURE},

    /* Temporary names. */
    {"wrote /tmp/tmpa81_kq0z/a.o", "wrote /tmp/tmpzzpwmrtc/a.o", SAME, UNSURE},
    {"in /scratch/tmp.Zk3PqL0aXe", "in /scratch/tmp.81bbQwnRTa", SAME, UNSURE},
    {"in /var/tmp/build-x4Tq9b", "in /var/tmp/build-PaqZZe", SAME, UNSURE},
    {"runs/20261225_030001-k2v9x0qa", "runs/20270114_031002-7hhqpe1m", SAME, UNSURE},
    {"wrote /tmp/tmpa81_kq0z/a.o", "wrote /tmp/tmpzzpwmrtc/b.o", DRIFT, DRIFT},
    {"wrote /tmp/out_640x480.ppm", "wrote /tmp/out_320x240.ppm", DRIFT, DRIFT},
    {"wrote /tmp/out_frame12", "wrote /tmp/out_frame13", DRIFT, DRIFT},
    {"key k2v9x0qa", "key 7hhqpe1m", DRIFT, DRIFT},

    /* Suspected measurements. */
    {"900 cycles, or 28.1 per load", "900 cycles, or 29.4 per load", UNSURE, DRIFT},
    {"2.0 ms, 12 times as quick", "2.0 ms, 15 times as quick", UNSURE, DRIFT},
    {"2.0 ms (31% in copies)", "2.0 ms (36% in copies)", UNSURE, DRIFT},
    {"Frame time: median 1.5, worst 2.5", "Frame time: median 1.7, worst 4.0", UNSURE, DRIFT},
    {"cells/sec 2.51234e+09", "cells/sec 2.40017e+09", UNSURE, DRIFT},
    {"3.5 of 8.0 GB available", "2.5 of 8.0 GB available", UNSURE, DRIFT},
    {"best of 5: 2 ms, 500 loops", "best of 5: 2 ms, 1,000 loops", UNSURE, DRIFT},
    {"name   time (ns)   calls\nscan   1,200,300      10",
     "name   time (ns)   calls\nscan     998,100      10", UNSURE, DRIFT},
    {"time %   name\n  60.5   scan", "time %   name\n  58.0   scan", UNSURE, DRIFT},

    /* Answers beside measurements. */
    {"name   time (ns)   calls\nscan   1,200,300      10",
     "name   time (ns)   calls\nscan     998,100      11", DRIFT, DRIFT},
    {"n    time (ms)   area\n8          1.5   0.25", "n    time (ms)   area\n8          1.5   0.75",
     DRIFT, DRIFT},
    {"n,time (ms),area\n8,1.5,0.25", "n,time (ms),area\n8,1.5,0.75", DRIFT, DRIFT},
    {"2.0 ms, max error 0.25", "2.0 ms, max error 0.75", DRIFT, DRIFT},
    {"2.0 ms, val_acc 91%", "2.0 ms, val_acc 75%", DRIFT, DRIFT},
    {"2.0 ms, 91% correct", "2.0 ms, 75% correct", DRIFT, DRIFT},
    {"pi = 3.14 in 2.0 ms", "pi = 3.41 in 2.0 ms", DRIFT, DRIFT},
    {"GPU: 0.25 (2.0 ms)", "GPU: 0.75 (2.0 ms)", DRIFT, DRIFT},
    {"took 2.0 ms: [0.25, 0.5]", "took 2.0 ms: [0.75, 0.5]", DRIFT, DRIFT},
    {"2.0 ms for 1.41421 units", "2.0 ms for 1.73205 units", DRIFT, DRIFT},
    {"y = 2.5 x + 1 in 2.0 ms", "y = 3.5 x + 1 in 2.0 ms", DRIFT, DRIFT},
    {"168 primes in 2.0 ms", "167 primes in 2.0 ms", DRIFT, DRIFT},
    {"top speed 3.5 m/s", "top speed 4.5 m/s", DRIFT, DRIFT},
    {"Simulated time: 2.5 s", "Simulated time: 3.5 s", DRIFT, DRIFT},
    {"03:00:01 about 0.25 left", "03:10:02 about 0.75 left", DRIFT, DRIFT},
    {"900 cycles, or 28.1 per load", "900 cycles, or nan per load", DRIFT, DRIFT},
    {"900 cycles, or 28.1 per load\nsum 3", "900 cycles, or 29.4 per load\nsum 4", DRIFT, DRIFT},
};

static Result *four_runs(const char *build, const char *output) {
    g_autofree char *runs = g_strjoin("\f", output, output, output, output, NULL);
    return played_outputs(build, runs);
}

static void set_night(Result *result, int year, int month, int day) {
    g_autoptr(GDateTime) night = g_date_time_new_utc(year, month, day, 3, 0, 0);
    result->run->started = g_date_time_to_unix(night) * G_USEC_PER_SEC;
}

/* Its times are judged apart. */
static Verdict verdict_on_output(const Result *baseline, Result *tonight) {
    judged(baseline, tonight);
    const Finding *first = tonight->findings->len ? tonight->findings->pdata[0] : NULL;
    if (!first || first->kind != KIND_OUTPUT || first->level == LEVEL_NOTE)
        return SAME;
    return first->level == LEVEL_DRIFT ? DRIFT : UNSURE;
}

static void test_example(const void *data) {
    const Example *example = data;
    g_test_message("%s", example->after);
    g_autoptr(Result) baseline = four_runs("a", example->before);
    set_night(baseline, 2026, 12, 25);
    for (int edited = 0; edited < 2; edited++) {
        g_autoptr(Result) tonight = four_runs(edited ? "b" : "a", example->after);
        set_night(tonight, 2027, 1, 14);
        Verdict expected = edited ? example->edited : example->same_build;
        g_assert_cmpstr(verdict_names[verdict_on_output(baseline, tonight)], ==,
                        verdict_names[expected]);
        g_autoptr(Diff) diff = output_diff(baseline, tonight);
        g_assert_cmpint(diff->changed_rows > 0, ==, expected != SAME);
    }
}

static void test_what_varies_is_measured(void) {
    g_autoptr(Result) steady = four_runs("a", "took 12.345 ms");
    g_autoptr(Result) varying = played_outputs("b", "took 15.345 ms\ftook 15.346 ms");
    g_assert_cmpint(verdict_on_output(steady, varying), ==, SAME);
    g_assert_cmpint(verdict_on_output(varying, steady), ==, SAME);
}

static void test_old_build_moves_too(void) {
    g_autoptr(Result) baseline = four_runs("a", "at 41 C");
    g_autoptr(Result) tonight = four_runs("b", "at 46 C");
    tonight->duel_key = g_strdup("a");
    play(tonight->duel_old, "at 41 C", NULL);
    g_assert_cmpint(verdict_on_output(baseline, tonight), ==, DRIFT);
    play(tonight->duel_old, "at 46 C", NULL);
    g_assert_cmpint(verdict_on_output(baseline, tonight), ==, SAME);
}

static void test_edit_is_blamed_only_at_first(void) {
    g_autoptr(Result) baseline = four_runs("a", "at 41 C"), edited = four_runs("b", "at 41 C");
    g_autoptr(Result) later = four_runs("b", "at 46 C");
    judged(baseline, edited);
    drift_judge(later, &(Precedent){.baseline = baseline, .previous = edited});
    g_assert_cmpint(later->verdict, ==, SAME);
}

static void test_rounding_hides_no_hash(void) {
    g_autoptr(Result) baseline = four_runs("a", "pi 3.14159\nkey 0x5a3c9e71b2d4");
    g_autoptr(Result) tonight = four_runs("b", "pi 3.14160\nkey 0x5a3c9e71b2d5");
    g_assert_cmpint(judged(baseline, tonight), ==, DRIFT);
    g_assert_cmpint(result_size(tonight), ==, SIZE_LARGE);
    g_assert_cmpstr(((Finding *)tonight->findings->pdata[0])->summary, ==,
                    "line 2: key 0x5a3c9e71b2d4 -> 0x5a3c9e71b2d5");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autofree char *path = g_strdup_printf("/example/%zu", i);
        g_test_add_data_func(path, &examples[i], test_example);
    }
    g_test_add_func("/what-varies-is-measured", test_what_varies_is_measured);
    g_test_add_func("/old-build-moves-too", test_old_build_moves_too);
    g_test_add_func("/edit-is-blamed-only-at-first", test_edit_is_blamed_only_at_first);
    g_test_add_func("/rounding-hides-no-hash", test_rounding_hides_no_hash);
    return g_test_run();
}
