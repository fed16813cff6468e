"""A result becomes a figure, a component's data or words. Nothing here uses Streamlit.

`show` is imported when it is first used, so that a page loads only the views that it needs.
"""

from typing import TYPE_CHECKING

__all__ = ["show"]

if TYPE_CHECKING:
    from .notebook import show
else:

    def __getattr__(name: str) -> object:
        if name != "show":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .notebook import show

        return show

    def __dir__() -> list[str]:
        return __all__
