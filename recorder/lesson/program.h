/* The sources that make up one program.
 *
 * Make one with program_new, fill in its include path, and add its units, main first. link.h can
 * find the other units. Then ask what it uses. The Program owns its arrays and reasons, and the
 * Nodes and Includes stay the tree's. */
#ifndef GPUREC_LESSON_PROGRAM_H
#define GPUREC_LESSON_PROGRAM_H

#include "lesson/tree.h"

typedef struct {
    GPtrArray *units;            /* Node: compiled, the one with main first */
    GPtrArray *sources;          /* Node: the units, and all of the course's that they include */
    GPtrArray *include_path;     /* Node: folders */
    GPtrArray *external_headers; /* Include: those that the course does not have */
    GPtrArray *reasons;          /* char * */
    bool searches;               /* for headers anywhere in the repository, adding to the path */
    bool device_code_crosses;    /* one unit uses another's device code */
} Program;

Program *program_new(bool searches);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* Both follow the file's includes. */
void program_add_source(Program *program, Node *source);
void program_add_unit(Program *program, Node *unit);

bool program_has(const Program *program, const Node *source);

/* Whether a source has one of these identifiers, which are separated by spaces. */
bool program_mentions(const Program *program, const char *words);

/* The first external header that the expression matches, or NULL. Borrowed. */
const Include *program_external_header(const Program *program, GRegex *names);

bool program_uses_cuda(const Program *program);

/* Whether the source holds kernels, device functions or launches. */
bool source_has_device_code(Node *source);

#endif
