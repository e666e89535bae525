#include "model/inquiry.h"

#include "base/each.h"

static int weight_of(const Experiment *experiment) {
    int weight = -1;
    EACH (const Finding, finding, experiment->findings)
        weight = MAX(weight, size_weight(finding_size(finding)));
    return weight;
}

static int largest_first(const void *left, const void *right) {
    return weight_of(*(Experiment *const *)right) - weight_of(*(Experiment *const *)left);
}

GPtrArray *inquiry_by_size(const Inquiry *inquiry) {
    GPtrArray *sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, inquiry->experiments, NULL, NULL);
    g_ptr_array_sort(sorted, largest_first);
    return sorted;
}

GPtrArray *inquiry_culprits(const Inquiry *inquiry) {
    GPtrArray *culprits = g_ptr_array_new();
    EACH (const Experiment, experiment, inquiry->experiments)
        if (experiment->findings->len &&
            !g_ptr_array_find_with_equal_func(culprits, experiment->blames, g_str_equal, NULL))
            g_ptr_array_add(culprits, (void *)experiment->blames);
    return culprits;
}
