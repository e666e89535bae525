#include "lesson/tree.h"

#include "base/each.h"
#include "base/files.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct Tree {
    GHashTable *nodes; /* by path */
    Node *root, *repository;
    GHashTable *sources; /* a name, and the repository's Nodes that have it */
    GData *notes;
};

static void node_free(gpointer data) {
    Node *node = data;
    g_clear_pointer(&node->children, g_ptr_array_unref);
    g_clear_pointer(&node->content, g_bytes_unref);
    g_clear_pointer(&node->header, header_free);
    g_clear_pointer(&node->scan, scan_free);
    g_clear_pointer(&node->symbols, symbols_free);
    g_clear_pointer(&node->python, python_scan_free);
    g_free(node->hash);
    g_free(node->unreadable);
    g_free(node->path);
    g_free(node);
}

static Node *node_open(Tree *tree, Node *parent, const char *name) {
    g_autofree char *path = g_build_filename(parent ? parent->path : "/", name, NULL);
    Node *node = g_hash_table_lookup(tree->nodes, path);
    struct stat entry;
    if (node || lstat(path, &entry) != 0)
        return node;
    bool link = S_ISLNK(entry.st_mode);
    if ((link && stat(path, &entry) != 0) || !(S_ISDIR(entry.st_mode) || S_ISREG(entry.st_mode)))
        return NULL;
    node = g_new(Node, 1);
    *node = (Node){.tree = tree,
                   .parent = parent,
                   .name = strrchr(path, '/') + 1,
                   .folder = S_ISDIR(entry.st_mode),
                   .executable = entry.st_mode & S_IXUSR,
                   .link = link,
                   .behind_link = link || (parent && parent->behind_link),
                   .size = entry.st_size};
    node->path = g_steal_pointer(&path);
    g_hash_table_insert(tree->nodes, node->path, node);
    return node;
}

Node *node_find(Node *folder, const char *path) {
    if (!*path || g_path_is_absolute(path))
        return NULL;
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    Node *node = folder;
    for (char **name = names; node && *name; name++) {
        if (g_str_equal(*name, ".."))
            node = node->parent;
        else if (**name && !g_str_equal(*name, "."))
            node = node_open(node->tree, node, *name);
    }
    return node;
}

Node *node_find_file(Node *folder, const char *path) {
    Node *node = node_find(folder, path);
    return node && !node->folder ? node : NULL;
}

Tree *tree_new(const char *root) {
    Tree *tree = g_new0(Tree, 1);
    tree->nodes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, node_free);
    g_autofree char *path = g_strconcat(".", root, NULL);
    tree->root = node_find(node_open(tree, NULL, ""), path);
    return tree;
}

void tree_free(Tree *tree) {
    g_datalist_clear(&tree->notes);
    g_clear_pointer(&tree->sources, g_hash_table_unref);
    g_hash_table_unref(tree->nodes);
    g_free(tree);
}

Node *tree_root(const Tree *tree) {
    return tree->root;
}

GData **tree_notes(Tree *tree) {
    return &tree->notes;
}

Node *tree_find(Tree *tree, const char *path) {
    g_autofree char *relative = g_strconcat(".", path, NULL);
    return tree_holds(tree, path) ? node_find(node_open(tree, NULL, ""), relative) : NULL;
}

Node *tree_nearest(Tree *tree, const char *path) {
    Node *node = node_open(tree, NULL, ""), *next;
    g_auto(GStrv) names = g_strsplit(path + 1, "/", -1);
    for (char **name = names; *name && (next = node_find(node, *name)); name++)
        node = next;
    return node;
}

bool tree_holds(Tree *tree, const char *path) {
    return node_is_within(tree_nearest(tree, path), tree_repository(tree));
}

static Node *nearest_with(Node *folder, const char *marker) {
    for (; folder->parent && !g_str_equal(folder->path, g_get_home_dir()); folder = folder->parent)
        if (node_find(folder, marker))
            return folder;
    return NULL;
}

Node *tree_repository(Tree *tree) {
    /* An unpacked archive has no .git, but its licence marks the same folder. */
    static const char *const markers[] = {".git", "LICENSE", NULL};
    for (const char *const *marker = markers; *marker && !tree->repository; marker++)
        tree->repository = nearest_with(tree->root, *marker);
    if (!tree->repository)
        tree->repository = tree->root;
    return tree->repository;
}

static void index_sources(GHashTable *sources, Node *folder) {
    EACH (Node, node, node_children(folder)) {
        if (node->folder && !node->link)
            index_sources(sources, node);
        if (!node_is_source(node))
            continue;
        if (!g_hash_table_contains(sources, node->name))
            g_hash_table_insert(sources, (char *)node->name, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(sources, node->name), node);
    }
}

const GPtrArray *tree_files_named(Tree *tree, const char *name) {
    if (!tree->sources) {
        tree->sources =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
        index_sources(tree->sources, tree_repository(tree));
    }
    return g_hash_table_lookup(tree->sources, name);
}

