"""A slow network, on loopback."""

import asyncio
import contextlib
import threading

from tests.browser.driver import free_port


class Delay:
    """A proxy to `port` that adds `seconds` to each round trip. Open the app at its `url`.

    While `silent` is set nothing passes and nothing is closed, as under a closed lid. `cut` closes all connections.
    """

    def __init__(self, port, seconds):
        self.target, self.seconds, self.port = port, seconds, free_port()
        self.url, self.silent = f"http://localhost:{self.port}", False
        self._writers, self._loop = set(), asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        listening = asyncio.start_server(self._connect, "127.0.0.1", self.port)
        self._listener = asyncio.run_coroutine_threadsafe(listening, self._loop).result()

    async def _connect(self, near_reader, near_writer):
        writers = {near_writer}
        with contextlib.suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
            writers.add(far_writer)
            self._writers |= writers
            await asyncio.gather(self._carry(near_reader, far_writer), self._carry(far_reader, near_writer))
        self._writers -= writers
        for writer in writers:
            writer.close()

    async def _carry(self, reader, writer):
        queue = asyncio.Queue()

        async def receive():
            with contextlib.suppress(OSError):
                while data := await reader.read(1 << 18):
                    queue.put_nowait((self._loop.time() + self.seconds / 2, data))
            queue.put_nowait((0, b""))

        async def deliver():
            while True:
                due, data = await queue.get()
                await asyncio.sleep(due - self._loop.time())
                while self.silent:
                    await asyncio.sleep(0.05)
                if not data or writer.is_closing():
                    return writer.close()
                writer.write(data)

        await asyncio.gather(receive(), deliver())

    def cut(self):
        self._loop.call_soon_threadsafe(lambda: [writer.transport.abort() for writer in self._writers])

    async def _close(self):
        self._listener.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
