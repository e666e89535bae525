#include "store/record_json.h"

#include "base/each.h"
#include "base/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { EXCERPT_WIDTH = 60, LONG_TEXT_BYTES = 64 << 20 };
enum { EXACT_AND_COMPACT = JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(17) };

static json_t *text_to_json(const char *text) {
    json_t *json = json_string(text);
    if (json)
        return json;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

/* JSON spends up to six bytes on one, and a line must fit in memory several times over. */
static bool swells_as_text(const char *data, size_t size) {
    size_t escaped = size;
    for (size_t i = 0; size > LONG_TEXT_BYTES / 6 && i < size; i++) {
        if (data[i] == '"' || data[i] == '\\')
            escaped += 1;
        else if ((guchar)data[i] < ' ')
            escaped += strchr("\b\f\n\r\t", data[i]) ? 1 : 5;
    }
    return escaped > LONG_TEXT_BYTES && escaped > size / 3 * 4;
}

static json_t *bytes_to_json(GBytes *bytes) {
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (!size || (g_utf8_validate_len(data, size, NULL) && !swells_as_text(data, size)))
        return json_stringn_nocheck(size ? data : "", size);
    g_autofree char *encoded = g_base64_encode((const guchar *)data, size);
    return json_pack("{ss}", "base64", encoded);
}

static json_t *real_to_json(double real) {
    if (fabs(real) < 0x1p53 && real == floor(real))
        return json_integer((json_int_t)real);
    /* JSON has no infinity, which a lesson can print as a rate. */
    return json_real(isfinite(real) ? real : isnan(real) ? 0 : copysign(DBL_MAX, real));
}

static json_t *ints_to_json(const int *ints, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_integer(ints[i]));
    return array;
}

static bool says_nothing(const Layout *layout, json_t *json) {
    if (layout->form == FORM_WORDS || layout->form == FORM_RECORD)
        return json_is_null(json);
    if (layout->form == FORM_REAL)
        return json_number_value(json) == 0;
    if (layout->form == FORM_INT64 && layout->least > 0)
        return json_integer_value(json) < layout->least;
    if (layout->form == FORM_ENUM)
        return g_str_equal(json_string_value(json), layout->names[0]);
    return json_is_null(json) || json_is_false(json) || json_integer_value(json) == UNKNOWN ||
           (json_is_array(json) && !json_array_size(json)) ||
           (json_is_object(json) && !json_object_size(json));
}

static json_t *fields_to_json(const Field *field, const char *record) {
    json_t *object = json_object();
    for (; field->name; field++) {
        json_t *json = record_to_json(field->layout, record + field->offset);
        if (field->optional && says_nothing(field->layout, json))
            json_decref(json);
        else
            json_object_set_new_nocheck(object, field->name, json);
    }
    return object;
}

static json_t *pointer_to_json(const Layout *layout, void *pointer) {
    switch (layout->form) {
    case FORM_TEXT:
        return text_to_json(pointer);
    case FORM_BYTES:
        return bytes_to_json(pointer);
    case FORM_FACTS:
        return json_incref(pointer);
    case FORM_CODES:
        return ints_to_json((const int *)(void *)((GArray *)pointer)->data,
                            ((GArray *)pointer)->len);
    case FORM_RECORD:
        return fields_to_json(layout->fields, pointer);
    case FORM_WORDS: {
        json_t *array = json_array();
        for (GStrv word = pointer; *word; word++)
            json_array_append_new(array, text_to_json(*word));
        return array;
    }
    default: {
        json_t *array = json_array();
        const GPtrArray *list = pointer;
        for (guint i = 0; i < list->len; i++)
            json_array_append_new(array, record_to_json(layout->item, &list->pdata[i]));
        return array;
    }
    }
}

json_t *record_to_json(const Layout *layout, const void *value) {
    switch (layout->form) {
    case FORM_INT:
        return json_integer(*(const int *)value);
    case FORM_INT64:
        return json_integer(*(const gint64 *)value);
    case FORM_REAL:
        return real_to_json(*(const double *)value);
    case FORM_FLAG:
        return json_boolean(*(const bool *)value);
    case FORM_ENUM:
        return json_string(layout->names[*(const int *)value]);
    case FORM_SHAPE:
        return ints_to_json(value, 3);
    case FORM_STRUCT:
        return fields_to_json(layout->fields, value);
    default:
        return *(void *const *)value ? pointer_to_json(layout, *(void *const *)value) : json_null();
    }
}

