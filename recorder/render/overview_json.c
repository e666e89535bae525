#include "render/overview_json.h"

#include "base/each.h"
#include "base/text.h"
#include "render/diff_view.h"
#include "render/findings.h"
#include "render/json_writer.h"
#include "render/plan.h"
#include "render/sources.h"

#include <string.h>

enum { ROWS_SHOWN = 1000 };

json_t *names_json(const GPtrArray *names) {
    json_t *array = json_array();
    EACH (const char, name, names)
        json_array_append_new(array, json_string(name));
    return array;
}

json_t *standing_brief_json(const Standing *standing) {
    const Result *result = standing->result;
    return json_pack(
        "{ss ss ss ss ss ss? ss ss so so so so so}", "name", result->lesson, "model",
        standing_model(standing), "run", result->run->id, "night", result->run->night, "status",
        status_names[result->status], "reason", result->reason, "verdict",
        verdict_names[result->verdict], "state", state_names[standing->state], "size",
        standing_size_json(standing), "drift", findings_json(result->findings, LEVEL_DRIFT),
        "unsure", findings_json(result->findings, LEVEL_UNSURE), "notes",
        findings_json(result->findings, LEVEL_NOTE), "doubts", doubts_json(result->doubts));
}

static void write_side(JsonWriter *writer, const char *key, const DiffSide *side) {
    if (!side->number) {
        json_write(writer, key, json_null());
        return;
    }
    json_begin(writer, key, '{');
    json_write_count(writer, "line", side->number);
    json_write_text(writer, "text", side->text, side->length);
    json_begin(writer, "changed", '[');
    for (Span span = {0}; diff_side_next_shown(side, &span);)
        if (!span.mask)
            json_write_text(writer, NULL, side->text + span.start, span.end - span.start);
    json_end(writer, ']');
    json_end(writer, '}');
}

static void write_row(const DiffRow *row, G_GNUC_UNUSED guint skipped, void *writer) {
    static const char *const names[] = {"same", "changed", "lost", "extra"};
    json_begin(writer, NULL, '{');
    json_write_text(writer, "kind", names[row->kind], strlen(names[row->kind]));
    write_side(writer, "before", &row->before);
    write_side(writer, "after", &row->after);
    json_end(writer, '}');
}

/* Null where there is no `standing`. */
static void write_output(JsonWriter *writer, const Standing *standing, bool whole) {
    if (!standing) {
        json_write(writer, "output", json_null());
        return;
    }
    g_autoptr(DiffView) view = diff_view_new(standing);
    json_begin(writer, "output", '{');
    json_begin(writer, "rows", '[');
    diff_view_show(view, whole, whole ? G_MAXUINT : ROWS_SHOWN, write_row, writer);
    json_end(writer, ']');
    json_t *masked = json_array();
    EACH_VALUE (const Masking, masking, view->maskings)
        json_array_append_new(masked, json_pack("{ss si ss}", "why", masking->why, "values",
                                                masking->values, "example", masking->example));
    json_write_members(writer, json_pack("{si so}", "left_out", view->left_out, "masked", masked));
    json_end(writer, '}');
}

static void write_standing(JsonWriter *writer, const Standing *standing, bool whole) {
    json_t *causes = json_array();
    EACH (const Cause, cause, standing->causes)
        json_array_append_new(causes,
                              json_pack("{ss ss? ss? ss}", "what", cause->what, "from", cause->from,
                                        "to", cause->to, "summary", cause->summary));
    g_autofree char *command = standing->command ? text_line(standing->command) : NULL;
    json_begin(writer, NULL, '{');
    json_write_members(writer, standing_brief_json(standing));
    json_write_members(writer, json_pack("{ss? ss? ss? ss? so}", "baseline",
                                         standing->is_baseline ? standing->result->run->id
                                                               : standing->result->baseline_run,
                                         "since", standing->since, "trigger", standing->trigger,
                                         "command", command, "causes", causes));
    json_write(writer, "sources", sources_json(standing->sources, whole));
    write_output(writer, standing->baseline || whole ? standing : NULL, whole);
    json_end(writer, '}');
}

void print_standings_json(const GPtrArray *standings, const GPtrArray *unpaired, bool whole) {
    JsonWriter writer = {.stream = stdout};
    json_begin(&writer, NULL, '{');
    json_begin(&writer, "lessons", '[');
    EACH (const Standing, standing, standings)
        write_standing(&writer, standing, whole);
    json_end(&writer, ']');
    json_write(&writer, "unpaired", names_json(unpaired));
    json_end(&writer, '}');
}

static json_t *difference_size_json(const Standing *pair) {
    return pair ? json_string(size_names[standing_size(pair)]) : json_null();
}

