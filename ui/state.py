"""What one visitor's session remembers. Nothing of a visitor's goes into a shared cache."""

from collections.abc import Callable
from typing import TypeVar, cast

import streamlit as st

Value = TypeVar("Value")


def remembered(slot: str, inputs: object, compute: Callable[[], Value]) -> Value:
    """The last result of `compute` for this slot, unless `inputs` have changed since."""
    key = f"memo.{slot}"
    if key not in st.session_state or st.session_state[key][0] != inputs:
        st.session_state.pop(key, None)  # the old value may be large
        st.session_state[key] = (inputs, compute())
    return cast(Value, st.session_state[key][1])


def keep_for_each(scope: str, subject: str, *keys: str) -> None:
    """Give each subject its own values of some settings, which start at their defaults."""
    state = st.session_state
    before, kept = state.get(f"scope.{scope}", subject), state.setdefault(f"kept.{scope}", {})
    if before != subject:
        kept[before] = {key: state.pop(key) for key in keys if key in state}
        state.update(kept.get(subject, {}))
    state[f"scope.{scope}"] = subject


def forget_when_changed(scope: str, inputs: object, *keys: str) -> None:
    """Return some settings to their defaults when what they refer to is replaced."""
    if st.session_state.get(f"scope.{scope}", inputs) != inputs:
        for key in keys:
            st.session_state.pop(key, None)
    st.session_state[f"scope.{scope}"] = inputs
