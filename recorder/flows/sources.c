#include "flows/sources.h"

#include "base/each.h"
#include "base/files.h"
#include "base/text.h"
#include "base/words.h"
#include "drift/text/align.h"
#include "lesson/header.h"

#include <string.h>

enum { CONTEXT_LINES = 2, MOST_LINES = 30, MOST_FILES = 5, LARGEST_FILE = 1 << 20 };

/* One file in two recipes. Either side may be NULL. */
typedef struct {
    const SourceFile *before, *after;
} FilePair;

static const SourceFile *later_of(const FilePair *pair) {
    return pair->after ? pair->after : pair->before;
}

static bool is_code(const SourceFile *file) {
    const char *dot = strrchr(file->path, '.');
    return dot && word_listed("cu cuh c cc cpp cxx h hh hpp hxx inl inc tpp", dot + 1);
}

/* A lesson's own files keep this key when its folder is renamed. It starts with a slash, and the
 * path of a shared file doesn't. */
static const char *key_of(const Recipe *recipe, const SourceFile *file) {
    size_t length = strlen(recipe->folder);
    bool inside = g_str_has_prefix(file->path, recipe->folder) && file->path[length] == '/';
    return inside ? file->path + length : file->path;
}

static int code_first(const void *left, const void *right) {
    return is_code(later_of(right)) - is_code(later_of(left));
}

static GArray *differing_files(const Recipe *before, const Recipe *after) {
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(FilePair));
    g_autoptr(GHashTable) unpaired = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (SourceFile, file, before->files)
        g_hash_table_insert(unpaired, (void *)key_of(before, file), file);
    EACH (const SourceFile, file, after->files) {
        FilePair pair = {g_hash_table_lookup(unpaired, key_of(after, file)), file};
        if (!pair.before || !g_str_equal(pair.before->hash, file->hash))
            g_array_append_val(pairs, pair);
        g_hash_table_remove(unpaired, key_of(after, file));
    }
    EACH (const SourceFile, file, before->files)
        if (g_hash_table_contains(unpaired, key_of(before, file)))
            g_array_append_vals(pairs, &(FilePair){file, NULL}, 1);
    g_array_sort(pairs, code_first);
    return pairs;
}

/* A file that is absent from its recipe reads as empty. The caller frees `*content`. */
static Omission load_text(Store *store, const SourceFile *file, GBytes **content) {
    if (!file || file->content) {
        *content = file ? g_bytes_ref(file->content) : g_bytes_new_static("", 0);
    } else {
        SourceFile copy = *file;
        g_autoptr(GPtrArray) files = g_ptr_array_new();
        g_ptr_array_add(files, &copy);
        if (!store_load_sources(store, &(Recipe){.files = files}, NULL))
            return OMISSION_NOT_STORED;
        *content = copy.content;
    }
    gsize size = 0;
    const char *data = g_bytes_get_data(*content, &size);
    if (size && memchr(data, '\0', size))
        return OMISSION_BINARY;
    return size > LARGEST_FILE ? OMISSION_TOO_LARGE : OMISSION_NONE;
}

typedef struct {
    guint after_line, lines;
} Stamp;

static Stamp stamp_of(const SourceFile *file, const char *checkout) {
    g_autofree char *path = checkout ? g_build_filename(checkout, file->path, NULL) : NULL;
    bool readable = path && is_code(file) && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autoptr(GBytes) source = readable ? files_read(path, NULL) : NULL;
    g_autoptr(Header) header = source ? header_read(source) : NULL;
    return header ? (Stamp){(guint)header->stamp_after_line, (guint)header->stamp_lines}
                  : (Stamp){(guint)file->stamp_after_line, (guint)file->stamp_lines};
}

/* Two versions of a file, while the lines that differ are being listed. */
typedef struct {
    const GArray *before, *after; /* TextLine */
    Stamp stamp;
    guint room; /* for more lines */
    bool in_gap;
    FileDiff *file;
} Listing;

static const guint no_line = G_MAXUINT;

static bool lines_equal(guint before, guint after, const void *context) {
    const Listing *listing = context;
    const TextLine *a = &g_array_index(listing->before, TextLine, before),
                   *b = &g_array_index(listing->after, TextLine, after);
    return a->length == b->length && memcmp(a->start, b->start, a->length) == 0;
}

static guint number_of(const Stamp *stamp, guint index) {
    return index == no_line ? 0 : index + 1 + (index >= stamp->after_line ? stamp->lines : 0);
}

static void list_line(Listing *listing, guint before, guint after) {
    if (!listing->room) {
        listing->file->left_out++;
        return;
    }
    const TextLine *text = after == no_line ? &g_array_index(listing->before, TextLine, before)
                                            : &g_array_index(listing->after, TextLine, after);
    SourceLine line = {number_of(&listing->stamp, before), number_of(&listing->stamp, after),
                       listing->in_gap && listing->file->lines->len,
                       text_printable(text->start, (gssize)text->length)};
    g_ptr_array_add(listing->file->lines, g_memdup2(&line, sizeof line));
    listing->room--;
    listing->in_gap = false;
}

/* Of a stretch of equal lines, those that are near the change before it or the one after it. */
static void list_context(Listing *listing, const Match *match) {
    bool starts_file = !match->before && !match->after;
    bool ends_file = match->before + match->length == listing->before->len &&
                     match->after + match->length == listing->after->len;
    for (guint i = 0; i < match->length; i++) {
        if ((!starts_file && i < CONTEXT_LINES) ||
            (!ends_file && i + CONTEXT_LINES >= match->length))
            list_line(listing, match->before + i, match->after + i);
        else
            listing->in_gap = true;
    }
}

static void list_changes(Listing *listing) {
    g_autoptr(GArray) matches =
        align(listing->before->len, listing->after->len, lines_equal, listing);
    guint before = 0, after = 0;
    EACH_VALUE (const Match, match, matches) {
        for (; before < match->before; before++)
            list_line(listing, before, no_line);
        for (; after < match->after; after++)
            list_line(listing, no_line, after);
        list_context(listing, match);
        before += match->length;
        after += match->length;
    }
}

static void compare_file(Store *store, const char *checkout, const FilePair *pair, guint room,
                         FileDiff *file) {
    g_autoptr(GBytes) before = NULL, after = NULL;
    file->omission = load_text(store, pair->after, &after);
    if (!file->omission)
        file->omission = load_text(store, pair->before, &before);
    if (file->omission)
        return;
    g_autoptr(GArray) old_lines = text_lines(before), new_lines = text_lines(after);
    list_changes(&(Listing){.before = old_lines,
                            .after = new_lines,
                            .stamp = stamp_of(later_of(pair), checkout),
                            .room = room,
                            .file = file});
    if (!file->lines->len && file->change == FILE_CHANGED)
        file->omission = OMISSION_LINE_ENDS;
}

SourceDiff *sources_compare(Store *store, const char *checkout, const Recipe *before,
                            const Recipe *after, bool whole) {
    g_autoptr(GArray) pairs = before && after ? differing_files(before, after) : NULL;
    if (!pairs || !pairs->len)
        return NULL;
    SourceDiff *diff = source_diff_new();
    EACH_VALUE (const FilePair, pair, pairs) {
        FileChange change = !pair->before ? FILE_ADDED : pair->after ? FILE_CHANGED : FILE_REMOVED;
        if (whole || diff->files->len < MOST_FILES)
            compare_file(store, checkout, pair, whole ? G_MAXUINT : MOST_LINES,
                         source_diff_add(diff, later_of(pair)->path, change));
        else
            diff->left_out++;
    }
    return diff;
}
