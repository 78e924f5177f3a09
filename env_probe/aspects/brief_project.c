/* The brief's second part: what is wrong with the project, and how to set it up and test it. */
#include "env_probe/aspects/brief.h"

#include <string.h>

#include "env_probe/cure/need_cure.h"
#include "env_probe/project/subprojects.h"
#include "env_probe/read/host.h"
#include "env_probe/read/path.h"

enum { MAX_NAME = 48, MAX_LISTED = 8, MAX_DESCRIBED = 4, MAX_SHOWN = 3, ROOM_FOR_THE_SYSTEM = 25 };

static const char setup_untold[] = "it needs setting up";

struct writer {
    struct brief *brief;
    struct site site;
    bool is_sandboxed;
};

/* A folder's name is the workspace's own text: two short words at most. */
static bool is_plain_name(const char *name) {
    return strlen(name) <= MAX_NAME && span_is_word(span_of(name), "._+-@/ ") &&
           strchr(name, ' ') == strrchr(name, ' ');
}

static const char *quoted(const struct writer *writer, const char *words, const char *line) {
    return line ? arena_format(&writer->site.probe->arena, "%s`%s`", words, line) : NULL;
}

/* Its folder as seen from where commands run, or NULL if that is the same. */
static const char *folder_of(const struct writer *writer, const struct project *project) {
    const char *way = path_between(project->probe, writer->site.start, project->checkout.directory);
    return text_is(way, ".") ? NULL : way;
}

static void warn(const struct writer *writer, const char *cause, const char *fix) {
    struct brief *brief = writer->brief;
    const char *warning = brief_join(brief, "Warning", ": ", cause);
    if (!brief_add(brief, BRIEF_PROBLEMS, brief_join(brief, warning, ". Fix: ", fix)))
        (void)brief_add(brief, BRIEF_PROBLEMS, warning);
}

static void say_need(const struct writer *writer, const struct project *project,
                     const char *program, struct cure cure) {
    struct arena *arena = &project->probe->arena;
    const char *folder = folder_of(writer, project), *said = writer->brief->places[BRIEF_PROBLEMS];
    const char *need = cure.why ? arena_format(arena, "needs %s: %s", program, cure.why) : NULL;
    if (!need || (said && strstr(said, need)))
        return;
    bool is_below = folder && !span_starts(span_of(folder), "..");
    bool fetches = !cure.is_installed && !cure.replacement;
    const char *fix = fetches && writer->is_sandboxed ? NULL : cure.fix;
    bool is_line = fix && fetches && !strchr(fix, '`');
    warn(writer, arena_format(arena, "%s %s", is_below ? folder : "the project", need),
         is_line ? quoted(writer, "", fix) : fix);
}

/*
 * A bare machine lacks several programs at once, so their packages share one line. Under deny rules
 * they do not, as that line could pass a rule for one of them.
 */
static void say_needs(const struct writer *writer, const struct project *project) {
    struct arena *arena = &project->probe->arena;
    struct texts programs = {0}, packages = {0};
    const char *line = NULL;
    for (const struct need *need = project->needs; need; need = need->next) {
        struct cure cure = cure_for_need(&writer->site, project, need);
        if (!cure.package || project->probe->call.denies) {
            say_need(writer, project, need->program, cure);
            continue;
        }
        if (!texts_has(&packages, cure.package))
            line = line ? brief_join(writer->brief, line, " ", cure.package) : cure.fix;
        texts_add(arena, &packages, cure.package);
        texts_add(arena, &programs, need->program);
    }
    if (programs.count)
        say_need(writer, project, texts_join(arena, &programs, ", "),
                 (struct cure){.why = "not installed", .fix = line});
}

static void say_problem(const struct writer *writer, const struct project *project,
                        const struct problem *problem) {
    const char *cause = problem_cause(project, problem, writer->site.start);
    if (problem->is_minor) {
        brief_add_note(writer->brief, BRIEF_NOTES, cause);
        return;
    }
    const char *line = project_typed(project, problem->fix, writer->site.start);
    if (!line || writer->is_sandboxed)
        warn(writer, cause, line ? NULL : problem->advice);
    else if (!project->is_set_up && text_is(problem->fix.text, project->setup.text))
        warn(writer, cause, "the setup below");
    else
        warn(writer, cause, quoted(writer, "", line));
}

static void say_repository(const struct writer *writer, const struct checkout *checkout) {
    struct project *git = project_of_repository(writer->site.probe, checkout);
    const struct problem *problem = git ? project_problems(git) : NULL;
    if (git)
        say_needs(writer, git);
    for (; problem; problem = problem->next)
        say_problem(writer, git, problem);
}

