/* Loads a plug-in as Python does, out of the global scope. It also calls the library before any
 * constructor has run. */
#include <dlfcn.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static void early(void) {
    srand(time(NULL) ^ getpid());
    usleep(1);
}

__attribute__((used, section(".preinit_array"))) static void (*const run_early)(void) = early;

int main(int argc, char **argv) {
    if (argc != 2 || dlerror())
        return 1;
    void *plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    void (*report)(void) = plugin ? dlsym(plugin, "report") : NULL;
    if (!report)
        return 1;
    report();
    return 0;
}
