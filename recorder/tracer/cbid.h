/* Cases for a switch on the id of a CUPTI driver callback, with `params` and `default_stream` in
 * scope. `action` sees the parameters as `call`. A call's per-thread-stream twin, whose name ends
 * in _ptds or _ptsz, has the same ones. Names are pasted at once, before cuda.h can rename them. */
#ifndef GPUREC_TRACER_CBID_H
#define GPUREC_TRACER_CBID_H

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and statements
#define ON_ID(id, type, action)                                                                    \
    case id: {                                                                                     \
        const type *call = params;                                                                 \
        action;                                                                                    \
        break;                                                                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define ON(name, action) ON_ID(CUPTI_DRIVER_TRACE_CBID_##name, name##_params, action)

#define ON_PTDS(name, action)                                                                      \
    case CUPTI_DRIVER_TRACE_CBID_##name##_ptds:                                                    \
        ON_ID(CUPTI_DRIVER_TRACE_CBID_##name, name##_params, action)

#define ON_PTSZ(name, action)                                                                      \
    case CUPTI_DRIVER_TRACE_CBID_##name##_ptsz:                                                    \
        ON_ID(CUPTI_DRIVER_TRACE_CBID_##name, name##_params, action)

/* Only the labels, of a call and its twin. */
#define EITHER(name, twin)                                                                         \
    case CUPTI_DRIVER_TRACE_CBID_##name:                                                           \
    case CUPTI_DRIVER_TRACE_CBID_##name##twin:

#define STREAM(stream) ((stream) ? (stream) : default_stream)

#endif
