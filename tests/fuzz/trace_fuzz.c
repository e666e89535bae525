/* The input is a trace, and also what a compiler printed. */
#include "../unit/played.h"

#include "base/text.h"
#include "execute/messages.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size)
        return 0;
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(Result) baseline = played_outputs("a", "ok");
    g_autoptr(Result) tonight = played_outputs("a", "ok");
    play(baseline->samples, "", text);
    play(tonight->samples, "", text);
    g_assert_cmpint(judged(baseline, tonight), ==, VERDICT_SAME);
    drift_summarize_times(tonight);

    g_autofree char *printable = text_printable(text, -1);
    tonight->recipe = recipe_new();
    tonight->build = build_new();
    messages_read_build(tonight->build, printable, tonight->recipe, 90);
    return 0;
}
