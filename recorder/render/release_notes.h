/* Release notes as text, Markdown or JSON. The notes are borrowed. */
#ifndef GPUREC_RENDER_RELEASE_NOTES_H
#define GPUREC_RENDER_RELEASE_NOTES_H

#include "model/release_notes.h"

void print_release_notes(const ReleaseNotes *notes, bool as_markdown);

/* The document of schemas/release-notes.schema.json, as a new reference. */
json_t *release_notes_json(const ReleaseNotes *notes);

#endif
