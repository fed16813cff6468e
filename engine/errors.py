"""The one error that users are meant to see."""


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy."""


class TooLargeError(InputError):
    """Input past a stated limit."""


def require_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        allowed = ", ".join(repr(choice) for choice in choices if choice is not None)
        raise InputError(f"{name} is {value!r}. Use one of {allowed}.")
