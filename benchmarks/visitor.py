"""A visitor with no browser, who speaks Streamlit's websocket protocol."""

import json
import time
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


class Visitor:
    """`heard` is every element of the last run as text; `errors` are tracebacks and refusals."""

    def __init__(self, address: str, page: str, query: str = "") -> None:
        self.address, self.page, self.query = address, page, query
        self.widgets: dict[str, tuple[str, str]] = {}  # by label: its id, and its fragment's
        self.messages: dict[str, str] = {}  # the last data that each component was sent
        self.errors: list[str] = []
        self.heard = self.page_hash = ""
        self.serial = 0

    async def arrive(self) -> float:
        self.socket = await connect(
            self.address.replace("http", "ws") + "/_stcore/stream",
            max_size=None,
            ping_interval=None,
        )
        return await self.rerun()

    async def slide(self, label: str, value: float) -> float:
        return await self.rerun({label: {"double_array_value": {"data": [value]}}})

    async def choose(self, label: str, option: str) -> float:
        return await self.rerun({label: {"string_array_value": {"data": [option]}}})

    async def paste(self, rows: str) -> float:
        return await self.rerun(
            {
                "Or paste rows": {"string_value": rows},
                "Read the pasted rows": {"trigger_value": True},
            }
        )

    async def move_sigma(self, count: int) -> float:
        self.serial += 1
        sender = json.loads(self.messages["posetile_threshold"])
        gesture = {
            "type": "threshold",
            "count": count,
            "serial": self.serial,
            "seen": self.serial - 1,
        }
        state = {"gestures": [gesture | {"component": sender["key"], "session": sender["session"]}]}
        taken = await self.rerun({"posetile_threshold": {"json_value": json.dumps(state)}})
        if json.loads(self.messages["posetile_threshold"])["confirmed"] != self.serial:
            self.errors.append("The server did not take a move of σ.")
        return taken

    async def rerun(self, changes: dict[str, dict[str, Any]] | None = None) -> float:
        """Seconds until the script has finished."""
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, self.query
        request.rerun_script.page_script_hash = self.page_hash
        for label, value in (changes or {}).items():
            identity, request.rerun_script.fragment_id = self.widgets[label]
            request.rerun_script.widget_states.widgets.add(id=identity, **value)
        start, heard = time.perf_counter(), []
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self.socket.recv(decode=False))
            if (
                message.WhichOneof("type") == "script_finished"
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                self.heard = "\n".join(heard)
                return time.perf_counter() - start
            if message.metadata.cacheable:  # see minCachedMessageSize in .streamlit/config.toml
                self.errors.append("The server relies on the browser's cache of messages.")
            self.page_hash = message.navigation.page_script_hash or self.page_hash
            if kind := message.delta.new_element.WhichOneof("type"):
                heard.append(
                    self._note(
                        kind, getattr(message.delta.new_element, kind), message.delta.fragment_id
                    )
                )

    def _note(self, kind: str, element: Any, fragment: str) -> str:
        if kind == "exception" or (kind == "html" and 'role="alert"' in element.body):
            self.errors.append(str(element))
        if kind == "bidi_component":
            self.widgets[element.component_name] = (element.id, fragment)
            self.messages[element.component_name] = element.json
            return str(element.json)
        if kind in ("slider", "button", "button_group", "text_area"):
            self.widgets[element.label] = (element.id, fragment)
        return str(element.body if kind == "html" else element.text if kind == "progress" else "")
