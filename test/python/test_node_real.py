"""Projects that the real managers made, left as people leave them. Each line is run as given."""

import json
import os
import shutil
from pathlib import Path

import pytest

from helpers import program, write_tree
from hint_cases import fix_in
from jaato_environment import Environment
from projects import Project
from real_programs import installed

pytestmark = pytest.mark.slow

YARN_1, YARN_4 = "npx --yes yarn@1.22.22", "npx --yes -p @yarnpkg/cli-dist@4.9.1 yarn"
BUN = "npx --yes bun@1.2.20"
COMMIT = "git add -A && git -c user.name=T -c user.email=t@example.org commit -qm next"
BREAK = ("40 + 2", "40 + 20")
SOURCES = {
    ".gitignore": "node_modules\n.pnp.*\n.yarn\n/inner\n",
    "index.js": "require('is-number')\nmodule.exports = 40 + 2\n",
    "try.js": "require('assert').equal(require('./index.js'), 42)\n",
}


def manifest(manager, version="7.0.0", **fields):
    """Its test script calls the manager by name."""
    scripts = {"test": f"{manager} run inner", "inner": "node try.js"}
    fields = {"name": "p", "scripts": scripts, "devDependencies": {"is-number": version}, **fields}
    return json.dumps(fields, indent=2) + "\n"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """One for all, so that each manager is fetched once."""
    return tmp_path_factory.mktemp("node")


@pytest.fixture
def made(tmp_path, home):
    """A committed project, after its author's line. `tools` are on PATH beside npm and npx."""

    def making(files, line, tools="node"):
        folder = write_tree(tmp_path / "my project", SOURCES | files)
        programs = [installed("managers/bin") / name for name in ["npm", "npx", *tools.split()]]
        project = Project(folder, tmp_path, programs)
        os.environ.update(HOME=str(home), npm_config_audit="false", npm_config_fund="false")
        os.environ.update(npm_config_update_notifier="false", npm_config_prefer_offline="true")
        project.must_work(f"git init -q && {line} && {COMMIT}")
        return project

    return making


def problems(project):
    return {problem["kind"]: problem for problem in project.answer().get("problems", [])}


def is_clean(project):
    return project.run("git status --porcelain").stdout == ""


def follow_twice(project, line):
    project.must_work(line)
    project.must_work(line)
    assert is_clean(project)


def hint_after(project, line):
    done = project.run(line)
    here = Environment(shell="/bin/dash", workspace=project.folder)
    return here.hint(line, output=done.stdout, status=done.returncode)


def declared(name, version):
    return {"devEngines": {"packageManager": {"name": name, "version": version}}}


@pytest.mark.parametrize(
    ("manager", "fields", "line", "tools"),
    [
        ("npm", {}, ":", "node"),
        ("pnpm", declared("pnpm", "^10.0.0"), ":", "node"),
        ("yarn", {}, YARN_1, "node"),
        ("yarn", {"packageManager": "yarn@4.9.1"}, YARN_4, "node"),
        ("bun", {"packageManager": "bun@1.2.20"}, f"{BUN} install", "node"),
    ],
)
def test_a_fresh_clone(made, manager, fields, line, tools):
    project = made({"package.json": manifest(manager, **fields)}, line, tools)
    project.must_work("git clean -qxdf")
    follow_twice(project, project.commands()["setup"])
    project.prove("index.js", *BREAK)
    assert project.run("git status --porcelain").stdout == " M index.js\n"


def test_pnpm_11_on_a_node_that_is_too_old_for_it(made):
    """The system's Node is one: Debian 12 has 18, and Debian 13 has 20."""
    assert Path(program("node")).exists()
    project = made({"package.json": manifest("pnpm", packageManager="pnpm@11.3.0")}, ":", "")
    assert "@pnpm/exe" in project.prove("index.js", *BREAK)["setup"]
    assert project.run("git status --porcelain").stdout == " M index.js\n"


