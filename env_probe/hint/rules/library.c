/* A header, a library or a compiler that a build or the loader could not find. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/hint/files.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

static const char *const patterns[] = {
    "*fatal error: %: No such file or directory", /* gcc */
    "*fatal error: '%' file not found",           /* clang */
    "*ld: cannot find -l%*",
    "*ld*: unable to find library -l%",
    "*: %: cannot open shared object file: No such file or directory*",
    "*Package '%', required by * not found", /* pkg-config */
    "*Package '%' not found",
    "*No package '%' found",
    "No % could be found.",
    "CMake Error: CMake was unable to find a build program*  % is not set.*",
    "CMake Error: % not set, after EnableLanguage",
    "configure: error: no acceptable % compiler found in $PATH",
    "*fatal error: cannot execute '%': *",
    "*Could NOT find % (missing: *",
    NULL,
};

/* Where Debian, Red Hat and `make install` put them. A * stands for this machine's triplet. */
static const char header_folders[] = "/usr/include /usr/include/* /usr/local/include";
static const char library_folders[] = "/usr/lib /usr/lib/* /usr/lib64 /lib/*";
static const char description_folders[] =
    "/usr/lib/pkgconfig /usr/lib/*/pkgconfig /usr/lib64/pkgconfig /usr/share/pkgconfig";
/* Installed headers that the compiler finds only with an option. */
static const char header_subfolders[] =
    "/usr/include/libxml2 /usr/include/postgresql /usr/include/cairo /usr/include/SDL2 "
    "/usr/include/freetype2 /usr/include/libusb-1.0 /opt/homebrew/include";

/* The first of the folders that has the file, or NULL. */
static const char *folder_with(struct probe *probe, const char *folders, const char *file) {
    static const char *const triplets[] = {"x86_64-linux-gnu", "aarch64-linux-gnu"};
    struct texts list = texts_split(&probe->arena, folders, ' ');
    for (size_t i = 0; i < list.count; i++)
        for (size_t j = 0; j < COUNT_OF(triplets); j++) {
            const char *folder = list.items[i], *star = strchr(folder, '*');
            if (star)
                folder = arena_format(&probe->arena, "%.*s%s%s", (int)(star - folder), folder,
                                      triplets[j], star + 1);
            if (file_exists(probe->system, path_in(probe, folder, file)))
                return folder;
        }
    return NULL;
}

static void advise_package(struct failure *failure, const char *word, const char *file) {
    struct cure cure = cure_by_system_package(failure->probe, file);
    hint_give(failure, (struct advice){word, cure.why, cure.fix, .is_final = cure.is_final});
}

/* `option` is -I or -L. A compiler that the line itself starts gets the corrected line too. */
static void advise_option(struct failure *failure, const char *word, const char *option,
                          const char *folder) {
    struct arena *arena = &failure->probe->arena;
    const struct typed *compiler = typed_find(failure->commands, "cc gcc clang c++ g++ clang++");
    struct site site = failure_site(failure, compiler);
    bool is_inside = path_is_within(folder, site.project.top);
    const char *shown = shell_word_for(
        arena, is_inside ? path_between(failure->probe, site.project.directory, folder) : folder);
    if (!shown)
        return;
    const char *with_option =
        compiler ? arena_format(arena, "%s %s%s", span_copy(arena, site.word), option, shown)
                 : NULL;
    hint_give(failure,
              (struct advice){
                  word, arena_format(arena, "it is in %s, where the compiler does not look", shown),
                  arena_format(arena, "add %s%s to the compiler's options", option, shown),
                  .corrected = with_option ? site_line_with(&site, site.word, with_option) : NULL});
}

static const char *in_project(const struct site *site, const char *file) {
    return site_walk(site, file).error == 0 ? site->project.directory : site_search(site, file);
}

