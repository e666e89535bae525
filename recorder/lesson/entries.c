#include "lesson/entries.h"

#include "lesson/python_entries.h"
#include "lesson/suites.h"

static Recognizer *const recognizers[] = {suite_is_entry, is_python_entry};

bool file_is_entry(Node *file, const GPtrArray *files, const char **reason) {
    for (size_t i = 0; i < G_N_ELEMENTS(recognizers); i++)
        if (recognizers[i](file, files, reason))
            return true;
    return false;
}
