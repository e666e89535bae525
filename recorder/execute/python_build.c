#include "execute/python_build.h"

#include "base/files.h"
#include "base/text.h"
#include "execute/cache.h"
#include "execute/scratch.h"

char *absent_packages_reason(const char *names) {
    return g_strdup_printf("it imports %s, which neither the course nor this Python has", names);
}

static char *lacking_imports(const Recipe *recipe, const Inventory *inventory) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (char **name = recipe->imports; name && *name; name++)
        if (g_strv_contains((const char *const *)inventory->absent, *name))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", *name);
    return names->len ? absent_packages_reason(names->str) : NULL;
}

static bool take_inventory(const Builder *builder, const Recipe *recipe, Product *product,
                           GError **error) {
    g_autofree char *builds = cache_entry(builder->cache, NULL);
    g_autoptr(TempFolder) sources = builder->runs_nothing ? temp_folder_new(builds, error) : NULL;
    if ((builder->runs_nothing && (!sources || !recipe_lay_out(recipe, sources, error))) ||
        !python_take_inventory(builder->python, recipe, sources, &product->inventory, error))
        return false;
    g_autofree char *versions = g_strjoinv("\n", product->inventory.versions);
    g_autofree char *inputs = g_strconcat(product->key, versions, NULL);
    g_free(product->key);
    product->key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, inputs, -1);
    return true;
}

bool python_check(const Builder *builder, const Recipe *recipe, Product *product, GError **error) {
    if (builder->python && !take_inventory(builder, recipe, product, error))
        return false;
    product->status = product->inventory.error ? STATUS_BUILD_FAILED : STATUS_SKIPPED;
    if (!builder->python)
        product->reason = g_strdup("it needs python3, which this machine lacks");
    else if (builder->runs_nothing && inventory_is_of_old_python(&product->inventory))
        product->reason = g_strdup("checking it needs Python 3.10 or later");
    else if (product->inventory.error)
        product->reason = text_line(product->inventory.error);
    else if (builder->host && recipe->cuda)
        product->reason = g_strdup("it needs a GPU: the host back end builds no code for Python");
    else if (!(product->reason = lacking_imports(recipe, &product->inventory)))
        product->status = STATUS_BUILT;
    if (product->status != STATUS_BUILT)
        g_clear_pointer(&product->build, build_free);
    return true;
}
