"""Interactions among all items, from one conditional regression for each variable."""
