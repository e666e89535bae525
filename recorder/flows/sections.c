#include "flows/sections.h"

#include "base/each.h"
#include "base/files.h"
#include "base/text.h"
#include "render/transcript.h"

#include <string.h>

void section_free(Section *section) {
    g_free(section->text);
    g_free(section->heading);
    g_clear_pointer(&section->run, run_unref);
    g_free(section->lesson);
    g_free(section->identity);
    g_free(section->baseline_run);
    g_free(section);
}

bool section_is_quiet(const Section *section) {
    return section->run && section->baseline_run && !section->doubted && !section->retracted &&
           !state_is_open(section->state) && section->state != STATE_UNSURE;
}

char *transcript_night(const char *name) {
    static GRegex *pattern;
    return text_capture(&pattern, "^run-(\\d{4}-\\d\\d-\\d\\d)\\.txt$", name);
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv transcript_nights(const char *root, const char *evidence) {
    g_autofree char *folder = g_build_filename(root, evidence, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GPtrArray *nights = g_ptr_array_new();
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        char *night = g_utf8_validate(name, -1, NULL) ? transcript_night(name) : NULL;
        if (night)
            g_ptr_array_add(nights, night);
    }
    g_ptr_array_sort(nights, compare_texts);
    g_ptr_array_add(nights, NULL);
    return (GStrv)g_ptr_array_free(nights, FALSE);
}

/* What follows `start` in the field of this name; NULL where the value starts otherwise. */
static char *field(const Section *section, const char *name, const char *start) {
    g_autofree char *label = g_strdup_printf("\n%-*s %s", TRANSCRIPT_LABEL_WIDTH, name, start);
    const char *value = strstr(section->text, label);
    value = value ? value + strlen(label) : NULL;
    return value ? g_strndup(value, strcspn(value, "\r\n")) : NULL;
}

static char *fact(const Section *section, const char *name) {
    g_autofree char *unknown = field(section, name, "unknown");
    return unknown ? NULL : field(section, name, "");
}

static Run *read_run(const Section *section, const char *id, const char *night) {
    Run *run = run_new();
    g_autofree char *started = field(section, "Started", "");
    g_autoptr(GDateTime) moment = started ? g_date_time_new_from_iso8601(started, NULL) : NULL;
    char *gpu = field(section, "GPU", "");
    run->id = g_strdup(id);
    run->night = g_strdup(night);
    run->commit = field(section, "Commit", "");
    run->kind = gpu ? RUN_GPU : RUN_HOST;
    run->started = run->order = moment ? g_date_time_to_unix(moment) * G_USEC_PER_SEC : 0;
    run->environment.model = gpu ? gpu : field(section, "Device", "");
    run->environment.card = fact(section, "Card");
    run->environment.compute_capability = fact(section, "Capability");
    run->environment.driver = fact(section, "Driver");
    run->environment.toolkit = field(section, "Toolkit", "CUDA ");
    return run;
}

/* The index of the first word of `text` in `names`, or -1. */
static int first_word(const char *const *names, const char *text) {
    g_autofree char *word = text ? g_strndup(text, strcspn(text, " ,:")) : NULL;
    return word ? name_index(names, word) : -1;
}

static void read_fields(Section *section, const char *night) {
    static GRegex *against;
    g_auto(GStrv) names = g_strsplit(section->heading + strlen(TRANSCRIPT_RUN), ": ", 2);
    g_autofree char *status = field(section, "Status", ""),
                    *verdict = field(section, "Verdict", "");
    int status_index = first_word(status_names, status),
        verdict_index = first_word(verdict_names, verdict);
    if (!names[0] || !names[1] || status_index < 0 || verdict_index < 0)
        return;
    g_autoptr(Run) run = read_run(section, names[0], night);
    if (!run->environment.model)
        return;
    g_autofree char *doubt = field(section, "Doubt", ""),
                    *untraced = field(section, "Trace", "absent: no traced run");
    bool known = g_str_has_prefix(status + strlen(status_names[status_index]), " (known)");
    section->run = g_steal_pointer(&run);
    section->lesson = g_strdup(names[1]);
    section->identity = field(section, "Source", "sha256 ");
    section->baseline_run = text_capture(&against, "against run (\\S+)", verdict);
    section->status = status_index;
    section->state = state_of(status_index, verdict_index, known);
    section->doubted = doubt;
    section->traced = !untraced;
}

static void mark_retracted(GPtrArray *sections) {
    EACH (const Section, note, sections)
        if (note->heading && g_str_has_prefix(note->heading, TRANSCRIPT_RETRACTION))
            EACH (Section, section, sections)
                section->retracted |=
                    section->run &&
                    g_str_equal(note->heading + strlen(TRANSCRIPT_RETRACTION), section->run->id);
}

Retraction *sections_retraction(const GPtrArray *sections, const char *run) {
    g_autofree char *heading = g_strconcat(TRANSCRIPT_RETRACTION, run, NULL);
    EACH (const Section, note, sections) {
        if (g_strcmp0(note->heading, heading))
            continue;
        g_autofree char *signature = field(note, "Retracted", ""),
                        *reason = field(note, "Reason", "");
        g_auto(GStrv) parts = g_strsplit(signature ? signature : "", ", by ", 2);
        g_autoptr(GDateTime) at =
            parts[0] && parts[1] ? g_date_time_new_from_iso8601(parts[0], NULL) : NULL;
        if (at && reason && g_date_time_to_unix(at) > 0)
            return g_memdup2(&(Retraction){g_strdup(run), g_date_time_to_unix(at) * G_USEC_PER_SEC,
                                           text_line(parts[1]), text_line(reason)},
                             sizeof(Retraction));
    }
    return NULL;
}

static bool opens_section(const char *line) {
    return g_str_has_prefix(line, TRANSCRIPT_RUN) || g_str_has_prefix(line, TRANSCRIPT_RETRACTION);
}

static const char *next_line(const char *line) {
    line = strchrnul(line, '\n');
    return line + (*line != '\0');
}

GPtrArray *sections_split(GBytes *text, const char *night) {
    GPtrArray *sections = g_ptr_array_new_with_free_func((GDestroyNotify)section_free);
    gsize size = 0;
    const char *data = g_bytes_get_data(text, &size);
    g_autofree char *valid = g_utf8_make_valid(size ? data : "", (gssize)size);
    for (const char *start = valid + (g_str_has_prefix(valid, "\xef\xbb\xbf") ? 3 : 0);
         *(start += strspn(start, "\r\n"));) {
        Section *section = g_new0(Section, 1);
        section->place = sections->len;
        const char *end = next_line(start);
        for (; *end && !section->whole && !opens_section(end); end = next_line(end))
            section->whole = g_str_has_prefix(end, TRANSCRIPT_END);
        section->text = g_strndup(start, (gsize)(end - start));
        section->heading = opens_section(start) ? g_strndup(start, strcspn(start, "\r\n")) : NULL;
        if (section->whole && g_str_has_prefix(start, TRANSCRIPT_RUN))
            read_fields(section, night);
        g_ptr_array_add(sections, section);
        start = end;
    }
    mark_retracted(sections);
    return sections;
}

GBytes *transcript_read(const char *root, const char *evidence, const char *night) {
    g_autofree char *path = g_strdup_printf("%s/%s/run-%s.txt", root, evidence, night);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? files_read(path, NULL) : NULL;
}

GPtrArray *sections_read(const char *root, const char *evidence, const char *night) {
    g_autoptr(GBytes) text = transcript_read(root, evidence, night);
    GPtrArray *sections = text ? sections_split(text, night) : g_ptr_array_new();
    for (guint i = sections->len; i-- > 0;)
        if (!((Section *)sections->pdata[i])->run)
            g_ptr_array_remove_index(sections, i);
    return sections;
}
