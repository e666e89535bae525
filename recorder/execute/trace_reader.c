#include "execute/trace_reader.h"

#include "base/each.h"
#include "base/text.h"
#include "execute/symbols.h"

#include <jansson.h>
#include <string.h>

enum { MOST_ERRORS = 64, NAME_WIDTH = 100, REASON_WIDTH = 200 };
enum { ENTRY_BYTES = 384 }; /* charged for a kernel or a copy, besides its kernel's name */

typedef struct {
    gint64 ns, launches;
} Duration;

typedef struct {
    Kernel *kernel; /* the trace's */
    GArray *durations;
} Tally;

typedef struct {
    Trace *trace;
    GHashTable *tallies;     /* kernel_key -> Tally */
    GHashTable *threads;     /* "pid thread" -> a Trace that holds its copies */
    const char *last_kernel; /* the trace's */
    int begins, ends;
    size_t bytes, step_bytes; /* each counted against MOST_TRACE_MIB */
} Reader;

G_GNUC_PRINTF(2, 3) static void fall_short(Reader *reader, const char *format, ...) {
    if (reader->trace->reason)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    reader->trace->state = TRACE_INCOMPLETE;
    reader->trace->reason = text_excerpt(reason, REASON_WIDTH);
}

/* Whether one more kernel or copy, with this name or none, may be kept. */
static bool take_room(Reader *reader, const char *name) {
    reader->bytes += ENTRY_BYTES + (name ? strlen(name) : 0);
    if (reader->bytes <= (size_t)MOST_TRACE_MIB << 20)
        return true;
    fall_short(reader, "its kernels and copies take more than %d MiB", MOST_TRACE_MIB);
    return false;
}

static void tally_free(void *tally) {
    g_array_unref(((Tally *)tally)->durations);
    g_free(tally);
}

/* A count that may be null or absent. Returns false where it is anything else. */
static bool read_count(const json_t *value, gint64 most, gint64 *count) {
    if (!value || json_is_null(value))
        return true;
    double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number > (double)most)
        return false;
    *count = (gint64)number;
    return true;
}

static bool read_shape(const json_t *array, int shape[3]) {
    for (size_t i = 0; i < 3; i++) {
        gint64 extent = 1;
        if (!read_count(json_array_get(array, i), G_MAXINT, &extent))
            return false;
        shape[i] = (int)extent;
    }
    return json_array_size(array) >= 1 && json_array_size(array) <= 3;
}

static bool read_kernel(Reader *reader, const json_t *event) {
    const char *name = json_string_value(json_object_get(event, "name"));
    gint64 registers = UNKNOWN;
    Duration duration = {UNKNOWN, 1};
    Kernel kernel = {.median_ns = UNKNOWN};
    if (!name || !read_shape(json_object_get(event, "grid"), kernel.grid) ||
        !read_shape(json_object_get(event, "block"), kernel.block) ||
        !read_count(json_object_get(event, "registers"), G_MAXINT, &registers) ||
        !read_count(json_object_get(event, "ns"), G_MAXINT64 / 4, &duration.ns) ||
        !read_count(json_object_get(event, "count"), G_MAXINT, &duration.launches) ||
        !duration.launches)
        return false;
    g_autofree char *stable = kernel.name = stable_symbol(name);
    g_autofree char *key = kernel_key(&kernel);
    Tally *tally = g_hash_table_lookup(reader->tallies, key);
    if (!tally && reader->trace->kernels->len == MOST_KERNEL_SERIES) {
        fall_short(reader, "it has more than %d kernels and shapes", MOST_KERNEL_SERIES);
        return true;
    }
    if (!tally && !take_room(reader, stable))
        return true;
    if (!tally) {
        kernel.name = g_steal_pointer(&stable);
        kernel.registers = (int)registers;
        tally = g_new(Tally, 1);
        *tally =
            (Tally){g_memdup2(&kernel, sizeof kernel), g_array_new(FALSE, FALSE, sizeof duration)};
        g_ptr_array_add(reader->trace->kernels, tally->kernel);
        g_hash_table_insert(reader->tallies, g_steal_pointer(&key), tally);
    }
    reader->last_kernel = tally->kernel->name;
    tally->kernel->launches += duration.launches;
    if (duration.ns > 0)
        g_array_append_val(tally->durations, duration);
    return true;
}