static int append_text(const char *buffer, size_t size, void *text) {
    g_string_append_len(text, buffer, (gssize)size);
    return 0;
}

char *record_json_text(json_t *json) {
    GString *text = g_string_new(NULL);
    json_dump_callback(json, append_text, text, EXACT_AND_COMPACT);
    json_decref(json);
    return g_string_free(text, FALSE);
}

static int add_to_sum(const char *buffer, size_t size, void *sum) {
    g_checksum_update(sum, (const guchar *)buffer, (gssize)size);
    return 0;
}

static char *record_hash(const Layout *layout, const void *value) {
    json_auto_t *json = record_to_json(layout, value);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    json_dump_callback(json, add_to_sum, sum, EXACT_AND_COMPACT | JSON_SORT_KEYS);
    return g_strdup(g_checksum_get_string(sum));
}

/* By their hashes, since the JSON of one large result can take half of the memory. */
bool records_equal(const Layout *layout, const void *a, const void *b) {
    g_autofree char *first = record_hash(layout, a);
    g_autofree char *second = record_hash(layout, b);
    return g_str_equal(first, second);
}

static bool refuse(json_t *json, const char *expected, GError **error) {
    g_autofree char *text = record_json_text(json_incref(json));
    g_autofree char *excerpt = text_excerpt(text, EXCERPT_WIDTH);
    return fail_input(error, "%s is not %s", excerpt, expected);
}

static bool refuse_as_newer(json_t *json, const char *expected, GError **error) {
    refuse(json, expected, error);
    if (error && json_is_string(json))
        (*error)->domain = NEWER_ERROR;
    return false;
}

static bool integer_from_json(json_t *json, gint64 least, gint64 most, gint64 *number,
                              GError **error) {
    *number = json_integer_value(json);
    if (json_is_integer(json) && *number >= least && *number <= most)
        return true;
    g_autofree char *range = g_strdup_printf(
        "a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, least, most);
    return refuse(json, range, error);
}

static bool int_from_json(json_t *json, gint64 least, gint64 most, int *slot, GError **error) {
    gint64 number = 0;
    bool valid = integer_from_json(json, least, most, &number, error);
    *slot = valid ? (int)number : 0;
    return valid;
}

static bool bytes_from_json(json_t *json, GBytes **slot, GError **error) {
    if (json_is_string(json)) {
        size_t size = json_string_length(json);
        *slot = g_bytes_new_take(g_memdup2(json_string_value(json), size + 1), size);
        return true;
    }
    const char *encoded = json_string_value(json_object_get(json, "base64"));
    if (!encoded || json_object_size(json) != 1)
        return refuse(json, "text or base64", error);
    gsize size = 0;
    guchar *data = g_base64_decode(encoded, &size);
    data[size] = '\0';
    *slot = g_bytes_new_take(data, size);
    /* GLib's decoder skips what it does not know. */
    g_autofree char *again = g_base64_encode(data, size);
    return g_str_equal(again, encoded) || refuse(json, "base64", error);
}

static bool item_from_json(const Layout *layout, json_t *json, size_t index, void *slot,
                           GError **error) {
    switch (layout->form) {
    case FORM_WORDS:
        (*(GStrv *)slot)[index] = g_strdup(json_string_value(json));
        return json_is_string(json) || refuse(json, "text", error);
    case FORM_SHAPE:
        return int_from_json(json, 0, G_MAXINT, (int *)slot + index, error);
    case FORM_CODES: {
        int code = 0;
        return int_from_json(json, G_MININT, G_MAXINT, &code, error) &&
               g_array_append_val(*(GArray **)slot, code);
    }
    default: {
        if (layout->fills_items)
            return record_from_json(layout->item, json, &(*(GPtrArray **)slot)->pdata[index],
                                    error);
        void *item = NULL;
        bool valid = record_from_json(layout->item, json, &item, error);
        if (item)
            g_ptr_array_add(*(GPtrArray **)slot, item);
        return valid;
    }
    }
}

static bool array_from_json(const Layout *layout, json_t *array, void *slot, GError **error) {
    if (!json_is_array(array))
        return refuse(array, "a list", error);
    if (layout->form == FORM_SHAPE && json_array_size(array) != 3)
        return refuse(array, "three numbers", error);
    const GPtrArray *items = layout->fills_items ? *(GPtrArray **)slot : NULL;
    if (layout->fills_items && (!items || json_array_size(array) != items->len))
        return refuse(array, "a list with an entry for each sample", error);
    if (layout->form == FORM_WORDS)
        *(GStrv *)slot = g_new0(char *, json_array_size(array) + 1);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!item_from_json(layout, json_array_get(array, i), i, slot, error))
            return false;
    return true;
}

