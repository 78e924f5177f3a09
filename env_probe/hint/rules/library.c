/* A header, a library or a compiler that a build or the loader could not find. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/hint/files.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

static const char *const no_header[] = {
    "*fatal error: %: No such file or directory", /* gcc */
    "*fatal error: '%' file not found",           /* clang */
    NULL,
};
static const char *const no_link[] = {"*ld: cannot find -l%*", "*ld*: unable to find library -l%",
                                      NULL};
static const char *const no_load[] = {
    "*: %: cannot open shared object file: No such file or directory*", NULL};
static const char *const no_description[] = {
    "*Package '%', required by * not found", /* pkg-config */
    "*Package '%' not found",
    "*No package '%' found",
    NULL,
};
static const char *const no_part[] = {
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
    hint_give(failure, (struct advice){word, cure.why, cure.fix, .is_news = cure.is_news});
}

/* The system's package would be another copy than the one that the project brings. */
static bool project_brings(const struct failure *failure, const char *file) {
    struct site site = failure_site(failure, NULL);
    return site_walk(&site, file).error == 0 || site_folders_with(&site, file).count;
}

static void explain_header(struct failure *failure) {
    struct probe *probe = failure->probe;
    const char *header = failure->name;
    bool is_header = span_ends(span_of(header), ".h") || span_ends(span_of(header), ".hpp");
    if (!is_header || *header == '/' || strstr(header, "..") ||
        folder_with(probe, header_folders, header) || project_brings(failure, header))
        return;
    const char *folder = folder_with(probe, header_subfolders, header);
    struct python python = text_is(header, "Python.h") ? python_find(probe) : (struct python){0};
    if (python.base && python.series) {
        const char *own =
            arena_format(&probe->arena, "%s/include/python%s", python.base, python.series);
        folder = file_exists(python.tree, path_in(probe, own, header)) ? own : NULL;
    }
    if (folder)
        hint_give(
            failure,
            (struct advice){header, "it is in a folder where the compiler does not look",
                            .fix = arena_format(&probe->arena, "add -I%s to the compiler's options",
                                                shell_path(probe, folder))});
    /* The system's package has the headers of the system's Python alone. */
    else if (!python.base || text_is(python.base, "/usr"))
        advise_package(failure, header, header);
}

static void explain_link(struct failure *failure) {
    struct arena *arena = &failure->probe->arena;
    const char *files[] = {arena_format(arena, "lib%s.so", failure->name),
                           arena_format(arena, "lib%s.a", failure->name)};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (strchr(files[i], '/') || folder_with(failure->probe, library_folders, files[i]) ||
            project_brings(failure, files[i]))
            return;
    for (size_t i = 0; i < COUNT_OF(files) && !failure->hint; i++)
        advise_package(failure, arena_format(arena, "-l%s", failure->name), files[i]);
}

static void explain_load(struct failure *failure) {
    const char *library = failure->name;
    struct probe *probe = failure->probe;
    struct site site = failure_site(failure, NULL);
    if (strchr(library, '/') || folder_with(probe, library_folders, library))
        return;
    const char *folder = site_walk(&site, library).error == 0
                             ? site_path(&site, site.checkout.directory)
                             : folder_with(probe, "/usr/local/lib", library);
    if (folder)
        hint_give(failure,
                  (struct advice){library, "it is in a folder where the loader does not look",
                                  .fix = fix_by_variable(&site, "LD_LIBRARY_PATH", folder)});
    else if (!project_brings(failure, library))
        advise_package(failure, library, library);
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

static void explain_description(struct failure *failure) {
    const char *file = arena_format(&failure->probe->arena, "%s.pc", failure->name);
    if (!strchr(file, '/') && !folder_with(failure->probe, description_folders, file))
        advise_package(failure, failure->name, file);
}

const struct rule library_rules[] = {
    {AFTER_ERROR, no_header, explain_header}, {AFTER_ERROR, no_link, explain_link},
    {AFTER_ERROR, no_load, explain_load},     {AFTER_ERROR, no_description, explain_description},
    {AFTER_ERROR, no_part, explain_part},     {0},
};
