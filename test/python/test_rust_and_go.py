"""The lines and problems of Cargo and Go projects, on laid-out files and composed machines."""

import pytest

from compiled import COMPILED, lines, problems, saved_other_ways
from helpers import link

CRATE = '[package]\nname = "a"\n'
MEMBERS = '[workspace]\nmembers = ["a"]\n'
LOCKED = {"Cargo.lock": "version = 3\n"}


@pytest.mark.parametrize(
    ("files", "at", "test"),
    [
        ({"Cargo.toml": CRATE}, ".", "cargo test"),
        ({"Cargo.toml": "[[[", **LOCKED}, ".", "cargo test --locked"),
        ({"Cargo.toml": CRATE, **LOCKED, ".gitignore": "/Cargo.lock\n"}, ".", "cargo test"),
        ({"Cargo.toml": CRATE + MEMBERS}, ".", "cargo test --workspace"),
        ({"Cargo.toml": MEMBERS + 'default-members = ["a"]\n'}, ".", "cargo test"),
        ({"Cargo.toml": MEMBERS, "a/Cargo.toml": CRATE, **LOCKED}, "a", "cargo test --locked"),
        (
            {"Cargo.toml": MEMBERS + 'exclude = ["c", "./b/"]', "b/c/Cargo.toml": CRATE, **LOCKED},
            "b/c",
            "cargo test",
        ),
        ({"go.mod": "go 1.21\n", "Makefile": "test:\n\tgo test\n"}, ".", "go test ./..."),
        ({"go.work": "go 1.25\nuse ./a\n"}, ".", "go test work"),
        ({"go.work": "go 1.21\nuse ./a\n"}, ".", "go test $(go list -m -f '{{.Path}}/...')"),
        ({"go.work": 'use (\n\t"./a/" // A.\n)\n', "a/go.mod": ""}, "a", "go test ./..."),
        ({"go.work": "use (./a)\n", "a/go.mod": ""}, "a", "go test ./..."),
        ({"go.work": "use user\n", "user/go.mod": ""}, "user", "go test ./..."),
        ({"go.work": "use (\nuser\n)\n", "user/go.mod": ""}, "user", "go test ./..."),
        ({"go.work": "use ./ab\n// use ./a\n", "a/go.mod": ""}, "a", "GOWORK=off go test ./..."),
    ],
)
def test_the_test_line(workspace_of, files, at, test):
    for saved in saved_other_ways(files):
        assert lines(workspace_of(saved, at))["test"] == test


def test_gowork_set_to_off_is_heeded(workspace_of):
    files = {"go.work": "use ./b\n", "a/go.mod": ""}
    assert lines(workspace_of(files, "a", GOWORK="off"))["test"] == "go test ./..."
    assert lines(workspace_of(files, GOWORK="off")) == {}


def go(version, folder="/opt"):
    return {f"{folder}/bin/go": COMPILED, f"{folder}/VERSION": f"go{version}\n"}


def test_go_is_too_old_only_if_it_will_not_download_another(workspace_of):
    module = {"go.mod": "module a\n\ngo 1.23.0\n"}
    cause = "go.mod asks for go >=1.23.0, but go is "
    assert problems(workspace_of(module, system=go("1.23.0"), GOTOOLCHAIN="local")) == []
    assert problems(workspace_of(module, system=go("1.22.3"), GOTOOLCHAIN="auto")) == []
    assert problems(workspace_of(module, system=go("1.22.3"), GOTOOLCHAIN="local")) == [
        (f"{cause}1.22.3", "set GOTOOLCHAIN=auto, so that go downloads it")
    ]
    assert problems(workspace_of(module, system=go("1.19.8"), GOTOOLCHAIN="auto")) == [
        (f"{cause}1.19.8", None)
    ]
    assert problems(
        workspace_of(module, system=go("1.19.8") | go("1.24.1", "/usr/lib/go-1.24"))
    ) == [(f"{cause}1.19.8", "put /usr/lib/go-1.24/bin first on PATH")]


def test_a_release_candidate_in_go_mod_asks_for_its_series(workspace_of):
    module = {"go.mod": "go 1.23rc1\n"}
    ((cause, _),) = problems(workspace_of(module, system=go("1.22.3"), GOTOOLCHAIN="local"))
    assert cause == "go.mod asks for go >=1.23, but go is 1.22.3"
    assert problems(workspace_of(module, system=go("1.23rc2"), GOTOOLCHAIN="local")) == []


def rustup(default, *others):
    files = {"/opt/bin/rustup": COMPILED, "/opt/bin/cargo": link("rustup")}
    files["/opt/bin/rustc"] = link("rustup")
    files["/home/me/.rustup/settings.toml"] = f'default_toolchain = "{default}-host"\n'
    for version in (default, *others):
        rustc = COMPILED["exe"] + f"\0librustc_driver-1.so\0rustc version {version} (a)\0".encode()
        files[f"/home/me/.rustup/toolchains/{version}-host/bin/rustc"] = {"exe": rustc}
        files[f"/home/me/.rustup/toolchains/{version}-host/bin/cargo"] = COMPILED
    return files


def test_rust_that_is_too_old(workspace_of):
    files = {
        "Cargo.toml": MEMBERS + '[workspace.package]\nrust-version = "1.90"\nedition = "2024"\n',
        "a/Cargo.toml": CRATE + "rust-version.workspace = true\n",
        "b/Cargo.toml": CRATE + "edition = { workspace = true }\n",
        "c/Cargo.toml": CRATE,
    }
    cause = "Cargo.toml asks for rustc >=1.90, but rustc is 1.80.0"
    for saved in saved_other_ways(files):
        assert problems(workspace_of(saved, "a", rustup("1.80.0", "1.91.0"))) == [
            (cause, "use `cargo +1.91.0-host`")
        ]
    assert problems(workspace_of(files, ".", rustup("1.80.0"))) == [
        (cause, "run `rustup toolchain install 1.90`, then use `cargo +1.90`")
    ]
    assert (
        "edition asks for rustc >=1.85"
        in problems(workspace_of(files, "b", rustup("1.80.0")))[0][0]
    )
    assert problems(workspace_of(files, "c", rustup("1.80.0"))) == []
    assert problems(workspace_of(files, "a", rustup("1.90.0"))) == []


def test_a_pinned_toolchain_that_rustup_lacks_and_will_not_fetch(workspace_of):
    files = {"Cargo.toml": CRATE, "rust-toolchain.toml": 'toolchain = { channel = "1.70.0" }\n'}
    assert problems(workspace_of(files, system=rustup("1.80.0"))) == []
    assert problems(workspace_of(files, system=rustup("1.80.0"), RUSTUP_AUTO_INSTALL="0")) == [
        (
            "rust-toolchain.toml asks for Rust 1.70.0, which rustup does not have",
            "rustup toolchain install 1.70.0",
        )
    ]
