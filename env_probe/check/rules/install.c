/*
 * Installs that the system's package manager will refuse. A missing -y is not among them: whether
 * the manager asks depends on the dependencies, and whether it is answered depends on the host.
 */
#include "env_probe/check/rules/rules.h"

#include <string.h>

#include "env_probe/detect/install/apt.h"
#include "env_probe/detect/install/install.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"

enum { LOOKUPS_PER_INSTALL = 32 };

/* From each manager's manual. Only apt's row is run by a test. */
static const struct manager {
    const char *names;
    const char *installs, *other_changes; /* The verbs that need root. */
    const char *plain_options; /* Any other may make it a dry run, or move it to another root. */
} managers[] = {
    {"apt apt-get", "install", "update upgrade dist-upgrade full-upgrade remove purge autoremove",
     "-y -q -qq -qy -yq -qqy -yqq --yes --assume-yes --quiet --no-install-recommends"},
    {"dnf yum microdnf", "install", "remove erase upgrade", "-y -q --assumeyes --quiet"},
    {"apk", "add", "del upgrade", "-q -U --quiet --no-cache --update-cache"},
    {"pacman", "-S -Sy -Syu", "-R -Rs -Rns", "--noconfirm"},
    {"zypper", "install in", "remove rm", "-n -y --non-interactive --no-confirm"},
};

struct request {
    const char *verb;
    struct texts packages; /* Only the plain names: others may be files, patterns or removals. */
};

/* False if an option or a computed word may change what the manager does. */
static bool read_request(const struct step *step, const struct manager *manager,
                         struct request *request) {
    for (const struct shell_word *word = step->words->next; word; word = word->next) {
        const char *text = shell_literal(word);
        if (!text)
            return false;
        if (text_among(text, manager->plain_options))
            continue;
        if (!request->verb)
            request->verb = text;
        else if (*text == '-')
            return false;
        else if (span_is_word(span_of(text), "-") && !span_ends(span_of(text), "-"))
            texts_add(&step->probe->arena, &request->packages, text);
    }
    return text_among(request->verb, manager->installs) ||
           text_among(request->verb, manager->other_changes);
}

/* A wrapper of the same name may call sudo itself, as Linux Mint's /usr/local/bin/apt does. */
static bool is_system_program(const struct step *step) {
    const char *path = step_program(step).path;
    /* What follows reads dpkg's whole database, so a line may do it only a few times. */
    for (int i = 0; path && i < LOOKUPS_PER_INSTALL; i++)
        path = step_spend_lookup(step) ? path : NULL;
    return path && file_resolve(step->probe->system, path, &path) == 0 &&
           text_among(path_parent(step->probe, path), "/bin /sbin /usr/bin /usr/sbin");
}

static bool apt_is_moved(const struct step *step) {
    return step_may_have_set(step, "APT_CONFIG") || apt_may_be_moved(step->probe);
}

/* A manager that is asked for an installed package succeeds without lists, and without writing. */
static bool must_write(const struct step *step, const struct request *request) {
    if (text_is(step->name, "pacman")) /* It installs such a package again. */
        return request->packages.count > 0;
    if (!text_among(step->name, "apt apt-get") || apt_is_moved(step))
        return false;
    struct span status = dpkg_status(step->probe);
    for (size_t i = 0; i < request->packages.count && step_spend_lookup(step); i++)
        if (dpkg_lacks(status, request->packages.items[i]))
            return true;
    return false;
}

static void report(const struct step *step, const char *why, const char *fix) {
    step_report(
        step,
        (struct finding){
            .kind = FINDING_INSTALL, .word = step->name, .why = why, .fix = fix, .is_news = true},
        NULL);
}

/* Any earlier command may have, as `apt-get update` does. */
static bool fetches_lists(const struct step *step, const struct request *request) {
    return step->changed & CHANGED_INSTALLED || text_among(request->verb, "-Sy -Syu");
}

static void judge_request(const struct step *step, const struct manager *manager,
                          const struct installer *installer, const struct request *request) {
    struct arena *arena = &step->probe->arena;
    bool installs = text_among(request->verb, manager->installs);
    const char *fix = installs && installer->command
                          ? arena_format(arena, "install with `%s NAME`", installer->command)
                          : NULL;
    if (!process_is_privileged() && !step->as_other_user) {
        if (!installs && *installer->as_root)
            fix = arena_format(arena, "put %sbefore it", installer->as_root);
        /* A user can run apt on folders of their own. */
        if (!text_among(step->name, "apt apt-get") || !apt_is_moved(step))
            report(step, installer->obstacle ? installer->obstacle : "it needs root", fix);
    } else if (installer->is_sudo_blocked) {
        report(step, installer->obstacle, NULL);
    } else if (installs && installer->is_read_only) {
        /* An earlier command may have mounted the system for writing. */
        struct step copy = *step;
        copy.unsure |= (step->changed & CHANGED_INSTALLED) != 0;
        if (must_write(step, request))
            report(&copy, installer->obstacle, fix);
    } else if (installs && installer->lacks_lists && !fetches_lists(step, request) &&
               must_write(step, request)) {
        report(step, "it has no package lists yet", installer->fetch_lists);
    }
}

void judge_installs(const struct step *step) {
    const struct manager *manager = managers;
    while (!text_among(step->name, manager->names))
        if (++manager == managers + COUNT_OF(managers))
            return;
    struct request request = {0};
    if (step->more_arguments || !read_request(step, manager, &request) || !is_system_program(step))
        return;
    struct system system = system_find(step->probe);
    struct installer installer = installer_find(step->probe, &system);
    if (text_among(installer.manager, manager->names))
        judge_request(step, manager, &installer, &request);
}