/* Such as "Project services/api (Python, uv)". */
static const char *title_of(const struct writer *writer, const struct project *project) {
    struct brief *brief = writer->brief;
    const char *language = project->ecosystem->language;
    const char *tool = project->manager ? project->manager : project->ecosystem->kind;
    if (language && span_is_any_case(span_of(language), tool))
        tool = NULL;
    return arena_format(&project->probe->arena, "%s (%s)",
                        brief_join(brief, "Project", " ", folder_of(writer, project)),
                        brief_join(brief, language, ", ", tool));
}

static bool lacks_setup(const struct project *project) {
    return project->setup.text && !project->is_set_up;
}

/* Setting up takes the network, and writes to the managers' caches. */
static const char *setup_clause(const struct writer *writer, const struct project *project) {
    if (!lacks_setup(project))
        return NULL;
    const char *line =
        writer->is_sandboxed ? NULL : project_typed(project, project->setup, writer->site.start);
    return line ? quoted(writer, "set up with ", line) : setup_untold;
}

/* What follows the setup. NULL if nothing is known. */
static const char *test_clause(const struct writer *writer, const struct project *project) {
    const char *start = writer->site.start;
    const char *runner = project_typed(project, project_runner(project), start);
    const char *test = project_typed(project, project->test, start);
    const char *verb = "test with ";
    if (project->probe->call.command_flags & JAATO_COMMANDS_READ_ONLY)
        verb = "if the user approves, test with ";
    else if (writer->is_sandboxed && lacks_setup(project))
        verb = "after that test with ";
    if (project->obstacle && !test)
        return brief_join(writer->brief, "its commands are unknown", ": ", project->obstacle);
    if (test && runner && !writer->is_sandboxed)
        return arena_format(&project->probe->arena, "%s`%s` (it also has `%s`)", verb, test,
                            runner);
    if (test || runner)
        return quoted(writer, verb, test ? test : runner);
    return writer->is_sandboxed
               ? NULL
               : quoted(writer, "build with ", project_typed(project, project->build, start));
}

static bool say_lines(const struct writer *writer, const struct project *project, const char *setup,
                      const char *test) {
    struct brief *brief = writer->brief;
    const char *lines = brief_join(brief, setup, ", ", test);
    return !lines || brief_add(brief, BRIEF_PROJECTS,
                               brief_join(brief, title_of(writer, project), ": ", lines));
}

/* A model can guess a test line sooner than a setup, and needs either more than the machine. */
static void squeeze_in(const struct writer *writer, const struct project *project,
                       const char *setup, const char *test) {
    size_t limit = writer->brief->limit;
    writer->brief->limit = MAX_BRIEF - ROOM_FOR_THE_SYSTEM;
    if (!say_lines(writer, project, setup, test) && setup &&
        !say_lines(writer, project, setup, NULL))
        (void)say_lines(writer, project, setup_untold, test);
    writer->brief->limit = limit;
}

/* Returns false, and says nothing, if its lines have no room, unless it is the first. */
static bool say_project(const struct writer *writer, struct project *project, bool is_first) {
    struct brief *brief = writer->brief, before = *brief;
    const struct problem *problem = project_problems(project);
    say_needs(writer, project);
    if (problem)
        say_problem(writer, project, problem);
    const char *setup = setup_clause(writer, project), *test = test_clause(writer, project);
    if (!say_lines(writer, project, setup, test)) {
        if (!is_first) {
            *brief = before;
            return false;
        }
        squeeze_in(writer, project, setup, test);
    }
    for (problem = problem ? problem->next : NULL; problem; problem = problem->next)
        say_problem(writer, project, problem);
    brief->has_project |= project->ecosystem->language || project->test.text;
    brief->has_python_project |= text_is(project->ecosystem->kind, "python");
    return true;
}

/* Such as a package.json for a formatter, or the requirements.txt of a Python project's docs. */
static bool only_serves_another(const struct project *project, const struct project *all) {
    for (const struct project *other = all; other && !project->test.text; other = other->next)
        if (other->test.text && other->ecosystem->language &&
            (other->ecosystem == project->ecosystem ||
             text_is(other->checkout.directory, project->checkout.directory)))
            return !project->obstacle;
    return false;
}

static void say_nearest(const struct writer *writer, struct project *projects) {
    const struct project *first = NULL;
    for (struct project *project = projects; project; project = project->next) {
        if (!only_serves_another(project, projects) && say_project(writer, project, !first) &&
            !first)
            first = project;
    }
    if (first && !writer->is_sandboxed)
        (void)brief_add(
            writer->brief, BRIEF_PACKAGES,
            quoted(writer, "Add a package with ", project_typed_to_add(first, writer->site.start)));
}

/* These hold projects that the work is seldom about. */
static bool is_in_side_folder(const char *name) {
    return span_among((struct span){name, strcspn(name, "/")},
                      "doc docs example examples samples bench benchmarks scripts test tests");
}

