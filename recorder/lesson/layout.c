#include "lesson/draft.h"

#include "base/each.h"
#include "lesson/commands.h"

#include <string.h>

static void note_parts(GHashTable *spelt, const char *text, const char *separators) {
    for (size_t length; *(text += strspn(text, separators)); text += length) {
        length = strcspn(text, separators);
        char *part = g_strndup(text, length);
        const char *extension = strrchr(part, '.');
        if (extension && strpbrk(part, "%$*?")) /* it stands for any name of that kind */
            g_hash_table_add(spelt, g_strdup(extension));
        g_hash_table_add(spelt, part);
    }
}

void draft_note_spelling(Draft *draft, const char *text) {
    note_parts(draft->spelt, text, "/\"'\n");
    note_parts(draft->spelt, text, "/\"'\n\t =<>;|&(),");
}

void draft_note_program_spelling(Draft *draft) {
    EACH (Node, source, draft->program->sources) {
        EACH (Include, include, node_scan(source)->includes)
            note_parts(draft->spelt, include->name, "/");
        EACH (char, literal, node_scan(source)->strings)
            if (strpbrk(literal, "./") || !strchr(literal, ' '))
                note_parts(draft->spelt, literal, "/");
    }
}

static void append_name(GString *path, const Draft *draft, const Node *node) {
    bool spelt = g_hash_table_contains(draft->spelt, node->name);
    bool given_to_nvcc = draft->main && (node->folder || node_is_unit(node));
    if (!spelt && node_is_within(tree_root(node->tree), node)) {
        g_string_append_c(path, '_');
        return;
    }
    for (const char *c = node->name; *c; c++) {
        if (!spelt && given_to_nvcc && (strchr("$`\"\\,", *c) || g_ascii_iscntrl(*c)))
            g_string_append_printf(path, "_%02x", *c);
        else
            g_string_append_c(path, *c);
    }
}

static void append_path(GString *path, const Draft *draft, const Node *node, const Node *top) {
    if (node == top)
        return;
    append_path(path, draft, node->parent, top);
    if (path->len)
        g_string_append_c(path, '/');
    append_name(path, draft, node);
}

static char *path_from(const Draft *draft, const Node *node, const Node *folder) {
    GString *path = g_string_new(NULL);
    for (; !node_is_within(node, folder); folder = folder->parent)
        g_string_append(path, path->len ? "/.." : "..");
    append_path(path, draft, node, folder);
    return g_string_free(path->len ? path : g_string_append_c(path, '.'), FALSE);
}

char *draft_path_to(const Draft *draft, const Node *node) {
    g_autofree char *path = path_from(draft, node, draft->folder);
    return g_strconcat(*path == '-' ? "./" : "", path, NULL);
}

static bool check_size(Draft *draft) {
    gint64 total = 0;
    const Node *largest = NULL;
    EACH (Node, input, draft->inputs) {
        total += input->size;
        if (!largest || input->size > largest->size)
            largest = input;
    }
    if (draft->inputs->len > LESSON_FILE_LIMIT)
        return draft_refuse(draft, "it has over %d files, the limit for a lesson",
                            LESSON_FILE_LIMIT);
    if (largest && total > LESSON_SIZE_LIMIT)
        return draft_refuse(draft,
                            "its files are over %d MiB, the limit for a lesson; the largest is %s. "
                            "Keep large data outside the course, and name it by its absolute path",
                            LESSON_MIB_LIMIT, largest->name);
    return true;
}

static SourceFile *source_file_of(Draft *draft, Node *input, const Node *top) {
    g_autofree char *path = path_from(draft, input, top);
    GBytes *content = node_content(input);
    if (input->unreadable || !g_utf8_validate(path, -1, NULL)) {
        g_autofree char *shown = node_path_from(input, draft->folder);
        draft_refuse(draft, "%s: %s", shown,
                     input->unreadable ? input->unreadable : "its path is not UTF-8; rename it");
        return NULL;
    }
    /* Some file systems call every file executable, which must not change an identity. */
    bool runnable = g_str_has_prefix(node_text(input), "#!") ||
                    g_str_has_prefix(node_text(input), "\177ELF") ||
                    node_has_extension(input, "sh") || g_str_has_suffix(draft->run[0], input->name);
    SourceFile *file = g_new(SourceFile, 1);
    *file = (SourceFile){.path = g_steal_pointer(&path),
                         .hash = g_strdup(node_hash(input)),
                         .executable = input->executable && runnable,
                         .content = g_bytes_ref(content)};
    if (input->header) {
        file->stamp_after_line = input->header->stamp_after_line;
        file->stamp_lines = input->header->stamp_lines;
    }
    return file;
}

static int compare_paths(gconstpointer a, gconstpointer b) {
    return strcmp((*(SourceFile *const *)a)->path, (*(SourceFile *const *)b)->path);
}

/* Each field ends with its NUL, and each list starts with its length, so none can be confused. */
static void hash_fields(GChecksum *hash, const char *label, char *const *fields) {
    g_autofree char *start = g_strdup_printf("%s %u", label, g_strv_length((char **)fields));
    g_checksum_update(hash, (const guchar *)start, (gssize)strlen(start) + 1);
    for (; *fields; fields++)
        g_checksum_update(hash, (const guchar *)*fields, (gssize)strlen(*fields) + 1);
}

static char *identity_of(const Recipe *recipe) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    hash_fields(hash, "folder", (char *[]){recipe->folder, NULL});
    EACH (char *, command, recipe->build)
        hash_fields(hash, "build", command);
    hash_fields(hash, "run", recipe->run);
    EACH (SourceFile, file, recipe->files)
        hash_fields(hash, file->executable ? "program" : "file",
                    (char *[]){file->path, file->hash, NULL});
    return g_strdup(g_checksum_get_string(hash));
}

static bool needs_nvcc(const Draft *draft) {
    g_autoptr(GPtrArray) words = commands_words(draft->build);
    EACH (char, word, words)
        if (is_nvcc(word))
            return true;
    EACH (Node, input, draft->inputs)
        if (draft->opaque && node_has_extension(input, "cu"))
            return true;
    return false;
}

Recipe *draft_recipe(Draft *draft) {
    if (!check_size(draft))
        return NULL;
    const Node *top = tree_root(draft->folder->tree);
    EACH (Node, input, draft->inputs)
        while (!node_is_within(input, top))
            top = top->parent;

    g_autoptr(Recipe) recipe = recipe_new();
    EACH (Node, input, draft->inputs) {
        SourceFile *file = source_file_of(draft, input, top);
        if (!file)
            return NULL;
        g_ptr_array_add(recipe->files, file);
    }
    g_ptr_array_sort(recipe->files, compare_paths);
    EACH (char *, command, draft->build)
        g_ptr_array_add(recipe->build, g_strdupv(command));
    recipe->folder = path_from(draft, draft->folder, top);
    recipe->run = g_strdupv(draft->run);
    recipe->cuda = needs_nvcc(draft);
    recipe->identity = identity_of(recipe);
    return g_steal_pointer(&recipe);
}
