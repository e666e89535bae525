/* Fits an nvcc command's GPU targets to the card and the toolkit. A Targeting borrows its array. */
#ifndef GPUREC_EXECUTE_TARGET_H
#define GPUREC_EXECUTE_TARGET_H

#include <glib.h>
#include <stdbool.h>

/* Targets are numbers: 90 for sm_90. */
typedef struct {
    const GArray *supported; /* int, ascending: what the toolkit can build */
    int target;              /* the card's, or else what "native" is to mean */
    bool has_card;           /* the program must run on `target` */
    bool forced;             /* no other target will do, as under --arch */
    bool compiles_ptx;       /* the driver can compile this toolkit's PTX */
} Targeting;

/* 90 for the compute capability "9.0". */
int target_of_capability(const char *capability);

/* The card's own target, or the newest before it that an older toolkit knows. */
int target_best(const Targeting *targeting);

/* The command to run. Where a pinned target had to go, `*reason` is set, unless it is already.
 * The caller frees both. */
GStrv retarget(char **command, const Targeting *targeting, char **reason);

/* Likewise, the command without its -gencode options for other cards, if it has one for this. */
GStrv target_narrow(char **command, const Targeting *targeting, char **reason);

#endif
