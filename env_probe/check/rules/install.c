/*
 * Installs that the system's package manager will refuse. A missing -y is not among them: whether
 * the manager asks depends on the dependencies, and whether it is answered depends on the host.
 */
#include "env_probe/check/flow/pass.h"

#include <string.h>

#include "env_probe/detect/install/apt.h"
#include "env_probe/detect/install/install.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"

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

/* Looked up once for a line, however many commands it has. */
struct install_facts {
    struct installer installer;
    bool has_asked_apt, apt_is_moved;
    struct span dpkg_status; /* Its start is NULL until it is read. */
};

static struct install_facts *facts_for(const struct step *step) {
    struct check *check = step->check;
    if (check->installs)
        return check->installs;
    check->installs = arena_allocate(&step->probe->arena, sizeof *check->installs);
    if (check->installs) {
        struct system system = system_find(step->probe);
        check->installs->installer = installer_find(step->probe, &system);
    }
    return check->installs;
}

const char *install_command_for(const struct step *step) {
    const struct install_facts *facts = facts_for(step);
    return facts ? installer_command_for(step->probe, &facts->installer, step->name) : NULL;
}

struct request {
    const char *verb;
    struct texts packages; /* Only the plain names: others may be files, patterns or removals. */
    bool has_other_words;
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
        else
            request->has_other_words = true;
    }
    return text_among(request->verb, manager->installs) ||
           text_among(request->verb, manager->other_changes);
}

/* A wrapper of the same name may call sudo itself, as Linux Mint's /usr/local/bin/apt does. */
static bool is_system_program(const struct step *step) {
    const char *path = step_program(step).path;
    return path && step_may_look(step) && file_resolve(step->probe->system, path, &path) == 0 &&
           text_among(path_parent(step->probe, path), "/bin /sbin /usr/bin /usr/sbin");
}

static bool apt_is_moved(const struct step *step, struct install_facts *facts) {
    if (!facts->has_asked_apt)
        facts->apt_is_moved =
            span_find(step->check->line, "APT_CONFIG") || apt_may_be_moved(step->probe);
    facts->has_asked_apt = true;
    return facts->apt_is_moved;
}

/* A manager that is asked for an installed package succeeds without lists, and without writing. */
static bool must_write(const struct step *step, struct install_facts *facts,
                       const struct request *request) {
    if (text_among(step->name, "pacman")) /* It installs such a package again. */
        return request->packages.count > 0;
    if (!text_among(step->name, "apt apt-get") || apt_is_moved(step, facts))
        return false;
    if (!facts->dpkg_status.start)
        facts->dpkg_status = dpkg_status(step->probe);
    for (size_t i = 0; i < request->packages.count && step_may_look(step); i++)
        if (dpkg_lacks(facts->dpkg_status, request->packages.items[i]))
            return true;
    return false;
}

static void report(const struct step *step, const char *why, const char *fix) {
    step_report(
        step, (struct finding){.kind = FINDING_INSTALL, .word = step->name, .why = why, .fix = fix},
        NULL);
}

/* The command that works here for the same packages, if it is short and we know them all. */
static const char *working_install(const struct step *step, const struct installer *installer,
                                   const struct request *request) {
    struct arena *arena = &step->probe->arena;
    if (!installer->command)
        return NULL;
    bool is_whole = !request->has_other_words && request->packages.count <= 8;
    const char *names = is_whole ? texts_join(arena, &request->packages, " ") : "";
    return arena_format(arena, "%s %s", installer->command,
                        *names && strlen(names) <= 100 ? names : "PACKAGES");
}

static void judge_request(const struct step *step, const struct manager *manager,
                          struct install_facts *facts, const struct request *request) {
    struct arena *arena = &step->probe->arena;
    const struct installer *installer = &facts->installer;
    bool installs = text_among(request->verb, manager->installs);
    const char *fix = installs ? working_install(step, installer, request) : NULL;
    if (!process_is_privileged() && !step->as_other_user) {
        if (!installs && *installer->as_root)
            fix = arena_format(arena, "put %sbefore it", installer->as_root);
        /* A user can run apt on folders of their own. */
        if (!text_among(step->name, "apt apt-get") || !apt_is_moved(step, facts))
            report(step, installer->obstacle ? installer->obstacle : "it needs root", fix);
    } else if (installer->is_sudo_blocked) {
        report(step, installer->obstacle, NULL);
    } else if (installs && installer->is_read_only) {
        bool may_remount =
            span_find(step->check->line, "mount") || span_find(step->check->line, "readonly");
        if (!may_remount && must_write(step, facts, request))
            report(step, installer->obstacle, NULL);
    } else if (text_among(request->verb, "install -S") && installer->lacks_lists &&
               !(step->changed & CHANGED_INSTALLED) && must_write(step, facts, request)) {
        report(step, "it has no package lists yet", fix);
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
    struct install_facts *facts = facts_for(step);
    if (facts && text_among(facts->installer.manager, manager->names))
        judge_request(step, manager, facts, &request);
}