/* Makes `*digest` stand for the `next` one too, and keeps the name of its algorithm. */
static void chain_digest(char **digest, const char *algorithm, const char *next) {
    g_autofree char *chain = g_strconcat(*digest, next, NULL);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, chain, -1);
    g_free(*digest);
    *digest = g_strconcat(algorithm, sum, NULL);
}

static bool is_xxh3(const char *text) {
    return strlen(text) == 16 && strspn(text, "0123456789abcdef") == 16;
}

/* What all events about data have in common. A type that is not known is taken as bytes. */
static bool read_data(const json_t *event, Copy *copy) {
    const char *type = json_string_value(json_object_get(event, "type"));
    *copy = (Copy){.bytes = UNKNOWN, .parameter = UNKNOWN};
    for (ValueType each = 0; type && value_type_names[each]; each++)
        if (g_str_equal(type, value_type_names[each]))
            copy->type = each;
    return read_count(json_object_get(event, "bytes"), G_MAXINT64 / MOST_TRACE_EVENTS,
                      &copy->bytes) &&
           copy->bytes >= 0 &&
           read_count(json_object_get(event, "buffer"), G_MAXINT, &copy->buffer) &&
           read_count(json_object_get(event, "launches"), G_MAXINT64 / 4, &copy->launches);
}

static bool read_copy(Reader *reader, const json_t *event) {
    const char *digest = json_string_value(json_object_get(event, "digest"));
    const char *xxh3 = json_string_value(json_object_get(event, "xxh3"));
    const char *after = json_string_value(json_object_get(event, "after"));
    Copy copy;
    if (!digest || strlen(digest) > 128 || (xxh3 && !is_xxh3(xxh3)) || !read_data(event, &copy))
        return false;
    g_autofree char *key =
        g_strdup_printf("%lld %lld", json_integer_value(json_object_get(event, "pid")),
                        json_integer_value(json_object_get(event, "thread")));
    Trace *thread = g_hash_table_lookup(reader->threads, key);
    if (!thread && g_hash_table_size(reader->threads) == MOST_COPYING_THREADS) {
        fall_short(reader, "more than %d threads copied data back", MOST_COPYING_THREADS);
        return true;
    }
    if (!thread)
        g_hash_table_insert(reader->threads, g_steal_pointer(&key), thread = trace_new());
    GPtrArray *copies = thread->copies, *kernels = reader->trace->kernels;
    if (copies->len > MOST_SINGLE_COPIES) {
        Copy *rest = copies->pdata[MOST_SINGLE_COPIES];
        if (rest->legacy_digest)
            chain_digest(&rest->digest, "xxh3+sha256:", xxh3 ? xxh3 : digest);
        chain_digest(rest->legacy_digest ? &rest->legacy_digest : &rest->digest, "", digest);
        rest->bytes += copy.bytes;
        return true;
    }
    /* A program that doesn't say so writes its events in order. */
    if (!json_object_get(event, "after") && kernels->len)
        after = ((Kernel *)kernels->pdata[kernels->len - 1])->name;
    if (!take_room(reader, after))
        return true;
    copy.digest = xxh3 ? g_strconcat(XXH3_PREFIX, xxh3, NULL) : g_strdup(digest);
    copy.legacy_digest = xxh3 ? g_strdup(digest) : NULL;
    copy.after = after ? stable_symbol(after) : NULL;
    g_ptr_array_add(copies, g_memdup2(&copy, sizeof copy));
    return true;
}

