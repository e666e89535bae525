/* What a lesson is made of, and how it is to be judged.
 *
 * A recipe is complete: its files, laid out in an empty folder, and its commands reproduce the
 * lesson with no course at hand. Structs own their fields. Strings are valid UTF-8. */
#ifndef GPUREC_MODEL_RECIPE_H
#define GPUREC_MODEL_RECIPE_H

#include "model/cmake_recipe.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *path; /* from the course's root; never absolute, and with no ".." */
    char *hash; /* SHA-256 of the content */
    bool executable;
    GBytes *content; /* without the Verified stamp; NULL in a stored recipe until it is loaded */
    /* The lines that the stamp takes in the user's file, to point messages at it. Not stored. */
    int stamp_after_line, stamp_lines;
} SourceFile;

/* A name in the recipe's folder that leads to another of its paths. */
typedef struct {
    char *name;
    char *target; /* as in SourceFile, or "." */
} Link;

typedef struct {
    char *identity;   /* SHA-256 of files and commands; the same on every machine and model */
    char *folder;     /* where the commands run, from the course's root; "." for the root */
    GPtrArray *files; /* SourceFile, sorted by path */
    GPtrArray *build; /* GStrv: each command as written; none for a script */
    GStrv run;        /* empty for a file of kernels, which is only compiled */
    bool cuda;        /* building it takes nvcc, or the host back end */
    bool atomics;     /* its own code adds with atomics */
    /* For the run, from lesson.json. Each may be NULL, and at most one input is set. */
    GStrv env; /* "NAME=value" */
    char *input_text;
    char *input_file; /* from `folder` */
    /* These make a scratch copy behave like the checkout. They are no part of the identity, since
     * git doesn't carry an empty folder. */
    GStrv folders;      /* those that hold none of the files; may be NULL */
    GPtrArray *links;   /* Link */
    CmakeRecipe *cmake; /* NULL unless gpurec is to ask CMake for the target */
    /* For a Python lesson. The lists hold top-level names from outside the course, or are NULL. */
    bool python;
    GStrv imports, optional_imports;
    bool tunes;   /* it times its kernels, and what it launches next depends on that */
    bool by_make; /* its call of make runs as execute/make.h says, and not as it is written */
} Recipe;

/* The overrides of lesson.json, resolved for one GPU model. */
typedef struct {
    double timeout_seconds;
    /* A number may move by absolute_tolerance, plus tolerance times its magnitude. */
    double tolerance, absolute_tolerance;
    bool unpinned; /* its seeds are left alone */
    GStrv ignore;  /* expressions for text that is neither compared nor read for failures */
    bool expect_failure;
    GArray *expect_errors; /* int: CUDA codes that the lesson provokes on purpose */
    GStrv expect_text;     /* expressions for lines that report a failure on purpose */
    GStrv expect_findings; /* compute-sanitizer tools that find something on purpose */
    int min_compute;       /* 80 for compute capability 8.0; 0 for any */
    char *skip;            /* the reason to leave it out, or NULL */
    bool lacks_input;      /* its sources read stdin, and nothing is given there */
} Rules;

/* On make's command line, this holds flags for every compilation, quoted as for a shell. */
#define MAKE_FLAGS_VARIABLE "GPUREC_BUILD_FLAGS"

#define HOW_TO_GIVE_INPUT "give it as \"stdin\" in lesson.json"

enum { DEFAULT_TIMEOUT_SECONDS = 300 };

/* Takes a reference to `content` and hashes it. */
SourceFile *source_file_new(const char *path, GBytes *content, bool executable);
void source_file_free(SourceFile *file);
/* By their paths and contents. Either may be NULL, which is like nothing. */
bool recipes_have_same_files(const Recipe *a, const Recipe *b);

/* Empty arrays and NULL strings. */
Recipe *recipe_new(void);
Recipe *recipe_copy(const Recipe *recipe);
void recipe_free(Recipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipe, recipe_free)

/* The build commands as one would type them, joined by " && ". The caller frees it. */
char *commands_text(const GPtrArray *commands);

/* The run command as one would type it, with its variables and input. The caller frees it. */
char *recipe_run_text(const Recipe *recipe);

/* Copies both strings. */
void recipe_add_link(Recipe *recipe, const char *name, const char *target);

/* Whether the first word of a command is nvcc, by name or by path. */
bool is_nvcc(const char *program);

/* The defaults. A GStrv field is NULL where it is not set. */
Rules *rules_new(void);
void rules_free(Rules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rules, rules_free)

#endif
