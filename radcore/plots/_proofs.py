"""Draw the value of each line of a proof, to show where it loses."""

import textwrap
from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from radcore._checks import as_numbers

if TYPE_CHECKING:
    from radcore.proof import Derivation


def proof_lines(proof: "Derivation", values: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw one bar for each line, and mark what each step adds to the line above.

    Parameters
    ----------
    proof : Derivation
        Supplies the reasons that label the bars.
    values : array
        The result of ``proof.evaluate``.
    ax : matplotlib Axes, optional
        Where to draw; the current axes by default.
    """
    lengths = as_numbers(values, "values")
    if lengths.shape != (len(proof.lines),):
        raise ValueError(f"values needs one number for each of the {len(proof.lines)} lines")
    ax = ax or plt.gca()
    kept = np.minimum(lengths, np.concatenate([lengths[:1], lengths[:-1]]))
    labels = ["first line"]
    for k, step in enumerate(proof.steps):
        label = textwrap.fill(f"({k}) {step.reason}", 30)
        labels.append(label.replace("$", r"\$"))
    rows = np.arange(len(lengths))
    ax.barh(rows, kept, color="C0", height=0.6)
    lost = ax.barh(
        rows, lengths - kept, left=kept, color="C1", height=0.6, label="lost at this step"
    )
    ax.bar_label(lost, [f"{length:.3g}" for length in lengths], padding=3)
    ax.set_yticks(rows, labels)
    ax.set(xlabel="value of the line", xlim=(0, 1.15 * lengths.max() or 1))
    ax.set_ylim(len(rows) - 0.5, -1.3)
    ax.grid(axis="y", visible=False)
    ax.legend(loc="upper right", borderaxespad=0, borderpad=0.1)
    return ax
