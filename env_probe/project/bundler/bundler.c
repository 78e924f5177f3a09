/* Ruby projects with a Gemfile. */
#include "env_probe/project/bundler/gems.h"

#include <string.h>

#include "env_probe/parse/ini.h"
#include "env_probe/parse/pins.h"
#include "env_probe/project/ignored.h"
#include "env_probe/project/pins.h"
#include "env_probe/project/runtime.h"
#include "env_probe/read/files.h"
#include "env_probe/read/variables.h"

enum { MAX_ENTRIES = 1000 };

/* The setting lasts, so that a plain `bundle exec` finds the gems. */
static const char keep_gems_here[] = "bundle config set --local path .bundle && ";
static const char hide_from_git[] = "echo '*' >.bundle/.gitignore && ";

/* Where the project or the user has told Bundler to keep gems, or NULL. */
static const char *chosen_place(const struct project *project) {
    struct probe *probe = project->probe;
    const char *settings = checkout_read(probe, &project->checkout, ".bundle/config");
    struct span place = ini_value(span_of(settings), "", "bundle-path");
    return place.start ? span_copy(&probe->arena, span_unquote(place))
                       : variable_nonempty(probe, "BUNDLE_PATH");
}

static const char *test_command(const struct project *project) {
    struct probe *probe = project->probe;
    const struct checkout *checkout = &project->checkout;
    if (checkout_first(probe, checkout, ".rspec spec/spec_helper.rb", SYS_REGULAR))
        return "rspec";
    bool has_tests = checkout_has_folder(probe, checkout, "test");
    if (has_tests && checkout_has_file(probe, checkout, "config/application.rb"))
        return "rails test";
    const char *tasks = checkout_read(probe, checkout, "Rakefile");
    if (strstr(tasks, "TestTask") || strstr(tasks, "task :test") || strstr(tasks, "task test:"))
        return "rake test";
    return checkout_has_folder(probe, checkout, "spec") ? "rspec" : NULL;
}

static void describe(struct project *project) {
    struct probe *probe = project->probe;
    struct arena *arena = &probe->arena;
    const struct checkout *checkout = &project->checkout;
    const char *lock_file =
        checkout_first(probe, checkout, "Gemfile.lock gems.locked", SYS_REGULAR);
    const char *lock = lock_file ? checkout_read(probe, checkout, lock_file) : "";
    /* Even `bundle exec` rewrites a lock file that is behind. One that git ignores is Bundler's. */
    bool is_kept =
        lock_file && !(checkout->repository.root && git_ignores(probe, checkout, lock_file));
    const char *frozen = is_kept ? "BUNDLE_FROZEN=true " : "";
    const char *place = chosen_place(project), *test = test_command(project);

    project->manager = "bundler";
    project->is_set_up = *lock && bundler_has_gems(project, lock, place);
    project->setup.text = arena_format(arena, "%sbundle install", frozen);
    if (!place)
        project->setup.text = arena_format(
            arena, "%s%s%s", keep_gems_here,
            git_ignores(probe, checkout, ".bundle") ? "" : hide_from_git, project->setup.text);
    project->test.text = test ? arena_format(arena, "%sbundle exec %s", frozen, test) : NULL;
    project->add.text = "bundle add";
    project_needs(project, "bundle");
}

/* The first quoted text after `key` in the code, or NULL. */
static const char *quoted_after(struct arena *arena, const char *code, const char *key) {
    const char *at = strstr(code, key);
    at = at ? at + strlen(key) + strcspn(at + strlen(key), "'\"\n") : "";
    return *at && *at != '\n' ? arena_copy(arena, at + 1, strcspn(at + 1, "'\"\n")) : NULL;
}

/* Bundler refuses to run on a Ruby that the Gemfile or a gemspec rules out. */
static void examine(struct project *project) {
    struct probe *probe = project->probe;
    const struct checkout *checkout = &project->checkout;
    struct runtime_check check = {.program = "ruby",
                                  .source = "Gemfile",
                                  .signs = "syntax error|SyntaxError|undefined method",
                                  .programs = "ruby bundle rake rspec"};
    const char *gemfile =
        arena_format(&probe->arena, "\n%s", checkout_read(probe, checkout, "Gemfile"));
    bool names_a_file = strstr(gemfile, "\nruby file");
    check.requirement = names_a_file ? NULL : quoted_after(&probe->arena, gemfile, "\nruby ");
    if (runtime_report_if_old(project, check))
        return;
    struct texts names = {0};
    (void)file_list(probe->real, checkout->directory, MAX_ENTRIES, &names);
    check.source = "the gemspec";
    for (size_t i = 0; i < names.count; i++) {
        if (!span_ends(span_of(names.items[i]), ".gemspec"))
            continue;
        check.requirement =
            quoted_after(&probe->arena, checkout_read(probe, checkout, names.items[i]),
                         ".required_ruby_version");
        if (runtime_report_if_old(project, check))
            return;
    }
    struct pin pin = pin_of(probe, checkout, "ruby");
    check.requirement = names_a_file ? pin.version : pin_series(&probe->arena, pin.version, 2);
    check.source = pin.file;
    (void)runtime_report_if_old(project, check);
}

const struct ecosystem bundler_ecosystem = {"bundler", "Ruby", "Gemfile gems.rb", describe,
                                            examine};
