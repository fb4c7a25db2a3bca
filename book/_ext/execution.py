"""Execute the chapters side by side, while Sphinx reads them one at a time.

Nothing is kept between builds, so no output can be stale. Only previews show stored
outputs: `make lecture`, and `make page` for every page but its own.
"""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError

MOST_KERNELS = 8  # each may take half a gigabyte
# The kernels fill the cores, so more BLAS threads would only compete with them.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# Sphinx and the checker keep nearly all that they make, so searching it for garbage,
# often and again at exit, only costs time.
COLLECT_LESS = (
    "import atexit, gc; gc.set_threshold(500_000, 50); atexit.register(gc.freeze)"
)
KERNEL_OPTION = f"--IPKernelApp.exec_lines=exec({COLLECT_LESS!r}, dict())"
_running: dict[str, Future[nbformat.NotebookNode]] = {}


class ChapterFailed(SphinxError):
    category = "A chapter failed"


def previewed_page(app: Sphinx) -> str | None:
    # Stored outputs can be stale, so a stray BOOK_PAGE must not reach the real build.
    is_preview = Path(app.outdir).is_relative_to(Path(app.srcdir, "_build", "page"))
    return os.environ.get("BOOK_PAGE") if is_preview else None


def always_read_the_page(app: Sphinx, *changes: Any) -> list[str]:
    """Sphinx cannot see that a change to radcore has outdated the page."""
    return [page] if (page := previewed_page(app)) else []


def executed(path: Path, timeout: int, allow_errors: bool) -> nbformat.NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    is_python = notebook.metadata.get("kernelspec", {}).get("name") == "python3"
    client = NotebookClient(
        notebook,
        timeout=timeout,
        allow_errors=allow_errors,
        record_timing=False,
        extra_arguments=[KERNEL_OPTION] if is_python else [],
        resources={"metadata": {"path": path.parent}},
    )
    try:
        return client.execute(env=os.environ | ONE_THREAD)
    except CellExecutionError as error:
        raise ChapterFailed(f"{path}: {error}") from None


def start_chapters(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    config = app.config
    if config.nb_execution_mode != "force" or previewed_page(app):
        return
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS))
    for docname in docnames:
        path = Path(env.doc2path(docname))
        if path.suffix == ".ipynb" and not _has_own_settings(path, config):
            settings = config.nb_execution_timeout, config.nb_execution_allow_errors
            _running[docname] = pool.submit(executed, path, *settings)
    pool.shutdown(wait=False)


def _has_own_settings(path: Path, config: Any) -> bool:
    """Such a notebook is left to MyST-NB, which knows what the settings mean."""
    metadata = nbformat.read(path, as_version=4).metadata
    excluded = any(map(path.match, config.nb_execution_excludepatterns))
    return excluded or "mystnb" in metadata or "execution" in metadata


def supply_outputs(app: Sphinx, docname: str, source: list[str]) -> None:
    is_notebook = Path(app.env.doc2path(docname)).suffix == ".ipynb"
    if docname in _running:
        notebook = _running.pop(docname).result()
    elif is_notebook and previewed_page(app) not in (None, docname):
        notebook = nbformat.reads(source[0], as_version=4)
    else:
        return
    notebook.metadata.setdefault("mystnb", {})["execution_mode"] = "off"
    source[0] = nbformat.writes(notebook)


def cancel_the_rest(app: Sphinx, error: Exception | None) -> None:
    while _running:
        _running.popitem()[1].cancel()


def setup(app: Sphinx) -> dict[str, Any]:
    exec(COLLECT_LESS, {})
    app.connect("env-get-outdated", always_read_the_page)
    app.connect("env-before-read-docs", start_chapters)
    # Early, before anything else edits the source.
    app.connect("source-read", supply_outputs, priority=100)
    app.connect("build-finished", cancel_the_rest)
    return {"parallel_read_safe": True}
