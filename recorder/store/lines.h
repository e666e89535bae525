/* A bundle's frame: a first line that names the format, lines of JSON, and a last line with the
 * checksum of all before it. Neither side holds more than one line in memory. */
#ifndef GPUREC_STORE_LINES_H
#define GPUREC_STORE_LINES_H

#include "base/error.h"

#include <jansson.h>

enum { BUNDLE_VERSION = 2, BUNDLE_GIB_LIMIT = 2, BUNDLE_LINE_MIB_LIMIT = 512 };

typedef struct LineWriter LineWriter;

/* `path` changes only once line_writer_finish succeeds, as base/draft.h describes. */
LineWriter *line_writer_new(const char *path, GError **error);
/* The same into `text`, which it borrows. `name` is for messages. */
LineWriter *line_writer_in_memory(const char *name, GString *text);
/* Adds the line {"KIND": record}, and releases `record`. */
bool line_writer_add(LineWriter *writer, const char *kind, json_t *record, GError **error);
bool line_writer_finish(LineWriter *writer, GError **error);
void line_writer_free(LineWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineWriter, line_writer_free)

/* Borrows one line's kind and record. It may fail with a NEWER_ERROR. */
typedef bool LineVisitor(int version, const char *kind, json_t *record, void *data, GError **error);

/* Visits each line before the checksum is known, so the caller must be able to undo what it did.
 * An input error gets the file and the line in front, unless a broken frame explains it better.
 * Unless `content` is NULL, it is read in place of the file. */
bool lines_read(const char *path, GBytes *content, LineVisitor *visit, void *data, GError **error);

#endif
