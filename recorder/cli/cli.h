/* What commands share. Each lives in cmd_NAME.c, takes its arguments with its own name first, and
 * returns the exit code. */
#ifndef GPUREC_CLI_CLI_H
#define GPUREC_CLI_CLI_H

#include "flows/checkout/checkout.h"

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
    Checkout *checkout; /* NULL where the database stands alone */
} Call;

void call_clear(Call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)

/* Handles --help, --db and --json. Declare text options as G_OPTION_ARG_FILENAME, which passes
 * bytes through whatever the locale. */
bool cli_parse(Call *call, const Syntax *syntax, int argc, char **argv, GError **error);

/* Checks the value of --night and warns if it is far off, or sets it to today's date in UTC where
 * it is NULL. */
bool cli_settle_night(char **night, GError **error);

/* For a command about a course: opens the one at `path` (NULL: the current folder), its database or
 * that of --db, and its checkout. */
bool cli_open(Call *call, const char *path, StoreMode mode, GError **error);
/* The same for a command about the record. It opens a checkout only in git, and with --db and no
 * `path`, only to write to one that this database has recorded. */
bool cli_open_record(Call *call, const char *path, StoreMode mode, GError **error);
/* For a command that is to miss deleted lessons, once the checkout is open. */
void cli_warn_of_short_history(const Call *call);

/* Prints `prompt` and reads a line, which the caller frees. NULL at the end of the input. */
char *cli_ask(const char *prompt);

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
