from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from book._ext.catalogue import ROOT, chapters

SITE = ROOT / "_build" / "html"
PAGES = ["book/index", *(chapter.docname for chapter in chapters())]
PROBLEMS = Path(__file__).with_name("problems.js").read_text(encoding="utf-8").split("\n", 1)[1]


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(path):
    return {element["id"] for element in parsed(path).find_all(id=True)}


def broken_links(site):
    broken = []
    for path in [*site.glob("book/*.html"), *site.glob("slides/*.html")]:
        for url in (urlsplit(link["href"]) for link in parsed(path).find_all("a", href=True)):
            if url.scheme:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            is_there = target.is_file() and target.is_relative_to(site)
            if not is_there or (url.fragment and unquote(url.fragment) not in anchors(target)):
                broken.append((path.name, url.geturl()))
    return broken


def typeset(page):
    page.wait_for_function("window.MathJax?.startup?.promise")
    page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => 0)")
    return page
