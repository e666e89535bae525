#include "drift/values/picture.h"

#include "drift/values/files.h"

#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PICTURE_BYTES = 48 << 20 };

void picture_clear(Picture *picture) {
    g_clear_pointer(&picture->samples, g_bytes_unref);
}

static gint64 bytes_of(const Picture *picture) {
    return (gint64)picture->width * picture->height * picture->channels *
           (gint64)value_type_bytes(picture->type);
}

static bool is_within_limits(const Picture *picture) {
    return picture->width > 0 && picture->height > 0 && picture->width <= MOST_PICTURE_BYTES &&
           picture->height <= MOST_PICTURE_BYTES && bytes_of(picture) <= MOST_PICTURE_BYTES;
}

bool file_is_picture(GBytes *content) {
    gsize size = 0;
    const char *data = g_bytes_get_data(content, &size);
    return size > 8 && size <= LARGEST_PICTURE_FILE &&
           (!memcmp(data, "\x89PNG", 4) || (!memcmp(data, "BM", 2) && memchr(data, 0, size)) ||
            (data[0] == 'P' && data[1] >= '1' && data[1] <= '6' && g_ascii_isspace(data[2])));
}

/* The next number of at most `digits` digits, or -1. */
static int pnm_number(const guchar **at, const guchar *end, int digits) {
    while (*at < end && (g_ascii_isspace(**at) || **at == '#'))
        for (bool comment = *(*at)++ == '#'; comment && *at < end && **at != '\n';)
            ++*at;
    int number = -1;
    for (; digits-- && *at < end && g_ascii_isdigit(**at); ++*at)
        number = MAX(number, 0) * 10 + **at - '0';
    return number;
}

/* Sample `index` of a picture whose rows start at `*at`, or -1. */
static int pnm_sample(const Picture *picture, int form, const guchar **at, const guchar *end,
                      gint64 index) {
    if (form <= 3)
        return pnm_number(at, end, form == 1 ? 1 : 5);
    bool wide = picture->type == TYPE_U16;
    gint64 x = index % picture->width;
    gint64 offset =
        form == 4 ? index / picture->width * ((picture->width + 7) / 8) + x / 8 : index << wide;
    if (offset + wide >= end - *at)
        return -1;
    const guchar *byte = *at + offset;
    return form == 4 ? *byte >> (7 - x % 8) & 1 : wide ? byte[0] << 8 | byte[1] : *byte;
}

/* stb_image lacks PNM's text forms and bitmaps, which are what most lessons write. */
static bool read_pnm(const guchar *data, const guchar *end, Picture *picture) {
    int form = data[1] - '0';
    const guchar *at = data + 2;
    picture->width = pnm_number(&at, end, 9);
    picture->height = pnm_number(&at, end, 9);
    picture->channels = form % 3 ? 1 : 3;
    picture->white = form % 3 == 1 ? 1 : pnm_number(&at, end, 9);
    picture->type = picture->white > G_MAXUINT8 ? TYPE_U16 : TYPE_U8;
    if (!is_within_limits(picture) || at++ == end)
        return false;
    g_autofree guint8 *samples = g_malloc(bytes_of(picture));
    size_t width = value_type_bytes(picture->type);
    for (gint64 i = 0; i < bytes_of(picture) / (gint64)width; i++) {
        int sample = pnm_sample(picture, form, &at, end, i);
        if (sample < 0 || sample >> 8 * width)
            return false;
        if (form % 3 == 1)
            sample = !sample; /* in a bitmap, 1 is black */
        memcpy(samples + i * width, &(guint16){(guint16)sample}, width);
    }
    picture->samples = g_bytes_new_take(g_steal_pointer(&samples), bytes_of(picture));
    return true;
}

/* `channels` is 0 for the file's own count. */
static bool read_one(GBytes *content, int channels, Picture *picture) {
    gsize size = 0;
    const guchar *data = g_bytes_get_data(content, &size);
    if (data[0] == 'P')
        return read_pnm(data, data + size, picture);
    if (!stbi_info_from_memory(data, (int)size, &picture->width, &picture->height,
                               &picture->channels))
        return false;
    bool wide = stbi_is_16_bit_from_memory(data, (int)size);
    picture->type = wide ? TYPE_U16 : TYPE_U8;
    picture->white = wide ? G_MAXUINT16 : G_MAXUINT8;
    picture->channels = channels ? channels : picture->channels;
    picture->height = ABS(picture->height); /* a BMP that is stored top down */
    if (!is_within_limits(picture))
        return false;
    int *w = &picture->width, *h = &picture->height, own = 0;
    void *samples =
        wide ? (void *)stbi_load_16_from_memory(data, (int)size, w, h, &own, picture->channels)
             : (void *)stbi_load_from_memory(data, (int)size, w, h, &own, picture->channels);
    picture->samples =
        samples ? g_bytes_new_with_free_func(samples, bytes_of(picture), stbi_image_free, samples)
                : NULL;
    return samples;
}

bool pictures_read(GBytes *before, GBytes *after, Picture *old, Picture *new) {
    if (!file_is_picture(before) || !file_is_picture(after) || !read_one(before, 0, old) ||
        !read_one(after, 0, new))
        return false;
    if (old->channels == new->channels)
        return true;
    /* An alpha channel that is opaque throughout changes no pixel. */
    picture_clear(old);
    picture_clear(new);
    return read_one(before, 4, old) && read_one(after, 4, new);
}

bool pictures_are_alike(const Picture *old, const Picture *new) {
    return old->width == new->width && old->height == new->height &&
           old->channels == new->channels && old->white == new->white;
}
