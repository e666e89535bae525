#include "execute/cmake/file_api.h"

#include "base/files.h"

#include <jansson.h>
#include <string.h>

#define API ".cmake/api/v1"

typedef struct {
    const char *source_root, *build_root;
    json_t *targets; /* by id */
} Model;

bool file_api_query(const char *build, GError **error) {
    g_autofree char *replies = g_build_filename(build, API "/reply", NULL);
    g_autofree char *query = g_build_filename(build, API "/query/codemodel-v2", NULL);
    g_autoptr(GBytes) empty = g_bytes_new_static("", 0);
    files_remove_tree(replies);
    return files_write(query, empty, false, error);
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static json_t *read_reply(const char *build, const char *name) {
    g_autofree char *path = g_build_filename(build, API "/reply", name, NULL);
    return json_load_file(path, 0, NULL);
}

static json_t *read_codemodel(const char *build) {
    g_autofree char *path = g_build_filename(build, API "/reply", NULL), *newest = NULL;
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (g_str_has_prefix(name, "index-") && g_strcmp0(name, newest) > 0) {
            g_free(newest);
            newest = g_strdup(name);
        }
    }
    json_auto_t *index = newest ? read_reply(build, newest) : NULL;
    const json_t *reply = json_object_get(json_object_get(index, "reply"), "codemodel-v2");
    return reply ? read_reply(build, text_at(reply, "jsonFile")) : NULL;
}

static bool is_of_type(const json_t *target, const char *type) {
    return g_str_equal(text_at(target, "type"), type);
}

static const json_t *dependency(const Model *model, const json_t *target, size_t index) {
    const json_t *item = json_array_get(json_object_get(target, "dependencies"), index);
    return json_object_get(model->targets, text_at(item, "id"));
}

static size_t dependency_count(const json_t *target) {
    return json_array_size(json_object_get(target, "dependencies"));
}

static bool has_source(const Model *model, const json_t *target, const char *source) {
    const json_t *sources = json_object_get(target, "sources");
    for (size_t i = 0; i < json_array_size(sources); i++) {
        g_autofree char *path = g_canonicalize_filename(text_at(json_array_get(sources, i), "path"),
                                                        model->source_root);
        if (g_str_equal(path, source))
            return true;
    }
    for (size_t i = 0; is_of_type(target, "EXECUTABLE") && i < dependency_count(target); i++)
        if (is_of_type(dependency(model, target, i), "OBJECT_LIBRARY") &&
            has_source(model, dependency(model, target, i), source))
            return true;
    return false;
}

static void add_needed(const Model *model, const json_t *target, GHashTable *needed) {
    if (target && g_hash_table_add(needed, (void *)target))
        for (size_t i = 0; i < dependency_count(target); i++)
            add_needed(model, dependency(model, target, i), needed);
}

static char *artifact(const Model *model, const json_t *target) {
    const json_t *first = json_array_get(json_object_get(target, "artifacts"), 0);
    return first ? g_canonicalize_filename(text_at(first, "path"), model->build_root) : NULL;
}

static char *build_folder(const Model *model, const json_t *target) {
    return g_canonicalize_filename(text_at(json_object_get(target, "paths"), "build"),
                                   model->build_root);
}

static CmakeTarget *describe(const Model *model, const json_t *chosen, const char *source) {
    CmakeTarget *result = g_new(CmakeTarget, 1);
    *result = (CmakeTarget){g_strdup(text_at(chosen, "name")), artifact(model, chosen),
                            build_folder(model, chosen), g_ptr_array_new_with_free_func(g_free),
                            g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    add_needed(model, chosen, needed);
    const char *id;
    json_t *target;
    json_object_foreach (model->targets, id, target) {
        if (g_hash_table_contains(needed, target))
            continue;
        g_autofree char *folder = build_folder(model, target);
        g_ptr_array_add(result->unrelated,
                        g_strdup_printf("%s/CMakeFiles/%s.dir", folder, text_at(target, "name")));
        char *made = artifact(model, target);
        if (made)
            g_ptr_array_add(result->unrelated, made);
        if (is_of_type(target, "EXECUTABLE") && has_source(model, target, source))
            g_ptr_array_add(result->rivals, g_strdup(text_at(target, "name")));
    }
    return result;
}

/* A test's target often has the program's source as one of several. */
static size_t rank(const json_t *target, const char *preferred) {
    return !g_strcmp0(text_at(target, "name"), preferred)
               ? 0
               : 1 + json_array_size(json_object_get(target, "sources"));
}

CmakeTarget *file_api_target(const char *build, const char *source, const char *preferred) {
    json_auto_t *codemodel = read_codemodel(build);
    json_auto_t *targets = json_object();
    const json_t *paths = json_object_get(codemodel, "paths"), *chosen = NULL;
    const json_t *listed =
        json_object_get(json_array_get(json_object_get(codemodel, "configurations"), 0), "targets");
    Model model = {text_at(paths, "source"), text_at(paths, "build"), targets};
    for (size_t i = 0; i < json_array_size(listed); i++)
        json_object_set_new(targets, text_at(json_array_get(listed, i), "id"),
                            read_reply(build, text_at(json_array_get(listed, i), "jsonFile")));
    const char *id;
    json_t *target;
    json_object_foreach (targets, id, target)
        if ((!preferred || is_of_type(target, "EXECUTABLE")) &&
            json_object_get(target, "artifacts") && has_source(&model, target, source) &&
            (!chosen || rank(target, preferred) < rank(chosen, preferred)))
            chosen = target;
    return chosen ? describe(&model, chosen, source) : NULL;
}

void cmake_target_free(CmakeTarget *target) {
    g_free(target->name);
    g_free(target->program);
    g_free(target->folder);
    g_ptr_array_unref(target->unrelated);
    g_ptr_array_unref(target->rivals);
    g_free(target);
}
