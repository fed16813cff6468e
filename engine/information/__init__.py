"""Information geometry on a poset: coordinates, mixing, decomposition and tests."""
