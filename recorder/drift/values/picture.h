/* Decoding the pictures that lessons write: PNM, PNG or BMP. */
#ifndef GPUREC_DRIFT_VALUES_PICTURE_H
#define GPUREC_DRIFT_VALUES_PICTURE_H

#include "model/values.h"

/* Owns its samples, which go row by row. */
typedef struct {
    int width, height, channels;
    int white; /* the greatest value that a sample may have */
    ValueType type;
    GBytes *samples;
} Picture;

void picture_clear(Picture *picture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picture, picture_clear)

/* Reads two versions, with the same channels where their formats allow it. False unless both are
 * pictures. The caller clears both either way. */
bool pictures_read(GBytes *before, GBytes *after, Picture *old, Picture *new);
/* Whether they can be compared sample by sample. */
bool pictures_are_alike(const Picture *old, const Picture *new);

#endif
