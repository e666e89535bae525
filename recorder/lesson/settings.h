/* gpurec.json and lesson.json: checking them, and what a lesson's file means for one model.
 *
 * settings_read checks a whole document, so that its readers need no checks of their own. For a
 * lesson's Rules, pass it through settings_for_model and then to settings_apply. */
#ifndef GPUREC_LESSON_SETTINGS_H
#define GPUREC_LESSON_SETTINGS_H

#include "base/error.h"
#include "model/recipe.h"

#include <jansson.h>

typedef enum { SETTINGS_COURSE, SETTINGS_LESSON } SettingsKind;

/* A checked document, which the caller releases. A fault is an input error that starts with
 * "PATH:LINE:COLUMN:" and names the key. */
json_t *settings_parse(SettingsKind kind, const char *path, GBytes *text, GError **error);
json_t *settings_read(SettingsKind kind, const char *path, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* A list of strings; empty for NULL. The caller frees it. */
GStrv settings_strings(const json_t *list);

/* A lesson's document (or NULL) with the overrides of every glob that matches, in order.
 * The caller releases it. */
json_t *settings_for_model(const json_t *lesson, const char *model);

/* Sets the rules that the document names. */
void settings_apply(const json_t *lesson, Rules *rules);

/* Sets the recipe's variables and input, and its run command if the document has one. */
void settings_apply_run(const json_t *lesson, Recipe *recipe);

/* Only the tolerance, if it is set. gpurec.json may hold one too. */
void settings_apply_tolerance(const json_t *settings, Rules *rules);

#endif
