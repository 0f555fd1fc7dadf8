"""The sandboxed kernel's end of its connection to the grader: one JSON message a line."""

import io
import json
import os
import signal
import threading
from typing import Any

from comm.base_comm import BaseComm
from jupyter_client.jsonutil import json_default
from jupyter_client.session import Session

_CHUNK = 2**16


class Channel(Session):
    """Stands where IPython expects a ZeroMQ session. Until it is opened, messages go nowhere."""

    def __init__(self) -> None:
        super().__init__(key=b"")
        self.fd: int | None = None
        self.owner = os.getpid()
        self._lock = threading.RLock()
        self._stream, self._text = "stdout", ""

    def open(self, fd: int) -> None:
        self.flush()
        self.fd, self.owner = fd, os.getpid()

    def send(self, stream: Any, msg_or_type: Any, content: Any = None, *_: Any, **__: Any) -> None:
        if isinstance(msg_or_type, dict):
            msg_or_type, content = msg_or_type["msg_type"], msg_or_type["content"]
        if os.getpid() == self.owner:
            with self._lock:
                self.flush()
                self._write(msg_or_type, content)

    def print(self, stream: str, text: str) -> None:
        with self._lock:
            if stream != self._stream:
                self.flush()
            self._stream = stream
            self._text += text
            if len(self._text) > _CHUNK:
                self.flush()

    def flush(self) -> None:
        with self._lock:
            text, self._text = self._text, ""
            for start in range(0, len(text), _CHUNK):
                self._write("stream", {"name": self._stream, "text": text[start : start + _CHUNK]})

    def _write(self, kind: str, content: Any) -> None:
        if self.fd is None:
            return
        line = memoryview(json.dumps([kind, content], default=json_default).encode() + b"\n")
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [])
        try:
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # never half a message
            while line:
                line = line[os.write(self.fd, line) :]
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


class WidgetLink(BaseComm):
    """A widget's connection to the browser. The grader needs only to know when one captures."""

    channel: Channel

    def publish_msg(self, msg_type: str, data: Any = None, *_: Any, **__: Any) -> None:
        state = (data or {}).get("state")
        if isinstance(state, dict) and "msg_id" in state:
            wanted = {key: state[key] for key in ("_model_name", "msg_id") if key in state}
            self.channel.send(None, msg_type, {"comm_id": self.comm_id, "data": {"state": wanted}})


class Stream(io.TextIOBase):
    """`sys.stdout` or `sys.stderr`. A forked child writes to the descriptor, which is read too."""

    encoding = "UTF-8"

    def __init__(self, channel: Channel, name: str, fd: int) -> None:
        self._channel, self.name, self._fd = channel, name, fd

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if os.getpid() == self._channel.owner:
            self._channel.print(self.name, text)
        else:
            os.write(self._fd, text.encode(errors="replace"))
        return len(text)

    def flush(self) -> None:
        if os.getpid() == self._channel.owner:
            self._channel.flush()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._fd
