"""Each chapter still runs when a reader changes its numbers.

NAME.toml has a table for each named cell of book/NAME.ipynb. Each of its `edits` gives new values
to knobs at the top of the cell. Its `claims` are checked by claims.py.
"""

import ast
import re
import tomllib
from pathlib import Path

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient

HERE = Path(__file__).parent
BOOK = HERE.parents[1] / "book"
CHAPTERS = sorted(path.stem for path in BOOK.glob("*.ipynb") if path.stem != "checking")
PROOFS_ONLY = r"((display\()?theorems\.\w+\(\)\)?\s*)+"
every_chapter = pytest.mark.parametrize("chapter", CHAPTERS)


def read(chapter):
    notebook = nbformat.read(BOOK / f"{chapter}.ipynb", as_version=4)
    return notebook, tomllib.loads((HERE / f"{chapter}.toml").read_text(encoding="utf-8"))


def knobs(cell):
    """Return the cell's first paragraph, apart from imports."""
    paragraphs = cell.source.split("\n\n")
    return next(text for text in paragraphs if not text.startswith(("import ", "from ")))


def assigned(code):
    names = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def has_figure(cell):
    return any("image/png" in output.get("data", {}) for output in cell.get("outputs", []))


@pytest.fixture(scope="module")
def run():
    """Run notebooks in one kernel, so that they share its imports and no variables."""
    kernel = AsyncKernelManager()

    def run_notebook(notebook):
        client = NotebookClient(notebook, kernel, timeout=300)
        notebook.cells.insert(0, nbformat.v4.new_code_cell("%reset -f"))
        try:
            client.execute(cwd=BOOK)
        finally:
            client.kc.stop_channels()
        del notebook.cells[0]

    yield run_notebook
    run_sync(kernel.shutdown_kernel)(now=True)


@every_chapter
def test_every_figure_has_a_claim_and_every_edit_turns_a_knob(chapter):
    notebook, tables = read(chapter)
    named = {cell.metadata.name: cell for cell in notebook.cells if "name" in cell.metadata}
    assert set(named) == set(tables)
    for cell in filter(has_figure, notebook.cells):
        claims = tables.get(cell.metadata.get("name"), {}).get("claims", "")
        assert "assert " in claims + cell.source, cell.source
    for name, table in tables.items():
        assert table and set(table) <= {"claims", "edits"}
        assert len(table.get("edits", [])) in (0, 2), name
        for edit in table.get("edits", []):
            assert assigned(edit) and assigned(edit) <= assigned(knobs(named[name])), edit


@pytest.mark.chapters
@every_chapter
@pytest.mark.parametrize("which", [0, 1])
def test_a_reader_who_edits_every_experiment_still_gets_every_figure(run, chapter, which):
    notebook, tables = read(chapter)
    # No edit can reach a cell that only prints a proof, and nbval has run it.
    notebook.cells = [x for x in notebook.cells if not re.fullmatch(PROOFS_ONLY, x.source)]
    figures = list(map(has_figure, notebook.cells))
    for cell in notebook.cells:
        if edits := tables.get(cell.metadata.get("name"), {}).get("edits"):
            cell.source = cell.source.replace(knobs(cell), f"{knobs(cell)}\n{edits[which]}", 1)
    run(notebook)
    assert list(map(has_figure, notebook.cells)) == figures
