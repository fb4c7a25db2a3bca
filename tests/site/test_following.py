"""A reader can follow a proof to its roots: by numbers, links, previews and the map."""

import json
import re
from itertools import cycle, pairwise
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from book._ext.catalogue import EXERCISE, chapters, results
from radcore.proof import trusted_rules
from tests.site.pages import SITE, parsed, typeset

pytestmark = pytest.mark.site
NUMBERED = [chapter for chapter in chapters() if chapter.number]
NAMES = {result.label: result.name for result in results()}


def built(chapter):
    return parsed(SITE / f"{chapter.docname}.html")


def test_the_site_counts_as_the_notebooks_do():
    for result in results():
        caption = built(result.chapter).find(id=result.label).select_one(".caption-number")
        assert caption.get_text().strip() == result.name
    for chapter in NUMBERED:
        written = [re.search(r":number: (.*)", x[3])[1] for x in EXERCISE.finditer(chapter.prose)]
        shown = built(chapter).select(".exercise .caption-number")
        assert [caption.get_text().split()[1] for caption in shown] == written


def test_every_reason_is_a_link_with_a_statement_to_show_and_no_code():
    script = (SITE / "_static" / "previews-data.js").read_text(encoding="utf-8")
    previews = json.loads(script.split(" = ", 1)[1].rstrip(";\n"))
    for chapter in NUMBERED:
        reasons = built(chapter).select(".derivation-reason")
        assert reasons or "checked-" not in chapter.prose
        for reason in reasons:
            assert reason.a, (chapter.title, reason.get_text())
            url = urlsplit(reason.a["href"])
            shown = previews[f"book/{url.path or chapter.path.stem + '.html'}#{url.fragment}"]
            assert 'class="math' in shown or "theorem" in shown, reason.get_text()
            assert "<code" not in shown, reason.get_text()


def test_a_citation_lands_on_its_entry():
    links = [a for x in NUMBERED for a in built(x).select("article a[href^='references.html']")]
    assert len(links) > 50
    for link in (link for link in links if re.search(r"\d{4}", link.get_text())):
        anchor = unquote(urlsplit(link["href"]).fragment)
        entry = parsed(SITE / "book" / "references.html").find(id=anchor).get_text()
        assert re.search(r"\d{4}", link.get_text())[0] in entry, link


def test_a_link_that_names_a_result_lands_on_it():
    titles = {result.title.lower().removeprefix("the ") for result in results()}
    whole = {chapter.title.lower().removeprefix("the ") for chapter in chapters()}
    for chapter in chapters():
        for words, address in re.findall(r"\[([^]]+)\]\((\w+\.ipynb[^)]*)\)", chapter.prose):
            name = " ".join(words.lower().strip("*").split()).removeprefix("the ")
            assert "#" in address or name not in titles - whole, (chapter.title, words)


def test_pointing_at_a_reason_shows_it_and_a_click_goes_there(visit):
    page = typeset(visit("book/loss_class.html"))
    reason = page.locator("#proof-ramp_risk_bound a.reason[href$='#massart-contraction']")
    reason.hover()
    expect(page.locator(".preview")).to_contain_text(NAMES["massart-contraction"])
    expect(page.locator(".preview mjx-container").first).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".preview")).to_be_hidden()
    reason.click()
    page.wait_for_url("**/massart.html#massart-contraction")
    expect(typeset(page).locator("#massart-contraction")).to_be_in_viewport()


def test_a_tap_on_a_reason_shows_it_without_leaving(visit):
    page = typeset(visit("book/l2_ball.html", 360, has_touch=True))
    page.locator("#proof-l2_ball a.reason[href$='#statement-constraint']").tap()
    preview = page.locator(".preview")
    expect(preview).to_contain_text("constraint")
    expect(preview.locator("mjx-container").first).to_be_visible()
    box = preview.bounding_box()
    assert page.url.endswith("l2_ball.html") and box["x"] >= 0 and box["x"] + box["width"] <= 360
    preview.get_by_text("Go there").tap()
    page.wait_for_url("**/checking.html#statement-constraint")


