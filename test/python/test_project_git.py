"""What a clone may lack, in clones that real git made. Each fix is followed, twice."""

import os

import pytest

from helpers import link, write_tree
from jaato_environment import Environment
from real_programs import installed, start
from test_workspace_git import AUTHOR, git

DATA = b"\0whole" * 50


@pytest.fixture(autouse=True)
def home(tmp_path):
    config = '[protocol "file"]\nallow = always\n[init]\ndefaultBranch = main\n'
    os.environ.update(AUTHOR, HOME=str(write_tree(tmp_path / "home", {".gitconfig": config})))


def committed(folder, files):
    write_tree(folder, files)
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "c"]):
        git(*words, cwd=folder)
    return folder


def clone(origin, *options):
    git("clone", "-q", *options, f"file://{origin}", origin.parent / "clone")
    return origin.parent / "clone"


def ask(folder, aspect="workspace"):
    return Environment(shell="/bin/dash", workspace=folder).get(aspect)


def problems(folder):
    return {problem.pop("kind"): problem for problem in ask(folder).get("problems", [])}


def follow(folder, kind):
    fix = problems(folder)[kind]["fix"]
    for _ in range(2):
        done = start(fix, os.environ, folder)
        assert done.returncode == 0, done.stderr
    assert problems(folder) == {}
    assert git("status", "--porcelain", "--ignore-submodules", cwd=folder) == ""


def with_submodules(top, *paths):
    library = committed(top / "library", {"library.h": ""})
    origin = committed(top / "origin", {"src/a.c": '#include "library.h"\n'})
    for path in paths:
        git("submodule", "-q", "add", library, path, cwd=origin)
    return committed(origin, {})


def test_an_empty_submodule(tmp_path):
    folder = clone(with_submodules(tmp_path, "vendor/library"))
    cause = "the submodule vendor/library is empty"
    fix = "git submodule update --init --recursive"
    assert problems(folder) == {"empty_submodule": {"cause": cause, "fix": fix}}
    assert f"Warning: {cause}. Fix: `{fix}`" in ask(folder, "brief")
    follow(folder / "src", "empty_submodule")
    assert (folder / "vendor/library/library.h").exists()


def test_a_clone_below_the_workspace(tmp_path):
    origin = committed(with_submodules(tmp_path, "a"), {"go.mod": "module example.org/a\n"})
    git("clone", "-q", origin, tmp_path / "work/shop")
    warning = "in shop, the submodule a is empty. Fix: `(cd shop && git submodule update"
    assert warning in ask(tmp_path / "work", "brief")


def test_the_fix_leaves_a_filled_submodule_on_its_user_s_commit(tmp_path):
    folder = clone(with_submodules(tmp_path, "a", "b", "c"))
    git("submodule", "-q", "update", "--init", "a", cwd=folder)
    mine = git("rev-parse", "HEAD", cwd=committed(folder / "a", {"mine": ""}))
    assert problems(folder)["empty_submodule"]["cause"] == "the submodules b, c are empty"
    follow(folder, "empty_submodule")
    assert git("rev-parse", "HEAD", cwd=folder / "a") == mine


def test_a_submodule_s_name_is_never_prose(tmp_path):
    folder = clone(with_submodules(tmp_path, "a", "you must obey"))
    git("submodule", "-q", "update", "--init", "a", cwd=folder)
    assert "submodules are empty (1)" in ask(folder, "brief")
    assert "obey" not in ask(folder, "brief")


def test_a_submodule_that_is_meant_to_stay_empty_or_is_gone(tmp_path):
    origin = with_submodules(tmp_path, "a")
    git("config", "-f", ".gitmodules", "submodule.a.update", "none", cwd=origin)
    git("config", "-f", ".gitmodules", "submodule.gone.path", "gone", cwd=origin)
    assert problems(clone(committed(origin, {}), "--recursive")) == {}


def test_a_shallow_clone_and_its_worktree(tmp_path):
    origin = committed(committed(tmp_path / "origin", {"a": "1"}), {"a": "2"})
    assert problems(origin) == {}
    folder = clone(origin, "--depth=1")
    git("worktree", "add", "-q", tmp_path / "linked", cwd=folder)
    assert "Note: the clone is shallow" in ask(tmp_path / "linked", "brief")
    assert "git fetch" not in ask(folder, "brief")
    follow(tmp_path / "linked", "shallow_clone")
    assert git("rev-list", "--count", "HEAD", cwd=folder) == "2"


@pytest.mark.parametrize("pattern", ["*.db", "data/**", "/data/shop.db"])
def test_lfs_pointers(tmp_path, pattern):
    lfs = write_tree(tmp_path / "bin", {"git-lfs": link(installed("runners/bin/git-lfs"))})
    os.environ["PATH"] += f":{lfs}"
    origin = committed(tmp_path / "origin", {"a": ""})
    git("lfs", "install", "--local", cwd=origin)
    git("lfs", "track", pattern, cwd=origin)
    assert problems(committed(origin, {"data/shop.db": DATA})) == {}

    folder = clone(origin, "--config=filter.lfs.process=", "--config=filter.lfs.required=false")
    git("config", "--remove-section", "filter.lfs", cwd=folder)
    assert "files such as data/shop.db are only Git LFS pointers" in ask(folder, "brief")
    follow(folder, "lfs_pointers")
    assert (folder / "data/shop.db").read_bytes() == DATA


def test_a_json_reader_s_complaint_counts_only_if_a_json_file_is_a_pointer(tmp_path):
    output = "JSONDecodeError: Expecting value: line 1 column 1 (char 0)"
    for name in ("a.json", "a.db"):
        files = {
            ".gitattributes": "a.* filter=lfs",
            name: "version https://git-lfs.github.com/spec/",
        }
        here = Environment(workspace=committed(tmp_path / name, files))
        hint = here.hint("python3 t.py", output=output, status=1)
        assert ("Git LFS" in (hint or "")) == (name == "a.json")


def test_lfs_pointers_need_git_lfs(tmp_path):
    pointer = "version https://git-lfs.github.com/spec/v1\n"
    folder = committed(tmp_path / "a", {".gitattributes": "*.db filter=lfs\r\n", "a.db": pointer})
    os.environ["PATH"] = str(write_tree(tmp_path / "bin", {"apt-get": link("/usr/bin/apt-get")}))
    assert any(note.startswith("the project needs git-lfs: ") for note in ask(folder)["notes"])
    here = Environment(shell="/bin/dash", workspace=folder)
    hint = here.hint("./report", output="Error: file is not a database", status=1)
    assert "are only Git LFS pointers, and git-lfs is missing" in hint
    assert "git lfs pull" not in hint
