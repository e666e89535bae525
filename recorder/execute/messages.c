#include "execute/messages.h"

#include "base/each.h"
#include "base/text.h"
#include "execute/symbols.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LOG_BYTES = 64 * 1024, MOST_WARNINGS = 200, WARNING_WIDTH = 200 };

char *messages_without_paths(const char *text, const char *folder) {
    static GRegex *absolute;
    g_autoptr(GString) relative = g_string_new(text);
    g_autofree char *prefix = g_strconcat(folder, "/", NULL);
    g_string_replace(relative, prefix, "", 0);
    return g_regex_replace_literal(
        text_regex(&absolute, "(?<=^|[\\s'\"`(=:,\\[]|-I|-L)/(?:[\\w.+@~\\x80-\\xff-]+/+)+"),
        relative->str, -1, 0, ".../", 0, NULL);
}

static gboolean shift_line(const GMatchInfo *match, GString *result, void *data) {
    const SourceFile *file = data;
    g_autofree char *lead = g_match_info_fetch(match, 1), *digits = g_match_info_fetch(match, 2);
    long line = strtol(digits, NULL, 10);
    g_string_append_printf(result, "%s%ld", lead,
                           line > file->stamp_after_line ? line + file->stamp_lines : line);
    return FALSE;
}

char *messages_at_users_lines(const char *text, const Recipe *recipe) {
    char *shifted = g_strdup(text);
    EACH (SourceFile, file, recipe->files) {
        if (!file->stamp_lines || !*text)
            continue;
        g_autofree char *name = g_path_get_basename(file->path);
        g_autofree char *quoted = g_regex_escape_string(name, -1);
        g_autofree char *pattern = g_strdup_printf("((?<![\\w-])%s[:(])(\\d{1,9})", quoted);
        g_autoptr(GRegex) place = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
        g_autofree char *before = shifted;
        shifted = g_regex_replace_eval(place, before, -1, 0, 0, shift_line, file, NULL);
    }
    return shifted;
}

/* The number that ends just before `words`, or UNKNOWN. */
static int number_before(const char *line, const char *words) {
    const char *end = strstr(line, words), *start = end;
    while (start && start > line && g_ascii_isdigit(start[-1]))
        start--;
    return start == end ? UNKNOWN : (int)MIN(strtol(start, NULL, 10), G_MAXINT / 2);
}

/* How far code for `name`, such as "90a", is from what runs on `card`: 0 for its own. An older
 * target comes before any newer one. Code with the suffix "a" runs only on its very card, and is
 * preferred there. */
static int distance_from_card(const char *name, int card) {
    enum { NEWER = 1000 };
    char *suffix = NULL;
    int target = (int)CLAMP(strtol(name, &suffix, 10), 0, NEWER);
    if (*suffix == 'a' && target == card)
        return 0;
    return 1 + abs(card - target) + (target > card || *suffix == 'a' ? NEWER : 0);
}

typedef struct {
    KernelUsage *usage; /* the build's */
    int distance;       /* of the target that it is from */
} Nearest;

typedef struct {
    int card;
    char *function; /* that ptxas is speaking of */
    int distance, spill_bytes;
    GHashTable *nearest; /* name -> Nearest */
} Ptxas;

static void keep_nearest(Build *build, Ptxas *ptxas, int registers) {
    Nearest *nearest = g_hash_table_lookup(ptxas->nearest, ptxas->function);
    if (nearest && nearest->distance < ptxas->distance)
        return;
    if (!nearest) {
        nearest = g_new(Nearest, 1);
        nearest->usage = g_new(KernelUsage, 1);
        nearest->usage->name = g_strdup(ptxas->function);
        g_ptr_array_add(build->usage, nearest->usage);
        g_hash_table_insert(ptxas->nearest, nearest->usage->name, nearest);
    }
    nearest->distance = ptxas->distance;
    nearest->usage->registers = registers;
    nearest->usage->spill_bytes = ptxas->spill_bytes;
}

/* Returns whether the line is one of the figures that -Xptxas -v prints. */
static bool read_ptxas_line(Build *build, Ptxas *ptxas, const char *line) {
    static const char properties[] = "Function properties for ", entry[] = "' for 'sm_";
    const char *name = strstr(line, properties), *target = strstr(line, entry);
    int stores = number_before(line, " bytes spill stores");
    int registers = number_before(line, " registers");
    if (!g_str_has_prefix(line, "ptxas info") && !(stores != UNKNOWN && line[0] == ' '))
        return false;
    if (target) {
        ptxas->distance = distance_from_card(target + strlen(entry), ptxas->card);
    } else if (name) {
        g_free(ptxas->function);
        ptxas->function = stable_symbol(name + strlen(properties));
    } else if (stores != UNKNOWN) {
        ptxas->spill_bytes = stores;
    } else if (registers != UNKNOWN && ptxas->function) {
        keep_nearest(build, ptxas, registers);
    }
    return true;
}

/* From the word "warning" on, so that moving the line is no change. */
static void read_warning(Build *build, const char *line) {
    static GRegex *warning, *volatile_part;
    g_autoptr(GMatchInfo) match = NULL;
    if (build->warnings->len == MOST_WARNINGS ||
        !g_regex_match(text_regex(&warning, "^(?:\\S.*?[: ])?(warning *(?:#[\\w-]+)? ?:.*)"), line,
                       0, &match))
        return;
    g_autofree char *message = g_match_info_fetch(match, 1);
    g_autofree char *stable = g_regex_replace_literal(
        text_regex(&volatile_part, " ?\\(?(?:declared )?at line \\d+\\)?|tmpxft_\\w+|"
                                   "(?<=_GLOBAL__N__|_INTERNAL_)\\w+"),
        message, -1, 0, "", 0, NULL);
    g_autofree char *short_form = text_excerpt(stable, WARNING_WIDTH);
    if (!g_ptr_array_find_with_equal_func(build->warnings, short_form, g_str_equal, NULL))
        g_ptr_array_add(build->warnings, g_steal_pointer(&short_form));
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void messages_read_build(Build *build, const char *text, const Recipe *recipe, int card) {
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(GHashTable) nearest = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    Ptxas ptxas = {.card = card, .nearest = nearest};
    bool cut = false;
    for (const char *at = text; *at;) {
        const char *end = strchrnul(at, '\n');
        g_autofree char *line = g_strndup(at, (gsize)(end - at));
        at = end + (*end != '\0');
        if (read_ptxas_line(build, &ptxas, line))
            continue;
        read_warning(build, line);
        cut |= log->len + strlen(line) > MOST_LOG_BYTES;
        if (!cut)
            g_string_append_printf(log, "%s\n", line);
    }
    if (cut)
        g_string_append(log, "[the rest of the compiler's messages are left out]\n");
    g_free(ptxas.function);
    g_ptr_array_sort(build->warnings, compare_strings);
    g_free(build->log);
    build->log = messages_at_users_lines(log->str, recipe);
}
