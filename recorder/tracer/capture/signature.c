#include "signature.h"

#include "../digest.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_BUCKETS = 1024 };

/* A vector type, such as uchar4 or __half2, is listed without its count. */
static const char *const value_types[][2] = {{"float", "f32"},
                                             {"double", "f64"},
                                             {"__half", "f16"},
                                             {"c10::Half", "f16"},
                                             {"_Float16", "f16"},
                                             {"__nv_bfloat16", "bf16"},
                                             {"c10::BFloat16", "bf16"},
                                             {"char", "i8"},
                                             {"signed char", "i8"},
                                             {"unsigned char", "u8"},
                                             {"uchar", "u8"},
                                             {"bool", "u8"},
                                             {"short", "i16"},
                                             {"unsigned short", "u16"},
                                             {"ushort", "u16"},
                                             {"int", "i32"},
                                             {"unsigned int", "u32"},
                                             {"uint", "u32"},
                                             {"long", "i64"},
                                             {"long long", "i64"},
                                             {"longlong", "i64"},
                                             {"unsigned long", "u64"},
                                             {"unsigned long long", "u64"},
                                             {"ulong", "u64"},
                                             {"ulonglong", "u64"}};

static const char *value_type(const char *name) {
    const char *complex_of = strstr(name, "complex<");
    if (complex_of)
        return !strcmp(complex_of, "complex<float>")    ? "f32"
               : !strcmp(complex_of, "complex<double>") ? "f64"
                                                        : NULL;
    for (size_t i = 0; i < sizeof value_types / sizeof *value_types; i++) {
        size_t length = strlen(value_types[i][0]);
        if (strncmp(name, value_types[i][0], length) != 0)
            continue;
        const char *rest = name + length;
        if (!*rest || (strchr("1234", *rest) &&
                       (!rest[1] || !strcmp(rest + 1, "_16a") || !strcmp(rest + 1, "_32a"))))
            return value_types[i][1];
    }
    return NULL;
}

static bool cut_suffix(char *text, const char *suffix) {
    size_t length = strlen(text), cut = strlen(suffix);
    if (length < cut || strcmp(text + length - cut, suffix) != 0)
        return false;
    text[length - cut] = '\0';
    return true;
}

/* Such as "float const*", or "double (*) [32]". */
static Parameter read_parameter(char *text) {
    Parameter parameter = {NULL, false};
    char *rows = strstr(text, " (*) [");
    if (rows)
        *rows = '\0';
    else if (!cut_suffix(text, "*"))
        return parameter;
    cut_suffix(text, " volatile");
    parameter.read_only = cut_suffix(text, " const");
    parameter.type = value_type(text + strspn(text, " "));
    return parameter;
}

/* The list is the last pair of parentheses; names and template arguments may hold others. */
static void read_parameters(char *declaration, Parameter *parameters) {
    char *close = strrchr(declaration, ')'), *open = close;
    for (int depth = 0; open && open > declaration; open--)
        if ((depth += (*open == ')') - (*open == '(')) == 0)
            break;
    int count = 0, depth = 0;
    for (char *start = open, *at = open; open && at++ < close && count < MOST_PARAMETERS;) {
        if (at < close && (*at != ',' || depth > 0)) {
            depth += (strchr("(<[{", *at) != NULL) - (strchr(")>]}", *at) != NULL);
            continue;
        }
        *at = '\0';
        parameters[count++] = read_parameter(start + 1);
        start = at;
    }
}

/* "__nv_static_22__HASH__Z1sPi" is how nvcc names a static kernel in relocatable code. */
static char *demangled(const char *mangled) {
    typedef char *Demangler(const char *, char *, size_t *, int *);
    static Demangler *demangle;
    void *library = demangle ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY);
    if (library)
        *(void **)&demangle = dlsym(library, "__cxa_demangle");
    for (const char *at = mangled; demangle && (at = strstr(at, "_Z")); at++) {
        char *text = at == mangled || at[-1] == '_' ? demangle(at, NULL, NULL, NULL) : NULL;
        if (text)
            return text;
    }
    return NULL;
}

static Signature *signature_new(const char *mangled) {
    Signature *signature = (Signature *)calloc(1, sizeof *signature + strlen(mangled) + 1);
    if (!signature)
        return NULL;
    signature->name = (const char *)memcpy(signature + 1, mangled, strlen(mangled) + 1);
    signature->of_library = !strncmp(mangled, "_ZN3cub", 7) || !strncmp(mangled, "_ZN6thrust", 10);
    char *declaration = demangled(mangled);
    if (declaration)
        read_parameters(declaration, signature->parameters);
    free(declaration);
    return signature;
}

const Signature *signature_of(const char *mangled) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Signature *buckets[SIGNATURE_BUCKETS];
    pthread_mutex_lock(&lock);
    Signature **link = &buckets[XXH3_64bits(mangled, strlen(mangled)) % SIGNATURE_BUCKETS];
    while (*link && strcmp((*link)->name, mangled) != 0)
        link = &(*link)->next;
    if (!*link)
        *link = signature_new(mangled);
    const Signature *signature = *link;
    pthread_mutex_unlock(&lock);
    return signature;
}
