#include "base/packed_list.h"

enum { BLOCK_LENGTH = 256 };

/* Each number's distance from the least of them, in `width` bits. */
typedef struct {
    guint least, width;
    guint64 words[];
} Block;

struct PackedList {
    GPtrArray *blocks;
    guint length;
    guint rest[BLOCK_LENGTH]; /* those that fill no block yet */
};

PackedList *packed_list_new(void) {
    PackedList *list = g_new(PackedList, 1);
    list->blocks = g_ptr_array_new_with_free_func(g_free);
    list->length = 0;
    return list;
}

void packed_list_free(PackedList *list) {
    g_ptr_array_unref(list->blocks);
    g_free(list);
}

static Block *pack(const guint numbers[BLOCK_LENGTH]) {
    guint least = G_MAXUINT, most = 0;
    for (guint i = 0; i < BLOCK_LENGTH; i++) {
        least = MIN(least, numbers[i]);
        most = MAX(most, numbers[i]);
    }
    guint width = g_bit_storage(most - least);
    Block *block = g_malloc0(sizeof *block + width * BLOCK_LENGTH / 8);
    block->least = least;
    block->width = width;
    for (guint i = 0, bit = 0; i < BLOCK_LENGTH; i++, bit += width) {
        guint64 distance = numbers[i] - least;
        block->words[bit / 64] |= distance << bit % 64;
        if (bit % 64 + width > 64)
            block->words[bit / 64 + 1] |= distance >> (64 - bit % 64);
    }
    return block;
}

void packed_list_add(PackedList *list, guint number) {
    list->rest[list->length++ % BLOCK_LENGTH] = number;
    if (list->length % BLOCK_LENGTH == 0)
        g_ptr_array_add(list->blocks, pack(list->rest));
}

guint packed_list_length(const PackedList *list) {
    return list->length;
}

guint packed_list_get(const PackedList *list, guint index) {
    if (index / BLOCK_LENGTH == list->blocks->len)
        return list->rest[index % BLOCK_LENGTH];
    const Block *block = list->blocks->pdata[index / BLOCK_LENGTH];
    guint bit = index % BLOCK_LENGTH * block->width;
    guint64 bits = block->words[bit / 64] >> bit % 64;
    if (bit % 64 + block->width > 64)
        bits |= block->words[bit / 64 + 1] << (64 - bit % 64);
    return block->least + (guint)(bits & (((guint64)1 << block->width) - 1));
}

guint packed_list_rank(const PackedList *list, guint number) {
    guint low = 0, high = list->length;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (packed_list_get(list, middle) <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
