/* Which words of untyped data the tracer takes for pointers. */
#include "tracer/capture/allocations.h"

#include <glib.h>

enum { BUFFER_BYTES = 4 << 20, WORDS = 1 << 18 };

/* Where a driver puts memory on x86-64, and where one with a small address space does. */
static const uintptr_t high_start = 0x7fa400000000, low_start = 0x700000000;

/* Returns how many words were masked, once there is an allocation at `start`. */
static size_t count_masked(uintptr_t start, const uint64_t *words) {
    g_autofree uint64_t *masked = g_new(uint64_t, WORDS);
    allocations_lock();
    g_assert_nonnull(allocations_add(start, BUFFER_BYTES, 1, BUFFER_BYTES));
    bool any = allocations_mask_pointers(words, WORDS * sizeof *words, masked);
    allocations_unlock();
    size_t count = 0;
    for (size_t i = 0; any && i < WORDS; i++)
        count += masked[i] != words[i];
    return count;
}

static uint64_t pair(uint32_t first, uint32_t second) {
    return (uint64_t)second << 32 | first;
}

/* The table of allocations belongs to the process, so each test has one of its own. */
static bool passes_in_subprocess(void) {
    if (g_test_subprocess())
        return false;
    g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
    g_test_trap_assert_passed();
    return true;
}

static void test_counting_numbers(void) {
    if (passes_in_subprocess())
        return;
    g_autofree uint64_t *words = g_new(uint64_t, WORDS);
    for (uint32_t i = 0; i < WORDS; i++)
        words[i] = pair(2 * i + 1, 2 * i + 2);
    g_assert_cmphex(words[0x7fa4 / 2 - 1], ==, high_start + 0x7fa3);
    g_assert_cmpuint(count_masked(high_start, words), ==, 0);
}

/* Row offsets of a sparse matrix: few of them come near the address. */
static void test_offsets(void) {
    if (passes_in_subprocess())
        return;
    g_autofree uint64_t *words = g_new(uint64_t, WORDS);
    for (uint32_t i = 0; i < WORDS; i++)
        words[i] = pair(20 * i + 6, 20 * i + 16);
    g_assert_cmphex(words[0x7fa4 / 20], ==, high_start + 0x7fa4 - 10);
    g_assert_cmpuint(count_masked(high_start, words), ==, 0);
}

static void test_random_numbers(void) {
    if (passes_in_subprocess())
        return;
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    g_autofree uint64_t *words = g_new(uint64_t, WORDS);
    for (size_t i = 0; i < WORDS; i++)
        words[i] = pair(g_rand_int(chance), (uint32_t)g_rand_int_range(chance, 0, 1000000));
    words[77] = high_start + 12;
    g_assert_cmpuint(count_masked(high_start, words), ==, 0);
}

/* Nodes of an id, a value and a pointer to the next. The last points just past the end. */
static void test_linked_nodes(const void *start) {
    if (passes_in_subprocess())
        return;
    g_autofree uint64_t *words = g_new(uint64_t, WORDS);
    for (size_t i = 0; i < WORDS; i += 2) {
        words[i] = pair(UINT32_MAX, (uint32_t)i / 2);
        words[i + 1] = *(const uintptr_t *)start + (i + 2) * (BUFFER_BYTES / WORDS);
    }
    g_assert_cmpuint(count_masked(*(const uintptr_t *)start, words), ==, WORDS / 2);
}

/* The real pointers of one field must not vouch for the integers of another. */
static void test_nodes_that_spell_an_address(void) {
    if (passes_in_subprocess())
        return;
    g_autofree uint64_t *words = g_new(uint64_t, WORDS);
    for (uint32_t i = 0; i < WORDS; i += 2) {
        words[i] = pair(i / 2, i / 2);
        words[i + 1] = high_start + i;
    }
    g_assert_cmphex(words[2 * 0x7fa4L], ==, high_start + 0x7fa4);
    g_assert_cmpuint(count_masked(high_start, words), ==, WORDS / 2);
}

static void test_one_pointer_beside_a_few_numbers(void) {
    if (passes_in_subprocess())
        return;
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    g_autofree uint64_t *words = g_new0(uint64_t, WORDS);
    for (size_t i = 1; i <= 512; i++)
        words[i] = pair(g_rand_int(chance), g_rand_int(chance) % 65536);
    words[0] = high_start;
    g_assert_cmpuint(count_masked(high_start, words), ==, 1);
}

static void test_numbers_between_distant_allocations(void) {
    if (passes_in_subprocess())
        return;
    allocations_lock();
    g_assert_nonnull(allocations_add(low_start, BUFFER_BYTES, 1, BUFFER_BYTES));
    allocations_unlock();
    g_autofree uint64_t *words = g_new(uint64_t, WORDS);
    for (uint32_t i = 0; i < WORDS; i++)
        words[i] = pair(i, 10 + i % 1000);
    words[0] = high_start;
    g_assert_cmpuint(count_masked(high_start, words), ==, 1);
}

static void test_one_pointer_among_floats(const void *start) {
    if (passes_in_subprocess())
        return;
    g_autofree uint64_t *words = g_new0(uint64_t, WORDS);
    for (uint32_t i = 0; i < WORDS / 2; i++)
        words[i] = pair(0x3f800000 + i, 0x40000000 + i);
    words[0] = *(const uintptr_t *)start;
    g_assert_cmpuint(count_masked(*(const uintptr_t *)start, words), ==, 1);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/allocations/counting-numbers", test_counting_numbers);
    g_test_add_func("/allocations/offsets", test_offsets);
    g_test_add_func("/allocations/random-numbers", test_random_numbers);
    g_test_add_func("/allocations/a-few-numbers", test_one_pointer_beside_a_few_numbers);
    g_test_add_func("/allocations/distant-allocations", test_numbers_between_distant_allocations);
    g_test_add_func("/allocations/nodes/coincidence", test_nodes_that_spell_an_address);
    g_test_add_data_func("/allocations/nodes/high", &high_start, test_linked_nodes);
    g_test_add_data_func("/allocations/nodes/low", &low_start, test_linked_nodes);
    g_test_add_data_func("/allocations/floats/high", &high_start, test_one_pointer_among_floats);
    g_test_add_data_func("/allocations/floats/low", &low_start, test_one_pointer_among_floats);
    return g_test_run();
}
