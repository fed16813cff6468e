"""The choices of how a matrix is modelled: the model, the offsets, and whether it is a network."""

from dataclasses import dataclass

from engine.inference.cells import Cells, OffsetChoice
from engine.inference.listed import Form
from engine.inference.models import MODEL_TITLES

from .. import controls, settings
from ..data.sources import chosen_name
from ..work import in_turn
from .examples import FOR_TILINGS
from .reading import LIKELIHOOD_KEY, LoadedMatrix

MODEL_KEY, VIEW_KEY = "blocks.model", "blocks.view"
OFFSETS_KEY, NETWORK_KEY = "blocks.offsets", "blocks.network"
LARGE_MATRIX = 1_000_000  # cells, from which a slow model chosen for a small matrix is not kept

FROM_DATA = {"auto": "as the data suggest"}
OFFSETS: dict[str, tuple[str, OffsetChoice]] = {
    "auto": (FROM_DATA["auto"], None),
    "none": ("none", False),
    "both": ("for rows and columns", True),
    "rows": ("for rows", "rows"),
    "columns": ("for columns", "columns"),
}
NETWORK = FROM_DATA | {"yes": "the same things: one network", "no": "different things"}


@dataclass(frozen=True)
class Modelling:
    """The arguments of `fit_blocks` that say how cells are modelled, and the cells they give."""

    likelihood: str | None
    offsets: OffsetChoice
    network: bool | None
    cells: Cells

    @property
    def arguments(self) -> dict[str, object]:
        """Those that were not left to the data."""
        chosen = {"likelihood": self.likelihood, "offsets": self.offsets, "network": self.network}
        return {name: value for name, value in chosen.items() if value is not None}


def choose_model(loaded: LoadedMatrix) -> str:
    """Show the choice of model. Each kind of matrix keeps its own."""
    if loaded.cells.one_partition:
        kind = "network"
    elif chosen_name("blocks") in FOR_TILINGS:
        kind = "for tilings"
    else:
        kind = "large" if loaded.matrix.size >= LARGE_MATRIX else "array"
    _keep_for(kind)
    default = "tiling" if kind == "for tilings" else "irm"
    return controls.choice("Model", MODEL_TITLES, MODEL_KEY, default, quiet=True)


def opening_view(loaded: LoadedMatrix, cells: Cells) -> str:
    """Return the view that a fit opens on. A simulated matrix's members have no names to read."""
    if cells.one_partition:
        return "graph"
    return "members" if loaded.dataset.truth is None else "chains"


def preset_model(name: str) -> None:
    """Choose the model for a small array that another page hands over."""
    _keep_for("array")
    settings.put(MODEL_KEY, name)


def _keep_for(kind: str) -> None:
    settings.keep_for_each("blocks.kind", kind, MODEL_KEY, VIEW_KEY)


def choose_modelling(loaded: LoadedMatrix) -> tuple[OffsetChoice, bool | None]:
    """Show the menus for offsets and, of a square matrix, for whether it is one network."""
    settings.keep_for_each("blocks.modelling", chosen_name("blocks"), OFFSETS_KEY, NETWORK_KEY)
    offsets = controls.choice(
        "Offsets",
        {name: words for name, (words, _) in OFFSETS.items()},
        OFFSETS_KEY,
        style="menu",
        help="With offsets, each row and column has a level of its own, so that groups are not"
        " merely the busy and the quiet ones.",
    )
    network = "auto"
    if loaded.matrix.shape[0] == loaded.matrix.shape[1]:
        network = controls.choice("Rows and columns are", NETWORK, NETWORK_KEY, style="menu")
    return OFFSETS[offsets][1], None if network == "auto" else network == "yes"


def modelling_of(loaded: LoadedMatrix, offsets: OffsetChoice, network: bool | None) -> Modelling:
    """Code the matrix as chosen. Raises `InputError` if the choices do not suit it."""
    kind = settings.get(LIKELIHOOD_KEY)
    likelihood = None if kind == "auto" else kind
    cells = loaded.cells
    if offsets is not None or network is not None:
        cells = in_turn(
            "blocks.cells.chosen",
            (loaded.cells, offsets, network),
            lambda: Cells.of(loaded.matrix, likelihood, offsets, network),
            "Preparing the cells",
            heavy=loaded.matrix.size >= LARGE_MATRIX,
        )
    return Modelling(likelihood, offsets, network, cells)


def two_sided_notice(cells: Cells, model: str) -> str:
    """Return a sentence for a network under a model of two-sided arrays, and otherwise none."""
    if cells.form is Form.TWO_SIDED or cells.one_partition:
        return ""
    return (
        f"The {MODEL_TITLES[model]} model is one of two-sided arrays, whose rows and columns are"
        " different things. It groups this network's nodes twice. The IRM groups them once."
    )
