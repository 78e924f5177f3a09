"""What is said of Node projects that are laid out as files. test_node_real.py runs the lines."""

import json

import pytest

from helpers import DIRECTORY, SCRIPT, link, repository
from jaato_environment import Environment

TEST = {"scripts": {"test": "node t.js"}, "dependencies": {"a": "1"}}
PNPM_LOCK = {"pnpm-lock.yaml": "lockfileVersion: '9.0'\n"}
YARN_1_LOCK = {"yarn.lock": "# yarn lockfile v1\n"}
YARN_4_LOCK = {"yarn.lock": "__metadata:\n  version: 8\n"}
QUIET = "--config.verify-deps-before-run=false"


def package(folder=".", **fields):
    return {f"{folder}/package.json": json.dumps(fields)}


def installed(name, version="1.0.0"):
    return package(f"node_modules/{name}", name=name, version=version)


def node(version, folder="."):
    parts = zip(("MAJOR", "MINOR", "PATCH"), version.split("."), strict=True)
    header = "".join(f"#define NODE_{part}_VERSION {number}\n" for part, number in parts)
    return {
        f"{folder}/bin/node": {"exe": "\x7fELF"},
        f"{folder}/include/node/node_version.h": header,
    }


def on_path(program, version, name=None):
    """A manager as `npm install -g` leaves it."""
    return {
        **package(f"lib/{program}", name=name or program, version=version),
        f"lib/{program}/bin/cli.js": SCRIPT,
        f"bin/{program}": link(f"../lib/{program}/bin/cli.js"),
    }


@pytest.fixture
def look(ask, tree):
    """The answer on a machine with Node 20, npm and npx, and the files of `machine`."""

    def looking(files, folder="", machine=None, **variables):
        tools = tree({**node("20.5.0"), "bin/npm": SCRIPT, "bin/npx": SCRIPT, **(machine or {})})
        env = {"PATH": str(tools / "bin"), "HOME": str(tools), **variables}
        workspace = tree({**repository(), **files}) / folder
        return ask("workspace", env=env, workspace_path=workspace, command_shell="/bin/dash")

    return looking


def problems(answer):
    return {problem["kind"]: problem for problem in answer.get("problems", [])}


def dev_engine(name, version):
    return {"devEngines": {"packageManager": [{"name": name, "version": version}]}}


