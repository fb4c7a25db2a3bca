import shutil
import subprocess
from math import ceil

import pytest
from playwright.sync_api import expect

from book._ext.slides import labels
from book._ext.slides.decks import write_deck
from book._ext.slides.lectures import LECTURES, Lecture
from tests.site.pages import SITE, parsed

pytestmark = pytest.mark.site
PROBLEMS = """() => [...document.querySelectorAll(".sheet")].flatMap((sheet, k) => {
  Reveal.slide(k);
  const any = (selector, isBad = () => true) => [...sheet.querySelectorAll(selector)].some(isBad);
  const problems = {
    "too full": any("[data-shrunk]"),
    "small type": any(":not(mjx-container *, input)",
      (x) => parseFloat(getComputedStyle(x).fontSize) < 24),
    "not typeset": any("mjx-merror") || /\\\\[([]|\\$/.test(sheet.textContent),
    "broken image": any("img", (x) => !x.naturalWidth || !x.alt),
    "long title": k > 0 && sheet.querySelector("h2").offsetHeight > 60,
    "notes not typeset": sheet.parentElement.querySelector("aside mjx-merror"),
  };
  return Object.keys(problems).filter((x) => problems[x]).map((x) => `slide ${k + 1}: ${x}`);
})"""


def ready(page):
    page.wait_for_function("window.Reveal?.isReady()", timeout=120_000)
    return page


@pytest.fixture
def offline(browser, tmp_path):
    """Open a deck from a copy of the folder, as on a memory stick."""
    folder = shutil.copytree(SITE / "slides", tmp_path / "stick")
    context = browser.new_context(viewport={"width": 1280, "height": 720}, offline=True)
    page = context.new_page()

    def open_deck(file, suffix=""):
        page.goto((folder / file).as_uri() + suffix)
        return page

    yield open_deck
    context.close()


@pytest.fixture
def own(offline, tmp_path):
    def open_lecture(text, suffix):
        lecture = Lecture(LECTURES / "own.md", f"# Ours\n\n{text}")
        write_deck(tmp_path / "stick", "own", lecture.slides(labels.stored))
        return offline("own.html", suffix)

    return open_lecture


def printed(page, path, **options):
    page.pdf(path=path, **options)
    return subprocess.check_output(["pdftotext", path, "-"], text=True).split("\f")[:-1]


@pytest.mark.parametrize("number", range(12))
def test_every_slide_fits_in_large_type(visit, number):
    assert ready(visit(f"slides/lecture-{number}.html")).evaluate(PROBLEMS) == []


def test_a_full_slide_is_shrunk_and_the_check_notices(own):
    page = ready(own("## Full\n\n" + "A line.\n\n" * 20 + "The end.\n\n## Wrong\n\n$\\slip$", "#2"))
    expect(page.get_by_text("The end.", exact=True)).to_be_in_viewport(ratio=1)
    assert page.evaluate(PROBLEMS) == ["slide 2: too full", "slide 3: not typeset"]


def test_an_answer_waits_for_a_key_and_is_not_in_the_handout(own):
    text = "## Vote\n\n```{vote}\nAsked\n```\n\n```{answer}\nTold\n```\n\n```{notes}\nSaid\n```"
    page = ready(own(text, "#2"))
    expect(page.locator(".vote")).to_be_visible()
    expect(page.locator(".answer")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".answer")).to_be_visible()
    page.set_viewport_size({"width": 360, "height": 720})
    page.keyboard.press("Home")
    page.get_by_role("link", name="Handout").click()
    expect(page.locator(".handout .vote")).to_be_in_viewport(ratio=0.99)
    assert "Told" not in page.content() and "Said" not in page.content()


def test_a_lecture_is_given_offline_with_the_keys_and_the_notes(offline):
    page = ready(offline("lecture-3.html"))
    slide = page.locator(".slides > section", has_text="Proof: Cauchy–Schwarz")
    page.evaluate(f"location.hash = {slide.locator('footer span').text_content()}")
    for key, lines in [("Shift", 1), ("ArrowRight", 2), (" ", 3), ("ArrowLeft", 2)]:
        page.keyboard.press(key)
        expect(slide.locator(".derivation-row:visible")).to_have_count(lines)
    page.keyboard.press("Escape")
    assert page.evaluate("Reveal.isOverview()")
    page.keyboard.press("Escape")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("Minute", timeout=120_000)
    expect(notes.locator("math").first).to_be_visible()
    current = opened.value.frame_locator("#current-slide iframe").locator("section.present")
    expect(current).to_contain_text("Proof: Cauchy–Schwarz", timeout=120_000)
    expect(slide).to_have_class("present")


@pytest.mark.parametrize(("view", "paper"), [("", "A4"), ("?handout", "Letter")])
def test_printing_gives_three_slides_to_a_page_with_whole_proofs(offline, tmp_path, view, paper):
    page = offline("lecture-3.html", view)
    page.wait_for_selector(".handout, .reveal.ready", timeout=120_000)
    sheets = printed(page, tmp_path / "handout.pdf", format=paper)
    assert len(sheets) == ceil(page.locator(".sheet").count() / 3)
    proof = next(sheet for sheet in sheets if "Proof: Cauchy" in sheet)
    assert all(step in proof for step in ["(0) definition", "(5) cross terms vanish"])
    assert "If late" not in "".join(sheets)


def test_a_deck_prints_one_slide_to_a_page(offline, tmp_path):
    page = offline("lecture-3.html", "?print-pdf")
    page.wait_for_selector(".pdf-page", timeout=120_000)
    sheets = printed(page, tmp_path / "deck.pdf", prefer_css_page_size=True)
    assert len(sheets) == len(parsed(SITE / "slides" / "lecture-3.html").select(".sheet"))
    assert any("(5) cross terms vanish" in sheet and "Proof:" in sheet for sheet in sheets)
