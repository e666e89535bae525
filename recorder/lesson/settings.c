#include "lesson/settings.h"

#include "base/each.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/words.h"
#include "lesson/course.h"
#include "lesson/header.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

enum { SETTINGS_SIZE_LIMIT = 1 << 20, LARGEST_NUMBER = 1000 * 1000 };

typedef enum {
    VALUE_TEXT,
    VALUE_STRING,
    VALUE_VARIABLES,
    VALUE_TEXTS,
    VALUE_COMMAND,
    VALUE_COMMANDS,
    VALUE_SECONDS,
    VALUE_FRACTION,
    VALUE_TOLERANCE,
    VALUE_COUNT,
    VALUE_SWITCH,
    VALUE_CODES,
    VALUE_EXPRESSIONS,
    VALUE_TOOLS,
    VALUE_CAPABILITY,
    VALUE_REASON,
    VALUE_OBJECT,
    VALUE_OBJECTS,
    VALUE_OBJECT_MAP,
    VALUE_RUNS,
} ValueType;

static const char *const expected[] = {
    [VALUE_TEXT] = "a string that is not empty",
    [VALUE_STRING] = "a string",
    [VALUE_VARIABLES] = "an object of strings, such as {\"N\": \"4096\"}",
    [VALUE_TEXTS] = "a list of strings that are not empty",
    [VALUE_COMMAND] = "a list of arguments, such as [\"sh\", \"play.sh\"]",
    [VALUE_COMMANDS] = "a list of arguments, such as [\"make\", \"all\"], or a list of such lists",
    [VALUE_SECONDS] = "a number of seconds above 0, up to 1000000",
    [VALUE_FRACTION] = "a number from 0 up, such as 1e-6",
    [VALUE_TOLERANCE] =
        "a number from 0 up, such as 1e-6, or an object with \"relative\" and \"absolute\"",
    [VALUE_COUNT] = "a whole number from 1 to 1000000",
    [VALUE_SWITCH] = "true or false",
    [VALUE_CODES] = "a list of CUDA error codes, such as [700]",
    [VALUE_EXPRESSIONS] = "a list of regular expressions",
    [VALUE_TOOLS] = "a list of \"memcheck\", \"racecheck\", \"initcheck\" or \"synccheck\"",
    [VALUE_CAPABILITY] = "a compute capability, such as \"8.0\"",
    [VALUE_REASON] = "the reason as a string, or false",
    [VALUE_OBJECT] = "an object",
    [VALUE_OBJECTS] = "a list of objects",
    [VALUE_OBJECT_MAP] = "an object of objects",
    [VALUE_RUNS] =
        "an object of commands or of settings, such as {\"small\": [\"./scan\", \"64\"]}",
};

typedef struct Field {
    const char *key;
    const struct Field *fields;
    ValueType type;
    bool required;
} Field;

#define FIELD(name, kind)                                                                          \
    { .key = (name), .type = (kind) }
#define NESTED(name, kind, inner)                                                                  \
    { .key = (name), .type = (kind), .fields = (inner) }

static const Field tolerance_fields[] = {
    FIELD("relative", VALUE_FRACTION), FIELD("absolute", VALUE_FRACTION), {0}};
static const Field expect_fields[] = {FIELD("failure", VALUE_SWITCH),
                                      FIELD("errors", VALUE_CODES),
                                      FIELD("text", VALUE_EXPRESSIONS),
                                      FIELD("findings", VALUE_TOOLS),
                                      {0}};

/* From "models" on they can differ by run, and after it by model. */
enum { FIRST_OF_RUN = 3, FIRST_OVERRIDE = 4 };
static const Field lesson_fields[] = {
    FIELD("$schema", VALUE_TEXT),
    FIELD("build", VALUE_COMMANDS),
    NESTED("runs", VALUE_RUNS, lesson_fields + FIRST_OF_RUN),
    NESTED("models", VALUE_OBJECT_MAP, lesson_fields + FIRST_OVERRIDE),
    FIELD("run", VALUE_COMMAND),
    FIELD("env", VALUE_VARIABLES),
    FIELD("stdin", VALUE_STRING),
    FIELD("timeout", VALUE_SECONDS),
    NESTED("tolerance", VALUE_TOLERANCE, tolerance_fields),
    FIELD("pin", VALUE_SWITCH),
    FIELD("ignore", VALUE_EXPRESSIONS),
    NESTED("expect", VALUE_OBJECT, expect_fields),
    FIELD("min_compute", VALUE_CAPABILITY),
    FIELD("skip", VALUE_REASON),
    {0}};

