#include "render/reversals.h"

#include "base/each.h"
#include "render/terminal.h"

void print_reversals(const GPtrArray *reversals, const char *run) {
    if (run)
        print_line(STYLE_PLAIN, "Retracted run %s. It stays in the record, and no longer counts.",
                   run);
    EACH (const Reversal, reversal, reversals) {
        const char *model = model_label(reversal->before->model);
        if (!run)
            print_line(STYLE_PLAIN, "Undid the acceptance of %s on %s (\"%s\").", reversal->lesson,
                       model, reversal->before->reason);
        if (reversal->after)
            print_line(STYLE_PLAIN, "  The baseline of %s on %s is now run %s.", reversal->lesson,
                       model, reversal->after->run);
        else
            print_line(STYLE_PLAIN, "  %s on %s has no baseline now; its next pass becomes one.",
                       reversal->lesson, model);
    }
}

json_t *reversals_json(const GPtrArray *reversals, const char *run, const char *by) {
    json_t *moves = json_array();
    EACH (const Reversal, reversal, reversals)
        json_array_append_new(moves,
                              json_pack("{ss ss ss ss?}", "lesson", reversal->lesson, "model",
                                        reversal->before->model, "from", reversal->before->run,
                                        "to", reversal->after ? reversal->after->run : NULL));
    return json_pack("{ss ss? so}", "by", by, "retracted", run, "moved_baselines", moves);
}
