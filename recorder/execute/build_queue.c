/* builder_build_all: many builds at once, each only once. */
#include "execute/builder.h"

#include "base/each.h"
#include "execute/cache.h"
#include "execute/cmake/workspace.h"

typedef struct Task {
    const Builder *builder;
    const Recipe *recipe;
    Product *product;
    const Product *twin;
    struct Task *next; /* follows on the same thread, since it shares a build or a workspace */
    GError *error;
} Task;

static void run_tasks(void *first, void *finished) {
    for (Task *task = first, *next; task; task = next) {
        bool built = builder_build_like(task->builder, task->recipe, task->twin, task->product,
                                        &task->error);
        next = built ? task->next : NULL;
        g_async_queue_push(finished, task);
    }
}

static bool are_twins(const Recipe *a, const Recipe *b) {
    if (!g_str_equal(a->folder, b->folder) || !recipes_have_same_files(a, b))
        return false;
    g_autofree char *one = commands_text(a->build), *other = commands_text(b->build);
    return g_str_equal(one, other) && !a->cmake == !b->cmake &&
           (!a->cmake || cmake_recipes_equal(a->cmake, b->cmake));
}

/* Returns whether the task is the first of its queue. `lasts` has the last of each queue. */
static bool enqueue(Task *task, Task *tasks, GHashTable *lasts) {
    const Recipe *recipe = task->recipe;
    Task *last = NULL;
    for (Task *other = tasks; other < task && !task->twin; other++)
        if (other->recipe && are_twins(other->recipe, recipe))
            task->twin = (last = other)->product;
    if (builder_uses_cmake(task->builder, recipe)) {
        char *key = cmake_workspace_key(task->builder, recipe);
        g_autofree char *workspace = cache_entry(task->builder->cache, key);
        cache_touch(workspace); /* a program may hold its path */
        last = g_hash_table_lookup(lasts, key);
        g_hash_table_insert(lasts, key, task);
    }
    while (last && last->next)
        last = last->next;
    if (last)
        last->next = task;
    return !last;
}

bool builder_build_all(const Builder *builder, Recipe *const *recipes, Product *products,
                       guint count, void (*progress)(guint done, guint count), GError **error) {
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    g_autoptr(GHashTable) lasts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    g_autofree Task *tasks = g_new0(Task, count);
    guint started = 0;
    for (guint i = 0; i < count; i++) {
        tasks[i] = (Task){builder, recipes[i], .product = &products[i]};
        if (recipes[i] && !recipes[i]->build->len && !recipes[i]->python)
            run_tasks(&tasks[i], finished);
        else if (recipes[i] && enqueue(&tasks[i], tasks, lasts))
            g_ptr_array_add(firsts, &tasks[i]);
        started += recipes[i] != NULL;
    }
    GThreadPool *pool =
        g_thread_pool_new(run_tasks, finished, (int)g_get_num_processors(), FALSE, NULL);
    EACH (Task, first, firsts)
        g_thread_pool_push(pool, first, NULL);
    const Task *failed = NULL;
    for (guint done = 0; done < started && !failed; done++) {
        progress(done, started);
        const Task *task = g_async_queue_pop(finished);
        failed = task->error ? task : NULL;
    }
    g_thread_pool_free(pool, TRUE, TRUE);
    if (failed)
        g_propagate_error(error, g_error_copy(failed->error));
    for (guint i = 0; i < count; i++)
        g_clear_error(&tasks[i].error);
    return !failed;
}
