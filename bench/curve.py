"""Accuracy against size, as a chart."""

from collections.abc import Callable
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from cross_validation import cross_validate
from runners import AntwoodRunner, Runner, create_cart, create_figs, create_lightgbm

CONDITION_LIMITS = [2, 3, 5, 7, 10, 15, 30]
# Colours that colour-blind readers can tell apart, by Okabe and Ito.
FAMILIES: dict[str, tuple[str, Callable[[int], Runner]]] = {
    "antwood, alternating": (
        "#0072b2",
        lambda limit: AntwoodRunner(f"--max-conditions {limit} --shape alternating"),
    ),
    "antwood, tree": ("#56b4e9", lambda limit: AntwoodRunner(f"--max-conditions {limit}")),
    "FIGS": ("#d55e00", create_figs),
    "scikit-learn CART": ("#e69f00", create_cart),
}


def plot_accuracy_by_size(paths: list[Path], output_path: Path) -> None:
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for (name, (colour, create_runner)), marker in zip(FAMILIES.items(), "os^v", strict=True):
        results = cross_validate(paths, {str(limit): create_runner(limit) for limit in CONDITION_LIMITS})
        means = results.groupby("runner", sort=False)[["conditions", "accuracy"]].mean()
        print(f"\n{name}, by its limit\n{means.round(2).T.to_string()}", flush=True)
        axes.plot(means["conditions"], means["accuracy"], color=colour, marker=marker, label=name)
    lightgbm_means = cross_validate(paths, {"LightGBM": create_lightgbm()}).mean()
    label = f"LightGBM, {lightgbm_means['conditions']:,.0f} splits"
    axes.axhline(lightgbm_means["accuracy"], color="#555555", linestyle="--", label=label)
    axes.set(xlabel="Conditions used", ylabel=f"Mean accuracy on {len(paths)} tables, %")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e8e8e8")
    axes.legend(frameon=False, loc="lower right")
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "antwood"}):
        figure.savefig(output_path, metadata={"Date": None})