static void explain_header(struct failure *failure, const char *header) {
    struct probe *probe = failure->probe;
    struct site site = failure_site(failure, NULL);
    if (folder_with(probe, header_folders, header))
        return;
    const char *folder = in_project(&site, header);
    if (!folder)
        folder = folder_with(probe, header_subfolders, header);
    struct python python = text_among(header, "Python.h") ? python_find(probe) : (struct python){0};
    if (python.base)
        folder = folder_with(
            probe, arena_format(&probe->arena, "%s/include/python%s", python.base, python.series),
            header);
    if (folder)
        advise_option(failure, header, "-I", folder);
    /* The system's package has the headers of the system's Python alone. */
    else if (!python.base || text_among(python.base, "/usr"))
        advise_package(failure, header, header);
}

static void explain_link(struct failure *failure) {
    struct arena *arena = &failure->probe->arena;
    struct site site = failure_site(failure, NULL);
    const char *word = arena_format(arena, "-l%s", failure->name);
    const char *files[] = {arena_format(arena, "lib%s.so", failure->name),
                           arena_format(arena, "lib%s.a", failure->name)};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (folder_with(failure->probe, library_folders, files[i]))
            return;
    for (size_t i = 0; i < COUNT_OF(files) && !failure->hint; i++) {
        const char *folder = in_project(&site, files[i]);
        if (folder)
            advise_option(failure, word, "-L", folder);
        else
            advise_package(failure, word, files[i]);
    }
}

static void explain_load(struct failure *failure, const char *library) {
    struct probe *probe = failure->probe;
    struct site site = failure_site(failure, NULL);
    if (strchr(library, '/') || folder_with(probe, library_folders, library))
        return;
    const char *own = in_project(&site, library);
    const char *folder =
        own ? site_absolute(&site, own) : folder_with(probe, "/usr/local/lib", library);
    if (!folder) {
        advise_package(failure, library, library);
        return;
    }
    const char *rest = variable_nonempty(probe, "LD_LIBRARY_PATH") ? ":$LD_LIBRARY_PATH" : "";
    hint_give(
        failure,
        (struct advice){
            library,
            arena_format(&probe->arena, "it is in %s, where the loader does not look",
                         own ? path_between(probe, site.start, own) : folder),
            .fix = site_after(&site, arena_format(&probe->arena, "export LD_LIBRARY_PATH=\"%s%s\"",
                                                  folder, rest))});
}

/* What CMake, configure and gcc's driver call the things that they lack. */
static void explain_part(struct failure *failure) {
    static const struct {
        const char *names, *program, *header;
    } parts[] = {
        {"C CMAKE_C_COMPILER", "cc", NULL},
        {"C++ CMAKE_CXX_COMPILER cc1plus", "g++", NULL},
        {"CMAKE_MAKE_PROGRAM", "make", NULL},
        {"PkgConfig", "pkg-config", NULL},
        {"ZLIB", NULL, "zlib.h"},
        {"OpenSSL", NULL, "openssl/ssl.h"},
        {"CURL", NULL, "curl/curl.h"},
        {"PNG", NULL, "png.h"},
        {"SQLite3", NULL, "sqlite3.h"},
        {"GTest", NULL, "gtest/gtest.h"},
        {"BZip2", NULL, "bzlib.h"},
        {"JPEG", NULL, "jpeglib.h"},
        {"EXPAT", NULL, "expat.h"},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *file = parts[i].program ? parts[i].program : parts[i].header;
        if (text_among(failure->name, parts[i].names) &&
            (parts[i].program ? program_find(failure->probe, file).state == PROGRAM_MISSING
                              : !folder_with(failure->probe, header_folders, file)))
            advise_package(failure, file, file);
    }
}

static void explain(struct failure *failure) {
    const char *name = failure->name, *pattern = failure->pattern;
    if (*name == '/' || strstr(name, ".."))
        return;
    if (strstr(pattern, "-l%")) {
        explain_link(failure);
    } else if (strstr(pattern, "shared object")) {
        explain_load(failure, name);
    } else if (strstr(pattern, "ackage '%'")) {
        const char *file = arena_format(&failure->probe->arena, "%s.pc", name);
        if (!folder_with(failure->probe, description_folders, file))
            advise_package(failure, name, file);
    } else if (span_ends(span_of(name), ".h") || span_ends(span_of(name), ".hpp")) {
        explain_header(failure, name);
    } else {
        explain_part(failure);
    }
}

const struct rule library_rule = {AFTER_ERROR, patterns, explain};
