#include "drift/text/line.h"

#include "base/each.h"

enum { SEGMENT_TOKENS = 256, SEGMENT_BYTES = 2048, LOOKAHEAD_BYTES = 64 };
enum { ALLOCATION_OVERHEAD = 128 };

/* Some successive tokens of a long line. */
typedef struct {
    guint first, count;
    guint start, end; /* in the text */
} Segment;

typedef struct {
    guint first, count;
    char *text;
    Token *tokens;
} LoadedSegment;

typedef struct Segments {
    GArray *all;
    LoadedSegment loaded[2]; /* an even and an odd one, so that neighbours never evict each other */
} Segments;

static void scan_short(Line *line) {
    Token token;
    for (guint at = 0, room = 0; token_next(line->text.whole, &at, &token);) {
        if (line->count == room)
            line->tokens = g_renew(Token, line->tokens, room += room / 2 + 4);
        line->tokens[line->count++] = token;
        line->kinds |= 1 << token.kind;
    }
}

static void scan_long(Line *line, const char *whole) {
    line->segments = g_new0(Segments, 1);
    GArray *all = line->segments->all = g_array_new(FALSE, FALSE, sizeof(Segment));
    Segment *last = NULL;
    Token token;
    for (guint at = 0; token_next(whole, &at, &token); line->count++) {
        if (!last || last->count == SEGMENT_TOKENS || at - last->start > SEGMENT_BYTES) {
            g_array_append_vals(all, &(Segment){.first = line->count, .start = token.start}, 1);
            last = &g_array_index(all, Segment, all->len - 1);
        }
        last->count++;
        last->end = at;
        line->kinds |= 1 << token.kind;
    }
}

Line *line_new(GBytes *output, guint start, guint end, const GPtrArray *ignore) {
    Line *line = g_new(Line, 1);
    *line = (Line){.references = 1};
    g_autofree char *long_text = line_text_init(&line->text, output, start, end, ignore);
    if (long_text)
        scan_long(line, long_text);
    else
        scan_short(line);
    return line;
}

Line *line_ref(Line *line) {
    line->references++;
    return line;
}

static void unload(LoadedSegment *loaded) {
    g_free(loaded->text);
    g_free(loaded->tokens);
}

void line_unref(Line *line) {
    if (--line->references)
        return;
    if (line->segments) {
        unload(&line->segments->loaded[0]);
        unload(&line->segments->loaded[1]);
        g_array_unref(line->segments->all);
        g_free(line->segments);
    }
    line_text_clear(&line->text);
    g_free(line->tokens);
    g_free(line->readings);
    g_free(line->blanked);
    g_free(line);
}

/* The byte before it decides whether a "-" is a sign. Those after it are for readers of its last
 * token, and are out of sight while scanning, as they may end in the middle of a word. */
static LoadedSegment load(const LineText *text, const Segment *segment) {
    guint from = segment->start - (segment->start > 0);
    LoadedSegment loaded = {
        segment->first, segment->count,
        line_text_slice(text, from, MIN(segment->end + LOOKAHEAD_BYTES, text->length)),
        g_new(Token, segment->count)};
    char following = loaded.text[segment->end - from];
    loaded.text[segment->end - from] = '\0';
    for (guint i = 0, at = segment->start - from; i < segment->count; i++) {
        token_next(loaded.text, &at, &loaded.tokens[i]);
        loaded.tokens[i].start += from;
    }
    loaded.text[segment->end - from] = following;
    return loaded;
}

static guint segment_holding(const GArray *all, guint index) {
    guint low = 0, high = all->len;
    while (high - low > 1) {
        guint middle = low + (high - low) / 2;
        *(g_array_index(all, Segment, middle).first <= index ? &low : &high) = middle;
    }
    return low;
}

const Token *line_token_of_segment(const Line *line, guint index) {
    Segments *segments = line->segments;
    for (LoadedSegment *loaded = segments->loaded; loaded < segments->loaded + 2; loaded++)
        if (index >= loaded->first && index < loaded->first + loaded->count)
            return &loaded->tokens[index - loaded->first];
    guint number = segment_holding(segments->all, index);
    LoadedSegment *loaded = &segments->loaded[number % 2];
    unload(loaded);
    *loaded = load(&line->text, &g_array_index(segments->all, Segment, number));
    return &loaded->tokens[index - loaded->first];
}

guint line_token_at(const Line *line, guint offset) {
    guint low = 0, high = line->count;
    while (high - low > 1) {
        guint middle = low + (high - low) / 2;
        *(line_token(line, middle)->start <= offset ? &low : &high) = middle;
    }
    return low;
}

bool line_is_ignored(const Line *line) {
    return !line->count && line->text.has_ignored;
}

bool line_has_word(const Line *line, guint start, guint end, const char *words) {
    for (guint i = start; i < end && line_has_kind(line, TOKEN_WORD); i++)
        if (token_among(line_token(line, i), words))
            return true;
    return false;
}

bool line_has_kind(const Line *line, TokenKind kind) {
    return line->kinds >> kind & 1;
}

bool line_has_nonfinite(const Line *line) {
    for (guint i = 0; i < line->count && line_has_kind(line, TOKEN_WORD); i++)
        if (token_is_nonfinite(line_token(line, i)))
            return true;
    return false;
}

guint64 line_prose(const Line *line) {
    guint64 hash = 0;
    for (guint i = 0; i < line->count && line_has_kind(line, TOKEN_WORD); i++)
        if (token_is_prose(line_token(line, i)))
            hash = token_hash(line_token(line, i), hash);
    return hash;
}

gsize line_footprint(const Line *line) {
    gsize bytes = sizeof *line + ALLOCATION_OVERHEAD + line_text_footprint(&line->text);
    if (!line->segments)
        return bytes + line->count * sizeof(Token) * 3 / 2;
    guint longest = 0;
    EACH_VALUE (const Segment, segment, line->segments->all)
        longest = MAX(longest, segment->end - segment->start);
    return bytes + line->segments->all->len * sizeof(Segment) +
           2 * (longest + SEGMENT_TOKENS * sizeof(Token));
}
