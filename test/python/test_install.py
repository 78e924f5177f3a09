import json
import os
import re
import shutil
import sys
import sysconfig
import textwrap
from pathlib import Path

import pytest

from helpers import LIBRARY, PROJECT, SCRIPT, SHADOW, link, program, run, write_tree
from jaato_environment.jaato.doctor import OLDEST_JAATO
from real_clients import FILES, turn
from real_mcp import shell_and_cwd, talk

pytestmark = pytest.mark.slow
NO_SEARCH_PATH = {"JAATO_NATIVE_PLUGIN_PATH": None}
# These tests are about installing. The optimiser would only make each of their builds slower.
QUICK_BUILD = {"CFLAGS": "-O0"}
# The wheel, `make run` and pip's install from git build the library. The others take it as it is.
ALREADY_BUILT = {"JAATO_WHEEL_LIBRARY": str(LIBRARY)}
TOOLS_BIN = Path(sys.executable).parent
JAATO = "jaato-server[interactive]==1.2.0"
PAGE = (PROJECT / "docs/install.md").read_text()


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """The project as it is now, as a git repository with nothing built."""
    folder = tmp_path_factory.mktemp("source") / "checkout"
    shutil.copytree(PROJECT, folder, ignore=shutil.ignore_patterns("build", "dist", ".git"))
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.org"]
    for words in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "copy"]):
        run("git", *words, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    run(sys.executable, "-m", "pip", "wheel", checkout, "--wheel-dir", folder, env=QUICK_BUILD)
    (built,) = folder.iterdir()
    return built


def test_make_install_and_uninstall(tmp_path):
    places = [f"DESTDIR={tmp_path}/stage d", "PREFIX=/opt/j"]
    run("make", "-C", PROJECT, "install", *places)
    root = tmp_path / "stage d/opt/j"
    assert files_in(root) == [
        "bin/jaato-env-hook",
        "include/jaato_plugin.h",
        "lib/jaato/plugins/environment.so",
        "lib/pkgconfig/jaato-plugin.pc",
    ]
    assert "prefix=/opt/j\n" in (root / "lib/pkgconfig/jaato-plugin.pc").read_text()
    run("make", "-C", PROJECT, "uninstall", *places)
    assert files_in(tmp_path) == []


@pytest.mark.parametrize(
    ("machine", "back_end"),
    [
        ("x86_64-w64-mingw32", "windows"),
        ("aarch64-w64-windows-gnu", "windows"),
        ("arm64-apple-darwin24.0.0", "darwin"),
        ("x86_64-alpine-linux-musl", "linux"),
    ],
)
def test_make_follows_the_compiler_s_target(tmp_path, machine, back_end):
    plan = run("make", "-C", PROJECT, "-n", f"MACHINE={machine}", f"BUILD={tmp_path}").stdout
    assert f"sys/{back_end}.c" in plan


def test_make_run_needs_no_jaato(checkout):
    done = run("make", "--no-print-directory", "run", cwd=checkout, env=QUICK_BUILD)
    assert json.loads(done.stdout)["os"]["type"] == "linux"
    assert files_in(checkout / "build").count("environment.so") == 1
    assert not (checkout / "build/tools").exists()


@pytest.mark.parametrize("way", ["folder", "wheel", "git", "editable"])
def test_pip(checkout, wheel, tmp_path, way):
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    venv = tmp_path / "venv"
    pip = [sys.executable, "-m", "pip", "-q", "--python", venv / "bin/python"]
    before = set(venv.rglob("*"))
    source = f"git+file://{checkout}" if way == "git" else checkout
    if way == "wheel":
        source = wheel
        assert source.name.endswith(f"-py3-none-{sysconfig.get_platform().replace('-', '_')}.whl")
    editable = ["--editable"] if way == "editable" else []
    run(*pip, "install", *editable, source, env=QUICK_BUILD if way == "git" else ALREADY_BUILT)

    def jaato_env(word):
        return run(venv / "bin/jaato-env", word, env=NO_SEARCH_PATH, check=False)

    assert json.loads(jaato_env("os").stdout)["type"] == "linux"
    assert "outside jaato's environment" in jaato_env("doctor").stdout
    script = "import jaato_environment as j; print(j.create_plugin().get_tool_schemas()[0].name)"
    assert run(venv / "bin/python", "-c", script).stdout == "get_environment\n"

    if way == "wheel":  # The prefix's directory comes before the package's; then neither has it.
        (venv / "lib/jaato/plugins").mkdir(parents=True)
        shutil.copy(LIBRARY, venv / "lib/jaato/plugins")
        assert f"{venv}/lib/jaato/plugins/environment.so" in jaato_env("doctor").stdout
        shutil.rmtree(venv / "lib/jaato")
        next(venv.rglob("environment.so")).unlink()
        assert "is in none of the plugins directories" in jaato_env("os").stderr
        run(*pip, "install", "--force-reinstall", source)
    run(*pip, "uninstall", "-y", "jaato-environment")
    assert set(venv.rglob("*")) - before == set()


def check_doctor(doctor, variables):
    """It asks for the shadow variable, and with that finds that jaato will use the library."""
    before = run(*doctor, env=variables, check=False)
    assert before.returncode == 1
    assert "JAATO_PLUGIN_ALLOW_SHADOW=environment" in before.stdout
    after = run(*doctor, env=variables | SHADOW).stdout
    assert "will use it" in after
    return after


def advised_doctor(installer):
    """The command that a doctor outside jaato's environment names. The manual has it too."""
    outside = [sys.executable, "-S", "-m", "jaato_environment", "doctor"]
    report = run(*outside, env={"PYTHONPATH": f"{PROJECT}/abi/python"}, check=False).stdout
    command = re.search(rf"^{installer} +(.*)", report, re.M)[1]
    assert f"`{command}`" in PAGE
    return ["sh", "-c", command]


def with_installers(tmp_path):
    """Variables for uv and pipx. The tests' own jaato-env must not be on PATH."""
    write_tree(tmp_path / "installers", {name: link(TOOLS_BIN / name) for name in ("uv", "pipx")})
    return {
        "PATH": f"{tmp_path}/bin:{tmp_path}/installers:/usr/bin:/bin",
        **dict.fromkeys(["UV_TOOL_DIR", "PIPX_HOME"], f"{tmp_path}/the tools"),
        **dict.fromkeys(["UV_TOOL_BIN_DIR", "PIPX_BIN_DIR", "PIPX_MAN_DIR"], f"{tmp_path}/bin"),
        **dict.fromkeys(["UV_PYTHON", "PIPX_DEFAULT_PYTHON"], sys.executable),
        **NO_SEARCH_PATH,
        **ALREADY_BUILT,
    }


def follow_the_page(start, variables, source):
    """Run the manual's lines that begin so, on the tested jaato, with `source` for the dot."""
    lines = re.findall(rf"^{start}.*", PAGE, re.M)
    assert lines
    for line in lines:
        line = line.replace("install jaato-server", f"install '{JAATO}'")
        run("sh", "-c", re.sub(r" \.(?!\S)", f" '{source}'", line), env=variables)


@pytest.mark.parametrize(
    ("installer", "start"),
    [("uv", "uv tool install jaato-server"), ("pipx", r"pipx .*jaato-server")],
)
def test_beside_jaato_as_a_tool(checkout, wheel, tmp_path, installer, start):
    variables = with_installers(tmp_path)
    follow_the_page(start, variables, checkout if installer == "uv" else wheel)
    report = check_doctor(advised_doctor(installer), variables)
    assert re.search(f"^library  {tmp_path}/the tools/(venvs/)?jaato-server/", report, re.M)
    assert str(tmp_path) in os.readlink("bin/jaato-env")


@pytest.mark.parametrize("installer", ["uv tool", "pipx"])
def test_the_server_without_its_extra_names_a_command_that_works(wheel, tmp_path, installer):
    variables = with_installers(tmp_path)
    run(*installer.split(), "install", wheel, env=variables)
    refused = run("jaato-env", "mcp", env=variables, check=False)
    assert (refused.returncode, refused.stdout) == (1, "")
    run("sh", "-c", refused.stderr.partition("; run: ")[2], env=variables)
    server = ["bin/jaato-env", "mcp", "--shell", "bash"]
    assert talk(shell_and_cwd, server) == ("bash", str(tmp_path))


@pytest.mark.parametrize(("installer", "way"), [("uv tool", "git"), ("pipx", "wheel")])
def test_both_clients_work_after_setup(checkout, wheel, tmp_path, installer, way):
    variables = with_installers(tmp_path)
    source = wheel if way == "wheel" else f"git+file://{checkout}"
    run(*installer.split(), "install", source, env=variables)
    home, workspace = write_tree(tmp_path / "home", {}), write_tree(tmp_path / "work", FILES)
    variables |= {"HOME": str(home), "CLAUDE_CONFIG_DIR": None, "CODEX_HOME": None}
    for client in ("claude", "codex"):
        run("jaato-env", "setup", client, env=variables)
        start, after = turn(client, home, workspace, ["python hello.py"], {"SHELL": "/bin/bash"})
        assert re.search(r"Missing:.*python", start)
        assert re.search(r"\[environment\].*python3", after)


TURN = """
    import os
    from jaato import JaatoClient, PluginRegistry

    registry = PluginRegistry()
    registry.discover()
    registry.set_workspace_path(os.getcwd())
    for name in ("environment", "cli"):
        registry.expose_tool(name)
    client = JaatoClient(provider_name="echo")
    client.connect(model="echo")
    echo = {"tool_call": {"name": "get_environment", "args": {}}, "usage": {"prompt_tokens": 1}}
    client.configure_tools(registry, None, session_kwargs={"plugin_configs": {"echo": echo}})
    client.send_message("go", on_output=lambda *_: None)
    parts = [part for message in client.get_history() for part in message.parts]
    print(*[part.function_response.result for part in parts if part.function_response])
"""


def test_the_oldest_jaato_runs_a_turn(wheel, tmp_path):
    uv = TOOLS_BIN / "uv"
    run(uv, "venv", "--python", sys.executable, "venv")
    run(
        uv,
        "pip",
        "install",
        "--python",
        "venv",
        f"jaato-server[interactive]=={OLDEST_JAATO}",
        wheel,
    )
    variables = {"HOME": str(tmp_path), **NO_SEARCH_PATH}
    done = run("venv/bin/python", "-c", textwrap.dedent(TURN), env=variables | SHADOW)
    everything = json.loads(done.stdout.splitlines()[-1])
    assert (everything["shell"]["source"], everything["context"]["model"]) == ("host", "echo")
    assert [part for part in everything.values() if "error" in part] == []
    check_doctor(["venv/bin/jaato-env", "doctor"], variables)


def path_with(folder, *programs, fakes=()):
    """A PATH of some real programs, and of some that do nothing."""
    entries = {name: link(program(name)) for name in ["sh", "id", "sed", *programs]}
    return {"PATH": str(write_tree(folder, entries | dict.fromkeys(fakes, SCRIPT)))}


@pytest.mark.parametrize(
    ("manager", "package"),
    [
        ("apt-get", "libjansson-dev"),
        ("dnf", "jansson-devel"),
        ("apk", "jansson-dev"),
        ("pacman", "jansson"),
        ("zypper", "libjansson-devel"),
        ("brew", "jansson"),
    ],
)
def test_a_build_without_jansson_names_this_system_s_package(tmp_path, manager, package):
    variables = path_with(tmp_path / "bin", "cc", "pkg-config", fakes=[manager])
    variables |= {"PKG_CONFIG_LIBDIR": "/nowhere", "PKG_CONFIG_PATH": None}
    done = run(program("make"), "-C", PROJECT, f"BUILD={tmp_path}", env=variables, check=False)
    (advice,) = [line.split() for line in done.stderr.splitlines() if "Install them with:" in line]
    assert done.returncode == 2
    assert {manager, package} <= set(advice)
    assert ("sudo" in advice) == (os.getuid() != 0 and manager != "brew")


@pytest.mark.parametrize("programs", [[], ["make"], ["make", "cc", "pkg-config"]], ids=str)
def test_pip_shows_that_advice(checkout, tmp_path, programs):
    variables = path_with(tmp_path / "bin", *programs, fakes=["apt-get"])
    variables |= {"PKG_CONFIG_LIBDIR": "/nowhere", "PKG_CONFIG_PATH": None}
    pip = [sys.executable, "-m", "pip", "wheel", "--no-build-isolation", checkout]
    done = run(*pip, env=variables, check=False)
    assert done.returncode == 1
    assert "libjansson-dev" in done.stderr
    assert "Traceback" not in done.stderr
