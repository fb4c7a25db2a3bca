"""A figure with a slider that needs no kernel: every frame is drawn in advance."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from PIL import Image

MAX_FRAMES = 40
FRAME_DPI = 110
_ON_INPUT = (
    "const box=this.closest('.radcore-slider'),frames=box.querySelectorAll('img');"
    "frames.forEach((frame,k)=>frame.style.display=k==this.value?'block':'none');"
    "const text=frames[this.value].dataset.value;"
    "box.querySelector('output').textContent=text;this.setAttribute('aria-valuetext',text)"
)


@dataclass(frozen=True, repr=False)
class _Slider:
    frames: tuple[bytes, ...]
    captions: tuple[str, ...]
    label: str
    alt: str
    start: int

    def __repr__(self) -> str:
        return f"<Slider over {self.label}: {len(self.frames)} frames>"

    def _repr_png_(self) -> bytes:
        return self.frames[self.start]

    def _repr_html_(self) -> str:
        images = "".join(
            f'<img src="data:image/png;base64,{b64encode(frame).decode()}" '
            f'alt="{escape(f"{self.alt} ({self.label}: {caption})")}" '
            f'data-value="{escape(caption)}" '
            f'style="max-width:100%;display:{"block" if k == self.start else "none"}">'
            for k, (frame, caption) in enumerate(zip(self.frames, self.captions, strict=True))
        )
        shown = escape(self.captions[self.start])
        return (
            f'<div class="radcore-slider">{images}'
            '<label style="display:flex;flex-wrap:wrap;gap:0 1em;margin:0.5em 0;max-width:40em">'
            f'<span style="min-width:11em">{escape(self.label)}: <output>{shown}</output></span>'
            f'<input type="range" min="0" max="{len(self.frames) - 1}" value="{self.start}" '
            f'aria-label="{escape(self.label)}" aria-valuetext="{shown}" autocomplete="off" '
            f'style="flex:1 1 12em" oninput="{_ON_INPUT}" onkeydown="event.stopPropagation()">'
            "</label></div>"
        )


def _as_png(figure: Figure) -> bytes:
    drawn, small = BytesIO(), BytesIO()
    figure.savefig(drawn, format="png", dpi=FRAME_DPI)
    plt.close(figure)
    Image.open(drawn).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(small, "png")
    return small.getvalue()


def slider(
    draw: Callable[[Any], Figure], values: Iterable[Any], *, label: str, alt: str, start: int = 0
) -> object:
    """Return a figure with a slider, to be shown as the last value of a notebook cell.

    Parameters
    ----------
    draw : callable
        ``draw(value)`` returns one frame. Fix the axes' limits, so that only the data moves.
    values : iterable
        The slider's positions, at most 40.
    label : str
        The name of the quantity that the slider changes.
    alt : str
        What the figure shows, for readers who cannot see it.
    start : int
        The position that is shown first, and in print.
    """
    positions = list(values)
    if not 0 <= start < len(positions) <= MAX_FRAMES:
        raise ValueError(f"values needs 1 to {MAX_FRAMES} entries, and start must index one")
    frames = tuple(_as_png(draw(value)) for value in positions)
    captions = tuple(f"{x:.3g}" if isinstance(x, float) else str(x) for x in positions)
    return _Slider(frames, captions, label, alt, start)
