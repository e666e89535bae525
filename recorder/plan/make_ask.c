#include "plan/make_ask.h"

#include "base/each.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { ASK_SECONDS = 20, ANSWER_BYTES = 64 << 20, LARGEST_DATA_FILE = 256 << 10 };

typedef struct {
    TempFolder *scratch;
    char *top; /* the repository's copy */
    GStrv environment;
    GHashTable *copied;  /* Node: files, and folders that were copied whole */
    GHashTable *answers; /* by question */
} Copy;

static void copy_free(void *data) {
    Copy *copy = data;
    g_clear_pointer(&copy->scratch, temp_folder_free);
    g_free(copy->top);
    g_strfreev(copy->environment);
    g_hash_table_unref(copy->copied);
    g_hash_table_unref(copy->answers);
    g_free(copy);
}

/* Beside the repository's copy lies a toolkit that only has a name and a release. The copy has
 * enough of a .git for `git rev-parse --show-toplevel`. */
static bool furnish(Copy *copy, GError **error) {
    static const char *const files[][2] = {
        {"cuda/bin/nvcc", "#!/bin/sh\ncase $* in --version | -V)\n"
                          "echo 'Cuda compilation tools, release 13.0, V13.0.0' ;; esac\n"},
        {"cuda/bin/nvidia-smi", "#!/bin/sh\nexit 1\n"},
        {"cuda/bin/__nvcc_device_query", "#!/bin/sh\nexit 1\n"},
        {"cuda/include/cuda.h", ""},
        {"cuda/lib64/libcudart.so", ""},
        {"course/.git/HEAD", "ref: refs/heads/main\n"},
        {"course/.git/objects/.keep", ""},
        {"course/.git/refs/.keep", ""}};
    g_autofree char *temporary = realpath(g_get_tmp_dir(), NULL);
    /* make splits a path at spaces, and its commands go through a shell. */
    bool plain = temporary && g_regex_match_simple("^[\\w/.-]+\\z", temporary, G_REGEX_RAW, 0);
    if (!(copy->scratch = temp_folder_new(plain ? temporary : "/tmp", error)))
        return false;
    copy->top = g_build_filename(copy->scratch, "course", NULL);
    g_autoptr(GString) variables = g_string_new(
        "LC_ALL=C CUDA_HOME=@/cuda CUDA_PATH=@/cuda PATH=@/cuda/bin:/usr/local/bin:/usr/bin:/bin");
    g_string_replace(variables, "@", copy->scratch, 0);
    copy->environment = g_strsplit(variables->str, " ", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(copy->scratch, files[i][0], NULL);
        g_autoptr(GBytes) text = g_bytes_new_static(files[i][1], strlen(files[i][1]));
        if (!files_write(path, text, *files[i][1] == '#', error))
            return false;
    }
    return true;
}

static char *path_in_copy(const Copy *copy, Tree *tree, const char *path) {
    return g_build_filename(copy->top, path + strlen(tree_repository(tree)->path), NULL);
}

static bool is_for_make(const Node *file) {
    return node_is_script(file) || strcasestr(file->name, "make") ||
           node_has_extension(file, "mak");
}

/* What a build by hand has left stays behind, and of a large file only the name is needed. */
static bool copy_node(Copy *copy, Node *node, GError **error) {
    if (node_has_extension(node, "o d") || !g_hash_table_add(copy->copied, node))
        return true;
    g_autofree char *path = path_in_copy(copy, node->tree, node->path);
    if (node->folder) {
        EACH (Node, child, node_children(node))
            if (!copy_node(copy, child, error))
                return false;
        return files_make_folder(path, error);
    }
    g_autoptr(GBytes) content = is_for_make(node) ? text_normalized(node_content(node))
                                : node->size <= LARGEST_DATA_FILE ? g_bytes_ref(node_content(node))
                                                                  : g_bytes_new_static("", 0);
    return files_write(path, content, node->executable, error);
}

static void read_makefiles(Node *folder, GString *text) {
    EACH (Node, file, node_children(folder))
        if (!file->folder && is_for_make(file))
            g_string_append(text, node_text(file));
}

/* The Makefile's folder, the files above it, and those folders above that a makefile names. */
static bool copy_surroundings(Copy *copy, Node *folder, GError **error) {
    const Node *repository = tree_repository(folder->tree);
    g_autoptr(GString) text = g_string_new(NULL);
    read_makefiles(folder, text);
    for (Node *above = folder; above != repository;) {
        above = above->parent;
        read_makefiles(above, text);
        for (int pass = 0; pass < 2; pass++) {
            EACH (Node, child, node_children(above)) {
                if (child->folder && !strstr(text->str, child->name))
                    continue;
                if (child->folder && !pass)
                    read_makefiles(child, text);
                if (!copy_node(copy, child, error))
                    return false;
            }
        }
    }
    return copy_node(copy, folder, error);
}

static MakeAnswer *run_make(Copy *copy, Node *makefile, char *const *arguments,
                            const char *stand_in) {
    Tree *tree = makefile->tree;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "make", "--dry-run", "--always-make", "--keep-going", "--trace",
                            "--print-directory", "--print-data-base", NULL);
    if (stand_in)
        g_strv_builder_add(words, "--eval=.DEFAULT: ; @true");
    g_strv_builder_addv(words, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autoptr(GError) error = NULL;
    g_auto(Outcome) outcome = {0};
    if ((!copy->scratch && !furnish(copy, &error)) ||
        !copy_surroundings(copy, makefile->parent, &error))
        return make_answer_unasked(error->message);

    g_autofree char *folder = path_in_copy(copy, tree, makefile->parent->path);
    g_autofree char *pretended = stand_in ? path_in_copy(copy, tree, stand_in) : NULL;
    if (pretended)
        g_file_set_contents(pretended, "", 0, NULL);
    Process process = {(const char *const *)argv, folder, (const char *const *)copy->environment,
                       ASK_SECONDS, .output_limit = ANSWER_BYTES};
    MakeAnswer *answer =
        !process_run(&process, &outcome, &error) ? make_answer_unasked(error->message)
        : outcome.ending == ENDING_UNSTARTED     ? make_answer_unasked("make is not installed")
        : outcome.ending != ENDING_EXITED
            ? make_answer_unasked("`make -n` gave no answer in time")
            : make_answer_read(outcome_text(&outcome), makefile->parent,
                               &(MakePlace){tree_repository(tree)->path, copy->top,
                                            (const char *const *)copy->environment});
    if (pretended)
        files_remove_tree(pretended);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (!node_find(makefile->parent, name))
            g_hash_table_add(answer->unseen, g_strdup(name));
    return answer;
}

const MakeAnswer *make_ask(Node *makefile, char *const *arguments, const char *stand_in) {
    GData **notes = tree_notes(makefile->tree);
    Copy *copy = g_datalist_get_data(notes, "make");
    if (!copy) {
        copy = g_new0(Copy, 1);
        copy->copied = g_hash_table_new(NULL, NULL);
        copy->answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                              (GDestroyNotify)make_answer_free);
        g_datalist_set_data_full(notes, "make", copy, copy_free);
    }
    g_autofree char *typed = text_command((const char *const *)arguments);
    g_autofree char *question = g_strjoin("\n", makefile->path, typed, stand_in, NULL);
    MakeAnswer *answer = g_hash_table_lookup(copy->answers, question);
    if (!answer) {
        answer = run_make(copy, makefile, arguments, stand_in);
        g_hash_table_insert(copy->answers, g_steal_pointer(&question), answer);
    }
    return answer;
}
