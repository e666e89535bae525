#include "flows/record/sanitizing.h"

#include "base/each.h"

/* For each tool. A strict pass gets STRICT_SLOWDOWN times the lesson's time-out. */
enum { STRICT_SLOWDOWN = 4, LEAST_SECONDS = 15, ROUTINE_SLOWDOWN = 5, MOST_SECONDS = 60 };

/* compute-sanitizer is slow, so lesson.json may give it a smaller size, as the model "sanitize". */
static Recipe *recipe_to_inspect(const Lesson *lesson, const Result *result) {
    g_autoptr(Recipe) smaller = lesson_recipe_for(lesson, "sanitize");
    g_autofree char *usual = recipe_run_text(lesson->recipe), *own = recipe_run_text(smaller);
    bool overridden = !g_str_equal(usual, own);
    return overridden && result->run->kind == RUN_GPU ? g_steal_pointer(&smaller)
                                                      : recipe_copy(result->recipe);
}

/* What --sanitize found stays open until it no longer finds it, or it is accepted. */
static bool has_open_strict_finding(const Result *previous, const Result *baseline) {
    bool accepted =
        previous->known || (baseline && g_str_equal(baseline->run->id, previous->run->id));
    bool found = false;
    EACH (const Inspection, inspection, previous->inspections)
        found |= inspection->findings > 0 && !inspection->routine;
    return found && status_is_failure(previous->status) && !accepted;
}

static bool stands_for(const Result *previous, const Result *result) {
    return previous && (previous->inspections->len || previous->inspected_in) && previous->recipe &&
           !result_is_rebuilt(result, previous) &&
           !g_strcmp0(previous->recipe->identity, result->recipe->identity);
}

/* A strict pass was settled on its own terms, so only the fact that there was one carries over. */
static void carry_over(Result *result, const Result *previous) {
    result->inspected_in =
        g_strdup(previous->inspected_in ? previous->inspected_in : previous->run->id);
    EACH (const Inspection, old, previous->inspections) {
        if (!old->routine)
            continue;
        Inspection copy = {g_strdup(old->tool), old->findings, g_strdup(old->report), true};
        g_ptr_array_add(result->inspections, g_memdup2(&copy, sizeof copy));
    }
}

void sanitizing_plan(Sanitizing *plan, const Device *device, const Lesson *lesson, Result *result,
                     const Precedents *precedents) {
    const Machine *machine = device->machine;
    const Result *previous = precedents->previous;
    if (!lesson->recipe || !(lesson->recipe->cuda || lesson->recipe->python) ||
        machine->kind == RUN_BUILD)
        return;
    bool can = machine_can_inspect(machine);
    bool strict = machine->options.sanitize ||
                  (can && previous && has_open_strict_finding(previous, precedents->baseline));
    /* Python takes too long under the sanitizer to be checked unasked. */
    if ((!strict && machine->kind != RUN_GPU) ||
        (lesson->recipe->python && !(strict && can && machine->kind == RUN_GPU)))
        return;
    if (!strict && stands_for(previous, result))
        carry_over(result, previous);
    else if (strict || (can && !machine->options.no_sanitize))
        *plan = (Sanitizing){recipe_to_inspect(lesson, result), !strict};
}

void sanitizing_clear(Sanitizing *plan) {
    g_clear_pointer(&plan->recipe, recipe_free);
}

static bool leaves_the_gpu_alone(const Result *result) {
    const Trace *trace = result_trace(result);
    return trace && trace->state == TRACE_COMPLETE && !trace->kernels->len && !trace->copies->len;
}

bool sanitizing_is_due(const Sanitizing *plan, const Result *result) {
    return plan->recipe &&
           (plan->routine ? result->status == STATUS_PASSED && !leaves_the_gpu_alone(result)
                          : result->status != STATUS_SKIPPED);
}

SanitizerPass sanitizing_pass(const Sanitizing *plan, const Device *device, const Result *result) {
    const Machine *machine = device->machine;
    double alone = (double)result_shown_sample(result)->outcome.wall_ns / 1e9;
    double strict = result->rules->timeout_seconds * STRICT_SLOWDOWN,
           routine = MIN(LEAST_SECONDS + ROUTINE_SLOWDOWN * alone, MOST_SECONDS);
    return (SanitizerPass){.sanitizer =
                               machine->kind == RUN_GPU ? machine->toolkit->sanitizer : NULL,
                           .seconds = plan->routine ? MIN(routine, strict) : strict,
                           .routine = plan->routine};
}

/* With line numbers on a GPU, and with AddressSanitizer on the host. */
static bool build_for_inspection(const Sanitizing *plan, const Device *device, Product *product,
                                 GError **error) {
    Builder builder = device->builder;
    builder.inspected = true;
    if (!builder_build(&builder, plan->recipe, product, error))
        return false;
    return product->status == STATUS_BUILT || device->machine->kind == RUN_GPU ||
           fail_machine(error, "a lesson that builds does not build for --sanitize:\n%s",
                        product->build->log);
}

/* A second build is worth its time only where there is something to place. */
static bool find_lines(const Sanitizing *plan, Device *device, Result *result, GError **error) {
    g_auto(Product) lined = {0};
    EACH (Inspection, inspection, result->inspections) {
        if (inspection->findings <= 0)
            continue;
        if (!lined.build && !build_for_inspection(plan, device, &lined, error))
            return false;
        if (lined.status != STATUS_BUILT)
            break;
        g_autoptr(Inspection) again =
            inspect_with(&device->runner, &(Program){plan->recipe, &lined, result->rules, false},
                         sanitizing_pass(plan, device, result), inspection->tool, error);
        if (!again)
            return false;
        if (again->findings > 0) {
            g_free(inspection->report);
            inspection->report = g_steal_pointer(&again->report);
        }
    }
    return true;
}

bool sanitizing_run(const Sanitizing *plan, Device *device, const Product *product, Result *result,
                    GError **error) {
    g_auto(Product) lined = {0};
    if (!plan->routine && !build_for_inspection(plan, device, &lined, error))
        return false;
    /* nvcc warns of -lineinfo beside -G, which has lines already, and -Werror makes that fatal. */
    Program program = {plan->recipe, lined.status == STATUS_BUILT ? &lined : product, result->rules,
                       false};
    if (!inspect(&device->runner, &program, sanitizing_pass(plan, device, result),
                 result->inspections, error))
        return false;
    return !plan->routine || find_lines(plan, device, result, error);
}
