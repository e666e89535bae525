#include "model/inquiry.h"

#include "base/each.h"

GPtrArray *inquiry_culprits(const Inquiry *inquiry) {
    GPtrArray *culprits = g_ptr_array_new();
    EACH (const Experiment, experiment, inquiry->experiments)
        if (experiment->findings->len &&
            !g_ptr_array_find_with_equal_func(culprits, experiment->blames, g_str_equal, NULL))
            g_ptr_array_add(culprits, (void *)experiment->blames);
    return culprits;
}
