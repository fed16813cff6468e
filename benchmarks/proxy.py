"""A slow network on loopback: a TCP proxy that delays every byte, and that can be cut."""

import queue
import socket
import socketserver
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Proxy(socketserver.ThreadingTCPServer):
    """Forwards to a local port, `delay` seconds late each way. `delay` may change at any time."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, target_port: int, delay: float) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.target_port, self.delay = target_port, delay
        self.address = f"http://localhost:{self.server_address[1]}"
        self._connections: set[socket.socket] = set()
        self._is_cut = False
        self._lock = threading.Lock()

    def cut(self) -> None:
        """Drop every connection, with what is on its way, and refuse new ones until `restore`."""
        with self._lock:
            self._is_cut = True
            for connection in self._connections:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)

    def restore(self) -> None:
        """Accept connections again."""
        self._is_cut = False

    def finish_request(self, browser: socket.socket, _: object) -> None:
        """Relay one connection in both directions until it ends."""
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.target_port)) as server:
            with self._lock:
                if self._is_cut:
                    return
                self._connections |= {browser, server}
            upstream = threading.Thread(target=self._relay, args=(browser, server), daemon=True)
            upstream.start()
            self._relay(server, browser)
            upstream.join()
            with self._lock:
                self._connections -= {browser, server}

    def _relay(self, source: socket.socket, target: socket.socket) -> None:
        """Copy bytes one way. Reading goes on meanwhile, so that the delays do not add up."""
        on_the_way: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()

        def read() -> None:
            with suppress(OSError):
                while chunk := source.recv(1 << 16):
                    on_the_way.put((time.monotonic() + self.delay, chunk))
            on_the_way.put((0.0, b""))

        threading.Thread(target=read, daemon=True).start()
        with suppress(OSError):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for due, chunk in iter(on_the_way.get, (0.0, b"")):
                time.sleep(max(due - time.monotonic(), 0))
                target.sendall(chunk)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)


@contextmanager
def delayed(address: str, delay: float) -> Iterator[Proxy]:
    """Put a proxy before the local server at `address`. Visit it at the proxy's own `address`."""
    with Proxy(urlsplit(address).port, delay) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.cut()
            proxy.shutdown()
