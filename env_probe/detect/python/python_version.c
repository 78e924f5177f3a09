/* A Python's exact version: from its headers, else its own bytes, else its venv's word. */
#include "env_probe/detect/python/python.h"

#include <string.h>

#include "env_probe/detect/python/python_files.h"
#include "env_probe/parse/ini.h"
#include "env_probe/parse/setting.h"
#include "env_probe/read/binary.h"
#include "env_probe/read/file_cache.h"
#include "env_probe/read/path.h"

enum { MAX_VERSION = 16, MAX_CANDIDATES = 16 };

/* A program's strings that look like a version of Python 3. A linked library may add its own. */
struct candidates {
    char versions[MAX_CANDIDATES][MAX_VERSION];
    size_t count;
};

static bool is_version(struct span word) {
    const char *dot = span_starts(word, "3.") ? span_find(span_from(word, 2), ".") : NULL;
    return dot && word.length < MAX_VERSION && span_is_word(word, ".+") &&
           dot + 1 < word.start + word.length && text_is_digit(dot[1]);
}

static bool keep_candidates(struct span piece, bool is_first, void *fact) {
    struct candidates *candidates = fact;
    (void)is_first;
    const char *start = piece.start;
    for (const char *at; candidates->count < MAX_CANDIDATES && (at = span_find(piece, "3."));) {
        piece = span_from(piece, (size_t)(at - piece.start));
        struct span word = setting_word(piece);
        piece = span_from(piece, word.length);
        if (at > start && !at[-1] && piece.length && !*piece.start && is_version(word))
            memcpy(candidates->versions[candidates->count++], word.start, word.length);
    }
    return false;
}

static int learn_candidates(struct probe *probe, sys_handle file, void *fact) {
    return binary_scan_constants(probe, file, keep_candidates, fact);
}

/* Empty unless exactly one version of the series is there. */
static struct span version_in_binary(const struct python *python, const char *start) {
    struct candidates candidates;
    const char *version = "";
    (void)file_learn(python->tree, python->binary, learn_candidates, &candidates,
                     sizeof candidates);
    for (size_t i = 0; i < candidates.count; i++) {
        if (!span_starts(span_of(candidates.versions[i]), start))
            continue;
        if (*version && strcmp(version, candidates.versions[i]) != 0)
            return span_of("");
        version = candidates.versions[i];
    }
    return span_of(span_copy(&python->tree.probe->arena, span_of(version)));
}

static struct span version_in_header(const struct python *python) {
    struct probe *probe = python->tree.probe;
    const char *name =
        probe->platform == SYS_WINDOWS
            ? "include\\patchlevel.h"
            : arena_format(&probe->arena, "include/python%s/patchlevel.h", python->series);
    struct span header;
    (void)python_read(python->tree, path_in(probe, python->base, name), &header);
    return setting_in(header.start, "#define PY_VERSION");
}

/* venv writes `version`; uv and virtualenv write `version_info`, the latter as 3.11.2.final.0. */
struct span python_config_version(const struct python *python) {
    struct span version = ini_value(python->config, "", "version");
    if (!version.length)
        version = ini_value(python->config, "", "version-info");
    if (span_ends(version, ".final.0"))
        version.length -= strlen(".final.0");
    return is_version(version) ? version : span_of("");
}

const char *python_version(const struct python *python) {
    if (!python->series)
        return NULL;
    struct arena *arena = &python->tree.probe->arena;
    const char *series = arena_copy(arena, python->series, strcspn(python->series, "t"));
    const char *start = arena_format(arena, "%s.", series);
    struct span version = version_in_header(python);
    if (!span_starts(version, start))
        version = version_in_binary(python, start);
    if (!version.length)
        version = python_config_version(python);
    return span_starts(version, start) && is_version(version) ? span_copy(arena, version) : series;
}
