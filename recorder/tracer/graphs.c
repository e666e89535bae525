#include "graphs.h"

#include "cbid.h"
#include "copies.h"
#include "driver.h"
#include "kernels.h"
#include "names.h"
#include "output.h"

#include <stdlib.h>

/* A kernel node or a copy node. */
typedef struct {
    CUgraphNode node;
    bool is_kernel, disabled;
    const char *name;
    Region region;
    CUdeviceptr source;
} Step;

/* An executable graph's steps, in the order in which their nodes were made. */
typedef struct Plan {
    struct Plan *next;
    CUgraphExec graph;
    Step *steps;
    size_t count;
    bool signals_midway; /* the host may hear from it, and reuse a buffer, before it ends */
    bool overwrites;     /* one copy lands on another */
    bool opaque;         /* `steps` may be wrong */
} Plan;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Plan *plans;

static const char *kernel_name(CUfunction function, CUkernel kernel) {
    const char *name = NULL;
    if (!driver.cuFuncGetName || !driver.cuKernelGetName)
        return NULL;
    if (!function || driver.cuFuncGetName(&name, function) != CUDA_SUCCESS)
        driver.cuKernelGetName(&name, function ? (CUkernel)function : kernel);
    return names_intern(name);
}

static bool add_step(Plan *plan, Step step) {
    Step *steps = realloc(plan->steps, (plan->count + 1) * sizeof *steps);
    if (!steps)
        return false;
    steps[plan->count++] = step;
    plan->steps = steps;
    return true;
}

static bool add_nodes(Plan *plan, CUgraph graph);

/* False if the node can't be understood. */
static bool add_node(Plan *plan, CUgraphNode node) {
    CUgraphNodeType type;
    if (driver.cuGraphNodeGetType(node, &type) != CUDA_SUCCESS)
        return false;
    switch (type) {
    case CU_GRAPH_NODE_TYPE_KERNEL: {
        CUDA_KERNEL_NODE_PARAMS kernel = {0};
        driver.cuGraphKernelNodeGetParams(node, &kernel); /* on failure it stays unnamed */
        const char *name = kernel_name(kernel.func, kernel.kern);
        return add_step(plan, (Step){.node = node, .is_kernel = true, .name = name});
    }
    case CU_GRAPH_NODE_TYPE_MEMCPY: {
        CUDA_MEMCPY3D copy;
        return driver.cuGraphMemcpyNodeGetParams(node, &copy) == CUDA_SUCCESS &&
               add_step(plan, (Step){.node = node,
                                     .region = copies_region(&copy),
                                     .source = copies_source(&copy)});
    }
    case CU_GRAPH_NODE_TYPE_GRAPH: {
        CUgraph child;
        return driver.cuGraphChildGraphNodeGetGraph(node, &child) == CUDA_SUCCESS &&
               add_nodes(plan, child);
    }
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL:
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
        plan->signals_midway = true;
        return true;
    default: /* later types, such as conditionals, hide nodes of their own */
        return type < CU_GRAPH_NODE_TYPE_BATCH_MEM_OP;
    }
}

static bool add_nodes(Plan *plan, CUgraph graph) {
    size_t count = 0;
    if (driver.cuGraphGetNodes(graph, NULL, &count) != CUDA_SUCCESS)
        return false;
    if (count == 0)
        return true;
    CUgraphNode *nodes = calloc(count, sizeof(CUgraphNode));
    bool understood = nodes && driver.cuGraphGetNodes(graph, nodes, &count) == CUDA_SUCCESS;
    for (size_t i = 0; understood && i < count; i++)
        understood = add_node(plan, nodes[i]);
    free(nodes);
    return understood;
}

static bool copies_overlap(const Plan *plan) {
    for (size_t i = 0; i < plan->count; i++)
        for (size_t j = 0; region_bytes(&plan->steps[i].region) > 0 && j < i; j++)
            if (regions_overlap(&plan->steps[i].region, &plan->steps[j].region))
                return true;
    return false;
}

/* Unlinks the graph's plan, if it has one. CUDA lets one thread at a time use a graph, so the lock
 * need guard only the list, and is never held during a driver call. */
static Plan *take_plan(CUgraphExec graph) {
    pthread_mutex_lock(&lock);
    Plan **link = &plans;
    while (*link && (*link)->graph != graph)
        link = &(*link)->next;
    Plan *plan = *link;
    if (plan)
        *link = plan->next;
    pthread_mutex_unlock(&lock);
    return plan;
}

static void keep_plan(Plan *plan) {
    pthread_mutex_lock(&lock);
    plan->next = plans;
    plans = plan;
    pthread_mutex_unlock(&lock);
}

static void forget(CUgraphExec graph) {
    Plan *plan = take_plan(graph);
    if (plan)
        free(plan->steps);
    free(plan);
}

static Plan *make_plan(CUgraphExec graph, CUgraph source) {
    Plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NULL;
    plan->graph = graph;
    plan->opaque = !add_nodes(plan, source);
    plan->overwrites = copies_overlap(plan);
    return plan;
}

