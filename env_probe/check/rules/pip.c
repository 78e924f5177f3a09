/* A pip that will refuse. */
#include "env_probe/check/rules/rules.h"

#include <string.h>

#include "env_probe/detect/python/python_install.h"

/* From `pip install --help`. Any other option may send the packages elsewhere, or lift the ban. */
static const char plain_options[] =
    "-U -q -qq -qqq -v -y --disable-pip-version-check --force-reinstall --ignore-installed "
    "--no-cache-dir --no-color --no-input --no-warn-script-location --quiet --upgrade --user --yes";
/* These only choose what is installed. */
static const char choosing_options[] =
    "-c -e -f -i -r --constraint --editable --extra-index-url --find-links --index-url --no-binary "
    "--no-build-isolation --no-deps --no-index --only-binary --pre --requirement --trusted-host";

/* "install" or "uninstall". NULL for any other request, or if a word may change what pip does. */
static const char *verb_of(const struct shell_word *word) {
    const char *verb = NULL;
    bool has_packages = false;
    for (; word; word = word->next) {
        const char *text = shell_literal(word);
        if (text_among(text, plain_options))
            continue;
        if (!text || (*text == '-' &&
                      !span_among((struct span){text, strcspn(text, "=")}, choosing_options)))
            return NULL;
        has_packages = verb;
        verb = verb ? verb : text;
    }
    return has_packages && text_among(verb, "install uninstall") ? verb : NULL;
}

static bool may_be_reconfigured(const struct step *step) {
    return step_may_have_set(step, "HOME XDG_CONFIG_DIRS XDG_CONFIG_HOME PIP_") ||
           step->changed & CHANGED_INSTALLED || step_files_may_differ(step);
}

void judge_pip(const struct step *step, const struct python *python,
               const struct shell_word *arguments) {
    const char *verb = verb_of(arguments);
    if (step->more_arguments || !verb)
        return;
    enum pip_refusal refusal = pip_refusal_of(python, verb);
    if (refusal != PIP_EXTERNALLY_MANAGED && refusal != PIP_REQUIRES_VENV)
        return;
    struct arena *arena = &step->probe->arena;
    step_report(step,
                (struct finding){.kind = FINDING_INSTALL,
                                 .word = arena_format(arena, "pip %s", verb),
                                 .why = refusal == PIP_REQUIRES_VENV
                                            ? "pip is set to work only in a venv"
                                            : "this Python is externally managed",
                                 .fix = text_is(verb, "install") ? cure_by_pip(python) : NULL,
                                 .is_news = true,
                                 .unsure = may_be_reconfigured(step)},
                NULL);
}
