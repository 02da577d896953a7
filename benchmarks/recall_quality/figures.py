"""The tables and the learning curves."""

from pathlib import Path

import numpy as np

from .simulation import gain, second_half

OURS = "feedbackbridge"
Results = dict[str, dict[str, dict[str, list[np.ndarray]]]]
"""By data set, case and ranker: a run for each seed."""


def table(results: Results, measure: str) -> str:
    lines = []
    for dataset, cases in results.items():
        for case, rankers in cases.items():
            halves = {name: second_half(runs) if runs else None for name, runs in rankers.items()}
            if not lines:
                lines = [["Data", "Feedback", *halves, "Gain over Mem0 (95%)"], ["---"] * (len(halves) + 3)]
            mean, low, high = (100 * each for each in gain(halves[OURS], halves["Mem0"], measure))
            scores = [
                "-" if each is None else f"{100 * each[measure].mean():.1f}" for each in halves.values()
            ]
            lines.append([dataset, case, *scores, f"**{mean:+.1f}** ({low:+.1f} to {high:+.1f})"])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def plot(results: Results, case: str, path: Path, steps: int = 8) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.8), layout="constrained")
    styles = {OURS: {"color": "#0b6bcb", "linewidth": 2.6}, "Mem0": {"color": "black", "linestyle": "--"}}
    colours = ["black", "#8a8a8a", "#7a5cc9", "#e08a1e", "#2e9e6b", "#b8568f"]
    for axes, (dataset, cases) in zip(
        np.atleast_1d(figure.subplots(1, len(results))), results.items(), strict=True
    ):
        for name, runs in cases[case].items():
            if not runs:
                continue
            answers = np.concatenate(runs)
            step = (answers["progress"] * steps).astype(int)
            hits = 100 * np.bincount(step, answers["hit"]) / np.bincount(step)
            style = styles.get(name) or {"color": colours[list(cases[case]).index(name)], "linewidth": 1.2}
            axes.plot(100 * (np.arange(steps) + 0.5) / steps, hits, label=name, **style)
        axes.set(
            title=f"{dataset}: {case}", xlabel="share of each scope's queries asked, %", ylabel="hit@k, %"
        )
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(path, dpi=110)