static void instantiate(CUgraphExec graph, CUgraph source) {
    forget(graph); /* a destroyed context's handles come round again */
    Plan *plan = make_plan(graph, source);
    if (plan)
        keep_plan(plan);
}

/* An update takes new parameters, but the nodes keep their handles and stay disabled. */
static void update(CUgraphExec graph, CUgraph source) {
    Plan *old = take_plan(graph);
    if (!old)
        return;
    Plan *plan = make_plan(graph, source);
    for (size_t i = 0; plan && i < plan->count && i < old->count; i++) {
        plan->steps[i].node = old->steps[i].node;
        plan->steps[i].disabled = old->steps[i].disabled;
    }
    if (plan)
        keep_plan(plan);
    free(old->steps);
    free(old);
}

typedef struct {
    const CUDA_MEMCPY3D *copy;
    const unsigned *enabled;
    const char *name;
    bool opaque;
} Edit;

static void edit_node(CUgraphExec graph, CUgraphNode node, Edit edit) {
    Plan *plan = take_plan(graph);
    if (!plan)
        return;
    Step *step = NULL;
    for (size_t i = 0; !step && i < plan->count; i++)
        if (plan->steps[i].node == node)
            step = &plan->steps[i];
    if (edit.opaque || (edit.copy && !step))
        plan->opaque = true;
    if (step && edit.enabled)
        step->disabled = !*edit.enabled;
    if (step && edit.name)
        step->name = edit.name;
    if (step && edit.copy) {
        step->region = copies_region(edit.copy);
        step->source = copies_source(edit.copy);
        plan->overwrites = copies_overlap(plan);
    }
    keep_plan(plan);
}

#if CUDA_VERSION >= 12020
static Edit general_edit(const CUgraphNodeParams *node) {
    if (node->type == CU_GRAPH_NODE_TYPE_KERNEL)
        return (Edit){.name = kernel_name(node->kernel.func, node->kernel.kern)};
    if (node->type == CU_GRAPH_NODE_TYPE_MEMCPY)
        return (Edit){.copy = &node->memcpy.copyParams};
    return (Edit){.opaque = node->type == CU_GRAPH_NODE_TYPE_GRAPH};
}
#endif

/* Copies are digested when the whole graph has run: nodes can't be added behind its back. */
static void run_steps(const Plan *plan, CUstream stream) {
    for (size_t i = 0; i < plan->count; i++) {
        const Step *step = &plan->steps[i];
        if (step->disabled)
            continue;
        if (step->is_kernel)
            kernels_launched(step->name);
        else if (region_bytes(&step->region) == 0)
            continue;
        else if (plan->signals_midway)
            output_incomplete("copies in a graph that records events are not digested");
        else
            copies_digest_in_stream(&step->region, step->source, stream);
    }
    if (plan->overwrites)
        output_incomplete("a graph overwrites one copy to the host with another");
}

static void launch(CUgraphExec graph, CUstream stream) {
    if (driver_is_capturing(stream))
        return;
    Plan *plan = take_plan(graph);
    if (plan && !plan->opaque)
        run_steps(plan, stream);
    else
        output_incomplete("a graph has nodes that the tracer can't see into");
    if (plan)
        keep_plan(plan);
}

void graphs_observe(CUpti_CallbackId id, const void *params, CUstream default_stream) {
    switch (id) {
        ON(cuGraphInstantiate, instantiate(*call->phGraphExec, call->hGraph))
        ON(cuGraphInstantiate_v2, instantiate(*call->phGraphExec, call->hGraph))
        ON(cuGraphInstantiateWithFlags, instantiate(*call->phGraphExec, call->hGraph))
        ON_PTSZ(cuGraphInstantiateWithParams, instantiate(*call->phGraphExec, call->hGraph))
        ON(cuGraphExecUpdate, update(call->hGraphExec, call->hGraph))
        ON(cuGraphExecUpdate_v2, update(call->hGraphExec, call->hGraph))
        ON(cuGraphExecMemcpyNodeSetParams,
           edit_node(call->hGraphExec, call->hNode, (Edit){.copy = call->copyParams}))
        ON(cuGraphExecKernelNodeSetParams_v2,
           edit_node(call->hGraphExec, call->hNode,
                     (Edit){.name = kernel_name(call->nodeParams->func, call->nodeParams->kern)}))
        ON(cuGraphNodeSetEnabled,
           edit_node(call->hGraphExec, call->hNode, (Edit){.enabled = &call->isEnabled}))
        ON(cuGraphExecChildGraphNodeSetParams,
           edit_node(call->hGraphExec, call->hNode, (Edit){.opaque = true}))
#if CUDA_VERSION >= 12020
        ON(cuGraphExecNodeSetParams,
           edit_node(call->hGraphExec, call->hNode, general_edit(call->nodeParams)))
#endif
        ON(cuGraphExecDestroy, forget(call->hGraphExec))
        ON_PTSZ(cuGraphLaunch, launch(call->hGraph, STREAM(call->hStream)))
    default:
        break;
    }
}
