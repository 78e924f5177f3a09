"""The lines for compiled projects, followed word for word with the real tools."""

import json
import os
import zipfile
from pathlib import Path

import pytest

from helpers import write_tree
from jaato_environment import Environment
from projects import Project
from real_programs import installed

pytestmark = pytest.mark.slow

BREAK = ("40 + 2", "40 + 20")
COMMIT = "git init -q && git add -A && git -c user.name=a -c user.email=a@b commit -qm c"


def made(tmp_path, files, before=":", tools=()):
    """A committed project. `before` runs first, as its author ran it."""
    project = Project(write_tree(tmp_path / "my project", files), tmp_path, map(Path, tools))
    project.must_work(f"{before} && {COMMIT}")
    return project


def changes(project):
    return project.run("git status --porcelain").stdout.splitlines()


def prove(project, source):
    """The lines test this checkout, and leave nothing for git to show."""
    commands = project.prove(source, *BREAK)
    assert [line[:2] for line in changes(project)] == [" M"]
    project.must_work("git checkout -q :/")
    return commands


def hint_after(project, line=None):
    """The hint after a line that fails, which is `test` unless another is given."""
    line = line or project.commands()["test"]
    done = project.run(line)
    assert done.returncode != 0
    environment = Environment(shell="/bin/dash", workspace=project.folder)
    return environment.hint(line, output=done.stdout, status=done.returncode)


RUST_TEST = "#[test]\nfn it() { assert_eq!(40 + 2, 42); }\n"
CRATES = (
    "cargo init -q --lib --name top && cargo new -q --lib part && cargo new -q --lib broken"
    f" && printf '{RUST_TEST}' > part/src/lib.rs"
)


def cargo_workspace(tmp_path, workspace):
    before = f"{CRATES} && printf '{workspace}' >> Cargo.toml && cargo generate-lockfile -q"
    return made(tmp_path, {}, f"{before} && printf /target > .gitignore")


def test_a_cargo_workspace_from_its_root_and_from_a_member(tmp_path):
    project = cargo_workspace(tmp_path, '[workspace]\nmembers = ["part"]\nexclude = ["broken"]')
    prove(project, "part/src/lib.rs")
    project.folder /= "part"
    assert prove(project, "src/lib.rs")["test"] == "cargo test --locked"


def test_cargo_s_default_members_leave_out_one_that_does_not_build(tmp_path):
    members = '[workspace]\nmembers = ["part", "broken"]\ndefault-members = ["part"]'
    project = cargo_workspace(tmp_path, members)
    (project.folder / "broken/src/lib.rs").write_text("no Rust")
    project.must_work(project.commands()["test"])


def test_a_stale_cargo_lock_is_not_rewritten(tmp_path):
    project = made(tmp_path, {}, "cargo init -q --lib --name a && cargo generate-lockfile -q")
    project.must_work("sed -i s/0.1.0/0.2.0/ Cargo.toml && sed -i /Cargo.lock/d .gitignore")
    project.must_work(f"git add -f Cargo.lock && {COMMIT}")
    assert "--locked" in project.run(project.commands()["test"]).stdout
    assert changes(project) == []


def test_rust_that_is_too_old(tmp_path):
    before = (
        "cargo init -q --lib --name a && sed -i '/^edition/a rust-version = \"1.999\"' Cargo.toml"
    )
    project = made(tmp_path, {}, before)
    assert ">=1.999, but rustc is 1." in hint_after(project)
    assert hint_after(project, "RUSTUP_TOOLCHAIN=other cargo test") is None


def go_package(folder, name="a"):
    test = "func TestIt(t *testing.T) {\n\tif 40 + 2 != 42 {\n\t\tt.Fail()\n\t}\n}\n"
    return {
        f"{folder}/a.go": f"package {name}\n\nfunc main() {{}}\n",
        f"{folder}/a_test.go": f'package {name}\n\nimport "testing"\n\n{test}',
    }


