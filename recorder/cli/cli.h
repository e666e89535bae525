/* What commands share. Each lives in cmd_NAME.c, takes its arguments with its own name first, and
 * returns the exit code. */
#ifndef GPUREC_CLI_CLI_H
#define GPUREC_CLI_CLI_H

#include "lesson/course.h"
#include "store/store.h"

typedef struct {
    const char *operands;        /* for --help: "[PATH]" */
    int least, most;             /* how many of them; a `most` of -1 means any number */
    bool reports;                /* it takes --json */
    const GOptionEntry *options; /* its own; may be NULL */
} Syntax;

typedef struct {
    GStrv operands; /* never NULL after a parse */
    char *db;
    gboolean json;
    Course *course; /* set by cli_open */
    Store *store;
} Call;

void call_clear(Call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)

/* Handles --help, --db and --json. Declare text options as G_OPTION_ARG_FILENAME, which passes
 * bytes through whatever the locale. */
bool cli_parse(Call *call, const Syntax *syntax, int argc, char **argv, GError **error);

/* Checks the value of --night, or sets it to today's date in UTC where it is NULL. */
bool cli_settle_night(char **night, GError **error);

/* Opens the course at `path` (NULL: the current folder), and its database or that of --db. */
bool cli_open(Call *call, const char *path, StoreMode mode, GError **error);

/* The database that cli_open uses, once `call->course` is set. Borrowed. */
const char *cli_database(const Call *call);

/* Prints the error, and returns its exit code. */
int cli_fail(const GError *error);

/* Prints the document on stdout, and releases it. */
void cli_print_json(json_t *document);

/* After a command: where --json has got no document, it gets the error that ended the command. */
void cli_finish(int code);

#define COMMAND(function, name, summary) int function(int argc, char **argv);
#include "cli/commands.def"
#undef COMMAND

#endif