def test_a_lemma_that_has_no_box_opens_under_its_proof(visit):
    page = typeset(visit("book/inequalities.html"))
    reason = page.locator("a.reason[href*='-lemma-']").first
    reason.hover()
    expect(page.locator(".preview mjx-container").first).to_be_visible()
    reason.click()
    expect(page.locator(":target mjx-container").first).to_be_visible()


def test_the_manual_keeps_its_anchors_and_leads_to_the_statements():
    appendix = parsed(SITE / "book" / "checking.html")
    for rule in trusted_rules():
        entry = appendix.find(id=f"rule-{rule.name}").find_parent("li")
        assert entry.code and entry.a["href"] == f"#statement-{rule.name}"
        statement = appendix.find(id=f"statement-{rule.name}").find_parent("li")
        assert statement.select(".math") and "$" not in statement.get_text()
        assert not rule.result or statement.a["href"].endswith(f".html#{rule.result}")


def test_the_map_lights_up_the_roots_of_a_result(visit):
    page = typeset(visit("book/ledger.html"))
    page.locator(".radcore-map a[href$='#generalization-the-uniform-bounds']").hover()
    lit = page.locator(".radcore-map a.traced")
    expect(lit.and_(page.locator("[href$='-hoeffdings-lemma']"))).to_have_count(1)
    expect(lit.and_(page.locator("[href$='#massart-contraction']"))).to_have_count(0)
    expect(page.locator(".preview mjx-container").first).to_be_visible()
    page.mouse.move(1275, 400)
    expect(page.locator(".radcore-map.tracing")).to_have_count(0)

    page.locator(".skip-map").focus()
    page.keyboard.press("Tab")
    expect(page.locator(".radcore-map.tracing a:focus")).to_have_count(1)
    page.keyboard.press("Shift+Tab")
    expect(page.locator(".radcore-map.tracing")).to_have_count(0)
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    tile, focused = page.locator(".radcore-map a").last, page.locator(":focus")
    expect(focused).to_be_in_viewport()
    assert focused.bounding_box()["y"] > tile.bounding_box()["y"]


@pytest.mark.parametrize("width", [1280, 390])
def test_a_preview_covers_neither_line_of_its_step(visit, width):
    page = typeset(visit("book/l2_ball.html", width))
    rows, preview = page.locator("#proof-l2_ball .derivation-row").all(), page.locator(".preview")
    for (before, row), place in zip(pairwise(rows), cycle(["center", "end"])):
        row.evaluate("(row, block) => row.scrollIntoView({ block, behavior: 'instant' })", place)
        row.locator("a.reason").focus()
        expect(preview.locator("mjx-container").first).to_be_visible()
        box, first, last = (x.bounding_box() for x in (preview, before, row))
        bottom = box["y"] + box["height"]
        assert bottom <= first["y"] or box["y"] >= last["y"] + last["height"]
        assert box["y"] >= 0 and bottom <= 800


def test_a_long_preview_scrolls_by_keyboard_and_lies_on_top(visit):
    page = typeset(visit("book/l2_ball.html", 390))  # a change of width would move the link later
    page.set_viewport_size({"width": 390, "height": 300})
    link, preview = (
        page.locator("p > a[href$='-jensens-inequality']").first,
        page.locator(".preview"),
    )
    link.evaluate("link => link.scrollIntoView({ block: 'center', behavior: 'instant' })")
    link.focus()
    expect(preview.locator("mjx-container").first).to_be_attached()
    before = page.evaluate("scrollY")
    page.keyboard.press("ArrowDown")
    assert preview.evaluate("box => box.scrollTop") > 0 and page.evaluate("scrollY") == before
    layer = "node => Number(getComputedStyle(node).zIndex)"
    assert preview.evaluate(layer) > page.locator("#pst-back-to-top").evaluate(layer)
