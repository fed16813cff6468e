"""Guided paths through the real pages."""