def test_go_modules_and_their_workspace(tmp_path):
    """One test, as a new cache makes go compile its standard library."""
    files = go_package("one", "main") | go_package("two") | go_package("apart")
    before = "for name in one two apart; do (cd $name && go mod init example.com/$name); done"
    project = made(
        tmp_path, files, f"{before} && go work init one two", [installed("toolchains/bin/go")]
    )
    root = project.folder
    assert prove(project, "two/a_test.go")["test"].endswith(" work")
    for folder in ("one", "apart"):
        project.folder = root / folder
        prove(project, "a_test.go")

    project.folder = root
    project.must_work(f"sed -i 's/^go .*/go 1.21/' go.work */go.mod && {COMMIT}")
    assert "go list -m" in prove(project, "two/a_test.go")["test"]

    os.environ["GOTOOLCHAIN"] = "local"
    project.must_work("go work edit -go 1.999")
    assert "go.work asks for go >=1.999" in hint_after(project)
    assert hint_after(project, "GOTOOLCHAIN=path go test ./one") is None


ANSWER_C = {
    "answer.c": "int answer(void) { return 40 + 2; }\n",
    "try.c": "int answer(void);\nint main(void) { return answer() != 42; }\n",
}
MAKEFILE = "all: try\ntry: try.c answer.c\n\t$(CC) -o $@ $^\n"
CMAKE = (
    "cmake_minimum_required(VERSION 3.13)\nproject(deep C)\nadd_executable(try try.c answer.c)\n"
)
CTEST = "enable_testing()\nadd_test(NAME try COMMAND try)\n"
MESON = "project('deep', 'c')\ntry = executable('try', 'try.c', 'answer.c')\n"
PRESETS = [
    {"name": "base", "hidden": True, "generator": "Ninja", "binaryDir": "${sourceDir}/out"},
    {"name": "msvc", "inherits": "base", "cacheVariables": {"CMAKE_C_COMPILER": "cl"}},
    {"name": "ours", "inherits": "base", "cacheVariables": {"NEEDED": "ON"}},
]
AUTOTOOLS = {
    "configure.ac": "AC_INIT([deep], [1])\nAM_INIT_AUTOMAKE([gnu])\nAC_PROG_CC\n"
    "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
    "Makefile.am": "check_PROGRAMS = try\ntry_SOURCES = try.c answer.c\nTESTS = try\n",
    ".gitignore": "*\n!*.[ac]*\n![A-Z][A-Z]*\n!ChangeLog\nautom4te.cache\n",
    # `autoreconf --force` would replace INSTALL.
    **dict.fromkeys(["INSTALL", "NEWS", "README", "AUTHORS", "ChangeLog", "COPYING"], "Ours.\n"),
}
C_PROJECTS = {
    "make": {"Makefile": MAKEFILE + "check: try\n\t./try\n", ".gitignore": "try"},
    "make, loose": {"Makefile": MAKEFILE + "test: ## Run it\n\t./try\n", ".gitignore": "try"},
    "autotools": AUTOTOOLS,
    "CMake, tests off": {
        "CMakeLists.txt": f'{CMAKE}option(DEEP_TESTS "" OFF)\nif(DEEP_TESTS)\n{CTEST}endif()\n'
    },
    "CMake, a preset": {
        "CMakeLists.txt": f"{CMAKE}{CTEST}if(NOT NEEDED)\nmessage(FATAL_ERROR no)\nendif()\n",
        "CMakePresets.json": json.dumps({"version": 3, "configurePresets": PRESETS}),
    },
    "Meson, tests off": {
        "meson.build": f"{MESON}if get_option('tests')\ntest('it', try)\nendif\n",
        "meson_options.txt": "option('tests',\n  type : 'boolean',\n  value : false)\n",
    },
}


@pytest.mark.parametrize("name", C_PROJECTS)
def test_a_c_project(tmp_path, name):
    prove(made(tmp_path, C_PROJECTS[name] | ANSWER_C), "answer.c")


@pytest.mark.parametrize(
    "files",
    [{"CMakeLists.txt": CMAKE + CTEST}, {"meson.build": f"{MESON}test('it', try)\n"}],
    ids=["CMake", "Meson"],
)
def test_a_copied_checkout_does_not_test_its_original(tmp_path, files):
    project = made(tmp_path, files | ANSWER_C)
    setup = project.commands()["setup"]
    project.must_work(f"{setup} && {setup} && cp -a . ../copy")
    project.folder = tmp_path / "copy"
    assert "_build" in prove(project, "answer.c")["setup"]


QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
JAVA = {
    "core/src/main/java/Answer.java": "public class Answer { static int get() { return 40 + 2; } }",
    "app/src/test/java/AnswerTest.java": "public class AnswerTest { @org.junit.Test public void"
    " it() { org.junit.Assert.assertEquals(42, Answer.get()); } }",
}


def pom(name, body):
    names = f"<groupId>deep</groupId><artifactId>{name}</artifactId><version>1</version>"
    return f"<project><modelVersion>4.0.0</modelVersion>{names}{body}</project>"


def dependency(group, name, version):
    names = f"<groupId>{group}</groupId><artifactId>{name}</artifactId>"
    return f"<dependency>{names}<version>{version}</version></dependency>"


def test_a_maven_module_in_a_worktree(tmp_path):
    parent = (
        "<parent><groupId>deep</groupId><artifactId>top</artifactId><version>1</version></parent>"
    )
    needs = dependency("deep", "core", 1) + dependency("junit", "junit", "4.13.2")
    release = "".join(
        f"<maven.compiler.{key}>11</maven.compiler.{key}>" for key in ("source", "target")
    )
    modules = "<modules><module>core</module><module>app</module></modules>"
    files = JAVA | {
        "pom.xml": pom(
            "top", f"<packaging>pom</packaging>{modules}<properties>{release}</properties>"
        ),
        "core/pom.xml": pom("core", parent),
        "app/pom.xml": pom("app", f"{parent}<dependencies>{needs}</dependencies>"),
        ".gitignore": "target\n",
    }
    project = made(tmp_path, files)
    repository = tmp_path / "repository"
    os.environ["MAVEN_OPTS"] = f"{QUICK_JVM} -Dmaven.repo.local={repository}"
    project.must_work("git worktree add -q ../other")
    project.folder = tmp_path / "other/app"
    assert "-pl app -am" in prove(project, "../core/src/main/java/Answer.java")["test"]
    assert not (repository / "deep").exists()

    project.must_work("sed -i 's/>11</>98</g' ../pom.xml")
    assert "pom.xml asks for Java 98 or later" in hint_after(project)
    os.environ["JAVA_HOME"] = str(tmp_path / "gone")
    assert "JAVA_HOME names a folder without Java" in hint_after(project)


def test_gradle_by_a_wrapper_that_lost_its_mode_and_then_its_jar(tmp_path):
    gradle = installed("gradle/bin/gradle")
    # The wrapper takes its Gradle from this file, in place of Gradle's own server.
    with zipfile.ZipFile(tmp_path / "gradle-8.11.1-bin.zip", "w") as archive:
        for path in [gradle.parents[1], *gradle.parents[1].rglob("*")]:
            archive.write(path, path.relative_to(gradle.parents[2]))
    files = JAVA | {
        "settings.gradle": "include 'core', 'app'\n",
        "core/build.gradle": "plugins { id 'java' }\n",
        "app/build.gradle": "plugins { id 'java' }\nrepositories { mavenCentral() }\n"
        "dependencies { testImplementation project(':core'), 'junit:junit:4.13.2' }\n",
        "gradle.properties": f"org.gradle.jvmargs={QUICK_JVM}\n",
        ".gitignore": "build\n.gradle\n",
    }
    os.environ.update(GRADLE_USER_HOME=str(tmp_path / "gradle-home"), JAVA_OPTS=QUICK_JVM)
    wrap = f"{gradle} wrapper --gradle-distribution-url file://{archive.filename}"
    project = made(tmp_path, files, f"{wrap} && chmod -x gradlew")
    try:
        project.folder /= "app"
        assert prove(project, "../core/src/main/java/Answer.java")["test"] == "sh ../gradlew test"

        project.must_work("rm ../gradle/wrapper/gradle-wrapper.jar")
        (tmp_path / "bin/gradle").symlink_to(gradle)
        assert hint_after(project, "sh ../gradlew test").endswith("Fix: use gradle")
        assert project.commands()["test"] == "gradle test"
    finally:
        project.run(f"{gradle} --stop")
