"""Preview lectures in seconds, from the notebooks' stored outputs, or list a page's labels."""

import argparse
import sys
from pathlib import Path

from book._ext.catalogue import ROOT
from book._ext.slides import labels
from book._ext.slides.decks import copy_assets, write_deck
from book._ext.slides.errors import LectureError
from book._ext.slides.lectures import Lecture, lecture_files

# Stored outputs can be stale, so a preview stays out of the site.
PREVIEW = ROOT / "_build" / "lectures"


def preview(names: list[str]) -> None:
    files = lecture_files()
    copy_assets(PREVIEW)
    for name in [Path(x).name.removesuffix(".md") for x in names] or files:
        if name not in files:
            raise LectureError(f"there is no book/lectures/{name}.md")
        slides = Lecture.read(files[name]).slides(labels.stored)
        write_deck(PREVIEW, name, slides, site="../html/")
        minutes = sum(slide.minutes for slide in slides)
        print(f"{len(slides)} slides, {minutes:g} minutes: open {PREVIEW / name}.html")


def list_labels(name: str) -> None:
    pages = [x for x in labels.pages().values() if x.path.stem == Path(name).stem]
    if not pages:
        raise LectureError("name a page of book/, as in: make labels PAGE=l2_ball")
    for label, words in labels.labels_of(pages[0]).items():
        print(f"{label}\n    {words}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lecture", nargs="*", help="such as lecture-3; all by default")
    parser.add_argument("--labels", metavar="PAGE", help="list this page's labels instead")
    arguments = parser.parse_args()
    try:
        if arguments.labels is None:
            preview(arguments.lecture)
        else:
            list_labels(arguments.labels)
    except LectureError as error:
        sys.exit(str(error))