@pytest.mark.parametrize(
    ("fields", "files", "machine", "setup"),
    [
        ({}, {}, {}, "npm install --no-save"),
        ({}, {"CONTRIBUTING.md": "`npm install --legacy-peer-deps`"}, {}, " --legacy-peer-deps"),
        ({"packageManager": "npm@9.0.0"}, {"yarn.lock": ""}, {}, "npm install --no-save"),
        (dev_engine("npm", ">=11"), {}, on_path("npm", "10.1.0"), "npx --yes --force npm@11 "),
        ({}, PNPM_LOCK | {"package-lock.json": "{}"}, {}, "npx --yes pnpm@10 install --frozen-l"),
        ({}, {"pnpm-lock.yaml": "lockfileVersion: '6.0'"}, on_path("pnpm", "9.0.0"), "pnpm@8 "),
        ({}, {"pnpm-lock.yaml": "lockfileVersion: 5.3"}, {}, "@pnpm/exe@6"),
        ({}, {"pnpm-workspace.yaml": ""}, {}, "npx --yes pnpm@10 install --no-lockfile"),
        ({}, PNPM_LOCK, on_path("pnpm", "9.0.0"), "^pnpm install --frozen-lockfile"),
        ({}, PNPM_LOCK, on_path("pnpm", "0.30.0", "corepack"), "npx --yes pnpm@10 "),
        ({"engines": {"pnpm": "^9.1"}}, PNPM_LOCK, {}, "pnpm@9 "),
        ({"engines": {"pnpm": "~9.1.2"}}, PNPM_LOCK, {}, "pnpm@9.1.2 "),
        ({"engines": {"pnpm": ">=8"}}, PNPM_LOCK, {}, "pnpm@10 "),
        (dev_engine("pnpm", "^10.0.0"), {}, {}, "--force pnpm@10 install --no-lockfile --no-force"),
        ({"packageManager": "pnpm@9.1.0+sha512.ab"}, {}, on_path("pnpm", "8.0.0"), "pnpm@9.1.0 "),
        ({"packageManager": "pnpm@9.1.0"}, {}, on_path("pnpm", "10.0.0"), "^pnpm install"),
        ({"packageManager": "pnpm@9.1.0"}, {}, on_path("pnpm", "1", "corepack"), "^pnpm install"),
        ({"packageManager": "pnpm@11.1.0"}, {}, on_path("pnpm", "10.0.0"), "@pnpm/exe@11.1.0"),
        ({"packageManager": "pnpm@11.1.0"}, {}, node("24.0.0"), "npx --yes pnpm@11.1.0 "),
        ({"packageManager": "pnpm@1$(touch x)"}, {}, {}, "npx --yes pnpm@10 "),
        ({"packageManager": "pnpm@https://example.org/a.tgz"}, {}, {}, "npx --yes pnpm@10 "),
        ({}, YARN_1_LOCK, {}, "npx --yes yarn@1 install --frozen-lockfile"),
        ({}, YARN_1_LOCK, on_path("yarn", "4.1.0", "@yarnpkg/cli-dist"), "npx --yes yarn@1 "),
        ({}, YARN_4_LOCK, on_path("yarn", "1.22.22"), "@yarnpkg/cli-dist@4"),
        ({}, {"yarn.lock": "__metadata:\r\n  version: 6\r\n"}, {}, "@yarnpkg/cli-dist@3"),
        ({"packageManager": "yarn@4.1.0"}, {}, on_path("yarn", "1.22.22"), "cli-dist@4.1.0"),
        (
            {},
            YARN_4_LOCK | {".yarnrc.yml": "\ufeffyarnPath: .yarn/yarn.cjs\r\n"},
            on_path("yarn", "1.22.22"),
            "^yarn install --immutable",
        ),
        ({}, {"bun.lockb": b"\0"}, {"bin/bun": SCRIPT}, "^bun install --frozen-lockfile"),
        ({}, {"deno.lock": "{}"}, {}, "npx --yes deno@2 install --frozen"),
    ],
)
def test_the_owner_and_how_to_run_it(look, fields, files, machine, setup):
    line = look(package(**TEST, **fields) | files, machine=machine)["commands"]["setup"]
    assert setup in f"^{line}"


@pytest.mark.parametrize(
    ("scripts", "line"),
    [
        ({"test": "echo no test specified"}, None),
        ({"test": 1, "test:unit": "mocha"}, "npm run test:unit"),
        ({"test": "eslint . && vitest"}, "npm test -- --run"),
        ({"test": "vitest run"}, "npm test"),
        ({"test": "react-scripts test"}, "npm test -- --watchAll=false"),
        ({"test": "ng test"}, "npm test -- --watch=false"),
        ({"test": "mocha --watch", "test:ci": "mocha"}, "npm run test:ci"),
        ({"test": "node --test --watch"}, None),
        ({"test": "vitest && eslint ."}, "CI=true npm test"),
        ({"test": "npm run a", "a": "npm run b; npm test", "b": "vitest"}, "CI=true npm test"),
        ({"test": "run-s 'is:*'", "is:a": "jest --watchAll"}, None),
        ({"test": 'pnpm run "/^is:.*/"', "is:a": "mocha --watch"}, None),
        ({"test": "npm run a -- --single-run", "a": "karma start"}, "npm test"),
        ({"test": "mocha a", "a": "mocha --watch"}, "npm test"),
        ({"test": "node dist/t.js", "build": "tsc"}, "npm run build && npm test"),
        ({"test": "node dist/t.js", "build": "tsc", "pretest": "npm run build"}, "npm test"),
        ({"test": "node dist/t.js", "build": "tsc --watch"}, "npm test"),
        ({"test": "npm run a", "a": "mocha dist", "build": "tsc"}, "npm run build && npm test"),
    ],
)
def test_the_script_that_tests_and_ends(look, scripts, line):
    assert look(package(scripts=scripts)).get("commands", {}).get("test") == line


