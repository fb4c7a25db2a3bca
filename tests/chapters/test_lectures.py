"""The written lectures, and what an instructor who edits one can expect."""

import re
from functools import cache
from itertools import accumulate
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from book._ext.boxes import box_of
from book._ext.catalogue import ROOT
from book._ext.slides import labels, passages
from book._ext.slides.decks import write_deck
from book._ext.slides.errors import LectureError
from book._ext.slides.lectures import LECTURES, Lecture
from book._ext.slides.parser import PARSER
from radcore import theorems

pytestmark = pytest.mark.proofs
GUIDE = (ROOT / "book" / "instructors.md").read_text(encoding="utf-8")
PLANS = GUIDE.split("## If you have")[0].split("\n### ")[1:]
every_lecture = pytest.mark.parametrize("number", range(12))


@cache
def lecture(number):
    return Lecture.read(LECTURES / f"lecture-{number}.md")


@cache
def slides_of(number):
    return lecture(number).slides(labels.stored)


def written(folder, slides):
    write_deck(folder, "deck", slides)
    return BeautifulSoup((folder / "deck.html").read_text(encoding="utf-8"), "html.parser")


def own(text, folder=LECTURES):
    return Lecture(folder / "own.md", f"# Ours\n\n## One\n\n{text}\n").slides(labels.stored)


def block(opening, *lines):
    return "\n".join([f"```{opening}", *lines, "```"])


@every_lecture
def test_a_lecture_keeps_to_its_plan(number):
    slides, plan = slides_of(number), PLANS[number]
    planned = list(accumulate(map(int, re.findall(r"^\| (\d+) \|", plan, re.M))))
    ends = list(accumulate(slide.minutes for slide in slides))
    assert 22 <= len(slides) <= 28 and ends[-1] == 75 and set(planned) <= set(ends)
    assert lecture(number).text.startswith(f"# {plan.splitlines()[0]}\n")
    assert all(slide.title and slide.minutes and slide.notes for slide in slides)
    assert sum("If late" in slide.notes for slide in slides) >= 3
    assert any('class="box vote"' in slide.body for slide in slides)
    linked = re.findall(r"#(ex-[\w-]+)", slides[-1].body)
    exercises = re.findall(r'"([^"]+)"', " ".join(plan.partition("**Set:**")[2].split()))
    assert {labels.boxes()[label].title for label in linked} == set(exercises)


@every_lecture
def test_a_derivation_that_a_lecture_begins_is_shown_to_its_end(number):
    blocks = filter(None, map(box_of, PARSER.parse(lecture(number).text)))
    shown = {}
    for found in (x for x in blocks if x.kind == "book" and x.title in theorems.__all__):
        first, _, last = found.options.get("steps", "0-99").partition("-")
        shown.setdefault(found.title, set()).update(range(int(first), int(last or first) + 1))
    assert shown
    for name, steps in shown.items():
        assert steps >= set(range(len(getattr(theorems, name)().steps))), name


def test_the_guides_example_makes_the_slides_that_it_says(tmp_path):
    example = re.search(r"````markdown\n(# Week 4.*?)````", GUIDE, re.S)[1]
    Image.new("RGB", (40, 30)).save(tmp_path / "walk.png")
    example = example.replace("(walk.png)", f"(<{(tmp_path / 'walk.png').as_posix()}>)")
    deck = written(tmp_path, Lecture(LECTURES / "week-4.md", example).slides(labels.stored))
    opening, theorem, picture, unchecked, checked = deck.select(".slides > section")
    assert opening.a["href"] == "../book/l2_ball.html"
    assert theorem.select_one(".box a")["href"].endswith("#l2-ball-the-l2-ball-given-the-sample")
    assert theorem.select_one(".fragment").get_text().startswith("For unit vectors")
    assert "Minute 0 to 3" in theorem.aside.get_text()
    assert picture.img["src"].startswith("data:image/png")
    assert [len(x.select(".derivation-row.fragment")) for x in (unchecked, checked)] == [2, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (block("{book} l2-ball-the-secnd-moment"), "Did you mean l2-ball-the-second-moment"),
        (block("{book} l2_ball/no-such-cell"), "nothing with the label"),
        (block("{book} l2_ball/heavy-tails"), "nothing with the label"),  # a solution
        (block("{book} l2_ball/rates"), "no output"),
        (block("{book} l2_ball/powers", ":show: figure"), "only code, text, table"),
        (block("{book} l2_ball", ":steps: 4-6"), "within 0-5"),
        (block("{book} l2_ball", ":step: 4"), "no option :step:"),
        (block("{book} l2_ball", "My own words."), "outside it"),
        (block("{book} l2_ball", ":paragraphs: 1"), "only a box"),
        (block("{book} l2_ball/powers", ":steps: 1"), "only a derivation"),
        (block("{book} massart-contraction", ":steps: 1"), "only option"),
        (block("{theorem} l2_ball"), "no block {theorem}"),
        (block("{solution} ex-l2-ball-1"), "no block {solution}"),
        (block("{notes} Say hello"), "write the time"),
        (block("{vote} Which?"), "start a new line"),
        (block("{steps}", "a = b"), "a step is a"),
        (block("{derivation}", "x = 1"), "whose value is a Derivation"),
        (
            block("{derivation}", "from radcore.proof import Derivation as D", "D(2).at_most(1)"),
            "is refused",
        ),
        ("```{notes} 1 min\nLeft open.\n\n## Two\n\n" + block("{book} l2_ball"), "close this"),
        ("```{notes} 1 min\nLeft open.", "close this"),
        ("```python\nx = 1\n\n## Two", "close this block"),
        ("<!--\n\n## Two", "close this comment"),
        ("::: notes\nPrivate\n:::", "in braces"),
        ("| a |\n|---|\n| $\\|x\\|_2$ |", "Vert"),
        ("![A plot](a plot.png)", "write an image"),
        (block("{derivation}"), "whose value is a Derivation"),
        (block("{book} products-and-squares"), "nothing with the label"),  # the guide quotes it
        ("![A plot](absent.png)", "no image 'absent.png'"),
        ("[a lemma](../l2_ball.ipynb#no-such-lemma)", "no box or heading"),
        ("[a chapter](l2_ball.ipynb)", "leads to no page"),
    ],
)
def test_a_mistake_stops_the_build_and_names_its_place(text, cause):
    with pytest.raises(LectureError, match=rf"(?s)own.md, line \d+: .*{re.escape(cause)}"):
        own(text)


