"""Clustering by a Dirichlet process mixture: the result, and Gibbs sampling step by step."""

import pandas as pd
import streamlit as st

from engine import InputError, Mixture, adjusted_rand_index, fit_mixture
from engine.mixture.fit import BETA
from engine.mixture.walk import Walk
from ui import controls, explainer, record, shell, text
from ui.charts import show_chart
from ui.components import mount
from ui.mixture.points import LoadedPoints, change_points, load_points
from ui.partitions import parameters
from ui.player import player
from ui.state import remembered
from ui.work import long_task
from views import markup
from views.explainer import Explainer
from views.explainers.mixture import explain_mixture
from views.mixture import cluster_table, clusters, gibbs_run, posterior_chart

VIEWS = {"clusters": "The clusters", "steps": "Gibbs sampling"}


def page() -> None:
    text.claim(
        "Tables are clusters, and the data decides how many",
        "A Dirichlet process mixture gives each restaurant table a Gaussian cloud of points. The"
        " restaurant is the prior, our belief before the data. The posterior is our belief after.",
    )
    with controls.toolbar("bottom"):
        view = controls.choice("View", VIEWS, "mixture.view", quiet=True)
        points = load_points()
        beta = parameters.beta("mixture", BETA, most=100)
        seed = parameters.seed("mixture")
    if points.frame.empty:
        show_clusters(None, points)
        return
    inputs = (points.identity, beta, seed)
    mixture = long_task(
        "mixture.fit",
        inputs,
        lambda progress: fit_mixture(points.frame, seed, beta=beta, progress=progress),
    )

    def walk() -> Walk:
        return remembered("mixture.walk", inputs, lambda: Walk.of(mixture, seed))

    def explain() -> Explainer:
        try:
            return explain_mixture(mixture, walk())
        except InputError:  # too few points for a step
            return explain_mixture(mixture, None)

    explainer.offer(explain)
    record.facts(
        {"clusters": int(mixture.n_clusters.idxmax()), "probability": mixture.n_clusters.max()}
    )
    record.code(
        [f"points = {points.code}"],
        f"mixture = fit_mixture(points, seed={seed}, beta={beta})",
        "print(mixture.n_clusters, mixture.table, sep='\\n')",
    )
    if view == "steps":
        show_steps(mixture, walk(), points)
    else:
        show_clusters(mixture, points)
    used = (
        f"The fit uses {len(mixture.points.columns)} of the {points.n_columns} columns of numbers. "
    )
    text.say(used * (points.n_columns > 2), points.credit, style="quiet")


def show_clusters(mixture: Mixture | None, points: LoadedPoints) -> None:
    left, right = st.columns([1.45, 1])
    with left:
        data = clusters(mixture, points.plane) | {"editable": points.clicked}
        mount("points", "points", data, change_points)
    with right:
        if mixture is None:
            text.say("There are no points yet. Click in the picture to add some.")
            return
        headline, *notes = mixture.describe()
        text.say(headline, style="formula")
        show_chart(posterior_chart(mixture, 215), "posterior")
        text.show(cluster_table(mixture, points.groups))
        if points.groups is not None:
            notes.insert(0, compare(mixture, points.groups))
        text.say(" ".join(notes), style="quiet")
        controls.download_table("Each row's cluster", "clusters.csv", lambda: mixture.assignments)


def compare(mixture: Mixture, groups: pd.Series) -> str:
    """Record how well the clusters agree with known groups, and say so."""
    known = (mixture.labels >= 0) & groups.notna().to_numpy()
    if not known.any():
        return ""
    agreement = adjusted_rand_index(mixture.labels[known], pd.factorize(groups[known])[0])
    record.facts({"agreement": agreement})
    return (
        f"The fit never saw the column “{groups.name}”. The clusters agree with it to"
        f" {agreement:.2f} by the adjusted Rand index, where 1 is perfect and 0 is chance."
    )


def show_steps(mixture: Mixture, walk: Walk, points: LoadedPoints) -> None:
    run = remembered(
        "mixture.run", (walk, points.plane.axes), lambda: gibbs_run(walk, points.plane, mixture)
    )
    player("mixture", run, len(walk.choices) - 1, walk.hardest_step, 1.5)
    sample = f" This run uses a sample of {len(walk.rows)} points." * (not run["posterior"])
    text.say(
        "Gibbs sampling reseats one point at a time, with probability proportional to ",
        markup.strong("size × likelihood"),
        ". The likelihood says how well the point fits the others at that table. After step"
        f" {walk.single_steps}, each step is a sweep through all the points.{sample}",
    )


shell.enter(page)
