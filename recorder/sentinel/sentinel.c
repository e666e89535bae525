/* Loaded in the tracer's place where no tracer can be built. It needs no toolkit, and only reports
 * that CUDA was started: that tells a PyTorch lesson that went unseen from a plain script. */
#include "sentinel.h"

#include <stdio.h>
#include <stdlib.h>

__attribute__((visibility("default"))) int InitializeInjection(void);

int InitializeInjection(void) {
    const char *path = getenv("GPUREC_TRACE");
    FILE *trace = path ? fopen(path, "ae") : NULL;
    if (trace) {
        fputs("{\"event\":\"trace\",\"state\":\"incomplete\","
              "\"reason\":\"" SENTINEL_REASON "\"}\n",
              trace);
        fclose(trace);
    }
    return 1;
}
