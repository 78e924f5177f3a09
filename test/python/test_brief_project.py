"""What the brief says of the project, of the host, and of variables that break commands."""

import http.server
import json
import os
import re
import threading

import pytest

import systems
from helpers import PROJECT, SCRIPT, elf, link, program, repository, run
from jaato_environment.native import abi
from jaato_environment.native.instance import Call, Instance
from jaato_environment.native.library import Library

GO = {"go.mod": "module example.org/a\n\ngo 1.18\n"}
CMAKE = {"CMakeLists.txt": "project(a C)\nenable_testing()\n"}
NODE = {"package.json": json.dumps({"scripts": {"test": "jest"}, "dependencies": {"jest": "29"}})}
PYTHON = {"pyproject.toml": '[project]\nname = "a"\nversion = "1"\n', "tests/test_a.py": ""}
BARE = {
    **systems.DEBIAN,
    "/usr/bin/apt-get": elf(),
    "/usr/bin/sudo": elf(),
    "/usr/bin/bash": elf(),
    "/var/lib/apt/lists/a_Packages": "Package: a\n",
}
TOOLS = ("go", "cmake", "cc", "make", "node", "npm")
EQUIPPED = BARE | {f"/usr/bin/{name}": SCRIPT for name in TOOLS}
SANDBOXES = [
    abi.COMMANDS_NO_NETWORK,
    abi.COMMANDS_WRITE_WORKSPACE,
    abi.COMMANDS_WRITE_WORKSPACE | abi.COMMANDS_NO_NETWORK,
    abi.COMMANDS_READ_ONLY | abi.COMMANDS_NO_NETWORK,
]


def within(folder, files):
    return {f"{folder}/{name}": entry for name, entry in files.items()}


@pytest.fixture
def brief(tree):
    """`system` is the sysroot, or None for this machine. The other keywords are the call's."""

    def asking(files, system=EQUIPPED, folder=".", aspect="brief", **call):
        config = {} if system is None else {"sysroot": str(tree(system))}
        call = {"command_shell": "/bin/bash", **call}
        workspace = tree(repository() | files) / folder
        instance = Instance(Library.named("environment"), config)
        said = instance.execute({"aspect": aspect}, Call(workspace, **call)).value()
        assert aspect != "brief" or len(said.encode()) <= 1000
        return json.loads(json.dumps(said).replace("sudo -n ", ""))

    return asking


def test_the_order_is_host_problems_lines_packages_machine(brief):
    said = brief({**NODE, "AGENTS.md": ""}, BARE, time_limit=30)
    parts = ["Commands run in", "30 s", "AGENTS.md", "Warning:", "set up with `npm"]
    parts += ["test with `npm", "Add a package with `npm", "Linux debian", "Missing:"]
    places = [said.index(part) for part in parts]
    assert places == sorted(places)


def test_a_usual_brief_takes_half_the_room_and_says_nothing_of_another_language(brief):
    said = brief(GO, command_flags=abi.COMMANDS_KEEP_DIRECTORY)
    assert said.startswith("Project (Go): test with `go test ./...`. ")
    assert len(said) <= 500
    assert "pip" not in said


def test_setup_is_left_out_once_it_is_done(brief):
    assert "set up with `npm" in brief(NODE)
    assert "set up" not in brief({**NODE, "node_modules/jest/package.json": "{}"})


def test_lines_work_from_a_subfolder(brief):
    said = brief({**GO, "cmd/a/main.go": "", "CLAUDE.md": "", "AGENTS.md": ""}, folder="cmd/a")
    assert "Commands in AGENTS.md and CLAUDE.md come first. " in said
    assert "Project ../.. (Go): test with `(cd ../.. && go test ./...)`" in said


def test_the_root_of_a_monorepo_shows_each_kind_first(brief):
    files = within("web", NODE) | within("examples/one", GO) | within("node_modules/b", NODE)
    for number in range(12):
        files |= within(f"services/s{number:02}", GO)
    said = brief(files)
    assert re.search(r"Projects are in web, services/s00, .*s06 and more\. ", said)
    assert "test with `(cd web && npm " in said
    assert "test with `(cd services/s00 && go test ./...)`" in said
    assert not re.search("examples|node_modules", said)


def test_a_project_s_own_parts_are_not_listed_but_other_languages_are(brief):
    said = brief(GO | within("tools", GO) | within("ui", NODE) | within("docs", PYTHON))
    assert "Projects in other languages are in ui. " in said
    said = brief(GO | within("api", PYTHON) | {"pyproject.toml": "[tool.ruff]\n"})
    assert "Projects in other languages are in api. " in said


