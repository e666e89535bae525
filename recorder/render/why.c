#include "render/why.h"

#include "base/each.h"
#include "base/text.h"
#include "render/findings.h"
#include "render/night_report.h"
#include "render/overview_json.h"
#include "render/sources.h"

static void print_experiment(const Experiment *experiment) {
    say("\nBetween %s:\n%s", experiment->compared,
        experiment->findings->len ? "" : "  no difference\n");
    g_autoptr(GPtrArray) findings = findings_by_size(experiment->findings);
    EACH (const Finding, finding, findings) {
        g_autofree char *text = finding_text(finding);
        say("  %s\n", text);
    }
}

static void print_packages(const Inquiry *inquiry) {
    const char *before = "A package made the difference: ";
    EACH (const Cause, cause, inquiry->changes)
        if (g_str_equal(cause->what, "package")) {
            say("%s%s", before, cause->summary);
            before = "; ";
        }
    say(".\n");
}

void print_inquiry(const char *lesson, const Run *run, const Inquiry *inquiry,
                   const GPtrArray *culprits) {
    say("%s on %s, against run %s\n", lesson, model_label(run->environment.model),
        inquiry->baseline_run);
    EACH (const Cause, cause, inquiry->changes)
        say("  Since then, %s\n", cause->summary);
    print_sources(inquiry->sources, false);
    g_autoptr(GPtrArray) experiments = inquiry_by_size(inquiry);
    EACH (const Experiment, experiment, experiments)
        print_experiment(experiment);
    say(culprits->len ? "\n" : "\nNothing differs from the baseline now.\n");
    EACH (const char, culprit, culprits) {
        if (g_str_equal(culprit, "unknown"))
            say("There is a difference whose cause these experiments can't tell.\n");
        else if (g_str_equal(culprit, "package"))
            print_packages(inquiry);
        else
            say("The %s made the difference%s.\n", culprit,
                g_str_equal(culprit, "machine")
                    ? ": the card, the driver or something else outside the lesson"
                    : "");
    }
}

json_t *inquiry_json(const char *lesson, const Run *run, const Inquiry *inquiry,
                     const GPtrArray *culprits) {
    json_t *experiments = json_array();
    EACH (const Experiment, experiment, inquiry->experiments)
        json_array_append_new(experiments,
                              json_pack("{ss ss so}", "tests", experiment->blames, "compared",
                                        experiment->compared, "differences",
                                        findings_json(experiment->findings, LEVEL_DRIFT)));
    return json_pack("{ss ss ss so so so so}", "lesson", lesson, "model", run->environment.model,
                     "baseline", inquiry->baseline_run, "blames", names_json(culprits), "changes",
                     causes_json(inquiry->changes), "sources",
                     sources_json(inquiry->sources, false), "experiments", experiments);
}
