/* The top of a cell's page, which says what happened, and the choices that a reviewer has. */
#include "base/each.h"
#include "base/text.h"
#include "render/findings.h"
#include "render/report/parts.h"

static const Finding *gravest_finding(const Result *result) {
    g_autoptr(GPtrArray) findings = findings_by_size(result->findings);
    const Finding *first = findings->len ? findings->pdata[0] : NULL;
    return first && first->level > LEVEL_NOTE ? first : NULL;
}

static const char *drift_heading(const Standing *standing, const Finding *gravest) {
    Kind kind = gravest ? gravest->kind : KIND_STATUS;
    if (standing_size(standing) == SIZE_LARGE)
        return kind == KIND_STATUS ? "A large change: it ends in another way"
                                   : "A large change: more than rounding can explain";
    if (standing_size(standing) == SIZE_ROUNDING) {
        EACH (const Finding, finding, standing->result->findings)
            if (finding->level == LEVEL_DRIFT && finding->kind != KIND_BUILD)
                return "Only rounding: the last digits moved";
        return "Only the build changed: registers, spills or warnings";
    }
    return kind == KIND_TIMING   ? "It has become slower"
           : kind == KIND_LAUNCH ? "It launches its kernels in another way"
                                 : "It changed, and the size of that is not known";
}

static const char *heading_of(const Standing *standing, const Finding *gravest) {
    static const char *const failures[] = {[STATUS_FAILED] = "It fails",
                                           [STATUS_CRASHED] = "It crashes",
                                           [STATUS_TIMEOUT] = "It does not end in time",
                                           [STATUS_BUILD_FAILED] = "It does not build"};
    static const char *const others[] = {
        [STATE_MISSING] = "The lesson has left the course",
        [STATE_UNSURE] = "It differs, but the machine may be the cause",
        [STATE_KNOWN] = "A known failure: it fails just as when that was accepted",
        [STATE_SKIPPED] = "It was skipped, so nothing was compared",
        [STATE_BUILT] = "It was built, and not run",
        [STATE_NEW] = "A first result: there was nothing to compare it with",
        [STATE_SAME] = "It agrees with its baseline",
        [STATE_RETIRED] = "The lesson has left the course, and that was accepted"};
    if (standing_is_doubted(standing))
        return standing->state == STATE_UNSURE
                   ? "It has a doubt, and it differs from its baseline too"
                   : "It passed, with a doubt that someone must read once";
    if (standing->state == STATE_FAILING)
        return failures[standing->result->status];
    if (standing->state == STATE_DRIFT)
        return drift_heading(standing, gravest);
    if (standing->state == STATE_SAME && standing->is_baseline)
        return "This result is the baseline";
    return standing->thin ? "It agrees with its baseline, as far as it was compared"
                          : others[standing->state];
}

static void write_figures(GString *out, const Figures *values, const Exhibit *exhibit) {
    g_autofree char *changed = count_text(values->changed), *count = count_text(values->count);
    g_autofree char *nonfinite = count_text(values->nonfinite);
    g_autofree char *error = text_figure(values->max_abs, 3),
                    *share = g_strdup_printf("%.2g", values->scaled);
    markup(out, "<p><strong>%s of %s</strong> values %s in %s", changed, count,
           values->changed == 1 ? "differs" : "differ", exhibit->name);
    if (values->max_abs > 0)
        markup(out, ", by up to <strong class=\"figure\">%s</strong>", error);
    if (values->scaled > 0)
        markup(out, ", which is <span class=\"figure\">%s</span> times the largest value", share);
    if (values->nonfinite > 0)
        markup(out, ". <strong>%s</strong> became nan or inf, or stopped being so", nonfinite);
    markup(out, ".</p>\n");
    gint64 far = exhibit->difference->beyond_rounding;
    g_autofree char *far_count = count_text(far);
    if (far > MAX(values->nonfinite, 0) && far < values->changed)
        markup(
            out,
            "<p><strong>%s</strong> of them moved far for their own size, and the rest only a little.</p>\n",
            far_count);
}

static void write_change(GString *out, const CellView *cell, const Finding *gravest) {
    const Result *result = cell->standing->result;
    const Exhibit *exhibit = cell->exhibits->len ? cell->exhibits->pdata[0] : NULL;
    bool counted = exhibit && exhibit->finding->values &&
                   exhibit->difference->basis == BASIS_VALUES && !exhibit->difference->reshaped;
    if (result->reason)
        markup(out, "<p><samp>%s</samp></p>\n", result->reason);
    else if (gravest && !(counted && exhibit->finding == gravest))
        markup(out, "<p><samp>%s: %s</samp></p>\n", kind_names[gravest->kind], gravest->summary);
    if (counted)
        write_figures(out, exhibit->finding->values, exhibit);
}