static const Field release_fields[] = {
    FIELD("models", VALUE_TEXTS), FIELD("max_age_days", VALUE_COUNT), {0}};
static const Field job_fields[] = {{.key = "model", .type = VALUE_TEXT, .required = true},
                                   {.key = "gres", .type = VALUE_TEXT, .required = true},
                                   FIELD("sbatch", VALUE_TEXTS),
                                   {0}};
static const Field fleet_fields[] = {FIELD("wait_minutes", VALUE_COUNT),
                                     FIELD("time_minutes", VALUE_COUNT),
                                     NESTED("jobs", VALUE_OBJECTS, job_fields),
                                     {0}};
static const Field course_fields[] = {FIELD("$schema", VALUE_TEXT),
                                      FIELD("lessons", VALUE_TEXT),
                                      FIELD("database", VALUE_TEXT),
                                      FIELD("build_flags", VALUE_TEXTS),
                                      FIELD("python", VALUE_TEXT),
                                      NESTED("tolerance", VALUE_TOLERANCE, tolerance_fields),
                                      NESTED("release", VALUE_OBJECT, release_fields),
                                      NESTED("fleet", VALUE_OBJECT, fleet_fields),
                                      {0}};

/* jansson keeps no positions, so the checker walks the text's keys in step with the document's. */
typedef struct {
    const char *path, *text;
    const char *key_start, *key_end;
    GError **error;
} Checker;

static void advance_to_next_key(Checker *checker) {
    for (const char *at = checker->key_end; (at = strchr(at, '"'));) {
        const char *start = at++;
        while (*at && *at != '"')
            at += *at == '\\' && at[1] ? 2 : 1;
        at += *at == '"';
        if (at[strspn(at, " \t\r\n")] == ':') {
            checker->key_start = start;
            checker->key_end = at;
            return;
        }
    }
}

G_GNUC_PRINTF(2, 3) static bool refuse(const Checker *checker, const char *format, ...) {
    int line = 1, column = 1;
    for (const char *at = checker->text; at < checker->key_start; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + 1;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail_input(checker->error, "%s:%d:%d: %s", checker->path, line, column, message);
}

static bool is_text(const json_t *value) {
    return json_string_length(value) > 0;
}

static bool is_string(const json_t *value) {
    return json_is_string(value);
}

static bool is_object(const json_t *value) {
    return json_is_object(value);
}

static bool is_count(const json_t *value) {
    double number = json_number_value(value);
    return number >= 1 && number <= LARGEST_NUMBER && number == floor(number);
}

static bool is_tool(const json_t *value) {
    return is_text(value) && !strchr(json_string_value(value), ' ') &&
           word_listed("memcheck racecheck initcheck synccheck", json_string_value(value));
}

static bool is_list_of(const json_t *list, bool (*is_item)(const json_t *)) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!is_item(json_array_get(list, i)))
            return false;
    return json_is_array(list);
}

static bool is_command(const json_t *value) {
    return is_list_of(value, is_string) && is_text(json_array_get(value, 0));
}

static bool has_type(const json_t *value, ValueType type) {
    static GRegex *capability;
    switch (type) {
    case VALUE_TEXT:
        return is_text(value);
    case VALUE_STRING:
        return is_string(value);
    case VALUE_TEXTS:
    case VALUE_EXPRESSIONS:
        return is_list_of(value, is_text);
    case VALUE_COMMAND:
        return is_command(value);
    case VALUE_COMMANDS:
        return is_command(value) || is_list_of(value, is_command);
    case VALUE_SECONDS:
        return json_number_value(value) > 0 && json_number_value(value) <= LARGEST_NUMBER;
    case VALUE_TOLERANCE:
        return json_is_object(value) || (json_is_number(value) && json_number_value(value) >= 0);
    case VALUE_FRACTION:
        return json_is_number(value) && json_number_value(value) >= 0;
    case VALUE_COUNT:
        return is_count(value);
    case VALUE_SWITCH:
        return json_is_boolean(value);
    case VALUE_CODES:
        return is_list_of(value, is_count);
    case VALUE_TOOLS:
        return is_list_of(value, is_tool);
    case VALUE_CAPABILITY:
        return is_text(value) &&
               text_matches(&capability, "^\\d{1,2}\\.\\d\\z", json_string_value(value));
    case VALUE_REASON:
        return is_text(value) || json_is_false(value);
    case VALUE_OBJECTS:
        return is_list_of(value, is_object);
    case VALUE_VARIABLES:
    case VALUE_OBJECT:
    case VALUE_OBJECT_MAP:
    case VALUE_RUNS:
        break;
    }
    return is_object(value);
}

