"""An instructor's edition: six chapters, one of their own, another title, and no solutions."""

import json
import re
import subprocess
import zipfile
from urllib.parse import urlsplit

import nbformat
import pytest
import yaml

from book._ext.catalogue import results
from book._ext.solutions import is_solution, text_without_solutions
from radcore.proof import Derivation, rules
from radcore.proof.symbols import B, C
from tests.hidden import letters
from tests.site.editions import copy_of_the_book, make
from tests.site.pages import ROOT, broken_links, parsed

pytestmark = pytest.mark.site
KEPT = ["definition", "generalization", "massart", "l2_ball", "l1_ball", "loss_class"]
OWN = """# Our own week

By {prf:ref}`massart-contraction`, and unlike [kernels](kernels.ipynb):

```{prf:lemma} Constants

A class with one member has no complexity.
```

```{exercise} Two members
:label: ex-two

And with two?
```

```{solution} ex-two
:class: dropdown

Half of the mean distance that the walk along their difference travels, over the sample size.
```
"""
OWN += """
```{slides} cut
l2_ball ..a-random-walk
kernels
proofs
```
"""
LECTURE = "# Ours\n\n## Our lemma\n\n```{book} own-plain\n```\n"
BOX = "```{prf:lemma} %s\n:label: own-%s\n%s\nFor positive numbers, $%sBC \\le B^2 + C^2$.\n```"


def printing(proof):
    forms = {"text/html": proof._repr_html_(), "text/latex": proof._repr_latex_()}
    forms |= {"text/markdown": proof._repr_markdown_(), "text/plain": repr(proof)}
    shown = nbformat.v4.new_output("display_data", forms)
    return nbformat.v4.new_code_cell("ours", outputs=[shown])


def the_guides_example():
    guide = (ROOT / "book" / "instructors.md").read_text("utf-8").partition("## Your own ed")[2]
    box, code = re.search(r"(?s)````markdown\n(.*?)````.*?```python\n(.*?)\n```", guide).groups()
    imports, last_line = code.split("\n\n")
    exec(imports, names := {})
    return [nbformat.v4.new_markdown_cell(box), printing(eval(last_line, names))]


def own_proofs():
    """Return a page with a true box of its own class, a true one of none, and a false one."""
    proof = Derivation(2 * B * C, "Squares").at_most(B**2 + C**2, rules.gap((B - C) ** 2))
    cells = [nbformat.v4.new_markdown_cell("# Our own proofs")]
    for title, options, factor in [
        ("Named", ":class: checked-ours\n", 2),
        ("Plain", "", 2),
        ("False", "", 3),
    ]:
        cells += [nbformat.v4.new_markdown_cell(BOX % (title, title.lower(), options, factor))]
        cells += [printing(proof)]
    cells += the_guides_example()
    kernel = nbformat.read(ROOT / "book" / "l2_ball.ipynb", 4).metadata
    return nbformat.v4.new_notebook(cells=cells, metadata=kernel)


