"""The choice of a model of arrays, for the experiments on the Pitfalls page."""

import streamlit as st

from engine.partitions import pitfalls
from engine.partitions.pitfalls import ArrayModel

from .. import controls, links, settings
from . import parameters

MODEL = "pitfalls.model"
MODELS = {
    "restaurant": "Restaurant, seating rows",
    "process": "Tiling process",
    "cut-off": "Tiling model, cut off",
    "tiling": "Tiling model (R1)",
    "irm": "Infinite relational model",
    "mondrian": "Mondrian process",
}
SWAP, DELETE = (
    {"rows": " ".join(str(i + 1) for i in kept)} for kept in (pitfalls.SWAP, pitfalls.DELETE)
)

# Nothing about these models is a visitor's own, so all share the results.
shared = st.cache_data(max_entries=64, show_spinner=False)


def choose_model() -> tuple[ArrayModel, int]:
    """Show the menu of models and their parameters, and return the model and the seed.

    The page opens on the restaurant. A link with settings but no model means the tiling process.
    """
    if settings.get(MODEL) is None and not links.sets_page_up():
        settings.put(MODEL, "restaurant")
    name = controls.choice("Model", MODELS, MODEL, "process", "menu", width=230)
    links.give("model", name)
    with controls.panel("Parameters", "tune"):
        model = ArrayModel(
            name,
            parameters.beta("pitfalls", most=10),
            parameters.p("pitfalls"),
            parameters.budget("pitfalls"),
        )
        return model, parameters.seed("pitfalls")