static bool check_object(Checker *checker, json_t *object, const Field *fields);

static bool check_variable(const Checker *checker, const char *name, const json_t *value) {
    static GRegex *valid;
    if (!text_matches(&valid, "^[A-Za-z_][A-Za-z0-9_]*\\z", name))
        return refuse(checker, "\"%s\" is not the name of a variable", name);
    if (g_str_has_prefix(name, "GPUREC_") ||
        word_listed("CUDA_VISIBLE_DEVICES CUDA_INJECTION64_PATH", name))
        return refuse(checker, "gpurec sets \"%s\" itself", name);
    return is_string(value) || refuse(checker, "\"%s\" must be a string, in quotes", name);
}

static bool check_value(Checker *checker, const char *key, json_t *value, const Field *field);

/* One member of an object whose keys the user chooses. */
static bool check_member(Checker *checker, const char *name, json_t *item, const Field *field) {
    static GRegex *run_name;
    if (field->type == VALUE_VARIABLES)
        return check_variable(checker, name, item);
    bool is_run = field->type == VALUE_RUNS;
    if (is_run && !text_matches(&run_name, "^\\w[\\w.-]{0,63}\\z", name))
        return refuse(checker, "name the run \"%s\" with up to 64 letters, digits, dots and dashes",
                      name);
    ValueType type = is_run && !json_is_object(item) ? VALUE_COMMAND : VALUE_OBJECT;
    return check_value(checker, name, item, &(Field)NESTED(name, type, field->fields));
}

static bool check_value(Checker *checker, const char *key, json_t *value, const Field *field) {
    if (!has_type(value, field->type))
        return refuse(checker, "\"%s\" must be %s", key, expected[field->type]);
    if (field->type == VALUE_OBJECT || (field->type == VALUE_TOLERANCE && json_is_object(value)))
        return check_object(checker, value, field->fields);
    const char *name;
    size_t index;
    json_t *item;
    json_object_foreach (value, name, item) {
        advance_to_next_key(checker);
        if (!check_member(checker, name, item, field))
            return false;
    }
    json_array_foreach (value, index, item) {
        if (field->type == VALUE_OBJECTS && !check_object(checker, item, field->fields))
            return false;
        g_autoptr(GError) fault = NULL;
        g_autoptr(Pattern) pattern G_GNUC_UNUSED =
            field->type == VALUE_EXPRESSIONS ? pattern_new(json_string_value(item), &fault) : NULL;
        if (fault)
            return refuse(checker, "in \"%s\", %s", key, fault->message);
    }
    return true;
}

static bool refuse_key(const Checker *checker, const char *key, const Field *fields) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (const Field *field = fields; field->key; field++)
        if (*field->key != '$')
            g_string_append_printf(known, "%s%s", known->len ? ", " : "", field->key);
    return refuse(checker, "unknown key \"%s\"; the keys here are %s", key, known->str);
}

static bool check_object(Checker *checker, json_t *object, const Field *fields) {
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        advance_to_next_key(checker);
        const Field *field = fields;
        while (field->key && !g_str_equal(field->key, key))
            field++;
        if (!field->key)
            return refuse_key(checker, key, fields);
        if (!check_value(checker, key, value, field))
            return false;
    }
    for (const Field *field = fields; field->key; field++)
        if (field->required && !json_object_get(object, field->key))
            return refuse(checker, "this object needs the key \"%s\"", field->key);
    return true;
}

json_t *settings_parse(SettingsKind kind, const char *path, GBytes *text, GError **error) {
    g_autoptr(GBytes) clean = text_normalized(text);
    gsize size = 0;
    const char *data = g_bytes_get_data(clean, &size);
    if (!g_utf8_validate_len(data, size, NULL)) {
        fail_input(error, "%s is not UTF-8 text; save it as UTF-8", path);
        return NULL;
    }
    json_error_t fault;
    g_autoptr(json_t) document =
        json_loadb(data, size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &fault);
    Checker checker = {path, data, data, data, error};
    if (!document)
        fail_input(error, "%s:%d:%d: not valid JSON: %s", path, fault.line, fault.column,
                   fault.text);
    else if (!json_is_object(document))
        refuse(&checker, "the settings must be an object: {...}");
    else if (check_object(&checker, document,
                          kind == SETTINGS_COURSE ? course_fields : lesson_fields))
        return g_steal_pointer(&document);
    return NULL;
}

