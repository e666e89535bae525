#include "drift/text/ambient.h"

#include "drift/text/ambient_forms.h"

#include <string.h>

/* A blank is this byte plus its Ambient. Printable text has no such bytes. */
enum { BLANK = 0x10 };

static Ambient kind_of_byte(char byte) {
    if (byte == HIDDEN_DATE)
        return AMBIENT_DATE;
    return byte > BLANK && byte <= BLANK + AMBIENT_MACHINE ? (Ambient)(byte - BLANK) : AMBIENT_NONE;
}

/* Empty where there is nothing to blank. */
static char *blank(const Line *line) {
    bool only_numbers = line->kinds == 1 << TOKEN_NUMBER && line->count > 1;
    g_autofree guint8 *kinds = line->text.whole && !only_numbers
                                   ? ambient_forms_find(line->text.whole, line->text.length)
                                   : NULL;
    if (!kinds)
        return g_strdup(line->text.whole && line->text.has_dates ? line->text.whole : "");
    char *text = g_strdup(line->text.whole);
    for (guint at = 0; at < line->text.length; at++)
        if (kinds[at] && !line_text_hidden_at(&line->text, at))
            text[at] = (char)(BLANK + kinds[at]);
    return text;
}

const char *ambient_blanked(Line *line) {
    if (!line->blanked)
        line->blanked = blank(line);
    return *line->blanked ? line->blanked : NULL;
}

bool line_has_ambient(Line *line) {
    return ambient_blanked(line);
}

Ambient ambient_at(Line *line, guint offset) {
    return line_has_ambient(line) ? kind_of_byte(line->blanked[offset]) : AMBIENT_NONE;
}

AmbientWalk ambient_walk(Line *before, Line *after) {
    return (AmbientWalk){.before = ambient_blanked(before), .after = ambient_blanked(after)};
}

bool ambient_next_piece(AmbientWalk *walk, Piece *piece) {
    for (;;) {
        bool has_before = token_next(walk->before, &walk->before_at, &piece->before);
        bool has_after = token_next(walk->after, &walk->after_at, &piece->after);
        if (!has_before || !has_after) {
            walk->uneven = has_before || has_after;
            return false;
        }
        piece->kind = kind_of_byte(*piece->before.text);
        walk->uneven = !piece->kind != !kind_of_byte(*piece->after.text);
        if (walk->uneven || piece->kind || !token_equal(&piece->before, &piece->after))
            return !walk->uneven;
    }
}
