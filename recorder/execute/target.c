#include "execute/target.h"

#include "base/each.h"
#include "model/recipe.h"

#include <stdlib.h>
#include <string.h>

/* What a command's target options ask for, taken together. */
typedef struct {
    bool pinned, native;
    int first, unsupported; /* 0 for none */
    bool runs, runs_natively;
} Request;

int target_of_capability(const char *capability) {
    return capability ? (int)(g_ascii_strtod(capability, NULL) * 10 + 0.5) : 0;
}

static bool is_supported(const Targeting *targeting, int target) {
    EACH_VALUE (int, known, targeting->supported)
        if (*known == target)
            return true;
    return false;
}

/* The value of a target option at `word`, or NULL. `*words` is how many words it takes. */
static const char *target_option(char **word, int *words, bool *is_arch) {
    static const char *const names[] = {
        "-arch", "--gpu-architecture", "-gencode", "--generate-code", "-code", "--gpu-code"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!g_str_has_prefix(*word, names[i]))
            continue;
        const char *rest = *word + strlen(names[i]);
        *is_arch = i < 2;
        *words = *rest ? 1 : 2;
        if (*rest == '=' || (!*rest && word[1]))
            return *rest ? rest + 1 : word[1];
    }
    return NULL;
}

/* `emitted`: it ends up in the binary, and is not just the PTX level that code is made from. */
static void note_target(Request *request, const Targeting *targeting, const char *name,
                        bool emitted, bool with_ptx) {
    char *suffix = NULL;
    int number = (int)strtol(strchr(name, '_') + 1, &suffix, 10), card = targeting->target;
    bool binary = *name == 's', same_family = number / 10 == card / 10;
    if (!request->first)
        request->first = number;
    if (!is_supported(targeting, number))
        request->unsupported = number;
    if (!emitted || number > card || (*suffix == 'a' && number != card) ||
        (*suffix == 'f' && !same_family))
        return;
    request->runs |= (binary && same_family) || ((!binary || with_ptx) && targeting->compiles_ptx);
    request->runs_natively |= number == card;
}

static Request read_request(char **command, const Targeting *targeting) {
    Request request = {0};
    bool has_code = false, is_arch = false;
    int words = 0;
    for (char **word = command; *word; word++)
        has_code |= g_str_has_prefix(*word, "-code") || g_str_has_prefix(*word, "--gpu-code");
    for (char **word = command; *word; word++) {
        const char *value = target_option(word, &words, &is_arch);
        /* A Makefile that asks a GPU for its number gets none where there is no GPU. */
        request.native |=
            value && (g_str_equal(value, "native") || !*value || g_str_has_suffix(value, "_"));
        for (const char *at = value; at && *at; at++) {
            if (!g_str_has_prefix(at, "sm_") && !g_str_has_prefix(at, "compute_"))
                continue;
            bool is_level = at - value >= 5 && g_str_has_prefix(at - 5, "arch=");
            request.pinned = true;
            note_target(&request, targeting, at, is_arch ? !has_code : !is_level, is_arch);
        }
    }
    return request;
}

int target_best(const Targeting *targeting) {
    int best = targeting->target;
    EACH_VALUE (int, known, targeting->supported)
        if (*known <= targeting->target)
            best = *known;
    return best;
}

static char *reason_to_retarget(const Request *request, const Targeting *targeting) {
    int best = target_best(targeting);
    if (request->unsupported)
        return g_strdup_printf("this toolkit can't build for sm_%d; built for sm_%d",
                               request->unsupported, best);
    if (request->pinned && targeting->forced && !request->runs_natively)
        return g_strdup_printf("--arch asks for sm_%d in place of sm_%d", best, request->first);
    if (request->pinned && targeting->has_card && !request->runs)
        return g_strdup_printf("this card and driver can't run code for sm_%d; built for sm_%d",
                               request->first, best);
    return NULL;
}

GStrv retarget(char **command, const Targeting *targeting, char **reason) {
    if (!is_nvcc(command[0]))
        return g_strdupv(command);
    Request request = read_request(command, targeting);
    g_autofree char *why = reason_to_retarget(&request, targeting);
    bool needs_own_code = targeting->forced || (targeting->has_card && !targeting->compiles_ptx);
    if (!why && !request.native && (request.pinned || !needs_own_code))
        return g_strdupv(command);

    g_autofree char *option = g_strdup_printf("-arch=sm_%d", target_best(targeting));
    g_autoptr(GStrvBuilder) fitted = g_strv_builder_new();
    bool placed = false, is_arch = false;
    for (char **word = command; *word; word++) {
        int words = 0;
        bool is_target = target_option(word, &words, &is_arch);
        if (!is_target || !placed)
            g_strv_builder_add(fitted, is_target ? option : *word);
        placed |= is_target;
        word += is_target ? words - 1 : 0;
    }
    if (!placed)
        g_strv_builder_add(fitted, option);
    if (!*reason)
        *reason = g_steal_pointer(&why);
    return g_strv_builder_end(fitted);
}

GStrv target_narrow(char **command, const Targeting *targeting, char **reason) {
    if (!is_nvcc(command[0]) || !(targeting->has_card || targeting->forced) ||
        !read_request(command, targeting).runs_natively)
        return g_strdupv(command);
    g_autoptr(GStrvBuilder) narrow = g_strv_builder_new();
    for (char **word = command; *word; word++) {
        int words = 0;
        bool is_arch = false;
        const char *value = target_option(word, &words, &is_arch);
        char *alone[] = {"-gencode", (char *)value, NULL};
        if (!value || !g_str_has_prefix(value, "arch=") ||
            read_request(alone, targeting).runs_natively) {
            g_strv_builder_add(narrow, *word);
            continue;
        }
        word += words - 1;
        if (!*reason)
            *reason = g_strdup_printf("of its targets, only sm_%d is built", targeting->target);
    }
    return g_strv_builder_end(narrow);
}
