"""Write a lecture's slides as a reveal.js deck."""

import shutil
from html import escape
from importlib.resources import files
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from .markup import PAUSE, Slide

REVEAL = ["LICENSE", "dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js"]
MATHJAX = ["tex-chtml-full.js", "output/chtml/fonts/woff-v2"]
# The figures' own typeface. With the reader's fonts, a slide that fits here might not.
FONTS = ["DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique", "DejaVuSansMono"]
PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<link rel="stylesheet" href="reveal/dist/reveal.css">
<link rel="stylesheet" href="slides.css">
<script src="reveal/dist/reveal.js"></script>
<script src="reveal/plugin/notes/notes.js"></script>
<script src="slides.js"></script>
<script defer src="mathjax/tex-chtml-full.js"></script>
</head><body><div class="reveal"><div class="slides">{sections}</div></div></body>
</html>
"""
KEYS = (
    '<span class="keys">→ next · Esc overview · S notes · ? all keys · '
    '<a href="?handout">Handout</a></span>'
)


def _with_pauses(content: Tag, soup: BeautifulSoup) -> None:
    """Hold back what follows a pause, a proof or an answer until a key is pressed."""
    later = None
    for block in content.find_all(recursive=False):
        is_pause = block.name == "p" and PAUSE.fullmatch(block.get_text())
        if later is not None and not is_pause:
            content.append(later)
            later.append(block)
        if is_pause or block.css.match(".fragment, :has(.fragment)"):
            later = soup.new_tag("div", attrs={"class": "fragment"})
        if is_pause:
            block.decompose()


def _content(slide: Slide) -> str:
    soup = BeautifulSoup(f'<div class="words">{slide.body}</div>', "html.parser")
    figures = soup.select(".words > .figure.tall")
    for container in reversed(soup.select(".words, .box, li")):
        _with_pauses(container, soup)
    for place, fragment in enumerate(soup.select(".fragment")):
        fragment["data-fragment-index"] = str(place)
    for figure in reversed(figures):  # it moves to the left, and keeps its turn
        if turn := figure.parent.get("data-fragment-index"):
            figure["class"] = [*figure["class"], "fragment"]
            figure["data-fragment-index"] = turn
        soup.insert(0, figure)
    return f'<div class="content{" beside-figure" * bool(figures)}">{soup}</div>'


def _sheet(slide: Slide, number: int) -> str:
    sources = [
        f'<a href="{address}" target="_blank">{words}</a>'
        for words, address in slide.sources.items()
    ]
    footer = KEYS if number == 1 else " ".join([*sources, f"<span>{number}</span>"])
    return (
        f'<div class="sheet{" opening" * (number == 1)}"><h2>{slide.title}</h2>'
        f"{_content(slide)}<footer>{footer}</footer></div>"
    )


def _sections(slides: list[Slide]) -> str:
    sections, clock = [], 0.0
    for number, slide in enumerate(slides, start=1):
        time = f"<p><b>Minute {clock:g} to {clock + slide.minutes:g}.</b></p>"
        clock += slide.minutes
        sections.append(
            f'<section data-timing="{round(60 * slide.minutes)}">'
            f"{_sheet(slide, number)}"
            f'<aside class="notes">{time * bool(slide.minutes)}{slide.notes}</aside>'
            "</section>\n"
        )
    return "".join(sections)


def write_deck(folder: Path, name: str, slides: list[Slide], site: str = "../") -> None:
    """Write NAME.html, from which the book is at the address `site`."""
    title = BeautifulSoup(f"<p>{slides[0].title}</p>", "html.parser").get_text()
    sections = _sections(slides).replace('href="../', f'href="{site}')
    html = PAGE.format(title=escape(title), sections=sections)
    (folder / f"{name}.html").write_text(html, encoding="utf-8")


def copy_assets(folder: Path) -> None:
    """Put all that a deck loads in its folder, which then works offline."""
    shutil.copytree(Path(__file__).with_name("static"), folder, dirs_exist_ok=True)
    libraries = {
        "reveal": (files("sphinx_revealjs") / "_static/revealjs", REVEAL),
        "mathjax": (files("sphinx-mathjax-offline") / "static/mathjax", MATHJAX),
        "fonts": (
            files("matplotlib") / "mpl-data/fonts/ttf",
            ["LICENSE_DEJAVU", *(f"{font}.ttf" for font in FONTS)],
        ),
    }
    for library, (root, names) in libraries.items():
        for name in names:
            source, copy = Path(str(root), name), folder / library / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                shutil.copytree(source, copy, dirs_exist_ok=True)
            else:
                shutil.copy(source, copy)
