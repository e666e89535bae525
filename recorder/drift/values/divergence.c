#include "drift/values/divergence.h"

#include "base/each.h"
#include "drift/values/slots.h"

/* From this launch on, a buffer differs for this reason, or with `differs` false, no longer does.
 */
typedef struct {
    gint64 buffer, launch;
    bool differs;
    Origin origin;
} Change;

struct Divergence {
    GPtrArray *changes;  /* Change, in the order of launches */
    GHashTable *latest;  /* a buffer's number -> its latest Change */
    const Origin *first; /* of all */
    bool ignore_rounding;
    SizeFinder *find_size;
    void *context;
};

void divergence_free(Divergence *divergence) {
    g_hash_table_unref(divergence->latest);
    g_ptr_array_unref(divergence->changes);
    g_free(divergence);
}

static const Change *difference_in(const Divergence *divergence, const Copy *data) {
    const Change *change = g_hash_table_lookup(divergence->latest, &data->buffer);
    return change && change->differs ? change : NULL;
}

/* The steps of one launch. */
typedef struct {
    Step **steps;
    guint count;
} Launch;

static Launch next_launch(const Trace *trace, guint *at) {
    Launch launch = {(Step **)trace->steps->pdata + *at, 0};
    for (;
         *at < trace->steps->len && (!launch.count || launch.steps[launch.count]->data->launches ==
                                                          launch.steps[0]->data->launches);
         ++*at)
        launch.count++;
    return launch;
}

/* The `ordinal`th step of a launch that is an upload, or that is none. */
static const Step *step_at(const Launch *launch, bool upload, guint ordinal) {
    for (guint i = 0; i < launch->count; i++)
        if ((launch->steps[i]->kind == STEP_UPLOAD) == upload && !ordinal--)
            return launch->steps[i];
    return NULL;
}

/* A kernel may have been renamed. It is the same launch if it is given as many buffers. */
static bool are_in_step(const Launch *old, const Launch *new) {
    for (guint i = 0;; i++) {
        const Step *a = step_at(old, false, i), *b = step_at(new, false, i);
        if (!a || !b)
            return !a && !b && i > 0;
    }
}

/* The gravest difference that a launch is given; of equals, the first. */
static const Origin *inherited(const Divergence *divergence, const Launch *launch) {
    const Change *gravest = NULL;
    for (guint i = 0; i < launch->count; i++) {
        const Change *change = difference_in(divergence, launch->steps[i]->data);
        if (change &&
            (!gravest || size_weight(change->origin.size) > size_weight(gravest->origin.size)))
            gravest = change;
    }
    return gravest ? &gravest->origin : NULL;
}

/* `from` is where a difference comes from, if it is not this step's own. */
static void compare_step(Divergence *divergence, const Step *old, const Step *new,
                         const Origin *from) {
    const Copy *data = new->data;
    if (!*old->data->digest || !*data->digest)
        return;
    Change change = {.buffer = data->buffer,
                     .launch = data->launches,
                     .differs = !copies_equal(old->data, data)};
    Size size = change.differs ? divergence->find_size(old->data, data, divergence->context)
                               : SIZE_ROUNDING;
    change.differs &= size != SIZE_ROUNDING || !divergence->ignore_rounding;
    if (!change.differs && !difference_in(divergence, data))
        return;
    bool upload = new->kind == STEP_UPLOAD;
    change.origin = from ? *from
                         : (Origin){.began_in = upload ? NULL : data->after,
                                    .inputs_differ = upload,
                                    .size = size};
    if (change.origin.size == SIZE_ROUNDING && size == SIZE_LARGE && !change.origin.grew_in &&
        !upload)
        change.origin.grew_in = data->after;
    if (size != SIZE_LARGE)
        change.origin.grew_in = NULL;
    change.origin.size = size;
    Change *kept = g_memdup2(&change, sizeof change);
    g_ptr_array_add(divergence->changes, kept);
    g_hash_table_replace(divergence->latest, &kept->buffer, kept);
    if (kept->differs && !divergence->first)
        divergence->first = &kept->origin;
}

static void compare_launch(Divergence *divergence, const Launch *old, const Launch *new) {
    const Step *a, *b;
    /* The host may have computed what it uploads from an earlier result. */
    for (guint i = 0; (a = step_at(old, true, i)) && (b = step_at(new, true, i)); i++) {
        const Change *own = difference_in(divergence, b->data);
        compare_step(divergence, a, b, own ? &own->origin : divergence->first);
    }
    const Origin *from = inherited(divergence, new);
    for (guint i = 0; (a = step_at(old, false, i)) && (b = step_at(new, false, i)); i++)
        compare_step(divergence, a, b, from);
}

Divergence *divergence_trace(const Trace *old, const Trace *new, bool ignore_rounding,
                             SizeFinder *find_size, void *context) {
    Divergence *divergence = g_new(Divergence, 1);
    *divergence = (Divergence){.changes = g_ptr_array_new_with_free_func(g_free),
                               .latest = g_hash_table_new(g_int64_hash, g_int64_equal),
                               .ignore_rounding = ignore_rounding,
                               .find_size = find_size,
                               .context = context};
    for (guint a = 0, b = 0; a < old->steps->len && b < new->steps->len;) {
        Launch before = next_launch(old, &a), after = next_launch(new, &b);
        if (!are_in_step(&before, &after))
            break;
        compare_launch(divergence, &before, &after);
    }
    return divergence;
}

const Origin *divergence_origin(const Divergence *divergence, const Copy *copy) {
    const Change *last = NULL;
    EACH (const Change, change, divergence->changes)
        if (copy && change->buffer == copy->buffer && change->launch <= copy->launches)
            last = change;
    if (last && last->differs)
        return &last->origin;
    /* It was made by a copy on the device, or after the two runs parted. */
    const Change *earliest = divergence->changes->len ? divergence->changes->pdata[0] : NULL;
    return earliest && (!copy || earliest->launch <= copy->launches) ? divergence->first : NULL;
}