static void write_kernel(GString *out, const Result *result) {
    g_autoptr(GPtrArray) findings = findings_by_size(result->findings);
    bool about_data = false;
    EACH (const Finding, finding, findings) {
        about_data |=
            finding->level > LEVEL_NOTE && finding->kind == KIND_RESULT && finding->before;
        if (finding->level > LEVEL_NOTE && finding->kernel) {
            markup(out, "<p>It begins in the kernel <strong><code>%s</code></strong>.</p>\n",
                   finding->kernel);
            return;
        }
    }
    if (about_data)
        markup(out, "<p>The kernel in which it begins is not known.</p>\n");
}

static void write_causes(GString *out, const Standing *standing) {
    if (standing->trigger)
        markup(out, "<p>On the night that this began, <strong>%s</strong>.</p>\n",
               standing->trigger);
    EACH (const Cause, cause, standing->causes)
        if (g_strcmp0(cause->summary, standing->trigger) != 0)
            markup(out, "<p><small>Since the baseline, %s.</small></p>\n", cause->summary);
    if (standing->baseline && !standing->causes->len && state_is_open(standing->state) &&
        standing->state != STATE_MISSING)
        markup(out, "<p>Source, flags, toolkit, driver and card are the baseline's.</p>\n");
}

static void write_acceptance(GString *out, const CellView *cell) {
    const Result *result = cell->standing->result;
    const char *baseline = cell->standing->is_baseline ? result->run->id : result->baseline_run;
    const Decision *last = NULL;
    EACH (const Decision, decision, cell->timeline->decisions)
        if (decision->kind == DECISION_ACCEPT && !g_strcmp0(decision->run, baseline))
            last = decision;
    if (last)
        markup(out, "<p>%s accepted it: <q>%s</q></p>\n", last->by, last->reason);
}

void html_answer(GString *out, const CellView *cell) {
    const Standing *standing = cell->standing;
    const Finding *gravest = gravest_finding(standing->result);
    markup(out, "<article class=\"answer is-%s\"><h2>%s</h2>\n", standing_class(standing),
           heading_of(standing, gravest));
    if (standing->outdated)
        markup(out, "<p><strong>Out of date:</strong> %s.</p>\n", standing->outdated);
    if (standing->state != STATE_MISSING)
        write_change(out, cell, gravest);
    write_kernel(out, standing->result);
    EACH (const Doubt, doubt, standing->result->doubts)
        markup(out, "<p><strong>Doubt:</strong> <samp>%s</samp></p>\n", doubt->summary);
    if (standing->thin)
        markup(out, "<p><strong>Little was compared:</strong> %s.</p>\n", standing->thin);
    if (standing->state == STATE_KNOWN || standing->state == STATE_RETIRED || standing->is_baseline)
        write_acceptance(out, cell);
    write_causes(out, standing);
    if (standing->command)
        markup(out, "<p><a href=\"#decide\">Decide on it</a></p>\n");
    markup(out, "</article>\n");
}

static const char *effect_of_accepting(const Standing *standing) {
    if (standing_is_doubted(standing) && standing->acceptable && !standing->is_baseline)
        return "Accepting clears the doubt, and makes this result the baseline on this model, with its values and its times.";
    if (standing_is_doubted(standing))
        return "Accepting clears the doubt on this model, and you are asked again only if its evidence changes.";
    if (!standing->acceptable)
        return "This night lacks the repeats that a baseline needs, so record the lesson again before you accept it.";
    if (standing->state == STATE_MISSING)
        return "Accepting retires the lesson on this model, so that no later night misses it.";
    if (standing->state == STATE_FAILING)
        return "Accepting makes this a known failure on this model, which raises no alarm while it fails in the same way.";
    return "Accepting makes this result the baseline on this model, so that later nights must match it, and logs your name and reason.";
}

void html_choices(GString *out, const Overview *overview, const CellView *cell) {
    const Standing *standing = cell->standing;
    if (!standing->command)
        return;
    markup(
        out,
        "<section id=\"decide\"><h2>Decide</h2><div class=\"choices\">\n<article><h3>If it is right</h3><p>%s</p>\n",
        effect_of_accepting(standing));
    html_command(out, standing->command);
    markup(out, "</article>\n<article><h3>If it is wrong</h3>");
    if (cell->rerun) {
        markup(
            out,
            "<p>Don't accept it. Mend the lesson and record it again; until then it stays open.</p>\n");
        html_command(out, cell->rerun);
    } else {
        markup(out,
               "<p>Don't accept it. Bring the lesson back, and its baseline holds again.</p>\n");
    }
    if (cell->why) {
        markup(out,
               "<p>To test whether the source, the toolkit or the machine is the cause%s:</p>\n",
               cell->bisect ? ", or to find the commit" : "");
        html_command(out, cell->why);
    }
    if (cell->bisect)
        html_command(out, cell->bisect);
    markup(out, "</article></div>\n");
    html_command_help(out, overview, false);
    markup(out, "</section>\n");
}