json_t *settings_read(SettingsKind kind, const char *path, GError **error) {
    g_autoptr(GError) fault = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &fault);
    if (!file || g_mapped_file_get_length(file) > SETTINGS_SIZE_LIMIT) {
        fail_input(error, "cannot read %s: %s", path, file ? "it is over 1 MiB" : fault->message);
        return NULL;
    }
    g_autoptr(GBytes) text = g_mapped_file_get_bytes(file);
    return settings_parse(kind, path, text, error);
}

GStrv settings_strings(const json_t *list) {
    GStrv strings = g_new0(char *, json_array_size(list) + 1);
    for (size_t i = 0; i < json_array_size(list); i++)
        strings[i] = g_strdup(json_string_value(json_array_get(list, i)));
    return strings;
}

bool model_matches(const char *glob, const char *model) {
    return g_str_equal(glob, model) || fnmatch(glob, model, FNM_CASEFOLD) == 0;
}

json_t *settings_for_model(const json_t *lesson, const char *model) {
    json_t *merged = lesson ? json_deep_copy(lesson) : json_object();
    const char *glob;
    json_t *overrides;
    json_object_foreach (json_object_get(lesson, "models"), glob, overrides) {
        if (!model || !model_matches(glob, model))
            continue;
        g_autoptr(json_t) copy = json_deep_copy(overrides);
        json_object_update_recursive(merged, copy);
    }
    return merged;
}

static GStrv strings_if_set(const json_t *object, const char *key) {
    const json_t *list = json_object_get(object, key);
    return list ? settings_strings(list) : NULL;
}

/* A mistyped "inptu.txt" must not become the input itself. */
static bool names_file(const Recipe *recipe, const char *input) {
    static GRegex *file_name;
    g_autofree char *folder = g_build_filename("/", recipe->folder, NULL);
    g_autofree char *path = g_canonicalize_filename(input, folder);
    EACH (const SourceFile, file, recipe->files)
        if (g_str_equal(file->path, path + 1))
            return true;
    return text_matches(&file_name, "^\\S+\\.[A-Za-z]{2}\\w*\\z", input);
}

void settings_apply_run(const json_t *lesson, Recipe *recipe) {
    if (json_object_get(lesson, "run")) {
        g_strfreev(recipe->run);
        recipe->run = settings_strings(json_object_get(lesson, "run"));
    }
    g_clear_pointer(&recipe->env, g_strfreev);
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(lesson, "env"), name, value)
        recipe->env = g_environ_setenv(recipe->env, name, json_string_value(value), TRUE);
    const char *input = json_string_value(json_object_get(lesson, "stdin"));
    g_clear_pointer(&recipe->input_text, g_free);
    g_clear_pointer(&recipe->input_file, g_free);
    if (input)
        *(names_file(recipe, input) ? &recipe->input_file : &recipe->input_text) = g_strdup(input);
}

void settings_apply_tolerance(const json_t *settings, Rules *rules) {
    const json_t *value = json_object_get(settings, "tolerance");
    if (!value)
        return;
    rules->tolerance =
        json_number_value(json_is_object(value) ? json_object_get(value, "relative") : value);
    rules->absolute_tolerance = json_number_value(json_object_get(value, "absolute"));
}

void settings_apply(const json_t *lesson, Rules *rules) {
    const json_t *expect = json_object_get(lesson, "expect"), *value;
    if ((value = json_object_get(lesson, "timeout")))
        rules->timeout_seconds = json_number_value(value);
    if ((value = json_object_get(lesson, "min_compute")))
        rules->min_compute = (int)lround(10 * g_ascii_strtod(json_string_value(value), NULL));
    if ((value = json_object_get(lesson, "skip"))) {
        g_free(rules->skip);
        rules->skip = g_strdup(json_string_value(value));
    }
    settings_apply_tolerance(lesson, rules);
    rules->unpinned = json_is_false(json_object_get(lesson, "pin"));
    rules->ignore = strings_if_set(lesson, "ignore");
    rules->expect_failure = json_is_true(json_object_get(expect, "failure"));
    rules->expect_text = strings_if_set(expect, "text");
    rules->expect_findings = strings_if_set(expect, "findings");
    size_t index;
    json_array_foreach (json_object_get(expect, "errors"), index, value) {
        int code = (int)json_number_value(value);
        g_array_append_val(rules->expect_errors, code);
    }
}
