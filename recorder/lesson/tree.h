/* The files around a course, as a tree of Nodes. Each is listed, read and scanned at most once,
 * and only when asked for, so all of a plan sees the same bytes.
 *
 * Call tree_new, and go from tree_root with node_find and node_children. A path has one Node, so
 * Nodes compare by address. The tree owns its nodes and all that they hold, until tree_free. */
#ifndef GPUREC_LESSON_TREE_H
#define GPUREC_LESSON_TREE_H

#include "lesson/header.h"
#include "model/recipe.h"
#include "source/python.h"
#include "source/symbols.h"

enum {
    LESSON_MIB_LIMIT = 64,
    LESSON_SIZE_LIMIT = LESSON_MIB_LIMIT << 20,
    LESSON_FILE_LIMIT = 10000
};

typedef struct Tree Tree;

typedef struct Node {
    Tree *tree;
    struct Node *parent; /* NULL for "/" */
    char *path;          /* absolute */
    const char *name;
    bool folder, executable;
    bool link, behind_link;
    gint64 size;
    char *unreadable; /* why listing or reading it failed, or NULL */

    GPtrArray *children; /* from here on, filled in by the functions below */
    GBytes *content;
    char *hash;
    Header *header;
    Scan *scan;
    Symbols *symbols;
    PythonScan *python; /* by modules.h */
} Node;

/* `root` is the course's: absolute, and free of links. */
Tree *tree_new(const char *root);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

Node *tree_root(const Tree *tree);

/* The repository that encloses the root, or else the root. */
Node *tree_repository(Tree *tree);

/* These take an absolute path with no "..". Whether it lies in the repository, there or not; */
bool tree_holds(Tree *tree, const char *path);
/* what it names in the repository, or NULL; */
Node *tree_find(Tree *tree, const char *path);
/* and the last of its parts that is there. */
Node *tree_nearest(Tree *tree, const char *path);

/* Where a planner keeps what it has learnt for several lessons, until tree_free. */
GData **tree_notes(Tree *tree);

/* The repository's headers and sources of this name; NULL where there are none. */
const GPtrArray *tree_files_named(Tree *tree, const char *name);

/* The file or folder at a relative path, or NULL. */
Node *node_find(Node *folder, const char *path);
Node *node_find_file(Node *folder, const char *path);

/* Sorted by name. Left out are folders that tools make, links that could form a loop, and the
 * staging files of files_replace. */
const GPtrArray *node_children(Node *folder);

/* What is built: sources and scripts come with LF, no BOM and no stamp. An uncounted NUL follows.
 * Empty where `unreadable` gets set. */
GBytes *node_content(Node *file);
const char *node_text(Node *file);
const char *node_hash(Node *file); /* as in SourceFile */
const Header *node_header(Node *source);
const Scan *node_scan(Node *source);
const Symbols *node_symbols(Node *source);

/* Whether its name ends in one of these extensions ("cu cuh"), in any letter case. */
bool node_has_extension(const Node *file, const char *extensions);
bool node_is_unit(const Node *file);   /* compiled on its own */
bool node_is_source(const Node *file); /* a unit or a header */
bool node_is_script(const Node *file); /* for a shell or for make */

/* Whether `node` is `folder` or lies below it. */
bool node_is_within(const Node *node, const Node *folder);

/* The caller frees these. A path may hold "..", and is "." for the folder itself. */
char *node_path_from(const Node *node, const Node *folder);
char *node_stem(const Node *file);

#endif