@pytest.fixture(scope="module")
def edition(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edition")
    copy_of_the_book(folder, title="Autumn notes")
    (folder / "book" / "own.md").write_text(OWN)
    nbformat.write(own_proofs(), folder / "book" / "proofs.ipynb")
    (folder / "book" / "lectures" / "ours.md").write_text(LECTURE)
    parts = [
        {"caption": "Weeks 1 & 2", "numbered": True, "chapters": [*KEPT, "own", "proofs"]},
        {"caption": "Appendices", "chapters": ["ledger", "instructors"]},
    ]
    for part in parts:
        part["chapters"] = [{"file": f"book/{name}"} for name in part["chapters"]]
    toc = {"format": "jb-book", "root": "book/index", "parts": parts}
    (folder / "_toc.yml").write_text(yaml.safe_dump(toc))
    make(folder, "site", "SOLUTIONS=no", "BOOK_REPOSITORY=owner/name")
    return folder / "_build" / "html"


def test_no_link_is_broken(edition):
    assert not broken_links(edition)


def test_the_first_page_and_the_ledger_follow_the_contents(edition):
    first = parsed(edition / "book" / "index.html").article.get_text()
    assert "Autumn notes" in first and "Foundations" in first
    assert not re.search("Further afield|Groundwork|Researchers|playground", first)
    ledger = parsed(edition / "book" / "ledger.html").article.get_text()
    theorem = next(x for x in results() if x.label == "l2-ball-the-l2-ball-given-the-sample")
    name = f"Theorem 4.{theorem.number.split('.')[1]}"  # its chapter is now the fourth
    assert "Lemma 7.1: Constants" in ledger and f"{name}: {theorem.title}" in ledger
    assert "Khintchine" not in ledger
    assert name in (edition / "notebooks" / "l2_ball.ipynb").read_text("utf-8")


def test_the_ledger_reads_the_proofs_of_an_instructors_own_page(edition):
    ledger = parsed(edition / "book" / "ledger.html").article.get_text()
    assert "8.1: Named. Proved from axioms" in ledger and "8.2: Plain. Proved from axioms" in ledger
    assert "8.3: False. Argued in prose." in ledger
    assert "8.4: Products and squares. Proved from axioms" in ledger
    assert len(parsed(edition / "book" / "proofs.html").select(".derivation-setting")) == 3


def test_the_lectures_follow_the_contents(edition):
    decks = {path.stem for path in edition.glob("slides/*.html")}
    assert decks == {"cut", "ours", *(f"lecture-{number}" for number in range(1, 5))}
    third = parsed(edition / "slides" / "lecture-3.html").get_text()
    assert "Theorem 4.2 (The ℓ2 ball" in third and "coin tosses" in third  # of a chapter left out
    assert "Lemma 8.2 (Plain)" in parsed(edition / "slides" / "ours.html").get_text()
    cut = parsed(edition / "slides" / "cut.html").get_text()
    assert all(x in cut for x in ("Our own week", "right angle", "Named")) and "Jensen" not in cut


def secret_lines():
    secret, public = [], []

    def collect(text):
        secret.extend(re.findall(r"(?s)```\{solution\}.*?\n\n(.*?)```", text))
        public.append(text_without_solutions(text))

    collect(OWN)
    for name in KEPT:
        for cell in nbformat.read(ROOT / "book" / f"{name}.ipynb", 4).cells:
            if cell.cell_type == "markdown":
                collect(cell.source)
            else:
                printed = [output.get("text", "") for output in cell.outputs]
                (secret if is_solution(cell) else public).extend([cell.source, *printed])
    pieces = map(letters, re.split(r"[\n$]", "\n".join(secret)))
    shown = letters("".join(public))
    return [piece for piece in pieces if len(piece) >= 25 and piece not in shown]


def test_no_solution_is_published_anywhere(edition):
    texts = [parsed(path).get_text() for path in edition.glob("[bs]*/*.html")]
    for path in [*edition.rglob("*.ipynb"), *edition.rglob("*.md"), *edition.rglob("*-data.js")]:
        texts.append(path.read_text("utf-8").replace("\\n", ""))
    with zipfile.ZipFile(edition / "notebooks.zip") as archive:
        names = [name for name in archive.namelist() if name.endswith(".ipynb")]
        assert len(names) == len(KEPT) + 1
        texts += [json.dumps(json.loads(archive.read(name))["cells"]) for name in names]
    pdf = ["pdftotext", "-raw", edition / "rademacher-complexity.pdf", "-"]
    everything = letters("".join(texts) + subprocess.check_output(pdf, text=True))
    secrets = secret_lines()
    assert len(secrets) > 100 and not [line for line in secrets if line in everything]
    assert "travel" not in (edition / "searchindex.js").read_text("utf-8")


def test_a_chapter_opens_in_colab_and_downloads_as_its_portable_copy(edition):
    page = parsed(edition / "book" / "l2_ball.html")
    colab = urlsplit(page.select_one("a[href*='colab.research']")["href"])
    assert colab.path == "/github/owner/name/blob/portable-notebooks/l2_ball.ipynb"
    assert not page.select("a[href*='mybinder']")
    assert page.select_one(".btn-download-source-button")["href"] == "../notebooks/l2_ball.ipynb"
    copy = (edition / "notebooks" / "l2_ball.ipynb").read_text("utf-8")
    assert "https://owner.github.io/name/book/loss_class.html#" in copy
