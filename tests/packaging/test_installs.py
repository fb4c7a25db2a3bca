"""Install the project as its users do, into fresh environments outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import uv

pytestmark = pytest.mark.packaging
ROOT = Path(__file__).parents[2]
EXAMPLE = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
# For installs where pip is not what is being tested. It installs into VIRTUAL_ENV.
UV_INSTALL = [uv.find_uv_bin(), "pip", "install"]


def run(*command, cwd, **options):
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    result = subprocess.run(command, cwd=cwd, text=True, **merged, **options)
    assert result.returncode == 0, result.stdout[-6000:]
    return result.stdout


@pytest.fixture
def checkout(tmp_path):
    """A repository that holds the working tree's files."""
    folder = tmp_path / "checkout"
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Snapshot"]):
        run("git", *command, cwd=folder)
    return folder


@pytest.fixture
def fresh(tmp_path):
    """Run a command with only a new environment on the path, by default in an empty folder."""
    (tmp_path / "work").mkdir()
    run(sys.executable, "-m", "venv", tmp_path / "env", cwd=tmp_path)
    env = os.environ | {
        "PATH": f"{tmp_path / 'env' / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "VIRTUAL_ENV": str(tmp_path / "env"),
        "JUPYTER_DATA_DIR": str(tmp_path / "data"),
        # Most modules are never imported, so compile each on first use, and keep the result.
        "PIP_COMPILE": "0",
        "PYTHONDONTWRITEBYTECODE": "",
    }

    def in_environment(*command, cwd=tmp_path / "work"):
        return run(*command, cwd=cwd, env=env)

    yield in_environment
    shutil.rmtree(tmp_path / "env")


def test_the_zip_runs_with_a_bare_kernel_and_only_asks_for_a_missing_wheel(fresh, tmp_path):
    unpublished = os.environ | {"BOOK_REPOSITORY": "", "BOOK_URL": ""}
    run(sys.executable, "-m", "scripts.portable", tmp_path / "site", cwd=ROOT, env=unpublished)
    shutil.unpack_archive(tmp_path / "site" / "notebooks.zip", tmp_path / "work")
    fresh(*UV_INSTALL, "nbclient", "ipykernel")

    alone = shutil.copy(tmp_path / "work" / "notebooks" / "l2_ball.ipynb", tmp_path / "work")
    with pytest.raises(AssertionError, match="beside this notebook"):
        fresh("jupyter-execute", alone)
    for name in ("certificate", "checking", "l2_ball_solutions"):
        fresh("jupyter-execute", f"notebooks/{name}.ipynb")
    assert "Cauchy" in fresh("python", "-c", EXAMPLE[1])


def test_a_git_url_gives_a_package_that_runs_the_example_and_a_chapter(checkout, fresh, tmp_path):
    fresh("pip", "install", f"git+{checkout.as_uri()}")
    assert not re.search("jupyter|sphinx|nbgrader", fresh("pip", "list"), re.I)
    assert "Cauchy" in fresh("python", "-c", EXAMPLE[1])
    fresh(*UV_INSTALL, "nbclient", "ipykernel")
    fresh("jupyter-execute", shutil.copy(ROOT / "book" / "l2_ball.ipynb", tmp_path / "work"))


def test_the_lowest_allowed_versions_pass_the_tests(checkout, fresh):
    requirements = re.search(
        r"dependencies = \[(.*?)\]", (ROOT / "pyproject.toml").read_text(), re.S
    )
    lowest = [f"{name}=={floor}" for name, floor in re.findall(r'"(.+)>=(.+)"', requirements[1])]
    tools = ["pytest", "hypothesis", "pandas<3", "nbval", "z3-solver"]
    tools += ["myst-parser", "beautifulsoup4"]  # for the tests that read the chapters
    fresh(*UV_INSTALL, *lowest, checkout, *tools)
    # Portable notebooks meet any version of scikit-learn, and nbval fails a cell that warns.
    notebooks = [*checkout.glob("book/*.ipynb"), *checkout.glob("course/source/*/*.ipynb")]
    tests = ["radcore", "tests", *(x for x in notebooks if "sklearn" in x.read_text("utf-8"))]
    elsewhere = ("chapters", "course", "packaging", "pdf", "site")
    tests += [f"--ignore=tests/{name}" for name in elsewhere]
    tests += ["--ignore=tests/proof/test_second_checker.py", "-m", "not slow"]
    assert " passed" in fresh("python", "-m", "pytest", "-q", *tests, cwd=checkout)


def test_binders_files_alone_give_every_notebook_its_stored_outputs(checkout, fresh, tmp_path):
    options = ["--no-build", "--no-run", "--user-id", "1000", "--user-name", "jovyan", "."]
    recipe = run(sys.executable, "-m", "repo2docker", *options, cwd=checkout)
    for part in ("python=3.11", "binder/requirements.txt", "binder/postBuild", "binder/start"):
        assert part in recipe
    pins = checkout / "binder" / "requirements.txt"
    fresh(*UV_INSTALL, "-r", pins)
    fresh("pip", "install", "-r", pins)  # Binder uses pip, which has to accept the file too
    fresh(checkout / "binder" / "postBuild", cwd=checkout)
    installed = fresh("pip", "list").replace("_", "-")
    assert "jupyterlab-myst" in installed and not re.search("jupyter-book|nbgrader", installed)
    # nbval stays outside that environment, and starts its kernels there.
    fresh("python", "-m", "ipykernel", "install", "--user", "--name", "binder")
    shutil.rmtree(checkout / "radcore")
    nbval = ["--nbval", "--nbval-kernel-name=binder", "--nbval-sanitize-with=tests/nbval.cfg"]
    shown = fresh(sys.executable, "-m", "pytest", "-o", "addopts=", *nbval, "book", cwd=checkout)
    chapters = {path.name for path in ROOT.glob("book/*.ipynb")}
    assert set(re.findall(r"(?m)^book/(\w+\.ipynb) \.", shown)) == chapters
