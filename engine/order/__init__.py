"""Finite posets: ζ, μ, covers, containment of patterns, and layout."""
