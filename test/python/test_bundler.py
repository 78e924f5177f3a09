"""Ruby projects: laid out as files, and with the real Bundler on gems that need no server."""

import pytest

from helpers import DIRECTORY, SCRIPT, program, repository, run, write_tree
from projects import Project

LOCK = "GEM\n  specs:\n    a-2b (1.0.0-java)\n      b (>= 1)\n\nPATH\n  specs:\n    own (1.0)\n"
SPEC = "specifications/a-2b-1.0.0-x86_64-linux.gemspec"
OWN_PLACE = {".bundle/config": '---\r\nBUNDLE_PATH: "gems"\r\n'}


@pytest.fixture
def look(ask, tree):
    def looking(files, home=None, **variables):
        folder = tree({"bin/bundle": SCRIPT, **(home or {})})
        env = {"PATH": f"{folder}/bin:/usr/bin", "HOME": str(folder)}
        env |= {name: value.format(home=folder) for name, value in variables.items()}
        workspace = tree({**repository(), "Gemfile": "", **files})
        return ask("workspace", env=env, workspace_path=workspace, command_shell="/bin/dash")

    return looking


@pytest.mark.parametrize(
    ("files", "line"),
    [
        ({"Rakefile": "task :release"}, None),
        ({".rspec": ""}, "bundle exec rspec"),
        ({"Rakefile": "Rake::TestTask.new", "spec": DIRECTORY}, "bundle exec rake test"),
        ({"config/application.rb": "", "test": DIRECTORY}, "bundle exec rails test"),
        ({"spec": DIRECTORY, "Gemfile.lock": LOCK}, "BUNDLE_FROZEN=true bundle exec rspec"),
        ({".rspec": "", "Gemfile.lock": LOCK, ".gitignore": "*.lock"}, "bundle exec rspec"),
    ],
)
def test_the_test_line(look, files, line):
    assert look(files)["commands"].get("test") == line


@pytest.mark.parametrize(
    ("files", "home", "variables", "setup"),
    [
        ({}, {}, {}, "bundle config set --local path .bundle && echo"),
        ({".gitignore": "/.bundle/"}, {}, {}, "bundle config set --local path .bundle && BUNDLE"),
        ({}, {f".gem/ruby/3.1.0/{SPEC}": ""}, {}, None),
        ({}, {f"mine/{SPEC}": ""}, {"GEM_HOME": "{home}/mine"}, None),
        (OWN_PLACE, {f".gem/ruby/3.1.0/{SPEC}": ""}, {}, "BUNDLE_FROZEN=true bundle install"),
        (OWN_PLACE | {f"gems/ruby/3.1.0/{SPEC}": ""}, {}, {}, None),
        ({"gems/ruby/3.1.0/specifications/a": ""}, {}, {"BUNDLE_PATH": "gems"}, "BUNDLE_FROZEN"),
    ],
)
def test_setup_is_shown_until_the_locked_gems_are_here(look, files, home, variables, setup):
    files = {"Gemfile.lock": "\ufeff" + LOCK.replace("\n", "\r\n"), ".rspec": "", **files}
    line = look(files, home, **variables)["commands"].get("setup")
    assert line.startswith(setup) if setup else line is None


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"Gemfile": "source 'x'\nruby '~> 99.1'\n"}, "Gemfile asks for ruby ~> 99.1"),
        ({"Gemfile": "ruby '~> 99.1'\n"}, "Gemfile asks for ruby ~> 99.1"),
        ({"Gemfile": "ruby '>= 2'\n", "a.gemspec": "s.required_ruby_version = '>= 2'"}, None),
        ({"a.gemspec": 's.required_ruby_version = [">= 99"]'}, "gemspec asks for ruby >= 99"),
        ({".ruby-version": "ruby-99.1.2\n"}, ".ruby-version asks for ruby 99.1,"),
    ],
)
def test_a_ruby_that_is_too_old(look, files, cause):
    program("ruby")
    causes = [problem["cause"] for problem in look(files).get("problems", [])]
    assert cause in causes[0] if cause else not causes


# Packs the system's gems into the current folder, where `bundle cache` would leave them.
PACK = """
require "rubygems/package"
cache = Dir.pwd
ARGV.map { |name| Gem::Specification.find_by_name(name) }.each do |spec|
  Dir.chdir(spec.gem_dir) do
    spec.files = Dir["{lib,exe}/**/*"].select { |file| File.file?(file) }
    spec.extra_rdoc_files = spec.test_files = spec.cert_chain = []
    Gem::Package.build(spec, true, false, "#{cache}/#{spec.file_name}")
  end
end
"""
GEMS = "rake rspec-core rspec-support"
SOURCES = {
    "Gemfile": 'source "https://rubygems.org"\ngem "rake"\ngem "rspec-core"\n',
    "lib/answer.rb": "ANSWER = 40 + 2\n",
    "vendor/cache": DIRECTORY,
}
RSPEC = {"spec/a_spec.rb": 'require "answer"\ndescribe("it") { it { raise if ANSWER != 42 } }\n'}
RAKE = {"Rakefile": 'task :test do\n  require "./lib/answer"\n  abort if ANSWER != 42\nend\n'}


@pytest.mark.slow
@pytest.mark.parametrize("tests", [RSPEC, RAKE], ids=["rspec", "rake"])
def test_with_the_real_bundler(tmp_path, tests):
    folder = write_tree(tmp_path / "project", SOURCES | tests)
    run(program("ruby"), "-e", PACK, *GEMS.split(), cwd=folder / "vendor/cache")
    project = Project(folder, tmp_path)
    project.must_work("git init -q")
    setup = project.commands()["setup"].replace(
        "bundle install", "BUNDLE_FROZEN=true bundle install"
    )
    project.must_work("bundle lock --local && git add -A")
    assert "setup" not in project.commands()  # The system has these gems.
    project.must_work(project.commands()["test"])

    for _ in range(2):
        project.must_work(setup)
    assert list(folder.glob(".bundle/ruby/*/gems/rake-*"))
    project.must_work("rm -r .bundle/ruby")
    line = project.prove("lib/answer.rb", "40 + 2", "40 + 20")["test"]
    write_tree(folder, {"Gemfile": SOURCES["Gemfile"] + 'gem "rspec-support"\n'})
    project.run(line)
    changed = project.run("git ls-files --modified --others --exclude-standard").stdout
    assert changed.split() == ["Gemfile", "lib/answer.rb"]
