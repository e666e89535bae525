#include "drift/values/compare.h"
#include "drift/values/files.h"
#include "drift/values/picture.h"

#include <string.h>

static char *describe_pixels(const Picture *old, const Picture *new) {
    size_t size = (size_t)old->channels * value_type_bytes(old->type);
    const char *a = g_bytes_get_data(old->samples, NULL), *b = g_bytes_get_data(new->samples, NULL);
    int changed = 0, first = 0;
    for (int pixel = 0; pixel < old->width * old->height; pixel++)
        if (memcmp(a + pixel * size, b + pixel * size, size) != 0 && !changed++)
            first = pixel;
    return g_strdup_printf("%d of %dx%d pixels differ, the first at x %d, y %d", changed,
                           old->width, old->height, first % old->width, first / old->width);
}

Difference *pictures_compare(GBytes *before, GBytes *after, const Rules *rules) {
    g_auto(Picture) old = {0}, new = {0};
    if (!pictures_read(before, after, &old, &new))
        return NULL;
    bool alike = pictures_are_alike(&old, &new);
    ValueSource a = value_source_of(old.samples), b = value_source_of(new.samples);
    Difference *difference = alike ? values_compare(&a, &b, old.type, rules) : difference_new();
    difference->basis = BASIS_PIXELS;
    difference->reshaped = !alike;
    difference->figures->type = new.type;
    difference->detail =
        alike ? describe_pixels(&old, &new)
              : g_strdup_printf("%dx%d with %d channels up to %d -> %dx%d with %d up to %d",
                                old.width, old.height, old.channels, old.white, new.width,
                                new.height, new.channels, new.white);
    return difference;
}