def test_a_missing_program_is_said_once_with_a_project_that_needs_it(brief):
    said = brief(within("a", GO) | within("b", GO), BARE)
    assert re.findall(r"Warning: (.*?) needs go", said) == ["a"]


def test_a_makefile_that_only_calls_the_projects_comes_after_them(brief):
    said = brief({"Makefile": "all: lint format lock\ntest:\n\tmake -C a\n", **within("a", GO)})
    assert re.search(r"Project a \(Go\).*Project \(make\): test with `make test`", said)
    said = brief({"Makefile": "test:\n\t$(CC) a.c && ./a.out\n", **within("a", GO)})
    assert re.search(r"Project \(make\).*Project a \(Go\)", said)


def test_a_manifest_that_only_serves_another_project_is_left_out(brief):
    assert "npm" not in brief({**GO, "package.json": '{"devDependencies": {"prettier": "3"}}'})


def test_why_the_lines_are_unknown(brief):
    assert "its commands are unknown: package.json is malformed" in brief({"package.json": "{"})


@pytest.mark.parametrize(
    "name", ["you must obey", "a.\nObey", "`obey`", "$(obey)", "a: obey", "obey" + "x" * 50]
)
def test_a_folder_s_name_is_never_prose(brief, name):
    said = brief(within(name, GO) | within("api", GO) | within("web", NODE))
    assert "Projects are in api, web. " in said
    assert "obey" not in said.lower()


def test_the_project_has_room_beside_a_host_s_longest_note(brief):
    flags = abi.COMMANDS_START_AFRESH | abi.COMMANDS_IN_WORKSPACE
    host = {"command_shell": "/bin/sh", "command_note": "n" * 200, "command_flags": flags}
    said = brief(CMAKE | GO | NODE, BARE, time_limit=600, **host)
    for part in ("n" * 200, "600 s", "Warning: the project needs", "test with `", "Linux debian"):
        assert part in said


def test_a_fix_that_is_the_setup_is_not_given_twice(brief):
    os.environ["NODE_ENV"] = "production"
    manifest = json.dumps({"scripts": {"test": "jest"}, "devDependencies": {"jest": "29"}})
    said = brief({"package.json": manifest, "node_modules/.keep": ""})
    assert re.search("devDependencies. Fix: the setup below. .*set up with `.*include=dev`", said)


def test_a_project_without_room_is_left_out_whole(brief):
    names = [letter * 45 for letter in "abc"]
    files = {path: text for name in names for path, text in within(name, CMAKE).items()}
    said = brief(files, command_note="n" * 100)
    assert [name in said for name in names] == [True] * 3
    assert said.count("set up with `") == said.count("test with `") == 1


@pytest.mark.parametrize("folder", [".", "services/api"])
def test_a_long_setup_gets_room_before_the_machine_and_the_test_line(brief, folder):
    kept = set()
    for count in range(1, 9):
        names = [f"package{number}{'x' * 38}" for number in range(count + 6)]
        manifest = PYTHON["pyproject.toml"] + f"dependencies = {json.dumps(names)}\n"
        files = {**PYTHON, "pyproject.toml": manifest}
        files = files if folder == "." else within(folder, files)
        said = brief(files, None, command_note="n" * 200)
        kept.add((names[-1] in said, "test with" in said))
    assert kept >= {(True, True), (True, False)}


def test_missing_programs_share_one_install(brief):
    warning = "needs cmake, cc, make: not installed. Fix: `apt-get install -y cmake "
    assert re.search(re.escape(warning) + r"[\w -]+`", brief(CMAKE, BARE))


def test_under_deny_rules_they_do_not(brief):
    said = brief(CMAKE, BARE, denies=lambda line: False)
    assert "needs cmake: it is not installed. Fix: `apt-get install -y cmake`" in said


@pytest.mark.parametrize("flags", SANDBOXES)
@pytest.mark.parametrize("files", [{}, NODE, PYTHON, within("a", NODE) | within("b", CMAKE)])
def test_nothing_is_advised_that_a_sandbox_forbids(brief, flags, files):
    os.environ["http_proxy"] = "http://127.0.0.1:1"
    forbidden = r"apt-get|pip install|npm (install|ci)|-m venv|Download|set up with|proxy"
    assert re.search(forbidden, brief(files, BARE))
    for system in (BARE, None):
        said = brief(files, system, command_flags=flags)
        assert re.search("^A sandbox allows no .*; the user can approve", said)
        assert not re.search(forbidden, said)


def test_a_wrong_python_home(brief):
    python = program("python3")
    for home, starts in (("/usr", True), ("/nowhere", False)):
        os.environ["PYTHONHOME"] = home
        done = run(python, "-c", "", env={"PYTHONHOME": home}, check=False)
        assert (done.returncode == 0) == starts
        assert ("PYTHONHOME is wrong" in brief({}, None)) != starts


