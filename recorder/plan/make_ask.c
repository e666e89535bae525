#include "plan/make_ask.h"

#include "base/each.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "plan/commands.h"

#include <stdlib.h>
#include <string.h>

enum { ASK_SECONDS = 20, ANSWER_BYTES = 64 << 20, LARGEST_DATA_FILE = 256 << 10 };

/* A dry run follows a call of make only if it is written $(MAKE), and only if that says where. */
static char *with_calls_shown(Node *makefile) {
    static GRegex *call;
    text_regex(&call, "(?m)^(\\t@?(?:cd \\S+ *(?:&&|;) *)?)make(?=( [^;&|`\\n\\\\]*)?$)");
    g_autofree char *calls =
        g_regex_replace(call, node_text(makefile), -1, 0, "\\1$(MAKE)", 0, NULL);
    GString *text = g_string_new(calls);
    g_string_replace(text, "--no-print-directory", "-w", 0);
    return g_string_free(text, FALSE);
}

/* What a build by hand has left stays behind, and of a large file only the name is needed. */
static bool copy_node(Node *node, const char *path, GError **error) {
    if (node->folder) {
        EACH (Node, child, node_children(node)) {
            g_autofree char *inner = g_build_filename(path, child->name, NULL);
            if (!node_has_extension(child, "o d") && !copy_node(child, inner, error))
                return false;
        }
        return files_make_folder(path, error);
    }
    g_autofree char *text = node_is_script(node) ? with_calls_shown(node) : NULL;
    g_autoptr(GBytes) content = text                              ? g_bytes_new(text, strlen(text))
                                : node->size <= LARGEST_DATA_FILE ? g_bytes_ref(node_content(node))
                                                                  : g_bytes_new("", 0);
    return files_write(path, content, node->executable, error);
}

/* The repository's copy, with enough of a .git for `git rev-parse --show-toplevel`, and beside it a
 * toolkit that only has a name and a release. */
static const char *scratch_of(Tree *tree, GError **error) {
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
    const char *known = g_datalist_get_data(tree_notes(tree), "make");
    if (known)
        return known;
    g_autofree char *temporary = realpath(g_get_tmp_dir(), NULL);
    /* make splits a path at spaces, and its commands go through a shell. */
    bool plain = temporary && g_regex_match_simple("^[\\w/.-]+\\z", temporary, G_REGEX_RAW, 0);
    g_autoptr(TempFolder) scratch = temp_folder_new(plain ? temporary : "/tmp", error);
    for (size_t i = 0; scratch && i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(scratch, files[i][0], NULL);
        g_autoptr(GBytes) text = g_bytes_new_static(files[i][1], strlen(files[i][1]));
        if (!files_write(path, text, *files[i][1] == '#', error))
            return NULL;
    }
    g_autofree char *top = g_build_filename(scratch, "course", NULL);
    if (!scratch || !copy_node(tree_repository(tree), top, error))
        return NULL;
    g_datalist_set_data_full(tree_notes(tree), "make", scratch, (GDestroyNotify)temp_folder_free);
    return g_steal_pointer(&scratch);
}

static MakeAnswer *unasked(Node *makefile, const char *why) {
    MakeAnswer *answer = make_answer_read("", makefile->parent, "/");
    answer->complaint = g_strdup(why);
    answer->unasked = true;
    return answer;
}

static MakeAnswer *run_make(Node *makefile, char *const *arguments) {
    g_autoptr(GError) error = NULL;
    const char *scratch = scratch_of(makefile->tree, &error);
    if (!scratch)
        return unasked(makefile, error->message);
    size_t above = strlen(tree_repository(makefile->tree)->path);
    g_autofree char *top = g_build_filename(scratch, "course", NULL);
    g_autofree char *folder = g_build_filename(top, makefile->parent->path + above, NULL);
    g_autoptr(GString) variables = g_string_new(
        "LC_ALL=C CUDA_HOME=@/cuda CUDA_PATH=@/cuda PATH=@/cuda/bin:/usr/local/bin:/usr/bin:/bin");
    g_string_replace(variables, "@", scratch, 0);
    g_auto(GStrv) environment = g_strsplit(variables->str, " ", -1);
    /* With something to print, each make of a recursion names its folder before its files. */
    char *call[] = {"make", "-nBkw", "--trace", "--debug=v", "--eval=$(info )", NULL};
    g_auto(GStrv) argv = command_joined(call, arguments);
    Process process = {(const char *const *)argv, folder, (const char *const *)environment,
                       ASK_SECONDS, .output_limit = ANSWER_BYTES};
    g_auto(Outcome) outcome = {0};
    return !process_run(&process, &outcome, &error) ? unasked(makefile, error->message)
           : outcome.ending == ENDING_UNSTARTED     ? unasked(makefile, "make is not installed")
           : outcome.ending != ENDING_EXITED
               ? unasked(makefile, "`make -n` gave no answer in time")
               : make_answer_read(outcome_text(&outcome), makefile->parent, top);
}

const MakeAnswer *make_ask(Node *makefile, char *const *arguments) {
    g_autofree char *typed = text_command((const char *const *)arguments);
    g_autofree char *question = g_strjoin("\n", makefile->path, typed, NULL);
    GData **notes = tree_notes(makefile->tree);
    if (!g_datalist_get_data(notes, question))
        g_datalist_set_data_full(notes, question, run_make(makefile, arguments),
                                 (GDestroyNotify)make_answer_free);
    return g_datalist_get_data(notes, question);
}
