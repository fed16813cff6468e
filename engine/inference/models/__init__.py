"""The block models that can be fitted."""

MODEL_TITLES = {"irm": "IRM", "mondrian": "Mondrian", "tiling": "Tiling"}