@pytest.mark.parametrize(
    ("manager", "line"),
    [
        ("bun@1.2.0", "bun run test --run"),
        ("yarn@1.22.22", "yarn test --run"),
        ("pnpm@10.0.0", "pnpm test --run"),
        ("pnpm@12.0.0", f"pnpm {QUIET} test --run"),
    ],
)
def test_each_manager_s_way_to_run_a_script(look, manager, line):
    files = package(packageManager=manager, scripts={"test": "vitest"})
    assert look(files, machine={f"bin/{line.split()[0]}": SCRIPT})["commands"]["test"] == line


BUILT = {"name": "p", "scripts": {"build": "tsc", "test": "vitest run"}}
MEMBER = package("packages/a", exports={".": {"import": "./dist/a.js"}})


@pytest.mark.parametrize(
    ("fields", "files", "builds"),
    [
        ({"main": "dist/p.js"}, {"test/a.js": "import p from '../src/p.js'"}, False),
        ({"main": "dist/p.js"}, {"test/a.js": "import p from '../dist/p.js'"}, True),
        ({"main": "./lib/p.js"}, {"src/p.ts": "", "tests/a.js": "require('..')"}, True),
        ({"main": "./lib/p.js"}, {"tests/a.js": "require('..')"}, False),
        ({"main": "dist/p.js"}, {"tests/a.js": "join(__dirname, '..', 'p')"}, False),
        ({"exports": "./dist/p.js"}, {"test/a.js": 'import p from "p"'}, True),
        ({"workspaces": ["packages/*"]}, MEMBER, True),
        ({"workspaces": {"packages": ["packages/a"]}}, MEMBER, True),
        ({"workspaces": ["packages/*"]}, MEMBER | {"vitest.config.ts": "alias: {}"}, False),
        ({"workspaces": ["packages/*"]}, package("packages/a", main="a.js"), False),
    ],
)
def test_tests_that_load_the_build_come_after_it(look, fields, files, builds):
    line = look(package(**BUILT, **fields) | files)["commands"]["test"]
    assert line == "npm run build && " * builds + "npm test"


@pytest.mark.parametrize(
    ("listing", "is_member"),
    [
        ("packages:\n  - 'apps/*'\n", True),
        (
            '\ufeff# why\r\npackages:\r\n\r\n- "./apps/**" # why\r\nother:\r\n- "!apps/web"\r\n',
            True,
        ),
        ("packages: [lib, 'apps/w*b/']\n", True),
        ("packages:\n  - '**'\n  - '!**/web/**'\n", False),
        ("packages:\n  - 'apps/*/*'\n  - '**/other'\nbuilt:\n  - apps/web\n", False),
    ],
)
def test_a_member_is_installed_from_the_root(look, listing, is_member):
    files = {"pnpm-workspace.yaml": listing, **PNPM_LOCK, **package("apps/web", **TEST)}
    setup = look(files, "apps/web")["commands"]["setup"]
    in_root = "(cd ../.. && npx --yes pnpm@10 install --frozen-lockfile)"
    assert setup == (in_root if is_member else "npm install --no-save")


def test_a_project_of_its_own_below_a_workspace(look):
    files = {"pnpm-workspace.yaml": "", **package("docs", **TEST), "docs/pnpm-lock.yaml": ""}
    assert look(files, "docs")["commands"]["setup"].endswith(" --ignore-workspace")


@pytest.mark.parametrize(
    ("manager", "scripts", "line"),
    [
        ("npm", ["mocha", None], "npm --workspaces --if-present test"),
        ("pnpm@10.0.0", ["mocha", "vitest"], "CI=true pnpm -r test"),
        ("npm", ["mocha", "karma start"], None),
        ("npm", [None], None),
        ("yarn@1.22.22", ["mocha"], None),
    ],
)
def test_a_root_without_tests_runs_its_members(look, manager, scripts, line):
    files = package(workspaces=["p/*"], packageManager=manager)
    for number, script in enumerate(scripts):
        files |= package(f"p/{number}", scripts={"test": script})
    assert look(files, machine={"bin/pnpm": SCRIPT})["commands"].get("test") == line


@pytest.mark.parametrize(("listed", "is_needed"), [({}, True), ({"deno": "2"}, False)])
def test_a_program_that_the_test_script_starts(look, listed, is_needed):
    scripts = {"test": "mocha && npm run other", "other": "deno test"}
    notes = look(package(scripts=scripts, devDependencies=listed)).get("notes", [])
    assert any("needs deno" in note for note in notes) == is_needed


