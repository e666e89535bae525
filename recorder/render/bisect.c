#include "render/bisect.h"

#include "base/each.h"
#include "base/text.h"
#include "render/terminal.h"

enum { SUBJECT_WIDTH = 72 };

static const char *const judgement_names[] = {
    [COMMIT_GOOD] = "good", [COMMIT_BAD] = "bad", [COMMIT_SKIPPED] = "skipped"};

static char *subject_of(const Tried *tried) {
    return text_excerpt(tried->subject ? tried->subject : "", SUBJECT_WIDTH);
}

void print_tried(const Tried *tried) {
    g_autofree char *subject = subject_of(tried);
    say_aside("  %-7s %.12s %s\n", judgement_names[tried->judgement], tried->commit, subject);
}

void print_bisection(const char *lesson, const Run *run, const Bisection *bisection) {
    const Tried *first = bisection->first;
    g_autofree char *subject = subject_of(first);
    print_line(STYLE_BOLD, "The first bad commit for %s on %s is %s", lesson,
               model_label(run->environment.model), first->commit);
    print_line(STYLE_PLAIN, "  %s", subject);
    print_line(STYLE_PLAIN, "  %s", first->reason);
    if (bisection->unknown->len)
        say("The cause may also lie in a commit just before it that could not be tried:\n");
    EACH (const Tried, tried, bisection->unknown)
        print_line(STYLE_PLAIN, "  %.12s %s", tried->commit, tried->reason);
}

json_t *bisection_json(const char *lesson, const Run *run, const Bisection *bisection) {
    json_t *list = json_array(), *unknown = json_array();
    EACH (const Tried, tried, bisection->tried) {
        g_autofree char *subject = subject_of(tried),
                        *reason = tried->reason ? text_line(tried->reason) : NULL;
        json_array_append_new(list, json_pack("{ss ss ss ss?}", "commit", tried->commit, "subject",
                                              subject, "judgement",
                                              judgement_names[tried->judgement], "reason", reason));
    }
    EACH (const Tried, tried, bisection->unknown)
        json_array_append_new(unknown, json_string(tried->commit));
    return json_pack("{ss ss ss ss so so}", "commit", bisection->first->commit, "lesson", lesson,
                     "model", run->environment.model, "summary", bisection->first->reason,
                     "could_also_be", unknown, "tried", list);
}