def test_a_slide_can_be_commented_out_or_begun_by_a_rule():
    slides = own(f"<!--\n## Dropped\n\n{block('{book} absent')}\n-->\n\n---\n\nUntitled\n\n## Last")
    assert [slide.title for slide in slides] == ["Ours", "One", "", "Last"]


def test_a_formula_reaches_mathjax_as_it_was_written():
    tex = "a_1 + a_2 + a_3 + a_4 % why\n\\over b_1 + b_2 + b_3 + b_4"
    _, slide, following = own(f"$$\n{tex}\n$$.\n\n## Two\n\n$$c$$")
    assert tex in slide.body and following.title == "Two"


@pytest.mark.parametrize(
    "text",
    [
        "Early\n. . .\nLate",
        "- Early\n  . . .\n  Late",
        block("{prf:lemma}", "Early", ". . .", "Late"),
        block("{answer}", "Early") + "\n\nLate",
        "````{prf:proof}\n" + block("{steps}", "$a$", "$= b$ Early") + "\n\nLate\n````",
        "Early\n\n. . .\n\n" + block("{book} dimension/gaps-and-bounds", ":show: figure"),
    ],
)
def test_what_comes_later_in_the_file_waits_for_a_key(tmp_path, text):
    slide = written(tmp_path, own(text)).select(".content")[1]

    def turn(part):
        fragment = part.css.closest(".fragment")
        return int(fragment["data-fragment-index"]) if fragment else -1

    early, late = (slide.find(string=re.compile(words)) for words in ("Early", "Late"))
    assert turn(early.parent) < turn(late.parent if late else slide.img)
    assert ". . ." not in slide.get_text()


@pytest.mark.parametrize(
    ("options", "is_shown"),
    [("", True), (":heading: no", False), (":steps: 4", False), (":steps: 4\n:heading: yes", True)],
)
def test_a_proofs_conditions_come_with_its_first_step_or_on_request(options, is_shown):
    assert ("derivation-given" in own(block("{book} l2_ball", options))[1].body) == is_shown


def test_a_file_saved_on_windows_gives_the_same_slides(tmp_path):
    text = f"# ℓ2\n\n## One\n\n{block('{book} l2_ball', ':steps: 1-2')}\n"
    path = tmp_path / "own.md"
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert Lecture.read(path).slides(labels.stored) == Lecture(path, text).slides(labels.stored)
    path.write_text(text, encoding="utf-16")
    with pytest.raises(LectureError, match="UTF-8"):
        Lecture.read(path)


def test_part_of_a_proof_starts_from_what_is_known_and_words_wait_for_its_end(tmp_path):
    deck = written(tmp_path, own(block("{book} l2_ball", ":steps: 5") + "\n\nDone."))
    assert [x.get_text()[:6] for x in deck.select(".derivation-reason")] == ["so far", "(5) cr"]
    assert [x.get_text()[-5:] for x in deck.select(".fragment")] == ["anish", "Done."]


@pytest.mark.parametrize(("step", "relation"), [(1, "="), (2, r"\le"), (4, r"\le")])
def test_what_is_known_is_an_equality_only_if_every_step_so_far_was(tmp_path, step, relation):
    # Steps 0 and 3 of this proof are equalities, and steps 1 and 2 are not.
    deck = written(tmp_path, own(block("{book} l1_ball_expected", f":steps: {step}")))
    assert rf"\;{relation}\;" in deck.select(".derivation-row")[1].get_text()


def test_a_figure_is_scaled_so_that_twelve_points_are_twenty_four_pixels():
    (image,) = BeautifulSoup(own(block("{book} l1_ball/the-logarithm"))[1].body, "html.parser")(
        "img"
    )
    # The style's figures are 6.4 inches wide, and a notebook adds a narrow margin.
    assert 6.4 * 144 <= int(image["width"]) <= 6.6 * 144


def test_no_figure_sets_a_label_below_twelve_points():
    code = [page.code for page in labels.pages().values()]
    code += [path.read_text(encoding="utf-8") for path in ROOT.glob("radcore/plots/*.*")]
    sizes = re.findall(r"(?:font\.?|label|title)size[=:] ?([^,)\s]+)", "\n".join(code))
    assert sizes and all(float(size) >= 12 for size in sizes)


def test_a_list_of_passages_still_makes_a_deck():
    lines = ["generalization symmetrisation..", "concentration ..mcdiarmid-s-inequality"]
    listed = [passages.Passage.read(line, Path("book")) for line in lines]
    plan = passages.Plan("Ours", ["A topic"], ["Is the factor 2 needed?"], listed)
    slides = passages.slides_of(plan, labels.stored)
    text = "".join(slide.body for slide in slides)
    assert all(x in text for x in ("A topic", "Theorem 5.1", "(7) ", "<img", "<table", "Markov"))
    assert "Bernstein" not in text and "Hint" not in text and "Exercise 5." in slides[-1].body
    with pytest.raises(LectureError, match="write a lecture"):
        passages.Passage.read("## A slide of my own", Path("book"))
