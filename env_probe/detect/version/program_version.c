/* A program's version, from its own bytes where they tell, and else from the files beside it. */
#include "env_probe/detect/program/program.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/python/python.h"
#include "env_probe/detect/version/go_version.h"
#include "env_probe/detect/version/package_version.h"
#include "env_probe/parse/setting.h"
#include "env_probe/read/binary.h"
#include "env_probe/read/file_cache.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_VERSION = 24, MAX_WORD = 44 };

/* Strings seen in the makers' builds and in Debian's. We keep the word that follows each. */
enum marker {
    NODE,
    RUSTC,
    RUSTC_DRIVER,
    RUST_LIBRARY,
    DEBIAN_RUST,
    NODE_LIBRARY,
    RUBY_LIBRARY,
    MARKER_COUNT
};
static const char *const markers[MARKER_COUNT] = {
    [NODE] = "node.js/v",
    [RUSTC] = "rustc version ",
    [RUSTC_DRIVER] = "librustc_driver-",
    [RUST_LIBRARY] = "libstd-",
    [DEBIAN_RUST] = "/usr/src/rustc-",
    [NODE_LIBRARY] = "libnode",
    [RUBY_LIBRARY] = "libruby",
};

struct words {
    char after[MARKER_COUNT][MAX_WORD];
};

static bool keep_word(struct span piece, enum marker marker, struct words *words) {
    const char *at = *words->after[marker] ? NULL : span_find(piece, markers[marker]);
    if (!at)
        return false;
    struct span rest = span_from(piece, (size_t)(at - piece.start) + strlen(markers[marker]));
    struct span word = setting_word(rest);
    /* A word that the piece cuts short is whole in the next one. */
    if (word.length < rest.length && word.length < MAX_WORD)
        memcpy(words->after[marker], word.start, word.length);
    return *words->after[marker];
}

static bool scan_for_node(struct span piece, bool is_first, void *words) {
    (void)is_first;
    return keep_word(piece, NODE, words);
}

static bool scan_for_others(struct span piece, bool is_first, void *words) {
    (void)is_first;
    for (enum marker marker = RUSTC; marker < RUBY_LIBRARY; marker++)
        (void)keep_word(piece, marker, words);
    return keep_word(piece, RUBY_LIBRARY, words);
}

static int learn_node(struct probe *probe, sys_handle file, void *fact) {
    int error = binary_scan_constants(probe, file, scan_for_node, fact);
    return error == EFBIG ? 0 : error;
}

static bool scan_for_debians_rust(struct span piece, bool is_first, void *words) {
    (void)is_first;
    return keep_word(piece, DEBIAN_RUST, words);
}

static int learn_rust_library(struct probe *probe, sys_handle file, void *fact) {
    int error = binary_scan_constants(probe, file, scan_for_debians_rust, fact);
    return error == EFBIG ? 0 : error;
}

static int learn_others(struct probe *probe, sys_handle file, void *fact) {
    int error = binary_scan(probe, file, scan_for_others, fact);
    return error == EFBIG ? 0 : error;
}

/* A compiled program, at PREFIX/bin/NAME once its links are resolved. */
struct installed {
    struct probe *probe;
    const char *path, *prefix;
};

static const char *text_in(const struct installed *program, const char *name) {
    const char *text = "";
    (void)file_text(program->probe->system, path_in(program->probe, program->prefix, name), &text);
    return text;
}

static struct span word_after(struct probe *probe, const char *path, enum marker marker) {
    struct words words;
    (void)file_learn(probe->system, path, learn_others, &words, sizeof words);
    return span_of(span_copy(&probe->arena, span_of(words.after[marker])));
}

/* The real file of the shared library that the program names with `marker`, or "". */
static const char *library_of(const struct installed *program, enum marker marker) {
    static const char folders[] = "lib lib64 lib/x86_64-linux-gnu lib/aarch64-linux-gnu";
    struct probe *probe = program->probe;
    struct span name = word_after(probe, program->path, marker);
    const char *resolved = "";
    struct span folder;
    int error = name.length ? ENOENT : EINVAL;
    for (struct span rest = span_of(folders);
         file_is_absent(error) && span_next(&rest, ' ', &folder);) {
        const char *path =
            arena_format(&probe->arena, "%s/%.*s/%s%s", program->prefix, (int)folder.length,
                         folder.start, markers[marker], name.start);
        error = file_resolve(probe->system, path, &resolved);
    }
    return resolved;
}

