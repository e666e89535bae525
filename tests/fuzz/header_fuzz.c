/* Whatever a source's opening comment holds, stamping it changes nothing that is built. */
#include "lesson/header.h"
#include "plan/commands.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GBytes) source = g_bytes_new(data, size);
    g_autoptr(Header) header = header_read(source);
    if (header->build) {
        g_autoptr(GPtrArray) commands = commands_parse(header->build, NULL);
        g_assert_true(!commands || commands->len > 0);
    }
    if (header->run)
        g_strfreev(command_parse(header->run, NULL));

    g_autoptr(GPtrArray) stamps = g_ptr_array_new();
    g_ptr_array_add(stamps, "Verified 2026-01-01 on a Fake T4. Transcript: evidence/run.txt");
    g_autoptr(GBytes) stamped = header_restamp(source, stamps);
    g_autoptr(Header) after = header_read(stamped);
    g_assert_true(g_bytes_equal(after->canonical, header->canonical));
    g_assert_cmpstr(after->build, ==, header->build);
    g_assert_cmpstr(after->run, ==, header->run);
    g_assert_cmpuint(after->stamps->len, ==, 1);
    return 0;
}