static bool tests_language(const struct project *projects, const struct ecosystem *ecosystem) {
    for (; projects; projects = projects->next)
        if (ecosystem && projects->test.text &&
            text_is(projects->ecosystem->language, ecosystem->language))
            return true;
    return false;
}

/* A folder in a language that one of `tested` has tests for is taken for a part of that one. */
static void list_subprojects(const struct writer *writer, const struct subprojects *found,
                             const struct project *tested) {
    struct brief *brief = writer->brief;
    const char *list = NULL;
    size_t count = 0;
    for (const struct subproject *each = found->items; each < found->items + found->count; each++)
        if (is_plain_name(each->name) && !is_in_side_folder(each->name) &&
            !tests_language(tested, each->ecosystem) && ++count <= MAX_LISTED)
            list = brief_join(brief, list, ", ", each->name);
    if (tested ? count > 0 : count > 1)
        (void)brief_add(
            brief, BRIEF_PROJECTS,
            arena_format(&brief->probe->arena, "%s are in %s%s",
                         tested ? "Projects in other languages" : "Projects", list,
                         count > MAX_LISTED || (found->has_more && !tested) ? " and more" : ""));
}

static bool is_first_of_its_kind(const struct subprojects *found, const struct subproject *one) {
    for (const struct subproject *each = found->items; each < one; each++)
        if (each->ecosystem == one->ecosystem && !is_in_side_folder(each->name))
            return false;
    return true;
}

static bool say_subproject(const struct writer *writer, const struct subproject *one,
                           bool needs_test) {
    struct probe *probe = writer->site.probe;
    struct checkout there = checkout_innermost(probe, writer->site.checkout, one->path);
    struct project *project = projects_in(probe, &there);
    /* The folder in its lines may be another, where the name is a link. */
    if (!project || !text_is(folder_of(writer, project), one->name) ||
        (needs_test && !project->test.text) ||
        !say_project(writer, project, !writer->brief->has_project))
        return false;
    if (text_is(there.top, one->path))
        say_repository(writer, &there);
    return true;
}

/* Only a few are read in full, and each kind gets its turn before a second of any. */
static void say_subprojects(const struct writer *writer, const struct subprojects *found) {
    const struct subproject *end = found->items + found->count;
    size_t described = 0, shown = 0;
    for (int round = 0; round < 2; round++)
        for (const struct subproject *each = found->items; each < end; each++)
            if (each->ecosystem && is_plain_name(each->name) && !is_in_side_folder(each->name) &&
                is_first_of_its_kind(found, each) == (round == 0) && shown < MAX_SHOWN &&
                described++ < MAX_DESCRIBED)
                shown += say_subproject(writer, each, found->count > MAX_SHOWN);
}

static void say_guides(const struct writer *writer) {
    static const char *const names[] = {"AGENTS.md", "CLAUDE.md"};
    struct brief *brief = writer->brief;
    const struct checkout *checkout = &writer->site.checkout;
    const char *guides = NULL, *path = NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        bool is_there = false;
        for (size_t at = 0; at < checkout->folders.count && !is_there; at++)
            is_there = !checkout_file(brief->probe, checkout, checkout->folders.items[at], names[i],
                                      SYS_REGULAR, &path);
        guides = brief_join(brief, guides, " and ", is_there ? names[i] : NULL);
    }
    if (guides)
        (void)brief_say(brief, BRIEF_GUIDE,
                        arena_format(&brief->probe->arena, "Commands in %s come first", guides));
}

/* One that compiles nothing mostly calls the tools of the projects below, once they are set up. */
static bool is_mere_makefile(const struct project *project) {
    if (!project || project->ecosystem->language || project->next)
        return false;
    for (const struct need *need = project->needs; need; need = need->next)
        if (text_is(need->program, "cc"))
            return false;
    return true;
}

void brief_of_projects(struct brief *brief) {
    struct probe *probe = brief->probe;
    const struct writer writer = {brief, site_of(probe, span_of("")), host_has_sandbox(probe)};
    const struct checkout *checkout = &writer.site.checkout;
    if (!checkout->folders.count)
        return;
    say_guides(&writer);
    say_repository(&writer, checkout);
    struct project *projects = projects_nearest(probe, checkout);
    struct subprojects found = subprojects_find(probe, checkout);
    bool has_test = projects_have_test(projects, false);
    bool comes_last = found.count && is_mere_makefile(projects);
    if (!comes_last)
        say_nearest(&writer, projects);
    list_subprojects(&writer, &found, has_test ? projects : NULL);
    if (!has_test)
        say_subprojects(&writer, &found);
    if (comes_last)
        say_nearest(&writer, projects);
}