/* A buffer that the tracer read by itself, or a named array. NULL where the event is garbled. */
static Copy *read_buffer(const json_t *event) {
    const char *xxh3 = json_string_value(json_object_get(event, "xxh3"));
    const char *after = json_string_value(json_object_get(event, "after"));
    json_int_t parameter = json_integer_value(json_object_get(event, "parameter"));
    const char *name = json_string_value(json_object_get(event, "name"));
    Copy copy;
    if (!(after || name) || (xxh3 && !is_xxh3(xxh3)) || !read_data(event, &copy))
        return NULL;
    copy.parameter = (int)CLAMP(parameter, UNKNOWN, G_MAXINT16);
    copy.digest = xxh3 ? g_strconcat(XXH3_PREFIX, xxh3, NULL) : g_strdup("");
    copy.path = name ? text_excerpt(name, NAME_WIDTH) : NULL;
    copy.after = name ? g_strdup(copy.path) : stable_symbol(after);
    return g_memdup2(&copy, sizeof copy);
}

static bool read_memory(Reader *reader, const json_t *event) {
    Copy *copy = read_buffer(event);
    if (!copy)
        return false;
    if (take_room(reader, copy->after))
        g_ptr_array_add(reader->trace->memory, copy);
    else
        copy_free(copy);
    return true;
}

/* Past the limit, a change is followed no further. */
static bool read_step(Reader *reader, const json_t *event, StepKind kind) {
    Step step = {kind, read_buffer(event)};
    if (!step.data)
        return false;
    reader->step_bytes += ENTRY_BYTES + strlen(step.data->after);
    if (reader->step_bytes <= (size_t)MOST_TRACE_MIB << 20)
        g_ptr_array_add(reader->trace->steps, g_memdup2(&step, sizeof step));
    else
        copy_free(step.data);
    return true;
}

/* However garbled, an error event is an error. */
static void read_error(Reader *reader, const json_t *event) {
    const char *call = json_string_value(json_object_get(event, "call"));
    g_autofree char *name = text_excerpt(call ? call : "a call", NAME_WIDTH);
    gint64 code = UNKNOWN;
    read_count(json_object_get(event, "code"), G_MAXINT, &code);
    GPtrArray *errors = reader->trace->errors;
    EACH (const CallError, known, errors)
        if (known->code == code && (errors->len >= MOST_ERRORS || g_str_equal(known->call, name)))
            return;
    if (errors->len >= 2 * MOST_ERRORS)
        return;
    const json_t *stated = json_object_get(event, "after");
    const char *after = stated ? json_string_value(stated) : reader->last_kernel;
    CallError failure = {g_steal_pointer(&name), (int)code, after ? stable_symbol(after) : NULL};
    g_ptr_array_add(errors, g_memdup2(&failure, sizeof failure));
}

static void read_state(Reader *reader, const json_t *event) {
    const char *state = json_string_value(json_object_get(event, "state"));
    const char *reason = json_string_value(json_object_get(event, "reason"));
    if (!g_strcmp0(state, "begin"))
        reader->begins++;
    else if (!g_strcmp0(state, "end"))
        reader->ends++;
    else
        fall_short(reader, "%s", reason ? reason : "the tracer gave up");
}

/* Kinds of event that are not known are let be. */
static bool read_event(Reader *reader, const char *line) {
    json_auto_t *event = json_loads(line, 0, NULL);
    const char *kind = json_string_value(json_object_get(event, "event"));
    if (!g_strcmp0(kind, "kernel"))
        return read_kernel(reader, event);
    if (!g_strcmp0(kind, "result"))
        return read_copy(reader, event);
    if (!g_strcmp0(kind, "memory"))
        return read_memory(reader, event);
    static const char *const steps[] = {
        [STEP_UPLOAD] = "upload", [STEP_INPUT] = "input", [STEP_OUTPUT] = "output"};
    for (StepKind step = 0; step < G_N_ELEMENTS(steps); step++)
        if (!g_strcmp0(kind, steps[step]))
            return read_step(reader, event, step);
    reader->trace->watched |= !g_strcmp0(kind, "watch");
    if (!g_strcmp0(kind, "peak"))
        reader->trace->peak_gib =
            MAX(reader->trace->peak_gib,
                MIN(json_integer_value(json_object_get(event, "gib")), G_MAXINT));
    if (!g_strcmp0(kind, "error"))
        read_error(reader, event);
    else if (!g_strcmp0(kind, "trace"))
        read_state(reader, event);
    return kind;
}

