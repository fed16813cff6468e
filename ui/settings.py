"""A visitor's settings: the values of controls and selections, each under a key `page.name`."""

from typing import Any

from .state import visitor


def get(key: str, default: Any = None) -> Any:
    """Return a setting's value, or `default` if it has none yet."""
    return visitor().settings.get(key, default)


def put(key: str, value: object) -> None:
    """Change a setting."""
    visitor().settings[key] = value


def forget(*keys: str) -> None:
    """Return some settings to their defaults."""
    values = visitor().settings
    for key in keys:
        values.pop(key, None)


def forget_when_changed(scope: str, subject: object, *keys: str) -> None:
    """Return some settings to their defaults when the `subject` that they refer to is replaced."""
    if visitor().scopes.get(scope, subject) != subject:
        forget(*keys)
    visitor().scopes[scope] = subject


def keep_for_each(scope: str, subject: str, *keys: str) -> None:
    """Give each subject its own values of some settings, which start at their defaults."""
    state = visitor()
    before, values = state.scopes.get(scope, subject), state.settings
    if before != subject:
        state.set_aside[scope, before] = {key: values.pop(key) for key in keys if key in values}
        values.update(state.set_aside.get((scope, subject), {}))
    state.scopes[scope] = subject
