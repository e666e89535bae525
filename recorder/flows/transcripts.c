#include "flows/transcripts.h"

#include "base/files.h"
#include "render/transcript.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_transcript_path(const char *path) {
    g_autofree char *rooted = g_strconcat("/", path, NULL);
    g_autofree char *canonical = g_canonicalize_filename(rooted, NULL);
    return g_str_equal(rooted, canonical) && strstr(rooted, "/evidence/") &&
           g_pattern_match_simple("/run-????"
                                  "-??"
                                  "-??.txt",
                                  strrchr(rooted, '/'));
}

/* A lesson's folder may be a link of the user's; from evidence/ on, none is followed. */
static int open_transcript(const char *root, const char *path) {
    g_autofree char *rooted = g_strconcat("/", path, NULL);
    char *evidence = strstr(rooted, "/evidence/");
    g_auto(GStrv) parts = g_strsplit(evidence + 1, "/", -1);
    *evidence = '\0';
    g_autofree char *lesson = g_build_filename(root, rooted, NULL);
    int at = g_mkdir_with_parents(lesson, 0777) == 0 ? open(lesson, O_PATH | O_CLOEXEC) : -1;
    for (char **part = parts; at >= 0 && *part; part++) {
        int flags = part[1] ? O_RDONLY | O_DIRECTORY : O_RDWR | O_CREAT | O_APPEND | O_NONBLOCK;
        int folder = at;
        bool present = !part[1] || mkdirat(folder, *part, 0777) == 0 || errno == EEXIST;
        at = present ? openat(folder, *part, flags | O_NOFOLLOW | O_CLOEXEC, 0666) : -1;
        int failure = errno;
        close(folder);
        errno = failure;
    }
    return at;
}

/* A section counts only once its last line is there, so one that a crash cut is written again. */
static bool append_section(int file, const char *section, bool *appended) {
    flock(file, LOCK_EX);
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
    if (!mapped)
        return false;
    const char *text = g_mapped_file_get_contents(mapped);
    size_t size = g_mapped_file_get_length(mapped);
    const char *ending = g_strrstr(section, "\n" TRANSCRIPT_END);
    if (size && memmem(text, size, ending, strlen(ending) - 1))
        return true;
    g_autofree char *addition = g_strconcat(!size                    ? ""
                                            : text[size - 1] == '\n' ? "\n"
                                                                     : "\n\n",
                                            section, NULL);
    for (const char *rest = addition; *rest;) {
        ssize_t written = write(file, rest, strlen(rest));
        if (written < 0) {
            int failure = errno;
            errno = ftruncate(file, (off_t)size) == 0 ? failure : errno;
            return false;
        }
        rest += written;
    }
    *appended = true;
    return true;
}

static bool append(const char *root, const char *path, const char *section, bool *appended,
                   GError **error) {
    if (!is_transcript_path(path))
        return fail_input(error, "%s is not a transcript's path", path);
    int file = open_transcript(root, path);
    bool written = file >= 0 && append_section(file, section, appended);
    int failure = errno;
    if (file >= 0)
        close(file);
    return written ||
           fail_machine(error, "cannot write %s/%s: %s", root, path,
                        failure == ELOOP || failure == ENOTDIR ? "a link or a file is in its way"
                                                               : g_strerror(failure));
}

bool transcript_append(const char *root, const Result *result, bool *appended, GError **error) {
    bool ignored = false;
    appended = appended ? appended : &ignored;
    *appended = false;
    g_autofree char *section = result->transcript ? transcript_section(result) : NULL;
    return !section || append(root, result->transcript, section, appended, error);
}

bool transcript_note_retraction(const char *root, const char *path, const Retraction *retraction,
                                GError **error) {
    g_autofree char *note = transcript_retraction(retraction);
    return append(root, path, note, &(bool){false}, error);
}