static bool is_made_by_a_tool(Node *folder) {
    return *folder->name == '.' ||
           word_listed("evidence __pycache__ __MACOSX node_modules CMakeFiles", folder->name) ||
           node_find(folder, "CMakeCache.txt") || node_find(folder, "pyvenv.cfg") ||
           node_find(folder, "conda-meta");
}

/* A walk passes one link at most, and none that leads back up. */
static bool could_loop(const Node *folder) {
    if (!folder->link)
        return false;
    g_autofree char *target = realpath(folder->path, NULL);
    g_autofree char *inside = target ? g_build_filename(target, "/", NULL) : NULL;
    return folder->parent->behind_link || !inside || g_str_has_prefix(folder->path, inside);
}

static int compare_names(gconstpointer a, gconstpointer b) {
    return strcmp((*(Node *const *)a)->name, (*(Node *const *)b)->name);
}

const GPtrArray *node_children(Node *folder) {
    if (folder->children)
        return folder->children;
    folder->children = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder->path, 0, &error);
    if (!listing)
        folder->unreadable = g_strdup("it cannot be listed");
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        Node *node = files_is_staging_name(name) ? NULL : node_open(folder->tree, folder, name);
        if (node && !(node->folder && (is_made_by_a_tool(node) || could_loop(node))))
            g_ptr_array_add(folder->children, node);
    }
    g_ptr_array_sort(folder->children, compare_names);
    return folder->children;
}

static GBytes *read_raw(Node *file) {
    GBytes *raw = file->size <= LESSON_SIZE_LIMIT ? files_read(file->path, NULL) : NULL;
    const char *data = raw ? g_bytes_get_data(raw, NULL) : NULL;
    if (!raw)
        file->unreadable = file->size > LESSON_SIZE_LIMIT
                               ? g_strdup_printf("it is over %d MiB", LESSON_MIB_LIMIT)
                               : g_strdup("it cannot be read");
    else if (node_is_source(file) &&
             (g_str_has_prefix(data, "\xff\xfe") || g_str_has_prefix(data, "\xfe\xff")))
        file->unreadable = g_strdup("it is UTF-16, which nvcc cannot read; save it as UTF-8");
    return raw ? raw : g_bytes_new_static("", 0);
}

GBytes *node_content(Node *file) {
    if (file->content)
        return file->content;
    g_autoptr(GBytes) raw = read_raw(file);
    if (node_is_source(file)) {
        file->header = header_read(raw);
        file->content = g_bytes_ref(file->header->canonical);
    } else if (node_is_script(file) || g_str_equal(file->name, "lesson.json")) {
        file->content = text_normalized(raw);
    } else {
        file->content = g_steal_pointer(&raw);
    }
    return file->content;
}

const char *node_text(Node *file) {
    const char *text = g_bytes_get_data(node_content(file), NULL);
    return text ? text : "";
}

const char *node_hash(Node *file) {
    if (!file->hash)
        file->hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, node_content(file));
    return file->hash;
}

const Header *node_header(Node *source) {
    node_content(source);
    return source->header;
}

const Scan *node_scan(Node *source) {
    if (!source->scan)
        source->scan = scan_source(node_text(source));
    return source->scan;
}

const Symbols *node_symbols(Node *source) {
    if (!source->symbols)
        source->symbols = symbols_read(node_scan(source));
    return source->symbols;
}

bool node_has_extension(const Node *file, const char *extensions) {
    const char *dot = strrchr(file->name, '.');
    g_autofree char *extension = dot && !file->folder ? g_ascii_strdown(dot + 1, -1) : NULL;
    return extension && word_listed(extensions, extension);
}

bool node_is_unit(const Node *file) {
    return *file->name != '.' && node_has_extension(file, "cu c cc cpp cxx");
}

bool node_is_source(const Node *file) {
    return node_is_unit(file) || node_has_extension(file, "cuh h hh hpp hxx inl inc tpp");
}

bool node_is_script(const Node *file) {
    return node_has_extension(file, "sh bash mk") ||
           (!file->folder && word_listed("Makefile makefile GNUmakefile", file->name));
}

bool node_is_within(const Node *node, const Node *folder) {
    while (node && node != folder)
        node = node->parent;
    return node;
}

char *node_path_from(const Node *node, const Node *folder) {
    GString *path = g_string_new(NULL);
    for (; !node_is_within(node, folder); folder = folder->parent)
        g_string_append(path, "../");
    const char *rest = node->path + strlen(folder->path);
    g_string_append(path, rest + (*rest == '/'));
    if (g_str_has_suffix(path->str, "/"))
        g_string_truncate(path, path->len - 1);
    return g_string_free(path->len ? path : g_string_append_c(path, '.'), FALSE);
}

char *node_stem(const Node *file) {
    const char *dot = strrchr(file->name, '.');
    return dot ? g_strndup(file->name, (gsize)(dot - file->name)) : g_strdup(file->name);
}
