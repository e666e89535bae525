#include "render/overview_text.h"

#include "base/each.h"
#include "base/text.h"
#include "render/diff_view.h"
#include "render/findings.h"
#include "render/plan.h"
#include "render/sources.h"
#include "render/terminal.h"

#include <stdio.h>

enum { ROWS_SHOWN = 60 };

typedef struct {
    char sign;
    Style colour;
    const char *open, *close;
} SideStyle;

static const SideStyle unchanged = {' ', STYLE_PLAIN, "", ""},
                       removed = {'-', STYLE_REMOVED, "[-", "-]"},
                       added = {'+', STYLE_ADDED, "{+", "+}"};

static void write_piece(GString *out, const char *text, const Span *span, const void *data) {
    const SideStyle *style = data;
    if (!span)
        g_string_append(out, text);
    else if (span->mask)
        g_string_append_printf(out, "%s%s%s", paint(STYLE_FAINT), text, paint(STYLE_PLAIN));
    else
        g_string_append_printf(out, "%s%s%s%s%s", paint(style->colour), style->open, text,
                               style->close, paint(STYLE_PLAIN));
}

static void print_side(const DiffSide *side, const SideStyle *style) {
    if (!side->number)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    diff_side_write(text, side, write_piece, style);
    printf("  %c %4u | %s\n", style->sign, side->number, text->str);
}

static void print_row(const DiffRow *row, guint skipped, G_GNUC_UNUSED void *out) {
    if (skipped)
        print_line(STYLE_FAINT, "     ... |");
    if (row->kind == ROW_SAME) {
        print_side(row->after.number ? &row->after : &row->before, &unchanged);
    } else {
        print_side(&row->before, &removed);
        print_side(&row->after, &added);
    }
}

static void print_output(const Standing *standing, bool whole) {
    /* With no baseline nothing has changed, and the output is all that there is to decide on. */
    bool alone = !standing->baseline && standing_waits(standing);
    g_autoptr(DiffView) view = diff_view_new(standing);
    diff_view_show(view, whole || alone, whole ? G_MAXUINT : ROWS_SHOWN, print_row, NULL);
    if (view->left_out)
        print_line(STYLE_PLAIN, "     ... | %u more line%s; `diff --full` shows all",
                   view->left_out, text_plural(view->left_out));
    EACH_VALUE (const Masking, masking, view->maskings) {
        g_autofree char *text = masking_text(masking);
        print_line(STYLE_PLAIN, "  masked: %s", text);
    }
}

static void print_details(const Standing *standing, bool whole) {
    const Result *result = standing->result;
    g_autoptr(GPtrArray) findings = findings_by_size(result->findings);
    EACH (const Finding, finding, findings) {
        g_autofree char *text = finding_text(finding);
        print_line(STYLE_PLAIN, "  %s", text);
    }
    if (result_reason_is_untold(result))
        print_line(STYLE_PLAIN, "  %s: %s", status_names[result->status], result->reason);

    g_autofree char *diagnostics = result_diagnostics(result);
    g_auto(GStrv) lines = g_strsplit(diagnostics ? diagnostics : "", "\n", -1);
    for (char **text = lines; *text; text++)
        say("         | %s\n", *text);
    if (result->samples->len)
        print_output(standing, whole);
}

void print_standing(const Standing *standing, bool whole) {
    const Run *run = standing->result->run;
    print_line(STYLE_BOLD, "%s on %s: %s%s%s%s", standing->result->lesson,
               model_label(standing_model(standing)), standing_word(standing),
               standing->since ? " since " : "", standing->since ? standing->since : "",
               standing_size_note(standing));
    if (standing->baseline)
        print_line(STYLE_FAINT, "  run %s (%s) against %s (%s)", run->id, run->night,
                   standing->baseline->run->id, standing->baseline->run->night);
    else
        print_line(STYLE_FAINT, "  run %s (%s), %s", run->id, run->night,
                   standing->is_baseline ? "which is the baseline" : "with no baseline");
    EACH (const Doubt, doubt, standing->result->doubts) {
        g_autofree char *text = doubt_text(doubt);
        print_line(STYLE_PLAIN, "  %s", text);
    }
    print_details(standing, whole);

    bool trigger_listed = !standing->trigger;
    EACH (const Cause, cause, standing->causes) {
        bool is_trigger = g_strcmp0(cause->summary, standing->trigger) == 0;
        trigger_listed |= is_trigger;
        print_line(STYLE_PLAIN, "  also changed: %s%s", cause->summary,
                   is_trigger && standing->causes->len > 1 ? " (on the night that this began)"
                                                           : "");
    }
    if (!trigger_listed)
        print_line(STYLE_PLAIN, "  on the night that this began: %s", standing->trigger);
    if (standing->baseline && !standing->causes->len && standing->state != STATE_MISSING)
        print_line(STYLE_PLAIN, "  unchanged: source, flags, toolkit, driver and card");
    print_sources(standing->sources, whole);
}

