#include "env_probe/detect/cure/site.h"

#include <string.h>

#include "env_probe/detect/shell/command_shell.h"
#include "env_probe/read/files.h"
#include "env_probe/read/host.h"
#include "env_probe/read/path.h"

enum { MAX_REPEATED_BYTES = 160 };

struct site site_of(struct probe *probe, struct span line) {
    struct site site = {.probe = probe, .line = span_trim(line)};
    (void)project_find(probe, &site.project);
    site.start = site.project.directory;
    if (probe->call.command_flags & JAATO_COMMANDS_IN_WORKSPACE && *site.start) {
        site.project.top = site.start;
        site.project = project_at(probe, site.project, site.start);
    }
    const struct dialect *dialect = command_shell_find(probe).dialect;
    site.is_posix = probe->platform != SYS_WINDOWS && dialect &&
                    text_among(dialect->syntax, "posix bash zsh ksh");
    return site;
}

struct site site_in(struct site site, const char *directory) {
    site.project = project_at(site.probe, site.project, directory);
    return site;
}

struct site site_for_script_in(struct site site, const char *folder) {
    if (folder && site.project.folders.count && path_is_within(folder, site.project.directory))
        site.project.folders = site_in(site, folder).project.folders;
    return site;
}

const char *shell_word_for(struct arena *arena, const char *text) {
    if (span_is_word(span_of(text), "._/+-@:,%") && *text != '-')
        return text;
    return strchr(text, '\'') ? NULL
                              : arena_format(arena, "'%s%s'", *text == '-' ? "./" : "", text);
}

bool line_has_password(struct span line) {
    for (const char *url; (url = span_find(line, "://"));) {
        line = span_from(line, (size_t)(url - line.start) + strlen("://"));
        struct span rest = line, word;
        if (span_next(&rest, ' ', &word) && span_find(word, "@"))
            return true;
    }
    return false;
}

bool may_repeat_line(struct span line) {
    return line.length && line.length <= MAX_REPEATED_BYTES && !span_find(line, "\n") &&
           !span_find(line, "\t") && !line_has_password(line);
}

const char *site_line_with(const struct site *site, struct span old, const char *text) {
    struct span line = site->line;
    uintptr_t offset = (uintptr_t)old.start - (uintptr_t)line.start;
    if (!old.start || !may_repeat_line(line) || offset > line.length ||
        old.length > line.length - offset)
        return NULL;
    return arena_format(&site->probe->arena, "%.*s%s%.*s", (int)offset, line.start, text,
                        (int)(line.length - offset - old.length), old.start + old.length);
}

static const char *word_for_path(const struct site *site, const char *path) {
    return shell_word_for(&site->probe->arena, path_between(site->probe, site->start, path));
}

const char *site_in_folder(const struct site *site, const char *command) {
    const char *folder = word_for_path(site, site->project.directory);
    if (!command || text_among(folder, "."))
        return command;
    return folder ? arena_format(&site->probe->arena, "(cd %s && %s)", folder, command) : NULL;
}

const char *site_after(const struct site *site, const char *first) {
    struct probe *probe = site->probe;
    if (!first || !site->is_posix || host_shell_for(probe, span_of("a && b")) != HOST_GIVES_SHELL)
        return NULL;
    if (!may_repeat_line(site->line))
        return arena_format(&probe->arena, "start the line with `%s &&`", first);
    return arena_format(&probe->arena, "%s && %.*s", first, (int)site->line.length,
                        site->line.start);
}

const char *site_absolute(const struct site *site, const char *path) {
    const char *way = path_between(site->probe, site->start, path);
    if (strpbrk(way, "\"$`\\!"))
        return NULL;
    return strcmp(way, ".") == 0 ? "$PWD" : arena_format(&site->probe->arena, "$PWD/%s", way);
}

const char *site_with_venv(const struct site *site, const char *setup, const char *venv) {
    struct probe *probe = site->probe;
    struct arena *arena = &probe->arena;
    const char *script = word_for_path(site, path_in(probe, venv, "bin/activate"));
    const char *before = setup ? arena_format(arena, "%s && ", setup) : "";
    /* Activating changes nothing for a Python that is typed with its path. */
    bool has_path = site->word.start && span_find(site->word, "/");
    const char *fix = NULL;
    if (script && !has_path)
        fix = site_after(site, setup && span_find(site->line, script)
                                   ? setup
                                   : arena_format(arena, "%s. %s", before, script));
    if (fix)
        return fix;
    const char *python = path_between(
        probe, site->project.directory,
        path_in(probe, venv,
                probe->platform == SYS_WINDOWS ? "Scripts\\python.exe" : "bin/python"));
    const char *line = has_path && span_find(site->word, "python")
                           ? site_line_with(site, site->word, python)
                           : NULL;
    if (line)
        return host_line_with_shell(probe, arena_format(arena, "%s%s", before, line));
    return arena_format(arena, "%s%suse %s", setup ? setup : "", setup ? ", then " : "", python);
}
