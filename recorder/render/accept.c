#include "render/accept.h"

#include "base/each.h"
#include "base/text.h"
#include "render/findings.h"
#include "render/overview_json.h"
#include "render/terminal.h"

void print_accepted(const Standing *standing, bool clears_doubts) {
    g_autofree char *name = text_line(standing->result->lesson);
    say("Accepted %s on %s (%s, run %s)%s.\n", name, model_label(standing_model(standing)),
        status_names[standing->result->status], standing->result->run->id,
        standing->state == STATE_MISSING ? ": it is retired" : "");
    EACH (const Doubt, doubt, standing->result->doubts)
        print_line(STYLE_PLAIN, "  %s: %s", clears_doubts ? "cleared" : "still in doubt",
                   doubt->summary);
}

/* Why --rounding did not take it. */
static char *why_left_open(const Standing *standing) {
    const Result *result = standing->result;
    if (standing->state != STATE_DRIFT)
        return g_strdup_printf("%s: %s", standing_word(standing), standing_headline(standing));
    g_autoptr(GPtrArray) findings = findings_by_size(result->findings);
    EACH (const Finding, finding, findings)
        if (finding_exceeds_rounding(finding))
            return finding_text(finding);
    if (standing_is_half_traced(standing))
        return g_strdup("only one of the two nights was traced, so results were not compared");
    return g_strconcat(
        "it lacks the repeats that a baseline needs. Record it again: ", standing->command, NULL);
}

void print_acceptance(const Acceptance *acceptance) {
    EACH (const Standing, standing, acceptance->taken)
        print_accepted(standing, acceptance->clears_doubts);
    EACH (const Standing, standing, acceptance->settled)
        print_line(STYLE_PLAIN,
                   "There is nothing to accept for %s on %s: its latest result %s the baseline.",
                   standing->result->lesson, model_label(standing_model(standing)),
                   standing->is_baseline ? "is" : "agrees with");
    EACH (const Standing, standing, acceptance->left_open) {
        g_autofree char *why = why_left_open(standing);
        print_line(STYLE_PLAIN, "Left open: %s on %s: %s", standing->result->lesson,
                   model_label(standing_model(standing)), why);
    }
    if (acceptance->left_open->len)
        say("%u accepted, %u still open.\n", acceptance->taken->len, acceptance->left_open->len);
    else if (!acceptance->taken->len && !acceptance->settled->len)
        say("There is nothing to accept.\n");
}

json_t *acceptance_json(const Acceptance *acceptance, const char *by) {
    json_t *accepted = json_array(), *left_open = json_array();
    EACH (const Standing, standing, acceptance->taken)
        json_array_append_new(accepted, standing_brief_json(standing));
    EACH (const Standing, standing, acceptance->left_open) {
        g_autofree char *raw = why_left_open(standing), *why = text_line(raw);
        json_array_append_new(
            left_open, json_pack("{ss ss ss so ss}", "name", standing->result->lesson, "model",
                                 standing_model(standing), "state", state_names[standing->state],
                                 "size", standing_size_json(standing), "why", why));
    }
    return json_pack("{ss so so}", "by", by, "accepted", accepted, "left_open", left_open);
}
