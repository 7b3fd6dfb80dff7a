"""A display's end of a live stream, on a bare socket, so that the time taken is the table's and not a client's."""

import socket
import time
from urllib.parse import urlsplit


class Stream:
    def __init__(self, address: str, receive_buffer: int | None = None) -> None:
        where = urlsplit(address)
        self.socket = socket.socket()
        self._unread = b""
        if receive_buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        self.socket.settimeout(60)
        self.socket.connect((where.hostname, where.port))
        self.socket.sendall(f"GET /api/stream HTTP/1.1\r\nHost: {where.netloc}\r\n\r\n".encode())
        self.heard_at = 0.0

    def next_frame(self) -> bytes:
        """The next screen, or nothing for a sign of life. `heard_at` is then when its last byte came."""
        while b"\n\n" not in self._unread:
            if not (more := self.socket.recv(1 << 16)):
                raise ConnectionError("The stream ended.")
            self._unread += more
            self.heard_at = time.perf_counter()
        frame, _, self._unread = self._unread.partition(b"\n\n")
        return frame.partition(b"data: ")[2]

    def close(self) -> None:
        self.socket.close()
