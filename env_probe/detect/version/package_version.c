#include "env_probe/detect/version/package_version.h"

#include <string.h>

#include "env_probe/detect/install/apt.h"
#include "env_probe/read/file_cache.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_PACKAGES = 24, MAX_WORD = 24, MAX_RECORDS = 5000 };

static const char tools[] = "clang cmake gcc git make maven meson";

struct versions {
    size_t count;
    struct {
        char package[MAX_WORD], version[MAX_WORD];
    } items[MAX_PACKAGES];
};

static struct span leading_version(struct span text) {
    size_t length = 0;
    while (length < text.length && (text_is_digit(text.start[length]) || text.start[length] == '.'))
        length++;
    return (struct span){text.start, length};
}

/* One of the tools, alone or with its major version, as in gcc-12. */
static bool is_tool(struct span package) {
    struct span name;
    return span_next(&package, '-', &name) && span_among(name, tools) &&
           leading_version(package).length == package.length;
}

static int learn_dpkg(struct probe *probe, sys_handle file, void *fact) {
    (void)file;
    struct versions *versions = fact;
    struct span rest = dpkg_status(probe), line, package = span_of("");
    while (span_next(&rest, '\n', &line) && versions->count < MAX_PACKAGES) {
        if (span_starts(line, "Package: "))
            package = span_from(line, strlen("Package: "));
        if (!span_starts(line, "Version: ") || package.length >= MAX_WORD || !is_tool(package))
            continue;
        line = span_from(line, strlen("Version: "));
        const char *epoch = span_find(line, ":");
        struct span version =
            leading_version(epoch ? span_from(line, (size_t)(epoch - line.start) + 1) : line);
        memcpy(versions->items[versions->count].package, package.start, package.length);
        memcpy(versions->items[versions->count++].version, version.start,
               version.length < MAX_WORD ? version.length : 0);
    }
    return 0;
}

/*
 * These folders are dpkg's own. gcc is at x86_64-linux-gnu-gcc-12, and clang at
 * /usr/lib/llvm-14/bin/clang.
 */
static const char *debian_package_of(struct probe *probe, const char *path) {
    const char *name = path_base(path);
    if (span_starts(span_of(path), "/usr/lib/llvm-") && text_is(name, "clang")) {
        struct span major = leading_version(span_of(path + strlen("/usr/lib/llvm-")));
        return arena_format(&probe->arena, "clang-%.*s", (int)major.length, major.start);
    }
    if (text_is(path, "/usr/share/maven/bin/mvn"))
        return "maven";
    const char *after_triplet = strstr(name, "-gcc-");
    return !text_is(path_parent(probe, path), "/usr/bin") ? NULL
           : after_triplet                                ? after_triplet + 1
                                                          : name;
}

static struct span from_dpkg(struct probe *probe, const char *path) {
    const char *package = debian_package_of(probe, path);
    struct versions versions = {0};
    if (package)
        (void)file_learn(probe->system, "/var/lib/dpkg/status", learn_dpkg, &versions,
                         sizeof versions);
    for (size_t i = 0; i < versions.count; i++)
        if (text_among(package, versions.items[i].package))
            return span_of(span_copy(&probe->arena, span_of(versions.items[i].version)));
    return span_of("");
}

/* As in /opt/homebrew/Cellar/cmake/3.31.2/bin/cmake. */
static struct span from_homebrew(const char *path) {
    const char *cellar = strstr(path, "/Cellar/");
    struct span rest = span_of(cellar ? cellar + strlen("/Cellar/") : ""), formula;
    bool has_formula = span_next(&rest, '/', &formula) && rest.start;
    return has_formula && (span_among(formula, tools) || span_is(formula, "llvm"))
               ? leading_version(rest)
               : span_of("");
}

/* As in PREFIX/conda-meta/cmake-3.31.2-h74e3db0_1.json. */
static struct span from_conda(struct probe *probe, const char *path) {
    const char *prefix = path_parent(probe, path_parent(probe, path));
    const char *start = arena_format(&probe->arena, "%s-", path_base(path));
    struct texts records = {0};
    if (prefix && text_among(path_base(path), tools))
        (void)file_list(probe->system, path_in(probe, prefix, "conda-meta"), MAX_RECORDS, &records);
    for (size_t i = 0; i < records.count; i++)
        if (span_starts(span_of(records.items[i]), start) &&
            text_is_digit(records.items[i][strlen(start)]))
            return leading_version(span_of(records.items[i] + strlen(start)));
    return span_of("");
}

/* As in PREFIX/lib/maven-core-3.9.6.jar. Debian's has "3.x" there. */
static struct span from_mavens_jar(struct probe *probe, const char *path) {
    static const char start[] = "maven-core-";
    const char *prefix = path_parent(probe, path_parent(probe, path));
    struct texts jars = {0};
    if (prefix && text_is(path_base(path), "mvn"))
        (void)file_list(probe->system, path_in(probe, prefix, "lib"), MAX_RECORDS, &jars);
    for (size_t i = 0; i < jars.count; i++) {
        struct span jar = span_of(jars.items[i]);
        if (!span_starts(jar, start))
            continue;
        struct span version = leading_version(span_from(jar, strlen(start)));
        if (version.length > 1 && text_is(version.start + version.length - 1, ".jar"))
            return (struct span){version.start, version.length - 1};
    }
    return span_of("");
}

struct span package_version_of(struct probe *probe, const char *path) {
    struct span version = from_homebrew(path);
    if (!version.length)
        version = from_mavens_jar(probe, path);
    if (!version.length)
        version = from_dpkg(probe, path);
    return version.length ? version : from_conda(probe, path);
}