@pytest.mark.parametrize(
    ("manager", "install"),
    [("npm", "npm install"), ("pnpm", "pnpm install"), ("yarn", YARN_1), ("bun", f"{BUN} install")],
)
def test_packages_that_are_behind_the_lock_file(made, manager, install):
    fields = {"packageManager": "bun@1.2.20"} if manager == "bun" else {}
    project = made({"package.json": manifest(manager, "6.0.0", **fields)}, install, "node pnpm")
    assert not problems(project)
    (project.folder / "package.json").write_text(manifest(manager, **fields))
    project.must_work(f"cp -a node_modules ../old && {install} && {COMMIT}")
    project.must_work("rm -r node_modules && mv ../old node_modules")
    follow_twice(project, problems(project)["stale_install"]["fix"])
    assert not problems(project)
    assert '"7.0.0"' in (project.folder / "node_modules/is-number/package.json").read_text()


@pytest.mark.parametrize(("manager", "install"), [("npm", "npm install"), ("pnpm", "pnpm install")])
def test_moved_and_half_installed(made, tmp_path, manager, install):
    project = made({"package.json": manifest(manager)}, install, "node pnpm")
    project.folder = project.folder.rename(tmp_path / "moved")
    assert "setup" not in project.commands()
    project.must_work("rm -r node_modules/is-number")
    follow_twice(project, fix_in(hint_after(project, "node try.js")))
    project.prove("index.js", *BREAK)


def test_a_lock_file_that_is_behind_stays_as_it_is(made):
    project = made({"package.json": manifest("npm", "6.0.0")}, "npm install && rm -r node_modules")
    (project.folder / "package.json").write_text(manifest("npm"))
    project.must_work(COMMIT)
    follow_twice(project, project.commands()["setup"])
    assert not problems(project)


def test_node_env_leaves_out_the_test_tools(made):
    project = made({"package.json": manifest("npm")}, "npm install && rm -r node_modules")
    os.environ["NODE_ENV"] = "production"
    project.must_work("npm install")
    hint = hint_after(project, "node try.js")
    assert "NODE_ENV=production" in hint
    project.must_work(fix_in(hint))
    project.prove("index.js", *BREAK)


WORKSPACE = {
    "package.json": json.dumps({"workspaces": ["packages/*"], "scripts": {"test": "node try.js"}}),
    "try.js": "require('assert').equal(require('m'), 42)\nconsole.log('1 passed')\n",
    "packages/m/package.json": '{"name": "m", "version": "1.0.0"}',
    "packages/m/index.js": "module.exports = 40 + 2\n",
}


@pytest.mark.parametrize(
    ("folder", "shortcut"), [("inner", ":"), ("../other", "ln -s ../my*/node_modules .")]
)
def test_a_worktree_does_not_test_the_main_checkout(made, folder, shortcut):
    project = made(WORKSPACE, "npm install")
    main = project.folder
    project.must_work(f"git worktree add -q {folder}")
    project.folder = (main / folder).resolve()
    project.must_work(f"{shortcut} && echo 'module.exports = 0' >packages/m/index.js && npm test")
    fix = problems(project)["wrong_copy"]["fix"]
    assert fix_in(hint_after(project, "npm test")) == fix
    project.must_work(f"git checkout -q . && {fix}")
    follow_twice(project, fix)
    assert not problems(project)
    project.prove("packages/m/index.js", *BREAK)
    assert (main / "node_modules/m").resolve() == main / "packages/m"


def test_a_member_of_a_pnpm_workspace(made):
    files = {f"packages/p/{name}": text for name, text in SOURCES.items()}
    files["packages/p/package.json"] = manifest("pnpm")
    files |= {"package.json": "{}", "pnpm-workspace.yaml": "packages:\n  - packages/*\n"}
    project = made(files, "pnpm install && rm -r node_modules packages/p/node_modules", "node pnpm")
    project.must_work(project.answer()["add_package"].replace("NAME", "is-odd@3.0.1"))
    project.must_work("{setup} && {test}".format(**project.commands()))
    project.must_work(COMMIT)
    shutil.rmtree(project.folder / "packages/p/node_modules", ignore_errors=True)
    project.folder /= "packages/p"
    project.prove("index.js", *BREAK)
    assert project.run("git status --porcelain").stdout == " M packages/p/index.js\n"


def test_npx_playwright_without_it(made):
    spec = "require('@playwright/test').test('it', () => {})\n"
    project = made({"package.json": "{}", "a.spec.js": spec}, ":")
    os.environ["npm_config_yes"] = "false"  # noqa: SIM112
    hint = hint_after(project, "npx playwright test")
    project.must_work(fix_in(hint).split("`")[1])
    assert "1 passed" in project.run("npx playwright test").stdout
