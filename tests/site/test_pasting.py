"""`proof.latex()` compiles in an ordinary article."""

import subprocess

import pytest

from radcore import theorems
from tests.hidden import letters

pytestmark = pytest.mark.site


def test_every_derivation_pastes_into_an_article_with_its_reasons(tmp_path):
    proofs = [getattr(theorems, name)() for name in theorems.__all__]
    body = "\n\n".join(proof.latex() for proof in [*proofs, theorems.l2_ball()[:3]])
    opening = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "exam.tex").write_text(f"{opening}\n{body}\n\\end{{document}}", encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "exam"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert log.returncode == 0, log.stdout[-2000:]
    text = subprocess.check_output(["pdftotext", "-raw", tmp_path / "exam.pdf", "-"], text=True)
    for step in theorems.l2_ball().steps:
        assert letters(step.reason) in letters(text)
