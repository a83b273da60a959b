"""A viewer without a browser: it speaks Streamlit's protocol to a server on loopback."""

import json
import random
import time

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


class Seat:
    """One open page."""

    def __init__(self, port: int, link: str, seed: int) -> None:
        self.address, self.random = f"ws://127.0.0.1:{port}", random.Random(seed)
        self.path, _, self.query = link.partition("?")
        self.sliders: dict[str, tuple[list[str], str]] = {}  # by id: the options, and the fragment
        self.values: dict[str, str] = {}
        self.frame: dict = {}
        self.page = ""

    async def open(self) -> None:
        """Connect both sockets, as a browser does, and wait for the figure."""
        self.stream = await connect(
            f"{self.address}/_stcore/stream", subprotocols=["streamlit"], max_size=None, proxy=None, open_timeout=60
        )
        await self._rerun()
        self.previews = await connect(f"{self.address}/preview", max_size=None, proxy=None, open_timeout=60)

    async def _rerun(self, fragment: str = "") -> None:
        request = BackMsg()
        state = request.rerun_script
        state.query_string, state.page_name, state.page_script_hash, state.fragment_id = (
            self.query,
            self.path,
            self.page,
            fragment,
        )
        for identity, value in self.values.items():
            state.widget_states.widgets.add(id=identity).string_array_value.data.append(value)
        await self.stream.send(request.SerializeToString())
        drawn = False
        while True:
            message = ForwardMsg.FromString(await self.stream.recv())
            element = message.delta.new_element
            if message.HasField("navigation"):
                self.page = message.navigation.page_script_hash
            elif message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            elif element.HasField("exception"):
                raise RuntimeError(element.exception.message)
            elif element.HasField("slider") and element.slider.options:
                self.sliders[element.slider.id] = list(element.slider.options), message.delta.fragment_id
                self.values |= dict(zip([element.slider.id], element.slider.raw_value))  # if the server set one
            elif element.bidi_component.component_name == "gausslab_chart":
                self.frame, drawn = json.loads(element.bidi_component.bytes), True
            elif message.HasField("script_finished") and drawn:
                return

    async def change(self) -> float:
        """Release one slider at a new value. Gives the seconds until its figure has arrived."""
        identity = self.random.choice(list(self.sliders))
        options, fragment = self.sliders[identity]
        self.values[identity] = self.random.choice([each for each in options if each != self.values.get(identity)])
        began = time.perf_counter()
        await self._rerun(fragment)
        assert self.frame["scene"]
        return time.perf_counter() - began

    async def drag(self) -> float:
        """One frame of a held handle, in a place never asked for before."""
        place = {"x": self.random.uniform(-9, 9), "y": self.random.uniform(-9, 9), "kind": "drag", "target": "sensor"}
        began = time.perf_counter()
        await self.previews.send(json.dumps(place | {key: self.frame[key] for key in ("session", "page", "revision")}))
        assert await self.previews.recv()
        return time.perf_counter() - began

    async def poll(self) -> None:
        """Look at a running job, as the chart does, so that it goes on."""
        await self._rerun()
