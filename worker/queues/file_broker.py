"""The broker that needs no server: a folder of small files.

kombu's own lets a reader find a message before it is written, and the empty file then ends the worker.
"""

import json
import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual


class FileChannel(virtual.Channel):  # type: ignore[misc]
    def _folder(self, queue: str) -> Path:
        folder = Path(self.connection.client.transport_options["folder"]) / queue
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    def _messages(self, queue: str) -> list[Path]:
        return sorted(self._folder(queue).glob("*.json"))

    def _put(self, queue: str, message: Any, **_: Any) -> None:
        draft = self._folder(queue) / f"{time.time_ns()}-{uuid.uuid4().hex}.draft"
        draft.write_text(json.dumps(message))
        draft.rename(draft.with_suffix(".json"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in self._messages(queue):
            # Whoever removes a message has it. One that a power cut damaged is dropped, and announced again.
            with suppress(FileNotFoundError, ValueError):
                data = path.read_bytes()
                path.unlink()
                return json.loads(data)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._messages(queue))

    def _purge(self, queue: str) -> int:
        messages = self._messages(queue)
        for path in messages:
            path.unlink(missing_ok=True)
        return len(messages)


class Transport(virtual.Transport):  # type: ignore[misc]
    Channel = FileChannel
    driver_type = driver_name = "folder"
    default_port = 0
    polling_interval = 0.04
    connection_errors = (*virtual.Transport.connection_errors, OSError)