def test_a_member_without_tests_has_the_root_s(look):
    files = package(workspaces=["a"], packageManager="yarn@1.22.22", **TEST) | package("a")
    machine = {"bin/yarn": SCRIPT}
    assert look(files, "a", machine)["commands"]["test"] == "(cd .. && yarn test)"
    assert look(files, "a", machine)["add_package"] == "yarn add NAME"
    assert look(files, "", machine)["add_package"] == "yarn add -W NAME"


@pytest.mark.parametrize(
    ("fields", "files", "is_set_up"),
    [
        ({}, installed("a"), True),
        ({}, {"node_modules/a": DIRECTORY}, False),
        ({}, {"node_modules/a": link("../gone")}, False),
        ({}, {"node_modules/a": link("../a"), "a/index.js": ""}, True),
        ({}, {".pnp.cjs": ""}, True),
        ({}, {"node_modules": link("/elsewhere")}, True),
        ({"optionalDependencies": {"a": "1"}, "devDependencies": {"//": "why"}}, {}, True),
        ({"workspaces": ["b"]}, installed("a") | package("b", dependencies={"a": "1"}), True),
        ({"workspaces": ["b"]}, installed("a") | package("b", devDependencies={"c": "1"}), False),
        ({"workspaces": ["b"], "optionalDependencies": {"a": "1"}}, {}, False),
    ],
)
def test_setup_is_shown_until_it_is_done(look, fields, files, is_set_up):
    assert ("setup" not in look(package(**TEST, **fields) | files)["commands"]) == is_set_up


@pytest.mark.parametrize(
    "text", ['[{"a', "[]", "", b"\xff\xfe{\0}\0", pytest.param("{}" + " " * 2**20, id="huge")]
)
def test_a_manifest_that_cannot_be_read_costs_only_its_lines(look, text):
    answer = look({"package.json": text, ".nvmrc": "20"})
    assert "commands" not in answer
    assert answer["pins"] == {"node": "20"}
    assert any("package.json is malformed" in note for note in answer["notes"])


def test_fields_of_the_wrong_type_are_passed_over(look):
    keys = "name main exports workspaces engines devEngines packageManager devDependencies"
    text = json.dumps({key: [1] for key in keys.split()} | TEST, indent=1).replace("\n", "\r\n")
    assert look({"package.json": f"\ufeff{text}"})["commands"]["test"] == "npm test"


def with_jsdom(file, text):
    return package(devDependencies={"jsdom": "*", "release-it": "*"}) | {file: text}


def npm_lock(name):
    entries = {
        "node_modules/jsdom": {"version": "1.0.0"},
        f"node_modules/{name}": {"engines": {"npm": ">=99", "node": ">=22"}},
    }
    return with_jsdom("package-lock.json", json.dumps({"packages": entries}, indent=2))


def pnpm_lock(*ranges):
    entries = "".join(
        f"\r\n  jsdom@{number}.0.0:\r\n    resolution: {{}}\r\n    engines: {{{engines}}}\r\n"
        for number, engines in enumerate(ranges)
    )
    return with_jsdom(
        "pnpm-lock.yaml",
        f"packages:\nsnapshots:\n---\npackages:\r\n{entries}snapshots:\n  jsdom@1:\n",
    )


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (npm_lock("jsdom"), "the project's jsdom asks for node >=22"),
        (npm_lock("release-it"), None),
        (pnpm_lock("node: '>=22', npm: '>=9'", "node: ^24"), "jsdom asks for node >=22 || ^24"),
        (pnpm_lock("node: '>=22'", "node: '>=18'"), None),
        (pnpm_lock("node: '>=22'", "npm: '>=9'"), None),
        (
            with_jsdom("yarn.lock", "") | package("node_modules/jsdom", engines={"node": ">=22"}),
            "jsdom asks for node >=22",
        ),
        (package(scripts={"test": "node --run a"}), "the test script asks for node >=22"),
        (package(scripts={"test": "node --test 't/*.ts'"}), "asks for node >=22.18"),
        (package(scripts={"test": "node --import=tsx --test a.ts"}), None),
        (package(scripts={"test": "node t.js --run a.ts && node --test"}), None),
        (package(engines={"node": ">=22"}), "package.json asks for node >=22"),
        (package(engines={"node": "^18 || >=20"}), None),
        (package(devEngines={"runtime": {"name": "node", "version": "^22"}}), "node ^22"),
        (package(devEngines={"runtime": {"name": "node", "onFail": "download"}}), None),
        (package() | {".nvmrc": "v22.1.0\r\n"}, ".nvmrc asks for node 22"),
        (package() | {".nvmrc": "lts/Jod"}, ".nvmrc asks for node 22"),
        (package() | {".nvmrc": "20.19.0"}, None),
        (package() | {".nvmrc": "lts/*"}, None),
        (package() | {".tool-versions": "nodejs 22.1.0 20.5.0"}, None),
    ],
)
def test_a_node_that_is_too_old(look, files, cause):
    found = problems(look(files, machine=node("22.19.0", ".nvm/versions/node/v22.19.0")))
    assert list(found) == ["old_runtime"] * bool(cause)
    if cause:
        assert f"{cause}, but node is 20.5.0" in found["old_runtime"]["cause"]
        assert "v22.19.0/bin" in found["old_runtime"]["fix"]


