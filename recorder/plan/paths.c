#include "plan/paths.h"

#include "base/each.h"

#include <string.h>

static void note_parts(GHashTable *mentioned, const char *text, const char *separators) {
    for (size_t length; *(text += strspn(text, separators)); text += length) {
        length = strcspn(text, separators);
        char *part = g_strndup(text, length);
        const char *extension = strrchr(part, '.');
        if (extension && strpbrk(part, "%$*?")) /* it stands for any name of that kind */
            g_hash_table_add(mentioned, g_strdup(extension));
        g_hash_table_add(mentioned, part);
    }
}

void paths_note_mentions(Plan *plan, const char *text) {
    note_parts(plan->mentioned, text, "/\"'\n");
    note_parts(plan->mentioned, text, "/\"'\n\t =<>;|&(),");
}

void paths_note_program_mentions(Plan *plan) {
    EACH (Node, source, plan->program->sources) {
        EACH (Include, include, node_scan(source)->includes)
            note_parts(plan->mentioned, include->name, "/");
        EACH (char, literal, node_scan(source)->strings)
            if (strpbrk(literal, "./") || !strchr(literal, ' '))
                note_parts(plan->mentioned, literal, "/");
    }
}

static void append_name(GString *path, const Plan *plan, const Node *node) {
    bool mentioned = g_hash_table_contains(plan->mentioned, node->name);
    bool given_to_nvcc = plan->site.main && (node->folder || node_is_unit(node));
    if (!mentioned && node_is_within(tree_root(node->tree), node)) {
        g_string_append_c(path, '_');
        return;
    }
    for (const char *c = node->name; *c; c++) {
        if (!mentioned && given_to_nvcc && (strchr("$`\"\\,", *c) || g_ascii_iscntrl(*c)))
            g_string_append_printf(path, "_%02x", *c);
        else
            g_string_append_c(path, *c);
    }
}

static void append_path(GString *path, const Plan *plan, const Node *node, const Node *top) {
    if (node == top)
        return;
    append_path(path, plan, node->parent, top);
    if (path->len)
        g_string_append_c(path, '/');
    append_name(path, plan, node);
}

char *paths_from(const Plan *plan, const Node *node, const Node *folder) {
    GString *path = g_string_new(NULL);
    for (; !node_is_within(node, folder); folder = folder->parent)
        g_string_append(path, path->len ? "/.." : "..");
    append_path(path, plan, node, folder);
    return g_string_free(path->len ? path : g_string_append_c(path, '.'), FALSE);
}

char *paths_to(const Plan *plan, const Node *node) {
    g_autofree char *path = paths_from(plan, node, plan->site.folder);
    return g_strconcat(*path == '-' ? "./" : "", path, NULL);
}

char *paths_from_any(const Plan *plan, const char *path, const Node *folder) {
    const Node *known = tree_nearest(folder->tree, path);
    const char *rest = path + strlen(known->path);
    rest += *rest == '/';
    g_autofree char *start = paths_from(plan, known, folder);
    return *rest && known == folder ? g_strdup(rest) : g_build_filename(start, rest, NULL);
}

char *paths_to_any(const Plan *plan, const char *path) {
    g_autofree char *way = paths_from_any(plan, path, plan->site.folder);
    return g_strconcat(*way == '-' ? "./" : "", way, NULL);
}