static bool refuse_unknown_field(const Field *fields, json_t *object, GError **error) {
    json_auto_t *rest = json_copy(object);
    for (; fields->name; fields++)
        json_object_del(rest, fields->name);
    json_auto_t *name = json_string(json_object_iter_key(json_object_iter(rest)));
    return refuse_as_newer(name, "a known field", error);
}

static bool fields_from_json(const Field *fields, json_t *object, char *record, GError **error) {
    size_t known = 0;
    for (const Field *field = fields; field->name; field++) {
        json_t *json = json_object_get(object, field->name);
        void *slot = record + field->offset;
        known += json != NULL;
        if (json && !record_from_json(field->layout, json, slot, error)) {
            g_prefix_error(error, "%s: ", field->name);
            return false;
        }
        if (!json && !field->optional)
            return fail_input(error, "%s is missing", field->name);
        if (!json && field->layout->form == FORM_INT)
            *(int *)slot = UNKNOWN;
        if (!json && field->layout->form == FORM_INT64)
            *(gint64 *)slot = UNKNOWN;
    }
    return known == json_object_size(object) || refuse_unknown_field(fields, object, error);
}

static bool object_from_json(const Layout *layout, json_t *object, void *slot, GError **error) {
    if (!json_is_object(object))
        return refuse(object, "an object", error);
    if (layout->form == FORM_FACTS)
        return json_object_update(*(json_t **)slot, object) == 0;
    if (layout->form == FORM_STRUCT)
        return fields_from_json(layout->fields, object, slot, error);
    if (!*(void **)slot)
        *(void **)slot = layout_create(layout);
    return fields_from_json(layout->fields, object, *(void **)slot, error);
}

static bool value_from_json(const Layout *layout, json_t *json, void *slot, GError **error) {
    switch (layout->form) {
    case FORM_TEXT:
        *(char **)slot = g_strdup(json_string_value(json));
        return json_is_string(json) || refuse(json, "text", error);
    case FORM_BYTES:
        return bytes_from_json(json, slot, error);
    case FORM_INT:
        return int_from_json(json, layout->least, layout->most, slot, error);
    case FORM_INT64:
        return integer_from_json(json, layout->least, layout->most, slot, error);
    case FORM_REAL:
        *(double *)slot = json_number_value(json);
        return json_is_number(json) || refuse(json, "a number", error);
    case FORM_FLAG:
        *(bool *)slot = json_is_true(json);
        return json_is_boolean(json) || refuse(json, "true or false", error);
    case FORM_ENUM: {
        int index = name_index(layout->names, json_string_value(json));
        *(int *)slot = MAX(index, 0);
        return index >= 0 || refuse_as_newer(json, "a known value", error);
    }
    case FORM_FACTS:
    case FORM_STRUCT:
    case FORM_RECORD:
        return object_from_json(layout, json, slot, error);
    default:
        return array_from_json(layout, json, slot, error);
    }
}

bool record_from_json(const Layout *layout, json_t *json, void *value, GError **error) {
    return value_from_json(layout, json, value, error) &&
           (!layout->allows || layout->allows(*(void **)value) ||
            refuse(json, layout->expected, error));
}
