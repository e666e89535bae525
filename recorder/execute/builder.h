/* Builds recipes, through the cache.
 *
 * Fill in a Builder, call builder_build or builder_build_all, and give each Product that was built
 * to the runner. Clear every Product, even after an error. Its `tree` is the cache's folder: read
 * it, but write only to a copy. A Builder may be used from several threads. */
#ifndef GPUREC_EXECUTE_BUILDER_H
#define GPUREC_EXECUTE_BUILDER_H

#include "execute/python.h"
#include "execute/target.h"
#include "model/result.h"

/* All borrowed. */
typedef struct {
    const char *cache;
    const char *nvcc;      /* NULL where no lesson needs it */
    const char *cuda_home; /* its toolkit */
    bool host;             /* the host back end stands in for nvcc */
    bool inspected;        /* for a --sanitize pass: with line numbers, or with AddressSanitizer */
    Targeting targeting;
    const char *compilers;    /* text that changes whenever the compilers or their variables do */
    bool lacks_host_compiler; /* nvcc has none, unless a lesson names its own */
    const Python *python;     /* NULL where no lesson needs it, or there is none */
    bool runs_nothing;        /* so only a check of its own can find a syntax error in Python */
} Builder;

/* Owns its fields. */
typedef struct {
    char *key;
    Status status; /* built, build-failed, or skipped for what the host back end lacks */
    char *reason;
    Build *build; /* NULL for a recipe with no build commands */
    char *tree;   /* what the build made; NULL unless there were commands and they succeeded */
    GStrv run;    /* how CMake's project runs it, or NULL; see product_settle_run */
    Inventory inventory; /* of a Python lesson; else empty */
} Product;

void product_clear(Product *product);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Product, product_clear)

/* A build that fails is a Product too. An error is the machine's. */
bool builder_build(const Builder *builder, const Recipe *recipe, Product *product, GError **error);

/* The same, but it copies the build of `twin`, whose recipe differs only in how it is run. */
bool builder_build_like(const Builder *builder, const Recipe *recipe, const Product *twin,
                        Product *product, GError **error);

/* Whether CMake is asked. On the host back end it is not. */
bool builder_uses_cmake(const Builder *builder, const Recipe *recipe);

/* Where a CMake lesson states no run command, gives its recipe the one that the build found. */
void product_settle_run(const Product *product, Recipe *recipe);

/* Builds `count` recipes on all cores, and only once where they differ just in how they are run.
 * A NULL recipe is passed over. `progress` is called on the
 * caller's thread with the number that are done. */
bool builder_build_all(const Builder *builder, Recipe *const *recipes, Product *products,
                       guint count, void (*progress)(guint done, guint count), GError **error);

/* Looks for a build from an earlier night, whatever has changed since, and keeps it from being
 * pruned. `product` may be NULL; it gets no `build`. */
bool builder_recall(const Builder *builder, const char *key, Product *product);

#endif
