/* The model's structs described as data. The database's packed form and the bundles' JSON are both
 * driven by these tables, so a field that is listed here is kept by both. */
#ifndef GPUREC_STORE_LAYOUT_H
#define GPUREC_STORE_LAYOUT_H

#include "model/result.h"

typedef enum {
    FORM_TEXT,   /* char *, or NULL */
    FORM_BYTES,  /* GBytes *, or NULL */
    FORM_WORDS,  /* GStrv, or NULL */
    FORM_INT,    /* int */
    FORM_INT64,  /* gint64 */
    FORM_REAL,   /* double */
    FORM_FLAG,   /* bool */
    FORM_ENUM,   /* an enum with fixed values, which index `names` */
    FORM_SHAPE,  /* int[3] */
    FORM_CODES,  /* GArray * of int */
    FORM_FACTS,  /* json_t *, an object; not in the packed form */
    FORM_STRUCT, /* `fields`, in place */
    FORM_RECORD, /* a pointer to `fields`, or NULL */
    FORM_LIST,   /* GPtrArray * of `item` */
} Form;

typedef struct Layout Layout;

/* The packed form goes by position: add a field at the end of its table, and never remove one. A
 * reader that meets a field or a value which it doesn't know calls the file newer. */
typedef struct {
    const char *name;
    size_t offset;
    const Layout *layout;
    bool optional; /* JSON leaves it out where it is NULL, empty, false, UNKNOWN, 0.0 or enum 0 */
    size_t share_from; /* packed at this size or more, it is stored once by hash; 0: never */
} Field;

struct Layout {
    Form form;
    const Field *fields;   /* ends with a NULL name */
    size_t size;           /* of a record that starts as zeros... */
    void *(*create)(void); /* ...or its constructor */
    const Layout *item;
    bool fills_items; /* the list has its items already, and each gets these fields too */
    const char *const *names;
    /* What a bundle may hold: a number's range, or a test of a text or a record. */
    gint64 least, most;
    bool (*allows)(const void *value);
    const char *expected; /* for the message: "a date" */
};

/* An output of this size or more is stored apart, under its hash. */
enum { LONG_OUTPUT_BYTES = 12 * 1024 };

/* Each of these is a FORM_STRUCT. */
extern const Layout environment_layout, run_layout, decision_layout, unfinished_layout;
/* A Result's facts, without its run; and its verdict, which is read after them. */
extern const Layout result_layout, verdict_layout;
/* As format 1 has them; see format1.h. */
extern const Layout format1_result_layout, format1_decision_layout;
/* A list of Timings without their values. */
extern const Layout series_layout;
/* A SourceFile's hash and content alone. */
extern const Layout source_layout;
/* The same for content that is left out: its `content` is the summary that stands in, if any. */
extern const Layout omission_layout;
/* A Retraction; and as much of a Decision as a baseline file's log shows. */
extern const Layout retraction_layout, log_entry_layout;

/* The domain of an error about a field or a value that only a newer release can have written. */
#define NEWER_ERROR (g_quark_from_static_string("gpurec-newer"))

/* A new, empty FORM_RECORD. */
void *layout_create(const Layout *layout);

#endif
