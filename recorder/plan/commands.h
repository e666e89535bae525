/* Commands as people write them. Whatever is returned belongs to the caller. */
#ifndef GPUREC_PLAN_COMMANDS_H
#define GPUREC_PLAN_COMMANDS_H

#include "base/error.h"

/* One GStrv for each part between `&&`. A line with other shell syntax is one `sh -c` command. */
GPtrArray *commands_parse(const char *line, GError **error);

/* The same, but always one command. */
GStrv command_parse(const char *line, GError **error);

GStrv command_for_shell(const char *line);

/* The words (char *) of every command, with the line of a `sh -c` split up too. */
GPtrArray *commands_words(const GPtrArray *commands);

/* Gives the flags to each nvcc command, or each call of make, and returns whether there was one. */
bool commands_add_flags(GPtrArray *commands, char *const *flags, bool to_make);

/* Whether the word names a source that is compiled on its own, by its extension. */
bool command_word_is_unit(const char *word);

/* The values (char *) that `words` give an option: "-I a", "-Ia", "-I=a", "--include-path a". */
GPtrArray *option_values(const GPtrArray *words, const char *short_name, const char *long_name);

/* The words of both. */
GStrv command_joined(char *const *first, char *const *second);

#endif