static void print_tally(const GPtrArray *standings) {
    g_autoptr(GString) tally = g_string_new(NULL);
    for (State state = 0; state_names[state]; state++) {
        guint count = 0;
        EACH (const Standing, standing, standings)
            count += standing->state == state;
        if (count)
            g_string_append_printf(tally, "%s %u %s", tally->len ? "," : ":", count,
                                   state_names[state]);
    }
    guint doubted = standings_count_doubted(standings);
    if (doubted)
        g_string_append_printf(tally, "; %u of them in doubt", doubted);
    print_line(STYLE_PLAIN, "%u result%s%s.", standings->len, text_plural(standings->len),
               tally->str);
}

static char *joined(const GPtrArray *names) {
    GString *text = g_string_new(NULL);
    EACH (const char, name, names)
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", name);
    return g_string_free(text, FALSE);
}

void print_standings(const GPtrArray *standings, const GPtrArray *unpaired, bool quiet_too,
                     bool whole) {
    EACH (const Standing, standing, standings) {
        if (!quiet_too && !standing_is_shown(standing))
            continue;
        print_standing(standing, whole);
        if (standing->command)
            say("  $ %s\n", standing->command);
        say("\n");
    }
    EACH (const char, lesson, unpaired) {
        g_autofree char *name = text_line(lesson);
        say("%s is in only one of the two runs.\n", name);
    }
    print_tally(standings);
}

static void print_comparison(const Comparison *comparison, bool whole) {
    g_autofree char *first = joined(((ModelGroup *)comparison->groups->pdata[0])->models);
    EACH (const ModelGroup, group, comparison->groups) {
        if (!group->difference)
            continue;
        g_autofree char *models = joined(group->models);
        print_line(STYLE_BOLD, "%s: %s (-) against %s (+): %s", comparison->lesson, first, models,
                   size_words(standing_size(group->difference)));
        print_details(group->difference, whole);
        EACH (const Cause, cause, group->difference->causes)
            if (!g_str_equal(cause->what, "GPU model") && !g_str_equal(cause->what, "card"))
                print_line(STYLE_PLAIN, "  also differs: %s", cause->summary);
        putchar('\n');
    }
}

void print_comparisons(const GPtrArray *comparisons, bool whole) {
    guint split = 0;
    for (int weight = size_weight(SIZE_LARGE); weight >= 0; weight--)
        EACH (const Comparison, comparison, comparisons) {
            const Standing *worst = comparison_worst(comparison);
            if (worst && size_weight(standing_size(worst)) == weight) {
                print_comparison(comparison, whole);
                split++;
            }
        }
    if (comparisons->len)
        print_line(STYLE_PLAIN, "The GPU models disagree on %u of %u lesson%s.", split,
                   comparisons->len, text_plural(comparisons->len));
    else
        print_line(STYLE_PLAIN,
                   "Nothing to compare: no lesson has been recorded on two GPU models.");
}

char *obstacle_text(const Obstacle *obstacle) {
    if (obstacle->lesson && obstacle->model)
        return g_strdup_printf("%s on %s: %s", obstacle->lesson, obstacle->model,
                               obstacle->summary);
    const char *subject = obstacle->lesson ? obstacle->lesson : obstacle->model;
    return subject ? g_strdup_printf("%s: %s", subject, obstacle->summary)
                   : g_strdup(obstacle->summary);
}

static const char *remark_words(State state) {
    if (state == STATE_KNOWN)
        return "a known failure";
    return state <= STATE_SKIPPED ? state_names[state] : "not fully checked";
}

