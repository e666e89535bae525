#include "execute/symbols.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* "__nv_static_22__HASH_4_a_cu__Z1fi__Z1sPi" is "_Z1sPi": the number counts the module's id. */
static const char *skip_static_prefix(const char *name) {
    static const char prefix[] = "__nv_static_";
    if (!g_str_has_prefix(name, prefix))
        return name;
    char *end = NULL;
    size_t length = strtoul(name + strlen(prefix), &end, 10);
    return length < strlen(end) && length + 2 < strlen(end) ? end + length + 2 : name;
}

char *stable_symbol(const char *mangled) {
    GString *stable = g_string_new(NULL);
    for (const char *at = skip_static_prefix(mangled); *at;) {
        char *part = (char *)at;
        size_t length = g_ascii_isdigit(*at) ? strtoul(at, &part, 10) : 0;
        if (length && length <= strlen(part) &&
            (g_str_has_prefix(part, "_GLOBAL__N_") || g_str_has_prefix(part, "_INTERNAL_"))) {
            g_string_append(stable, "12_GLOBAL__N_1");
            at = part + length;
        } else {
            g_string_append_c(stable, *at++);
        }
    }
    return g_string_free(stable, FALSE);
}