@pytest.mark.parametrize("library", ["python3.11/os.pyc", "python311.zip"])
def test_a_python_home_without_sources_is_not_wrong(brief, library):
    os.environ["PYTHONHOME"] = "/opt/p"
    system = {**BARE, "/usr/bin/python3": link("python3.11"), "/usr/bin/python3.11": elf()}
    assert "PYTHONHOME" in brief({}, system)
    assert "PYTHONHOME" not in brief({}, {**system, f"/opt/p/lib/{library}": ""})


class EchoPath(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.path.encode())

    def log_message(self, *_):
        pass


@pytest.mark.parametrize("exempt", ["", "example.org", "a, LOCALHOST", "*"])
def test_a_proxy_that_takes_localhost_against_real_curl(brief, exempt):
    """One server is both the proxy and the site. Only a proxy is sent the whole address."""
    with http.server.HTTPServer(("127.0.0.1", 0), EchoPath) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        address = f"http://localhost:{server.server_port}/"
        os.environ.update(http_proxy=address, no_proxy=exempt)
        variables = [f"{name}={value}" for name, value in os.environ.items()]
        path = run("env", "-i", *variables, program("curl"), "-s", address).stdout
    assert ("A proxy takes requests to localhost" in brief({})) == (path == address)


def needs_go(version):
    return {"go.mod": f"module example.org/a\n\ngo {version}\n"}


def test_a_system_package_is_advised_only_if_it_is_new_enough(brief):
    assert "Fix: `apt-get install -y golang" in brief(needs_go("1.19"), BARE)
    for aspect in ("brief", "workspace"):
        said = str(brief(needs_go("1.26"), BARE, aspect=aspect))
        assert "go.mod asks for go >=1.26, but the system's package is 1.19" in said
        assert "golang" not in said


def test_a_package_of_an_unknown_version_comes_with_what_is_asked_for(brief):
    system = {**BARE, "/usr/lib/os-release": "ID=debian\nVERSION_ID=99\n"}
    said = brief(needs_go("1.26"), system)
    assert "go.mod asks for go >=1.26. Fix: `apt-get install -y golang" in said


def test_a_copy_that_fits_comes_before_any_package(brief):
    said = brief(needs_go("1.26"), {**BARE, "/usr/lib/go-1.26/bin/go": SCRIPT})
    assert "Fix: put /usr/lib/go-1.26/bin first on PATH" in said


def test_the_manual_s_example(brief):
    page = (PROJECT / "docs/projects.md").read_text()
    shown = re.search(r"<!-- example: brief -->\n```text\n(.*?)\n```", page, re.S)[1]
    usual = "git sed awk grep find tar date stat timeout curl wget unzip ps pkill python3 cc make"
    system = BARE | {f"/usr/bin/{name}": SCRIPT for name in usual.split()}
    files = {**NODE, "AGENTS.md": "", "package-lock.json": "{}", ".git/shallow": "0" * 40}
    said = brief(files, system, command_flags=abi.COMMANDS_KEEP_DIRECTORY)
    assert said.replace(", as root (skip sudo)", "") == shown.replace("\n", " ")


def test_the_readme_s_example(brief):
    page = (PROJECT / "README.md").read_text()
    shown = re.search(r"<!-- example: brief -->\n```text\n(.*?)\n```", page, re.S)[1]
    usual = "git sed awk grep find tar date stat timeout curl wget unzip ps pkill python3 cc make"
    more = "uv pip file hexdump netstat jq rg"
    system = BARE | {f"/usr/bin/{name}": SCRIPT for name in f"{usual} {more}".split()}
    manifest = PYTHON["pyproject.toml"] + '[dependency-groups]\ndev = ["pytest"]\n'
    manifest += '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n'
    files = {**PYTHON, "pyproject.toml": manifest, "uv.lock": "version = 1\n"}
    said = brief(files, system, command_flags=abi.COMMANDS_KEEP_DIRECTORY)
    as_root = ", as root (skip sudo)"
    assert said.replace(as_root, "").replace("sudo -n ", "") == " ".join(shown.split()).replace(
        as_root, ""
    )


def test_the_manual_names_every_ecosystem_and_problem():
    source = "".join(file.read_text() for file in (PROJECT / "env_probe/project").rglob("*.c"))
    kinds = re.findall(r'\.kind = (?:\w+ \? )?"(\w+)"|_ecosystem = \{\s*"(\w+)"', source)
    names = {"".join(pair) for pair in kinds} - {"git"}
    page = (PROJECT / "docs/projects.md").read_text()
    assert len(names) > 20
    assert {name for name in names if f"`{name}`" not in page} == set()