/* Headers outlive the node that they came with, so they count only if the program does not tell. */
static struct span node_version(const struct installed *node) {
    struct probe *probe = node->probe;
    struct words words;
    if (file_learn(probe->system, node->path, learn_node, &words, sizeof words) != 0)
        return span_of("");
    /* Debian's node is a small program round a shared library. */
    const char *library = *words.after[NODE] ? "" : library_of(node, NODE_LIBRARY);
    if (*library && file_learn(probe->system, library, learn_node, &words, sizeof words) != 0)
        return span_of("");
    if (*words.after[NODE])
        return span_of(span_copy(&probe->arena, span_of(words.after[NODE])));
    const char *release = path_base(node->prefix); /* nvm names each folder after its version. */
    if (span_ends((struct span){node->prefix, (size_t)(release - node->prefix)}, "/versions/node/"))
        return span_of(release + (*release == 'v'));
    const char *header = text_in(node, "include/node/node_version.h");
    struct span major = setting_in(header, "#define NODE_MAJOR_VERSION");
    struct span minor = setting_in(header, "#define NODE_MINOR_VERSION");
    struct span patch = setting_in(header, "#define NODE_PATCH_VERSION");
    return span_of(arena_format(&probe->arena, "%.*s.%.*s.%.*s", (int)major.length, major.start,
                                (int)minor.length, minor.start, (int)patch.length, patch.start));
}

static struct span go_root_version(const struct installed *go) {
    return go_version(go->probe, go->prefix);
}

static struct span java_version(const struct installed *java) {
    /* Java 8 has its runtime in a folder of the JDK. */
    bool is_nested = strcmp(path_base(java->prefix), "jre") == 0;
    return setting_in(text_in(java, is_nested ? "../release" : "release"), "JAVA_VERSION");
}

/* Every Rust program names the compiler that built it, and rustc is built by its own version. */
static struct span rustc_version(const struct installed *rustc) {
    if (!word_after(rustc->probe, rustc->path, RUSTC_DRIVER).length)
        return span_of("");
    struct span version = word_after(rustc->probe, rustc->path, RUSTC);
    if (version.length)
        return version;
    /* Debian's has it only in a library: in libstd, or where that is linked in, in the driver. */
    struct words words;
    const char *library = library_of(rustc, RUST_LIBRARY);
    (void)file_learn(rustc->probe->system, *library ? library : library_of(rustc, RUSTC_DRIVER),
                     learn_rust_library, &words, sizeof words);
    return span_of(span_copy(&rustc->probe->arena, span_of(words.after[DEBIAN_RUST])));
}

/* Only in rustup's toolchains is cargo sure to be of the same release as the rustc beside it. */
static struct span cargo_version(const struct installed *cargo) {
    struct installed rustc = *cargo;
    const char *manifest =
        path_in(cargo->probe, cargo->prefix, "lib/rustlib/multirust-config.toml");
    rustc.path = path_in(cargo->probe, cargo->prefix, "bin/rustc");
    return file_exists(cargo->probe->system, manifest) ? rustc_version(&rustc) : span_of("");
}

/* ruby asks for libruby.so.3.1, which is a link to libruby.so.3.1.2. */
static struct span ruby_version(const struct installed *ruby) {
    const char *version = strstr(path_base(library_of(ruby, RUBY_LIBRARY)), ".so.");
    return span_of(version ? version + strlen(".so.") : "");
}

/* The real file must have one of the names too: a link called node may lead to bun, or to snap. */
static const struct reader {
    const char *names;
    struct span (*version)(const struct installed *program);
} readers[] = {
    {"node nodejs", node_version}, {"go", go_root_version},  {"java javac", java_version},
    {"rustc", rustc_version},      {"cargo", cargo_version}, {"ruby", ruby_version},
};

/* The letters that a file's name starts with: ruby for ruby3.1, and go for go.exe. */
static struct span stem_of(const char *path) {
    const char *name = path_base(path);
    return (struct span){name, strcspn(name, "0123456789.")};
}

static const char *read_version(struct probe *probe, const struct reader *reader,
                                const char *path) {
    struct installed program = {.probe = probe};
    struct binary_start start;
    /* A script is a wrapper, which may run anything. */
    if (file_resolve(probe->system, path, &program.path) != 0 ||
        !span_among_any_case(stem_of(program.path), reader->names) ||
        binary_start(probe->system, program.path, &start) != 0 || start.script.length)
        return NULL;
    program.prefix = path_parent(probe, path_parent(probe, program.path));
    struct span version = program.prefix ? reader->version(&program) : span_of("");
    bool is_sound = version.length <= MAX_VERSION && span_is_word(version, "._+-") &&
                    text_is_digit(*version.start) && !span_ends(version, ".");
    return is_sound ? span_copy(&probe->arena, version) : NULL;
}

const char *program_version(struct probe *probe, const struct program *program) {
    struct span stem = stem_of(program->name);
    if (!program->target)
        return NULL;
    if (python_is_name(span_of(program->name))) {
        struct python python = python_of_program(probe, program);
        return python_version(&python);
    }
    const char *real = NULL;
    if (text_among(program->name, "cc clang cmake gcc git make meson mvn") &&
        file_resolve(probe->system, program->target, &real) == 0) {
        struct span version = package_version_of(probe, real);
        return version.length && version.length <= MAX_VERSION ? span_copy(&probe->arena, version)
                                                               : NULL;
    }
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (span_among_any_case(stem, readers[i].names))
            return read_version(probe, &readers[i], program->target);
    return NULL;
}