@pytest.mark.parametrize(
    ("files", "machine", "variables", "cause"),
    [
        ({}, {}, {"NODE_ENV": "production"}, "NODE_ENV=production"),
        ({}, {}, {"NPM_CONFIG_OMIT": "dev"}, "NPM_CONFIG_OMIT"),
        ({".npmrc": '\ufeffomit[] = "dev"\r\nomit[]=peer\r\n'}, {}, {}, "omit in .npmrc"),
        ({}, {".npmrc": "production=true\n"}, {}, "production in ~/.npmrc"),
        (YARN_1_LOCK, {}, {"NODE_ENV": "production"}, "makes yarn leave out"),
        ({".npmrc": "; omit=dev\nomit=optional\n"}, {}, {"NODE_ENV": "test"}, None),
        ({".npmrc": "include=dev\n"}, {}, {"NODE_ENV": "production"}, None),
        (installed("b"), {}, {"NODE_ENV": "production"}, None),
        (PNPM_LOCK, {}, {"NODE_ENV": "production"}, None),
    ],
)
def test_test_tools_that_are_left_out(look, files, machine, variables, cause):
    files = package(**TEST, devDependencies={"b": "1"}) | installed("a") | files
    found = problems(look(files, machine=machine, **variables))
    assert list(found) == ["dev_dependencies_omitted"] * bool(cause)
    assert not cause or cause in found["dev_dependencies_omitted"]["cause"]


def locks(version, others=0):
    """Each manager's lock file, and its record, with @s/a at this version."""
    rest = [(f"p{number}", "1.0.0") for number in range(others)]
    every = [*rest, ("@s/a", version)]
    entries = {f"node_modules/{name}": {"version": number} for name, number in every}
    return {
        "package-lock.json": json.dumps({"packages": {"": {"version": "9"}, **entries}}),
        "pnpm-lock.yaml": "packages:\n"
        + "".join(f"\n  '{name}@{number}':\n    resolution: x\n" for name, number in every),
        "yarn.lock": "".join(
            f'"{name}@1", "{name}@*":\n  version "{number}"\n' for name, number in every
        ),
        "bun.lock": "".join(f'    "{name}": ["{name}@{number}"],\n' for name, number in every),
    }


RECORDS = {"package-lock.json": ".package-lock.json", "pnpm-lock.yaml": ".pnpm/lock.yaml"}


@pytest.mark.parametrize("file", locks(""))
def test_packages_that_differ_from_the_lock_file(look, file):
    files = package(dependencies={"@s/a": "*"}) | installed("@s/a")
    files[f"node_modules/{RECORDS.get(file, 'other')}"] = locks("1.0.0")[file]

    def causes(text):
        return [problem["cause"] for problem in look(files | {file: text}).get("problems", [])]

    stale = [f"node_modules has another version of @s/a than {file}"]
    assert causes(locks("1.0.0")[file]) == []
    assert causes(locks("file:a.tgz")[file]) == []
    assert causes("\0" + locks("2.0.0")[file]) == []
    assert causes("<<<<<<< HEAD\n") == []
    assert causes('["node_modules/@s/a", {"version": "2.0.0"}]') == []
    assert causes("\ufeff" + locks("2.0.0")[file].replace("\n", "\r\n")) == stale
    huge = locks("2.0.0", others=40000)[file]
    assert len(huge) > 2**20
    assert causes(huge) == stale