static void read_lines(Reader *reader, FILE *stream) {
    g_autofree char *line = g_malloc(MOST_EVENT_BYTES);
    for (int number = 1; fgets(line, MOST_EVENT_BYTES, stream); number++) {
        bool too_long = strlen(line) == MOST_EVENT_BYTES - 1;
        if (too_long || number > MOST_TRACE_EVENTS) {
            fall_short(reader,
                       too_long ? "line %d of the trace is too long"
                                : "the trace was cut at event %d",
                       number);
            return;
        }
        const char *text = g_str_has_prefix(line, "\xef\xbb\xbf") ? line + 3 : line;
        bool blank = *text && !text[strspn(text, " \t\r\n")];
        if (!blank && !read_event(reader, text))
            fall_short(reader, "line %d of the trace is not an event", number);
    }
}

static int compare_durations(const void *a, const void *b) {
    gint64 left = ((const Duration *)a)->ns, right = ((const Duration *)b)->ns;
    return (left > right) - (left < right);
}

static void settle_median(G_GNUC_UNUSED void *key, void *value, G_GNUC_UNUSED void *data) {
    Tally *tally = value;
    g_array_sort(tally->durations, compare_durations);
    gint64 total = 0, passed = 0, lower = 0;
    EACH_VALUE (Duration, duration, tally->durations)
        total += duration->launches;
    EACH_VALUE (Duration, duration, tally->durations) {
        passed += duration->launches;
        if (!lower && passed * 2 >= total)
            lower = duration->ns;
        if (passed * 2 > total) {
            tally->kernel->median_ns = (lower + duration->ns) / 2;
            return;
        }
    }
}

/* Threads are numbered by chance, so they are put in the order of what they copied. */
static int compare_threads(const void *a, const void *b) {
    const GPtrArray *left = ((const Trace *)a)->copies, *right = ((const Trace *)b)->copies;
    if (left->len != right->len)
        return left->len > right->len ? -1 : 1;
    for (guint i = 0; i < left->len; i++) {
        const Copy *one = left->pdata[i], *other = right->pdata[i];
        if (one->bytes != other->bytes)
            return one->bytes < other->bytes ? -1 : 1;
        if (!g_str_equal(one->digest, other->digest))
            return strcmp(one->digest, other->digest);
    }
    return 0;
}

/* Moving a call of cudaFree must not reorder them. The sort is stable. */
static int compare_buffers(const void *a, const void *b) {
    gint64 left = (*(Copy *const *)a)->buffer, right = (*(Copy *const *)b)->buffer;
    return (left > right) - (left < right);
}

Trace *trace_read(FILE *stream, bool *began) {
    g_autoptr(GHashTable) tallies =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, tally_free);
    g_autoptr(GHashTable) threads =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)trace_free);
    Reader reader = {.trace = trace_new(), .tallies = tallies, .threads = threads};
    if (stream)
        read_lines(&reader, stream);
    if (reader.ends < reader.begins)
        fall_short(&reader, "the program ended before the tracer could finish");
    g_hash_table_foreach(tallies, settle_median, NULL);
    g_autoptr(GList) in_order = g_list_sort(g_hash_table_get_values(threads), compare_threads);
    for (GList *each = in_order; each; each = each->next) {
        gsize count = 0;
        g_autofree void **copies = g_ptr_array_steal(((Trace *)each->data)->copies, &count);
        for (gsize i = 0; i < count; i++)
            g_ptr_array_add(reader.trace->copies, copies[i]);
    }
    g_ptr_array_sort(reader.trace->memory, compare_buffers);
    *began = reader.begins > 0;
    return reader.trace;
}
