/* Numbers are varints, signed ones zigzagged. Whatever may be NULL starts with its length plus one.
 * A struct starts with its number of fields, so that older records stay readable. */
#include "store/packed.h"

#include "base/each.h"
#include "store/contents.h"
#include "store/db.h"

#include <math.h>
#include <string.h>

enum { IN_PLACE, BY_HASH };
/* A real is a number. An even one is twice a whole value, REAL_BITS is followed by the eight bytes,
 * and any other odd one is twice the count of thousands, plus one. */
enum { REAL_BITS = 1 };

typedef struct {
    Store *store;
    GHashTable *apart;
    GString *out;
    GError *error;
} Writer;

typedef struct {
    Store *store;
    const guchar *at, *end;
    bool failed; /* from then on, every read gives zero */
    GError **error;
} Reader;

static void put_number(GString *out, guint64 number) {
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(out, (char)(number | 0x80));
    g_string_append_c(out, (char)number);
}

static void put_signed(GString *out, gint64 number) {
    put_number(out, number < 0 ? ~((guint64)number << 1) : (guint64)number << 1);
}

static void put_real(GString *out, double real) {
    if (!signbit(real) && real < 0x1p53 && real == floor(real)) {
        guint64 whole = (guint64)real;
        put_number(out, whole && whole % 1000 == 0 ? whole / 1000 << 1 | 1 : whole << 1);
        return;
    }
    guint64 bits;
    memcpy(&bits, &real, sizeof bits);
    bits = GUINT64_TO_LE(bits);
    put_number(out, REAL_BITS);
    g_string_append_len(out, (const char *)&bits, sizeof bits);
}

static void put_span(GString *out, const char *data, size_t size) {
    put_number(out, size + 1);
    g_string_append_len(out, data, (gssize)size);
}

static void put_text(GString *out, const char *text) {
    if (text)
        put_span(out, text, strlen(text));
    else
        put_number(out, 0);
}

static void put_value(Writer *writer, const Layout *layout, const void *slot);

static void put_shareable(Writer *writer, const Field *field, const void *slot) {
    GString *out = writer->out;
    put_number(out, IN_PLACE);
    size_t start = out->len;
    put_value(writer, field->layout, slot);
    if (out->len - start < field->share_from || writer->error)
        return;
    g_autofree char *hash =
        contents_add(writer->store, out->str + start, out->len - start, &writer->error);
    g_string_truncate(out, start - 1);
    put_number(out, BY_HASH);
    put_text(out, hash);
}

static void put_fields(Writer *writer, const Field *fields, const char *record) {
    size_t count = 0;
    while (fields[count].name)
        count++;
    put_number(writer->out, count);
    for (const Field *field = fields; field->name; field++) {
        if (writer->apart && g_hash_table_contains(writer->apart, record + field->offset))
            put_number(writer->out, 0);
        else if (field->share_from)
            put_shareable(writer, field, record + field->offset);
        else
            put_value(writer, field->layout, record + field->offset);
    }
}