def test_members_that_come_from_another_checkout(ask, look, tree):
    files = package(workspaces=["packages/*"], **TEST) | package("packages/m", name="m")
    borrowed = problems(look(files | {"node_modules": link("/elsewhere")}))
    assert borrowed["wrong_copy"]["fix"].startswith(
        "find node_modules -maxdepth 0 -type l -delete && "
    )

    def in_worktree(modules):
        main = tree(
            repository()
            | {f"inner/{name}": text for name, text in files.items()}
            | {".git/worktrees/w/HEAD": "ref: refs/heads/w", ".git/worktrees/w/commondir": "../.."}
            | {"inner/.git": "gitdir: ../.git/worktrees/w", **modules}
        )
        return problems(ask("workspace", workspace_path=main / "inner"))

    assert (
        "above this worktree"
        in in_worktree({"node_modules/m": link("../m")})["wrong_copy"]["cause"]
    )
    assert not in_worktree(installed("m"))


def canceled(name):
    return f'npm error npx canceled due to missing packages and no YES option: ["{name}@1.2.3"]'


@pytest.mark.parametrize(
    ("files", "line", "output", "fix"),
    [
        ({}, "pnpm install", "sh: 1: pnpm: not found", "use npx --yes pnpm@10"),
        (package(packageManager="bun@1.2.0"), "bun i", "sh: 1: bun: not found", "bun@1.2.0"),
        (package() | {"package-lock.json": "{}"}, "yarn", "sh: 1: yarn: not found", "use npm"),
        (
            package(**TEST) | PNPM_LOCK,
            "npm test",
            "sh: 1: pnpm: not found",
            "run the script with `npx --yes pnpm@10`",
        ),
        (package(**TEST), "npm ci", "sh: 1: husky: not found", None),
        (
            package(),
            "npx playwright test",
            "sh: 1: playwright: not found",
            "run `npm install -D @playwright/test` to make it a dependency",
        ),
        (package(), "npx eslint .", canceled("eslint"), None),
        (package(), "sh run.sh", canceled("playwright"), None),
        (package(), "npx playwright test", canceled("playwright"), "to make it a dependency"),
        (package(**TEST), "npx a", canceled("a"), "npm install --no-save"),
        (
            package(),
            "npx --yes playwright test",
            "Error: Cannot find module '@playwright/test'",
            "run `npm install -D @playwright/test` to make it a dependency",
        ),
        (package(**TEST) | PNPM_LOCK, "npx -y pnpm@10 test", "sh: 1: b: not found", "-lockfile"),
        (package(**TEST) | PNPM_LOCK, "npx -y pnpm@10 i; ls", "sh: 1: husky: not found", None),
    ],
)
def test_the_cure_for_a_program(tree, monkeypatch, files, line, output, fix):
    monkeypatch.setenv("PATH", str(tree(dict.fromkeys(["node", "npm", "npx", "corepack"], SCRIPT))))
    here = Environment(shell="/bin/dash", workspace=tree(files))
    hint = here.hint(line, output=output, status=127)
    assert hint.endswith(fix) if fix else not hint


@pytest.mark.parametrize(
    ("files", "error", "is_blamed"),
    [
        (package(engines={"node": ">=22"}), "a.b is not a function", True),
        (package() | {".nvmrc": "22"}, "a.b is not a function", False),
        (package() | {".nvmrc": "22"}, "Object.groupBy is not a function", True),
    ],
)
def test_a_pin_alone_does_not_explain_a_bug(tree, monkeypatch, files, error, is_blamed):
    monkeypatch.setenv("PATH", str(tree(node("20.5.0")) / "bin"))
    here = Environment(shell="/bin/dash", workspace=tree(files))
    hint = here.hint("node t.js", output=f"TypeError: {error}", status=1)
    assert ("node is 20.5.0" in hint) if is_blamed else not hint