void print_gate(const Gate *gate) {
    EACH (const Obstacle, obstacle, gate->obstacles) {
        g_autofree char *text = obstacle_text(obstacle);
        print_line(STYLE_BOLD, "%s", text);
        if (obstacle->command)
            print_line(STYLE_PLAIN, "  $ %s", obstacle->command);
    }
    EACH (const Standing, remark, gate->remarks) {
        g_autofree char *text = standing_remark(remark);
        print_line(STYLE_PLAIN, "No obstacle: %s on %s is %s: %s", remark->result->lesson,
                   standing_model(remark), remark_words(remark->state), text);
    }
    if (gate->obstacles->len || gate->remarks->len)
        putchar('\n');
    g_autofree char *models = joined(gate->models), *covered = coverage_text(gate->coverage);
    print_line(STYLE_PLAIN, "%s%s", covered,
               gate->coverage.covered < gate->coverage.folders ? " `gpurec plan` lists the rest."
                                                               : "");
    if (gate->obstacles->len)
        print_line(STYLE_BOLD, "Not ready: %u obstacle%s.", gate->obstacles->len,
                   text_plural(gate->obstacles->len));
    else
        print_line(STYLE_BOLD, "Ready: %u lesson%s on %s.", gate->lessons,
                   text_plural(gate->lessons), models);
}

char *timing_text(const Timing *timing, double value) {
    g_autofree char *figure = text_figure(value, 4);
    return g_strcmp0(timing->unit, "ns") == 0 ? text_duration(value)
                                              : g_strconcat(figure, " ", timing->unit, NULL);
}

char *decision_text(const Decision *decision) {
    if (decision->kind == DECISION_RETIME)
        return g_strdup(decision->speed_up > 1
                            ? "became the timing baseline, being faster than the baseline"
                            : "became the timing baseline, having had a cool card to itself");
    if (decision->kind == DECISION_UNDO)
        return g_strdup_printf("had its acceptance undone by %s: %s", decision->by,
                               decision->reason);
    return decision->kind == DECISION_ACCEPT
               ? g_strdup_printf("accepted by %s: %s", decision->by, decision->reason)
               : g_strdup("adopted as the first passing result");
}

/* "3f2a9c1d", with "+" where the checkout had changes; "" outside git. */
static char *short_commit(const Run *run) {
    return run->commit
               ? g_strdup_printf("%.8s%c ", run->commit, strchr(run->commit, '+') ? '+' : ' ')
               : g_strdup("");
}

static void print_timeline(const Timeline *timeline) {
    const Timing *chief = timeline_chief_series(timeline);
    print_line(STYLE_BOLD, "%s on %s", timeline->lesson, model_label(timeline->model));
    if (chief)
        print_line(STYLE_FAINT, "  timed: %s", chief->label);
    EACH (const HistoryEntry, entry, timeline->entries) {
        const Timing *timing = chief ? timings_find(entry->timings, chief->key, &(guint){0}) : NULL;
        g_autofree char *time = timing ? timing_text(timing, timing->value) : g_strdup("");
        g_autofree char *commit = short_commit(entry->run);
        g_autofree char *row =
            g_strdup_printf("  %s  %s  %s%-12s %-6s %*s  %s%s", entry->run->night, entry->run->id,
                            commit, status_names[entry->status],
                            entry->state == STATE_KNOWN ? "known" : verdict_names[entry->verdict],
                            chief ? 10 : 0, time,
                            entry->is_baseline ? "(baseline) "
                            : entry->retracted ? "(retracted)"
                                               : "",
                            entry->changes ? entry->changes : "");
        print_line(STYLE_PLAIN, "%s", g_strchomp(row));
    }
    EACH (const Decision, decision, timeline->decisions) {
        g_autofree char *when = text_moment(decision->at), *text = decision_text(decision);
        print_line(STYLE_PLAIN, "  %s: run %s %s", when, decision->run, text);
    }
    EACH (const Retraction, retraction, timeline->retractions) {
        g_autofree char *when = text_moment(retraction->at);
        print_line(STYLE_PLAIN, "  %s: run %s retracted by %s: %s", when, retraction->run,
                   retraction->by, retraction->reason);
    }
}

void print_timelines(const GPtrArray *timelines, guint limit) {
    EACH (const Timeline, timeline, timelines) {
        if (timeline != timelines->pdata[0])
            putchar('\n');
        print_timeline(timeline);
        if (timeline->entries->len == limit)
            print_line(STYLE_PLAIN, "  These are the latest %u; --limit shows more.", limit);
    }
}

void print_overview(const Overview *overview, const char *index_path) {
    g_autofree char *headline = overview_headline(overview);
    print_line(STYLE_PLAIN, "%s; %s for release. See %s", headline,
               overview->gate->obstacles->len ? "not ready" : "ready", index_path);
}
