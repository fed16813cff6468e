"""The Link panel: the page's address, and what it leaves out."""

from collections.abc import Mapping
from urllib.parse import urlencode, urlsplit

import streamlit as st

from . import links, record, text
from .components import mount

# What the browser alone knows of each kind of part.
BROWSER_ONLY = {
    "chart": "a chart's zoom",
    "hasse": "a diagram's zoom",
    "sheet": "a table's order, page and search",
    "player": "the player's speed",
}
OWN_MACHINE = ("localhost", "127.0.0.1", "::1")


def address_for_others(page: str, room: str, settings: Mapping[str, str]) -> str:
    """Return the address `page` with its settings, and with `room` in place of localhost."""
    url = urlsplit(page)
    if url.hostname in OWN_MACHINE and room not in OWN_MACHINE:
        url = url._replace(netloc=f"{room}:{url.port}" if url.port else room)
    return url._replace(query=urlencode(settings)).geturl()


def share_panel() -> None:
    """Show the page's address, with what it leaves out."""
    room = st.get_option("browser.serverAddress")  # set by `posetile serve`
    address = address_for_others(st.context.url or "", room, links.outgoing())
    kinds = {kind for kind, _ in record.current().parts}
    local = [words for kind, words in BROWSER_ONLY.items() if kind in kinds]
    with st.container(width=520):
        if omissions := links.omissions():
            text.say(omissions, style="notice")
        else:
            text.say("This address opens the page as you see it, with its settings and seed.")
        mount("address", "address", {"address": address})
        if local and not links.is_private():
            text.say(f"Not in the link: {'; '.join(local)}.", style="quiet")
