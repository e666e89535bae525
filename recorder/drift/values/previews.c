#include "drift/values/previews.h"

#include "drift/values/picture.h"

#include <stb_image_write.h>
#include <string.h>

enum { LONGEST_SIDE = 384, RGB = 3, CHECKER_SIDE = 8 };

/* Each pixel of a preview stands for a square of the picture's. */
typedef struct {
    int step, width, height;
} Grid;

static Grid grid_for(const Picture *picture) {
    int step = (MAX(picture->width, picture->height) - 1) / LONGEST_SIDE + 1;
    return (Grid){step, (picture->width - 1) / step + 1, (picture->height - 1) / step + 1};
}

static size_t square_of(const Grid *grid, const Picture *picture, size_t pixel) {
    size_t width = (size_t)picture->width, step = (size_t)grid->step;
    return pixel / width / step * (size_t)grid->width + pixel % width / step;
}

static int sample_at(const Picture *picture, const guint8 *samples, size_t pixel, int channel) {
    size_t at = pixel * (size_t)picture->channels + (size_t)channel;
    return picture->type == TYPE_U16 ? samples[2 * at] | samples[2 * at + 1] << 8 : samples[at];
}

static void append_png(void *png, void *data, int size) {
    g_byte_array_append(png, data, (guint)size);
}

static GBytes *encode(const Grid *grid, const guint8 *pixels) {
    GByteArray *png = g_byte_array_new();
    stbi_write_png_to_func(append_png, png, grid->width, grid->height, RGB, pixels, 0);
    return g_byte_array_free_to_bytes(png);
}

/* What is transparent lets a checkerboard show. */
static double shade_at(const Picture *picture, const guint8 *samples, size_t pixel, int channel,
                       size_t checker) {
    double white = MAX(picture->white, 1);
    double opacity = picture->channels % 2
                         ? 1
                         : sample_at(picture, samples, pixel, picture->channels - 1) / white;
    size_t x = pixel % (size_t)picture->width, y = pixel / (size_t)picture->width;
    double behind = (x / checker + y / checker) % 2 ? 0.6 : 0.8;
    return opacity * sample_at(picture, samples, pixel, picture->channels < RGB ? 0 : channel) /
               white +
           (1 - opacity) * behind;
}

static GBytes *shrink(const Picture *picture) {
    Grid grid = grid_for(picture);
    size_t squares = (size_t)grid.width * (size_t)grid.height;
    const guint8 *samples = g_bytes_get_data(picture->samples, NULL);
    g_autofree double *sums = g_new0(double, squares *RGB), *counts = g_new0(double, squares);
    g_autofree guint8 *pixels = g_malloc(squares * RGB);
    for (size_t pixel = 0; pixel < (size_t)picture->width * (size_t)picture->height; pixel++) {
        size_t square = square_of(&grid, picture, pixel);
        counts[square]++;
        for (int channel = 0; channel < RGB; channel++)
            sums[square * RGB + (size_t)channel] +=
                shade_at(picture, samples, pixel, channel, (size_t)grid.step * CHECKER_SIDE);
    }
    for (size_t i = 0; i < squares * RGB; i++) {
        size_t square = i / RGB;
        pixels[i] = (guint8)MIN(sums[i] / counts[square] * G_MAXUINT8 + 0.5, G_MAXUINT8);
    }
    return encode(&grid, pixels);
}

/* Black where nothing differs, and from red to yellow up to the largest error. A square shows its
 * worst pixel, so that no change is averaged away. */
static GBytes *draw_difference(const Picture *old, const Picture *new) {
    Grid grid = grid_for(old);
    size_t squares = (size_t)grid.width * (size_t)grid.height;
    const guint8 *a = g_bytes_get_data(old->samples, NULL),
                 *b = g_bytes_get_data(new->samples, NULL);
    g_autofree int *errors = g_new0(int, squares);
    g_autofree guint8 *pixels = g_malloc0(squares * RGB);
    int largest = 1;
    for (size_t pixel = 0; pixel < (size_t)old->width * (size_t)old->height; pixel++)
        for (int channel = 0; channel < old->channels; channel++) {
            int error = ABS(sample_at(old, a, pixel, channel) - sample_at(new, b, pixel, channel));
            int *worst = &errors[square_of(&grid, old, pixel)];
            *worst = MAX(*worst, error);
            largest = MAX(largest, error);
        }
    for (size_t square = 0; square < squares; square++)
        if (errors[square])
            memcpy(pixels + square * RGB,
                   (guint8[]){G_MAXUINT8, (guint8)(G_MAXUINT8 * errors[square] / largest), 0}, RGB);
    return encode(&grid, pixels);
}

void previews_make(GBytes *before, GBytes *after, GBytes *previews[PREVIEWS]) {
    g_auto(Picture) old = {0}, new = {0};
    if (!pictures_read(before, after, &old, &new))
        return;
    previews[PREVIEW_OLD] = shrink(&old);
    previews[PREVIEW_NEW] = shrink(&new);
    previews[PREVIEW_DIFFERENCE] =
        pictures_are_alike(&old, &new) ? draw_difference(&old, &new) : NULL;
}
