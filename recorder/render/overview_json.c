#include "render/overview_json.h"

#include "base/each.h"
#include "base/text.h"
#include "render/diff_view.h"

enum { ROWS_SHOWN = 1000 };

json_t *names_json(const GPtrArray *names) {
    json_t *array = json_array();
    EACH (const char, name, names)
        json_array_append_new(array, json_string(name));
    return array;
}

json_t *findings_json(const GPtrArray *findings, Level level) {
    json_t *array = json_array();
    EACH (const Finding, finding, findings)
        if (finding->level == level)
            json_array_append_new(array, json_pack("{ss ss}", "kind", kind_names[finding->kind],
                                                   "summary", finding->summary));
    return array;
}

json_t *standing_brief_json(const Standing *standing) {
    const Result *result = standing->result;
    return json_pack("{ss ss ss ss ss ss? ss ss so so so}", "name", result->lesson, "model",
                     standing_model(standing), "run", result->run->id, "night", result->run->night,
                     "status", status_names[result->status], "reason", result->reason, "verdict",
                     verdict_names[result->verdict], "state", state_names[standing->state], "drift",
                     findings_json(result->findings, LEVEL_DRIFT), "unsure",
                     findings_json(result->findings, LEVEL_UNSURE), "notes",
                     findings_json(result->findings, LEVEL_NOTE));
}

static json_t *side_json(const DiffSide *side) {
    if (!side->number)
        return json_null();
    json_t *changed = json_array();
    EACH_VALUE (const Span, span, side->spans)
        if (!span->mask)
            json_array_append_new(changed,
                                  json_stringn(side->text + span->start, span->end - span->start));
    return json_pack("{si ss so}", "line", side->number, "text", side->text, "changed", changed);
}

static json_t *output_json(const Standing *standing, bool whole) {
    static const char *const row_names[] = {"same", "changed", "lost", "extra"};
    g_autoptr(DiffView) view = diff_view_new(standing, whole, whole ? G_MAXUINT : ROWS_SHOWN);
    json_t *rows = json_array(), *masked = json_array();
    EACH_VALUE (const ShownRow, shown, view->shown)
        json_array_append_new(rows, json_pack("{ss so so}", "kind", row_names[shown->row->kind],
                                              "before", side_json(&shown->row->before), "after",
                                              side_json(&shown->row->after)));
    EACH_VALUE (const Masking, masking, view->maskings)
        json_array_append_new(masked, json_pack("{ss si ss}", "why", masking->why, "values",
                                                masking->values, "example", masking->example));
    return json_pack("{so si so}", "rows", rows, "left_out", view->left_out, "masked", masked);
}

json_t *standing_json(const Standing *standing, bool whole) {
    json_t *causes = json_array();
    EACH (const Cause, cause, standing->causes)
        json_array_append_new(causes,
                              json_pack("{ss ss? ss? ss}", "what", cause->what, "from", cause->from,
                                        "to", cause->to, "summary", cause->summary));
    g_autofree char *command = standing->command ? text_line(standing->command) : NULL;
    json_t *object = standing_brief_json(standing);
    json_object_update_new(
        object, json_pack("{ss? ss? ss? ss? so so?}", "baseline",
                          standing->is_baseline ? standing->result->run->id
                                                : standing->result->baseline_run,
                          "since", standing->since, "trigger", standing->trigger, "command",
                          command, "causes", causes, "output",
                          standing->baseline || whole ? output_json(standing, whole) : NULL));
    return object;
}

json_t *comparison_json(const Comparison *comparison, bool whole) {
    json_t *groups = json_array();
    EACH (const ModelGroup, group, comparison->groups) {
        const Standing *pair = group->difference;
        json_array_append_new(
            groups,
            json_pack("{so so so?}", "models", names_json(group->models), "differences",
                      pair ? findings_json(pair->result->findings, LEVEL_DRIFT) : json_array(),
                      "output", pair ? output_json(pair, whole) : NULL));
    }
    return json_pack("{ss sb so}", "name", comparison->lesson, "agree",
                     comparison->groups->len == 1, "groups", groups);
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
    return json_pack("{sb si so so so}", "ready", !gate->obstacles->len, "lessons", gate->lessons,
                     "models", names_json(gate->models), "obstacles", obstacles, "remarks",
                     remarks);
}

json_t *overview_json(const Overview *overview, const char *index_path) {
    json_t *groups = json_array();
    EACH (const Group, group, overview->groups) {
        json_t *lessons = json_array();
        EACH (const Standing, standing, group->standings)
            json_array_append_new(lessons, standing_brief_json(standing));
        json_array_append_new(groups, json_pack("{ss so so}", "title", group->title, "lessons",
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
    return json_pack("{ss ss ss ss ss ss sb ss? ss? ss? ss? so}", "run", run->id, "night",
                     run->night, "started", started, "status", status_names[entry->status],
                     "verdict", verdict_names[entry->verdict], "state", state_names[entry->state],
                     "baseline", entry->is_baseline, "identity", entry->identity, "toolkit",
                     run->environment.toolkit, "driver", run->environment.driver, "changes",
                     entry->changes, "timings", timings);
}

static json_t *timeline_json(const Timeline *timeline) {
    json_t *results = json_array(), *decisions = json_array();
    EACH (const HistoryEntry, entry, timeline->entries)
        json_array_append_new(results, entry_json(entry));
    EACH (const Decision, decision, timeline->decisions) {
        g_autofree char *at = text_moment(decision->at);
        json_array_append_new(decisions,
                              json_pack("{ss ss ss ss? ss?}", "event",
                                        decision->kind == DECISION_ACCEPT ? "accepted" : "adopted",
                                        "run", decision->run, "at", at, "by", decision->by,
                                        "reason", decision->reason));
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
