#include "flows/docs/regions.h"

#include "base/each.h"
#include "base/text.h"
#include "lesson/header.h"

#include <string.h>

enum { SHORTEST_FENCE = 3 };

typedef struct {
    char mark;
    size_t length; /* 0 outside a fence */
} Fence;

/* Whether the line belongs to a fenced block. */
static bool pass_fence(Fence *fence, const char *line) {
    line += strspn(line, " \t");
    size_t length = strspn(line, *line == '~' ? "~" : "`");
    const char *rest = line + length + strspn(line + length, " \t");
    if (fence->length) {
        if (*line == fence->mark && length >= fence->length && !*rest)
            fence->length = 0;
        return true;
    }
    if (length >= SHORTEST_FENCE && !(*line == '`' && strchr(rest, '`')))
        *fence = (Fence){*line, length};
    return fence->length;
}

static void region_free(gpointer data) {
    Region *region = data;
    g_free(region->kind);
    g_free(region->argument);
    g_free(region->indent);
    g_free(region->text);
    g_free(region->replacement);
    g_free(region);
}

static char *text_between(const GArray *lines, const Region *region) {
    GString *text = g_string_new(NULL);
    for (guint i = region->opener + 1; i < region->closer; i++) {
        const TextLine *line = &g_array_index(lines, TextLine, i);
        g_autofree char *copy = g_strndup(line->start, line->length);
        size_t margin = g_str_has_prefix(copy, region->indent) ? strlen(region->indent) : 0;
        g_string_append_printf(text, "%s\n", copy + margin);
    }
    return g_string_free(text, FALSE);
}

GPtrArray *regions_read(GBytes *page) {
    static GRegex *marker;
    text_regex(&marker,
               "(?i)^([ \\t]*)<!--\\s*(/?)gpurec\\b\\s*:?\\s*(\\w*)\\s*(.{0,300}?)\\s*-->\\s*$");
    GPtrArray *regions = g_ptr_array_new_with_free_func(region_free);
    g_autoptr(GArray) lines = text_lines(page);
    Region *open = NULL;
    Fence fence = {0};
    for (guint i = 0; i < lines->len; i++) {
        const TextLine *line = &g_array_index(lines, TextLine, i);
        g_autofree char *text = g_strndup(line->start, line->length);
        g_autoptr(GMatchInfo) match = NULL;
        if (pass_fence(&fence, text) || !g_regex_match(marker, text, 0, &match))
            continue;
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        bool closes = *parts[2];
        if (closes && open) {
            open->closer = i;
            open->fault = NULL;
            open->text = text_between(lines, open);
            open = NULL;
        } else if (closes || strchr(text, ':')) {
            Region *region = g_new(Region, 1);
            *region = (Region){.opener = i,
                               .kind = g_ascii_strdown(parts[3], -1),
                               .argument = g_strdup(parts[4]),
                               .indent = g_strdup(parts[1]),
                               .fault = closes ? "this marker closes no region"
                                               : "no <!-- /gpurec --> closes this region"};
            g_ptr_array_add(regions, region);
            open = closes ? NULL : region;
        }
    }
    return regions;
}

GBytes *regions_write(GBytes *page, const GPtrArray *regions) {
    g_autoptr(GArray) lines = text_lines(page);
    gsize size = 0;
    const char *start = g_bytes_get_data(page, &size), *copied = start;
    GString *text = g_string_new(NULL);
    EACH (Region, region, regions) {
        if (!region->replacement)
            continue;
        const TextLine *opener = &g_array_index(lines, TextLine, region->opener);
        g_string_append_len(text, copied, opener->start + opener->size - copied);
        for (const char *line = region->replacement; *line; line += *line == '\n') {
            size_t length = strcspn(line, "\n");
            g_string_append(text, length ? region->indent : "");
            g_string_append_len(text, line, (gssize)length);
            g_string_append(text, text_line_ending(opener));
            line += length;
        }
        copied = g_array_index(lines, TextLine, region->closer).start;
    }
    if (size)
        g_string_append_len(text, copied, start + size - copied);
    return g_string_free_to_bytes(text);
}

char *fenced(const char *language, const char *text) {
    size_t length = SHORTEST_FENCE;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        length = MAX(length, strspn(at, "`") + 1);
    g_autofree char *fence = g_strnfill(length, '`');
    const char *newline = !*text || g_str_has_suffix(text, "\n") ? "" : "\n";
    return g_strconcat(fence, language, "\n", text, newline, fence, "\n", NULL);
}

char *unfenced(const char *text) {
    const char *start = strstr(text, "```"), *body = start ? strchr(start, '\n') : NULL;
    if (!body)
        return NULL;
    g_autofree char *closer = g_strdup_printf("\n%.*s\n", (int)strspn(start, "`"), start);
    const char *end = strstr(body, closer);
    return end ? g_strndup(body + 1, (gsize)(end - body)) : NULL;
}
