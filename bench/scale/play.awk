# A stand-in for a lesson: about 1.3 KB of output with 12 times that vary, and, when it is traced,
# 12 kernels with long names and 4 copies. The first digit of each time is the lesson's own.
BEGIN {
    srand(seed)
    trace = ENVIRON["GPUREC_TRACE"]
    for (k = 1; k <= 12; k++) {
        printf "variant %2d: tile %3d, %7d elements, checksum %.6f, PASS\n", k, 16 * k, 4096 * k * day, day / k
        printf "  mean of 20 launches of variant %2d: %d.%03d ms\n", k, 20 + k, int(rand() * 1000)
        if (trace == "")
            continue
        printf "{\"event\": \"kernel\", \"name\": \"_ZN7lessons6day%03d14reduce_variantILi%dELi%dEfNS_6detail10PlusFunctorIfEEEEvPKT1_PS4_mT2_\", ", day, 16 * k, k >> trace
        printf "\"grid\": [%d,1,1], \"block\": [256,1,1], \"registers\": %d, \"ns\": %d}\n", 16 * k * day, 16 + k, 40000 * k + int(rand() * 200) >> trace
        if (k % 3 == 0)
            printf "{\"event\": \"result\", \"bytes\": %d, \"digest\": \"%08x%08x\"}\n", 4096 * k, day * 9781003, k * 97810031 >> trace
    }
}
