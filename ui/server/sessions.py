"""Which visitor a script runs for, and whether that visitor is still connected."""

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def current_id() -> str:
    """Return the id of the session whose script is running, or "" outside a script."""
    context = get_script_run_ctx()
    return context.session_id if context else ""


def is_connected(session_id: str) -> bool:
    """Return whether a browser is connected to this session. Any thread may ask."""
    return runtime.exists() and runtime.get_instance().is_active_session(session_id)
