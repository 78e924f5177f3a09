#include "env_probe/cure/site.h"

#include <string.h>

#include "env_probe/detect/shell/command_shell.h"
#include "env_probe/read/host.h"
#include "env_probe/read/path.h"

struct site site_of(struct probe *probe, struct span line) {
    struct site site = {.probe = probe, .line = span_trim(line)};
    (void)checkout_find(probe, &site.checkout);
    site.start = site.checkout.directory;
    if (probe->call.command_flags & JAATO_COMMANDS_IN_WORKSPACE && *site.start) {
        site.checkout.top = site.start;
        site.checkout = checkout_at(probe, site.checkout, site.start);
    }
    const struct dialect *dialect = command_shell_find(probe).dialect;
    site.is_posix = probe->platform != SYS_WINDOWS && dialect &&
                    text_among(dialect->syntax, "posix bash zsh ksh");
    return site;
}

struct site site_of_step(const struct step *step) {
    struct site site = site_of(step->probe, step->line->text);
    if (step->directory && site.checkout.folders.count)
        site = site_in(site, step->directory);
    else if (step->workspace || step->changed & CHANGED_DIRECTORY)
        site.checkout.folders.count = 0;
    if (step->typed)
        site.word = step->words->source;
    site.activation = step->activation ? step_verb(step->activation) : NULL;
    return site;
}

struct site site_in(struct site site, const char *directory) {
    site.checkout = checkout_at(site.probe, site.checkout, directory);
    return site;
}

struct site site_for_script_in(struct site site, const char *folder) {
    if (folder && site.checkout.folders.count && path_is_within(folder, site.checkout.directory))
        site.checkout.folders = site_in(site, folder).checkout.folders;
    return site;
}

const char *site_path(const struct site *site, const char *path) {
    return shell_path(site->probe, path_between(site->probe, site->start, path));
}

const char *site_in_folder(const struct site *site, const char *command) {
    const char *folder = site_path(site, site->checkout.directory);
    if (command && !text_is(folder, "."))
        command = arena_format(&site->probe->arena, "(cd %s && %s)", folder, command);
    return command && host_may_advise(site->probe, command) ? command : NULL;
}

/* The line that an agent would make of the fix. The host is asked about it; nobody is shown it. */
static const char *line_with_word(const struct site *site, const char *word) {
    struct span line = site->line, old = site->word;
    uintptr_t offset = (uintptr_t)old.start - (uintptr_t)line.start;
    if (offset > line.length || old.length > line.length - offset)
        return span_copy(&site->probe->arena, line);
    return arena_format(&site->probe->arena, "%.*s%s%.*s", (int)offset, line.start, word,
                        (int)(line.length - offset - old.length), old.start + old.length);
}

const char *fix_by_word(const struct site *site, const char *word) {
    struct probe *probe = site->probe;
    if (!site->word.start)
        return NULL;
    /* With no shell, such a host looks for a relative program in a directory of its own. */
    bool needs_shell = probe->call.gives_shell && strpbrk(word, "/~\\");
    const char *line = needs_shell ? line_with_word(site, word) : "";
    const char *ended = needs_shell ? host_line_with_shell(probe, line) : line;
    if (!ended)
        return NULL;
    return ended == line ? arena_format(&probe->arena, "use %s", word)
                         : arena_format(&probe->arena, "use %s, and end the line with %c", word,
                                        host_shell_ending(probe));
}

/* `words`, if the host runs a line that is `first` and then the site's own. */
static const char *if_joined_line_runs(const struct site *site, const char *first,
                                       const char *words) {
    struct probe *probe = site->probe;
    const char *line =
        arena_format(&probe->arena, "%s && %.*s", first, (int)site->line.length, site->line.start);
    return site->is_posix && host_line_with_shell(probe, line) ? words : NULL;
}

const char *fix_by_variable(const struct site *site, const char *variable, const char *folder) {
    struct arena *arena = &site->probe->arena;
    /* The line has tried just that. */
    if (span_find(site->line, arena_format(arena, "%s=%s ", variable, folder)))
        return NULL;
    return if_joined_line_runs(
        site, arena_format(arena, "export %s=%s", variable, folder),
        arena_format(arena, "put %s on %s in the same command", folder, variable));
}

const char *fix_by_venv(const struct site *site, const char *venv, const char *program) {
    struct probe *probe = site->probe;
    const char *scripts = path_in(probe, venv, probe->platform == SYS_WINDOWS ? "Scripts" : "bin");
    const char *way =
        path_between(probe, site->checkout.directory, path_in(probe, scripts, program));
    if (site->word.start)
        return fix_by_word(site, shell_path(probe, way));
    /* What the line started has then chosen a PATH of its own. */
    if (site->activation && strstr(site->activation, path_in(probe, path_base(venv), "bin")))
        return NULL;
    return if_joined_line_runs(
        site,
        arena_format(&probe->arena, ". %s", site_path(site, path_in(probe, scripts, "activate"))),
        arena_format(&probe->arena, "activate %s in the same command", site_path(site, venv)));
}