static void put_value(Writer *writer, const Layout *layout, const void *slot) {
    GString *out = writer->out;
    switch (layout->form) {
    case FORM_TEXT:
        put_text(out, *(char *const *)slot);
        break;
    case FORM_BYTES: {
        GBytes *bytes = *(GBytes *const *)slot;
        if (bytes)
            put_span(out, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        else
            put_number(out, 0);
        break;
    }
    case FORM_WORDS: {
        GStrv words = *(const GStrv *)slot;
        put_number(out, words ? g_strv_length(words) + 1 : 0);
        for (; words && *words; words++)
            put_text(out, *words);
        break;
    }
    case FORM_INT:
    case FORM_ENUM:
        put_signed(out, *(const int *)slot);
        break;
    case FORM_INT64:
        put_signed(out, *(const gint64 *)slot);
        break;
    case FORM_REAL:
        put_real(out, *(const double *)slot);
        break;
    case FORM_FLAG:
        put_number(out, *(const bool *)slot);
        break;
    case FORM_SHAPE:
        for (int axis = 0; axis < 3; axis++)
            put_signed(out, ((const int *)slot)[axis]);
        break;
    case FORM_CODES: {
        const GArray *codes = *(GArray *const *)slot;
        put_number(out, codes->len);
        EACH_VALUE (int, code, codes)
            put_signed(out, *code);
        break;
    }
    case FORM_STRUCT:
        put_fields(writer, layout->fields, slot);
        break;
    case FORM_RECORD:
        if (*(void *const *)slot)
            put_fields(writer, layout->fields, *(void *const *)slot);
        else
            put_number(out, 0);
        break;
    case FORM_LIST: {
        const GPtrArray *list = *(GPtrArray *const *)slot;
        put_number(out, list->len);
        for (guint i = 0; i < list->len; i++)
            put_value(writer, layout->item, &list->pdata[i]);
        break;
    }
    case FORM_FACTS:
        g_assert_not_reached();
    }
}

bool pack(Store *store, const Layout *layout, const void *value, GHashTable *apart, GString *out,
          GError **error) {
    Writer writer = {store, apart, out, NULL};
    put_value(&writer, layout, value);
    if (writer.error)
        g_propagate_error(error, writer.error);
    return !writer.error;
}

void pack_times(const GPtrArray *timings, GString *out) {
    EACH (const Timing, timing, timings)
        put_real(out, timing->value);
}

static guint64 give_up(Reader *reader) {
    reader->failed = true;
    reader->at = reader->end;
    return 0;
}

/* Packed bytes have a checksum, so what this release doesn't know is no damage. */
static guint64 give_up_as_newer(Reader *reader, const char *what) {
    if (!reader->failed)
        db_newer(reader->store, what, reader->error);
    return give_up(reader);
}

static guint64 get_number(Reader *reader) {
    guint64 number = 0;
    for (int shift = 0; shift < 64 && reader->at < reader->end; shift += 7) {
        guchar byte = *reader->at++;
        number |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    return give_up(reader);
}

static gint64 get_signed(Reader *reader) {
    guint64 number = get_number(reader);
    return (gint64)(number & 1 ? ~(number >> 1) : number >> 1);
}

/* Each of the things counted takes a byte or more, which bounds what damage can allocate. */
static size_t get_count(Reader *reader, size_t bias) {
    guint64 count = get_number(reader);
    return count <= (size_t)(reader->end - reader->at) + bias ? count : give_up(reader);
}

static double get_real(Reader *reader) {
    guint64 bits = get_number(reader);
    if (bits != REAL_BITS)
        return (double)(bits >> 1) * (bits & 1 ? 1000 : 1);
    if ((size_t)(reader->end - reader->at) < sizeof bits)
        return (double)give_up(reader);
    memcpy(&bits, reader->at, sizeof bits);
    reader->at += sizeof bits;
    bits = GUINT64_FROM_LE(bits);
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* A copy that ends with an uncounted NUL, or NULL. */
static char *get_span(Reader *reader, size_t *size) {
    size_t count = get_count(reader, 1);
    if (!count)
        return NULL;
    *size = count - 1;
    char *span = memcpy(g_malloc(count), reader->at, *size);
    span[*size] = '\0';
    reader->at += *size;
    return span;
}

static void get_value(Reader *reader, const Layout *layout, void *slot);

static bool read_whole(Store *store, const Layout *layout, GBytes *packed, void *slot,
                       GError **error) {
    gsize size = 0;
    const guchar *data = g_bytes_get_data(packed, &size);
    Reader reader = {store, data, data + size, false, error};
    get_value(&reader, layout, slot);
    return !reader.failed && reader.at == reader.end;
}

static void get_shared(Reader *reader, const Layout *layout, void *slot) {
    size_t size;
    g_autofree char *hash = get_span(reader, &size);
    g_autoptr(GBytes) packed = hash ? contents_get(reader->store, hash, reader->error) : NULL;
    if (!packed || !read_whole(reader->store, layout, packed, slot, reader->error))
        give_up(reader);
}

static void get_fields(Reader *reader, const Field *field, size_t count, char *record) {
    for (; count && field->name; count--, field++) {
        if (field->share_from && get_number(reader) == BY_HASH)
            get_shared(reader, field->layout, record + field->offset);
        else
            get_value(reader, field->layout, record + field->offset);
    }
    if (count)
        give_up_as_newer(reader, "a record has a field that this one lacks");
}

static void get_list(Reader *reader, const Layout *item, GPtrArray *list) {
    for (size_t count = get_count(reader, 0); count && !reader->failed; count--) {
        void *value = NULL;
        get_value(reader, item, &value);
        if (value)
            g_ptr_array_add(list, value);
        else
            give_up(reader);
    }
}

static void fill_list(Reader *reader, const Layout *item, GPtrArray *list) {
    if (get_count(reader, 0) != list->len)
        give_up(reader);
    for (guint i = 0; i < list->len && !reader->failed; i++)
        get_value(reader, item, &list->pdata[i]);
}

static GStrv get_words(Reader *reader) {
    size_t count = get_count(reader, 1), size;
    GStrv words = count ? g_new0(char *, count) : NULL;
    for (size_t i = 0; i + 1 < count && !reader->failed; i++)
        if (!(words[i] = get_span(reader, &size)))
            give_up(reader);
    return words;
}

static void get_value(Reader *reader, const Layout *layout, void *slot) {
    size_t size = 0;
    switch (layout->form) {
    case FORM_TEXT:
        *(char **)slot = get_span(reader, &size);
        break;
    case FORM_BYTES: {
        char *span = get_span(reader, &size);
        *(GBytes **)slot = span ? g_bytes_new_take(span, size) : NULL;
        break;
    }
    case FORM_WORDS:
        *(GStrv *)slot = get_words(reader);
        break;
    case FORM_INT:
        *(int *)slot = (int)get_signed(reader);
        break;
    case FORM_ENUM: {
        guint64 index = (guint64)get_signed(reader);
        *(int *)slot =
            (int)(index < g_strv_length((GStrv)layout->names)
                      ? index
                      : give_up_as_newer(reader, "a record has a value that this one lacks"));
        break;
    }
    case FORM_INT64:
        *(gint64 *)slot = get_signed(reader);
        break;
    case FORM_REAL:
        *(double *)slot = get_real(reader);
        break;
    case FORM_FLAG:
        *(bool *)slot = get_number(reader);
        break;
    case FORM_SHAPE:
        for (int axis = 0; axis < 3; axis++)
            ((int *)slot)[axis] = (int)get_signed(reader);
        break;
    case FORM_CODES:
        for (size_t count = get_count(reader, 0); count; count--) {
            int code = (int)get_signed(reader);
            g_array_append_val(*(GArray **)slot, code);
        }
        break;
    case FORM_STRUCT:
        get_fields(reader, layout->fields, get_count(reader, 0), slot);
        break;
    case FORM_RECORD:
        size = get_count(reader, 0);
        if (size && !*(void **)slot)
            *(void **)slot = layout_create(layout);
        get_fields(reader, layout->fields, size, *(void **)slot);
        break;
    case FORM_LIST:
        (layout->fills_items ? fill_list : get_list)(reader, layout->item, *(GPtrArray **)slot);
        break;
    case FORM_FACTS:
        g_assert_not_reached();
    }
}

bool unpack(Store *store, const Layout *layout, GBytes *packed, void *value, GError **error) {
    GError *problem = NULL;
    if (read_whole(store, layout, packed, value, &problem))
        return true;
    if (!problem)
        return db_damaged(store, "a record can't be unpacked", error);
    g_propagate_error(error, problem);
    return false;
}

bool unpack_times(const void *data, size_t size, GPtrArray *timings) {
    Reader reader = {.at = data, .end = size ? (const guchar *)data + size : data};
    EACH (Timing, timing, timings)
        timing->value = get_real(&reader);
    return !reader.failed && reader.at == reader.end;
}