static void write_comparison(JsonWriter *writer, const Comparison *comparison, bool whole) {
    json_begin(writer, NULL, '{');
    json_write_members(writer, json_pack("{ss sb}", "name", comparison->lesson, "agree",
                                         comparison->groups->len == 1));
    json_write(writer, "size", difference_size_json(comparison_worst(comparison)));
    json_begin(writer, "groups", '[');
    EACH (const ModelGroup, group, comparison->groups) {
        const Standing *pair = group->difference;
        json_begin(writer, NULL, '{');
        json_write(writer, "models", names_json(group->models));
        json_write(writer, "size", difference_size_json(pair));
        json_write(writer, "differences",
                   pair ? findings_json(pair->result->findings, LEVEL_DRIFT) : json_array());
        write_output(writer, pair, whole);
        json_end(writer, '}');
    }
    json_end(writer, ']');
    json_end(writer, '}');
}

void print_comparisons_json(const GPtrArray *comparisons, bool whole) {
    JsonWriter writer = {.stream = stdout};
    json_begin(&writer, NULL, '{');
    json_begin(&writer, "lessons", '[');
    EACH (const Comparison, comparison, comparisons)
        write_comparison(&writer, comparison, whole);
    json_end(&writer, ']');
    json_end(&writer, '}');
}

json_t *gate_json(const Gate *gate) {
    json_t *obstacles = json_array(), *remarks = json_array();
    EACH (const Obstacle, obstacle, gate->obstacles) {
        g_autofree char *command = obstacle->command ? text_line(obstacle->command) : NULL;
        json_array_append_new(obstacles,
                              json_pack("{ss ss? ss? ss ss?}", "kind", obstacle->kind, "lesson",
                                        obstacle->lesson, "model", obstacle->model, "summary",
                                        obstacle->summary, "command", command));
    }
    EACH (const Standing, remark, gate->remarks)
        json_array_append_new(remarks, standing_brief_json(remark));
    return json_pack("{sb si so so so so}", "ready", !gate->obstacles->len, "lessons",
                     gate->lessons, "coverage", coverage_json(gate->coverage), "models",
                     names_json(gate->models), "obstacles", obstacles, "remarks", remarks);
}

json_t *overview_json(const Overview *overview, const char *index_path) {
    json_t *groups = json_array();
    EACH (const Group, group, overview->groups) {
        json_t *lessons = json_array();
        EACH (const Standing, standing, group->standings)
            json_array_append_new(lessons, standing_brief_json(standing));
        json_array_append_new(groups,
                              json_pack("{ss so so so}", "title", group->title, "size",
                                        standing_size_json(group->standings->pdata[0]), "lessons",
                                        lessons, "commands", names_json(group->commands)));
    }
    return json_pack("{ss sb so}", "index", index_path, "ready", !overview->gate->obstacles->len,
                     "groups", groups);
}

static json_t *entry_json(const HistoryEntry *entry) {
    const Run *run = entry->run;
    json_t *timings = json_array();
    EACH (const Timing, timing, entry->timings)
        json_array_append_new(timings, json_pack("{ss ss ss? sf}", "key", timing->key, "label",
                                                 timing->label, "unit", timing->unit, "value",
                                                 timing->value));
    g_autofree char *started = text_moment(run->started);
    return json_pack("{ss ss ss ss ss ss sb sb ss? ss? ss? ss? ss? so}", "run", run->id, "night",
                     run->night, "started", started, "status", status_names[entry->status],
                     "verdict", verdict_names[entry->verdict], "state", state_names[entry->state],
                     "baseline", entry->is_baseline, "retracted", entry->retracted, "commit",
                     run->commit, "identity", entry->identity, "toolkit", run->environment.toolkit,
                     "driver", run->environment.driver, "changes", entry->changes, "timings",
                     timings);
}

static json_t *timeline_json(const Timeline *timeline) {
    static const char *const events[] = {[DECISION_ADOPT] = "adopted",
                                         [DECISION_ACCEPT] = "accepted",
                                         [DECISION_RETIME] = "retimed",
                                         [DECISION_UNDO] = "undone"};
    json_t *results = json_array(), *decisions = json_array();
    EACH (const HistoryEntry, entry, timeline->entries)
        json_array_append_new(results, entry_json(entry));
    EACH (const Decision, decision, timeline->decisions) {
        g_autofree char *at = text_moment(decision->at);
        json_array_append_new(decisions,
                              json_pack("{ss ss ss ss? ss?}", "event", events[decision->kind],
                                        "run", decision->run, "at", at, "by", decision->by,
                                        "reason", decision->reason));
    }
    EACH (const Retraction, retraction, timeline->retractions) {
        g_autofree char *at = text_moment(retraction->at);
        json_array_append_new(decisions, json_pack("{ss ss ss ss ss}", "event", "retracted", "run",
                                                   retraction->run, "at", at, "by", retraction->by,
                                                   "reason", retraction->reason));
    }
    return json_pack("{ss ss so so}", "name", timeline->lesson, "model", timeline->model, "results",
                     results, "decisions", decisions);
}

json_t *timelines_json(const GPtrArray *timelines) {
    json_t *histories = json_array();
    EACH (const Timeline, timeline, timelines)
        json_array_append_new(histories, timeline_json(timeline));
    return json_pack("{so}", "histories", histories);
}
