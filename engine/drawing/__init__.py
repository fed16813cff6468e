"""Weighted Hasse diagrams as users draw, save and exchange them."""
