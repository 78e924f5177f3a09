#include "env_probe/project/pins.h"

#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/parse/pins.h"
#include "env_probe/read/files.h"

/* From the manuals of nvm, fnm, pyenv, rustup, rbenv, asdf and mise. The first file wins. */
static const struct language {
    const char *name;
    const char *files;
    const char *tools;    /* Its names in .tool-versions. */
    const char *programs; /* The first that is on PATH is compared. */
} languages[PINNED_LANGUAGES] = {
    {"node", ".nvmrc .node-version .tool-versions", "nodejs node", "node"},
    {"python", ".python-version .tool-versions", "python", "python3 python"},
    {"rust", "rust-toolchain rust-toolchain.toml .tool-versions", "rust", "rustc"},
    {"go", ".tool-versions go.mod", "golang go", "go"},
    {"ruby", ".ruby-version .tool-versions", "ruby", "ruby"},
};

struct source {
    const char *file;
    struct texts words; /* Raw. pyenv and asdf take several, and any of them will do. */
};

static struct texts words_in(struct arena *arena, const struct language *language, const char *file,
                             const char *text) {
    bool is_go = strcmp(file, "go.mod") == 0;
    if (strcmp(file, ".tool-versions") == 0)
        return pins_in_tool_versions(arena, text, language->tools);
    if (!is_go && !span_starts(span_of(file), "rust-toolchain"))
        return pins_in_version_file(arena, text);
    struct texts words = {0};
    struct span word = is_go ? pin_in_go_mod(text) : pin_in_rust_toolchain(arena, text);
    texts_add(arena, &words, word.length ? span_copy(arena, word) : NULL);
    return words;
}

/* A file that we cannot use may still pin something, so it hides those that rank below it. */
static struct source nearest_source(struct probe *probe, const struct checkout *checkout,
                                    const struct language *language) {
    struct texts files = texts_split(&probe->arena, language->files, ' ');
    for (size_t level = 0; level < checkout->folders.count; level++)
        for (size_t i = 0; i < files.count; i++) {
            const char *file = files.items[i];
            const char *text = NULL;
            int error = checkout_text(probe, checkout, checkout->folders.items[level], file, &text);
            struct texts words = words_in(&probe->arena, language, file, text);
            if (words.count || (error && !file_is_absent(error)))
                return (struct source){file, words};
        }
    return (struct source){0};
}

/* rbenv reads ruby-3.2.2 as 3.2.2. */
static struct span version_in(const char *raw) {
    struct span word = pin_word(span_of(raw));
    return span_starts(word, "ruby-") ? pin_word(span_from(word, strlen("ruby-"))) : word;
}

static bool may_meet(struct probe *probe, const char *version, const struct source *source) {
    for (size_t i = 0; i < source->words.count; i++) {
        struct span pin = version_in(source->words.items[i]);
        while (span_ends(pin, ".x"))
            pin.length -= strlen(".x");
        enum pin_verdict verdict = pin_compare(version, span_copy(&probe->arena, pin));
        /* The `go` line of go.mod is a minimum. */
        if (verdict != PIN_OLDER && (verdict != PIN_NEWER || strcmp(source->file, "go.mod") == 0))
            return true;
    }
    return false;
}

/* A shim follows the pin itself: it is broken, or else its version is the one that it chose. */
static const char *shortfall(struct probe *probe, const struct language *language,
                             const struct source *source) {
    struct texts names = texts_split(&probe->arena, language->programs, ' ');
    const char *absence = NULL;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        struct program program = program_find(probe, name);
        if (program.state != PROGRAM_MISSING) {
            const char *version = program_version(probe, &program);
            return !version || may_meet(probe, version, source)
                       ? NULL
                       : arena_format(&probe->arena, "%s on PATH is %s", name, version);
        }
        if (!absence)
            absence = program.broken
                          ? arena_format(&probe->arena, "%s cannot start: %s", name, program.broken)
                          : arena_format(&probe->arena, "%s is not on PATH", name);
    }
    return absence;
}

static struct pin first_pin(struct arena *arena, const struct language *language,
                            const struct source *source) {
    struct span word = version_in(source->words.count ? source->words.items[0] : "");
    return (struct pin){language->name, word.length ? span_copy(arena, word) : NULL, source->file};
}

struct pin pin_of(struct probe *probe, const struct checkout *checkout, const char *language) {
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        if (!text_is(languages[i].name, language))
            continue;
        struct source source = nearest_source(probe, checkout, &languages[i]);
        if (source.words.count == 1)
            return first_pin(&probe->arena, &languages[i], &source);
    }
    return (struct pin){0};
}

struct pins pins_find(struct probe *probe, const struct checkout *checkout) {
    struct pins pins = {0};
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        const struct language *language = &languages[i];
        struct source source = nearest_source(probe, checkout, language);
        pins.items[i] = first_pin(&probe->arena, language, &source);
        const char *problem = pins.items[i].version ? shortfall(probe, language, &source) : NULL;
        if (problem)
            probe_note(probe, "%s asks for %s %s, but %s", source.file, language->name,
                       pins.items[i].version, problem);
    }
    return pins;
}
