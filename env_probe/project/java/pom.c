#include "env_probe/project/java/pom.h"

#include <string.h>

#include "env_probe/parse/requirement.h"
#include "env_probe/parse/xml.h"

enum { MAX_REFERENCES = 4 };

/* What published parents enforce, from their own poms: a fresh machine has no copy to read. */
static const struct parent {
    const char *artifact, *since, *oldest_maven;
} parents[] = {
    {"apache", "36", "3.9"},
    {"commons-parent", "99", "3.9"},
    {"maven-parent", "47", "3.9"},
};

struct pom pom_parse(struct arena *arena, const char *text) {
    text = xml_without_comments(arena, text);
    return (struct pom){xml_without(arena, text, "profiles"), xml_first(arena, text, "profiles")};
}

struct pom pom_with_parent(struct arena *arena, struct pom own, struct pom parent) {
    return (struct pom){arena_format(arena, "%s%s", own.main, parent.main),
                        arena_format(arena, "%s%s", own.profiles, parent.profiles)};
}

bool pom_lists_module(struct arena *arena, const struct pom *pom, const char *way) {
    const char *rest = pom->main;
    for (const char *module; (module = xml_next(arena, &rest, "module"));) {
        struct span folder = span_of(module);
        folder = span_from(folder, span_starts(folder, "./") ? strlen("./") : 0);
        folder.length -= span_ends(folder, "/");
        if (span_is(folder, way))
            return true;
    }
    return false;
}

/* Empty if it is not set, or if a profile may set it otherwise. */
static const char *property(struct arena *arena, const struct pom *pom, const char *name) {
    return *xml_first(arena, pom->profiles, name) ? "" : xml_first(arena, pom->main, name);
}

/* Replaces each ${name} by that property. Empty if one is unknown. */
static const char *expanded(struct arena *arena, const struct pom *pom, const char *value) {
    for (int count = 0; count <= MAX_REFERENCES; count++) {
        const char *start = strstr(value, "${"), *end = start ? strchr(start, '}') : NULL;
        if (!end)
            return value;
        const char *name = arena_copy(arena, start + 2, (size_t)(end - start) - 2);
        const char *found = property(arena, pom, name);
        if (!*found)
            break;
        value = arena_format(arena, "%.*s%s%s", (int)(start - value), value, found, end + 1);
    }
    return "";
}

/* The compiler plugin's own settings, without those of its single executions. */
static const char *compiler_settings(struct arena *arena, const struct pom *pom) {
    const char *rest = pom->main;
    for (const char *plugin; (plugin = xml_next(arena, &rest, "plugin"));)
        if (strstr(plugin, "maven-compiler-plugin") && strstr(plugin, "<configuration>"))
            return xml_without(arena, plugin, "executions");
    return "";
}

/* The release that javac is asked for, in the order in which the plugin looks; or 0. */
static unsigned compiled_release(struct arena *arena, const struct pom *pom) {
    const char *settings = compiler_settings(arena, pom);
    /* With either of these, another JDK than Maven's may compile. */
    if (text_has_any_case(pom->main, "toolchain") || strstr(settings, "<executable>"))
        return 0;
    bool is_spring = strstr(xml_first(arena, pom->main, "parent"), "spring-boot-starter-parent");
    const char *values[] = {
        xml_first(arena, settings, "release"),
        strstr(pom->main, "<maven.compiler.release>") ? "${maven.compiler.release}" : "",
        is_spring ? "${java.version}" : "",
        xml_first(arena, settings, "target"),
        "${maven.compiler.target}",
    };
    size_t first = 0;
    while (!*values[first])
        first++;
    return jdk_release(expanded(arena, pom, values[first]));
}

/* The last JDK that can compile for a release, or 0. See JEP 182 and the JDKs' release notes. */
static unsigned last_jdk_for(unsigned release) {
    return !release || release > 7 ? 0 : release == 7 ? 19 : release == 6 ? 11 : 8;
}

/* The range of one of the enforcer's rules, such as "[17,22)" or "3.9"; or "". */
static const char *enforced(struct arena *arena, const struct pom *pom, const char *name) {
    const char *rule = xml_first(arena, pom->main, name);
    if (strstr(rule, "<level>WARN") || strstr(pom->main, "<fail>false"))
        return "";
    return expanded(arena, pom, xml_first(arena, rule, "version"));
}

static const char *start_of_range(struct arena *arena, const char *range) {
    range += strspn(range, "[( ");
    return arena_copy(arena, range, strspn(range, "0123456789."));
}

/* 21 for "[17,22)". It is 0 for any end that is not a whole release, left out. */
static unsigned last_of_range(const char *range) {
    const char *comma = strrchr(range, ',');
    uint64_t end = 0;
    const char *rest = comma ? text_number(comma + 1 + strspn(comma + 1, " "), &end) : NULL;
    return text_is(rest, ")") && end > 1 ? (unsigned)end - 1 : 0;
}

struct jdk_range pom_java(struct arena *arena, const struct pom *pom) {
    const char *rule = enforced(arena, pom, "requireJavaVersion");
    struct jdk_range range = {jdk_release(start_of_range(arena, rule)), last_of_range(rule),
                              "pom.xml"};
    unsigned compiled = compiled_release(arena, pom);
    range.oldest = compiled > range.oldest ? compiled : range.oldest;
    /* A profile for newer JDKs is there to raise the release. */
    if (!range.newest && !strstr(pom->profiles, "<jdk>"))
        range.newest = last_jdk_for(compiled);
    return range;
}

bool pom_needs_toolchains(struct arena *arena, const struct pom *pom) {
    const char *rest = xml_without(arena, pom->main, "pluginManagement");
    bool is_needed = false;
    for (const char *plugin; (plugin = xml_next(arena, &rest, "plugin"));) {
        if (!strstr(plugin, "toolchain"))
            continue;
        if (strstr(plugin, "toolchains-maven-plugin") || strstr(plugin, "generate-jdk-toolchains"))
            return false;
        is_needed |= strstr(plugin, "maven-toolchains-plugin") &&
                     strstr(plugin, "<goal>toolchain</goal>") && !strstr(plugin, "<phase>none");
    }
    return is_needed;
}

const char *pom_oldest_maven(struct arena *arena, const struct pom *pom) {
    const char *own = start_of_range(arena, enforced(arena, pom, "requireMavenVersion"));
    if (*own)
        return requirement_shown(own);
    /* By either name, a pom can change what Apache's parents enforce. */
    if (strstr(pom->main, "<minimalMavenBuildVersion>") ||
        strstr(pom->main, "enforce-maven-version"))
        return NULL;
    const char *rest = pom->main;
    for (const char *parent; (parent = xml_next(arena, &rest, "parent"));)
        for (const struct parent *row = parents; row < parents + COUNT_OF(parents); row++)
            if (text_is(xml_first(arena, parent, "artifactId"), row->artifact) &&
                version_compare(xml_first(arena, parent, "version"), row->since) >= 0)
                return row->oldest_maven;
    return NULL;
}
