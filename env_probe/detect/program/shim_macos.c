/* The stubs in macOS's /usr/bin. With nothing behind them, they only offer an installation. */
#include "env_probe/detect/program/shim_kinds.h"

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

enum { MAX_LISTED = 4096 };

/* The commonest of the stubs that xcode-select(1) and java_home(1) serve. */
static const char developer_stubs[] =
    "ar as bison c++ cc clang clang++ cpp flex g++ gcc git gnumake ld lex libtool lipo lldb m4 "
    "make nm objdump otool pip3 python3 ranlib strings strip swift swiftc xcodebuild yacc";
static const char java_stubs[] = "jar jarsigner java javac javadoc javap jshell keytool";

/* Whether the folder is certain to hold no name that starts with `prefix`, but for hidden ones. */
static bool lists_none(struct probe *probe, const char *folder, const char *prefix) {
    struct texts names;
    int error = file_list(probe->system, folder, MAX_LISTED, &names);
    for (size_t i = 0; i < names.count; i++)
        if (*names.items[i] != '.' && span_starts(span_of(names.items[i]), prefix))
            return false;
    return !error || file_is_absent(error);
}

/* The program in `folder` that has the stub's name, else the stub itself. */
static struct behind in_folder(struct probe *probe, const char *folder, const char *stub) {
    const char *path = path_in(probe, folder, path_base(stub));
    return (struct behind){.target = file_is_regular(probe->system, path) ? path : stub};
}

static struct behind behind_developer_stub(struct probe *probe, const char *stub) {
    /* In the order in which the stubs try them. */
    static const char *const folders[] = {
        "/var/db/xcode_select_link",
        "/Applications/Xcode.app/Contents/Developer",
        "/Library/Developer/CommandLineTools",
    };
    const char *chosen = variable_nonempty(probe, "DEVELOPER_DIR");
    for (size_t i = 0; !chosen && i < COUNT_OF(folders); i++)
        if (!shim_lacks(probe, folders[i], "usr/bin"))
            chosen = folders[i];
    if (chosen)
        return in_folder(probe, path_in(probe, chosen, "usr/bin"), stub);
    if (!lists_none(probe, "/Applications", "Xcode"))
        return (struct behind){0};
    return (struct behind){.fault =
                               "it is Apple's stub, and the developer tools are not installed"};
}

static struct behind behind_java_stub(struct probe *probe, const char *stub) {
    const char *chosen = variable_nonempty(probe, "JAVA_HOME");
    const char *home = variable_nonempty(probe, "HOME");
    if (chosen)
        return in_folder(probe, path_in(probe, chosen, "bin"), stub);
    bool has_none =
        lists_none(probe, "/Library/Java/JavaVirtualMachines", "") &&
        (!home ||
         lists_none(probe, path_in(probe, home, "Library/Java/JavaVirtualMachines"), "")) &&
        shim_lacks(probe, "/Library/Internet Plug-Ins", "JavaAppletPlugin.plugin");
    return has_none ? (struct behind){.fault = "it is Apple's stub, and no JDK is installed"}
                    : (struct behind){.target = stub};
}

struct behind behind_macos_stub(struct probe *probe, const char *path) {
    struct span name = span_of(path_base(path));
    if (span_among(name, developer_stubs))
        return behind_developer_stub(probe, path);
    return span_among(name, java_stubs) ? behind_java_stub(probe, path)
                                        : (struct behind){.target = path};
}
