#include "flows/docs/page.h"

#include "base/text.h"

void page_note(Page *page, int line, const char *kind, bool mendable, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    StalePlace *place = g_new(StalePlace, 1);
    *place = (StalePlace){text_printable(page->path, -1), line,     kind,
                          text_printable(reason, -1),     mendable, false};
    g_ptr_array_add(page->places, place);
}
