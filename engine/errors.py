"""The one error that users are meant to see."""

from numbers import Integral


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy.

    Example:
        >>> from posetile.engine import InputError, Poset
        >>> try:
        ...     Poset.from_covers([])
        ... except InputError as error:
        ...     print(error)
        The poset is empty. Give at least one element.
    """


class TooLargeError(InputError):
    """Input past a stated limit."""


def require_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    """Raise `InputError` unless a value is one of the choices."""
    if value not in choices:
        allowed = ", ".join(repr(choice) for choice in choices if choice is not None)
        raise InputError(f"{name} is {value!r}. Use one of {allowed}.")


def require_whole(name: str, value: object, low: int = 1, high: int | None = None) -> None:
    """Raise `InputError` unless a value is a whole number in range."""
    if not isinstance(value, Integral) or int(value) < low or (high and int(value) > high):
        span = f" from {low} to {high:,}" if high else f", {low} or more"
        raise InputError(f"{name} is {value!r}. Give a whole number{span}.")
