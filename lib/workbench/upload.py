"""An upload button that takes large files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from lib.data.tables.saving import write_new
from lib.data.tables.sheets import MAX_BYTES, require_size


class Upload(anywidget.AnyWidget):
    """Calls ``receive(name, size, content)`` when a file is whole, or at once if too large."""

    _esm = Path(__file__).with_name("upload.js").read_text(encoding="utf-8")
    limit = traitlets.Int(MAX_BYTES).tag(sync=True)

    def __init__(self, receive: Callable[[str, int, bytes], None]) -> None:
        super().__init__()
        content = bytearray()

        def add_piece(_: Any, message: dict[str, Any], buffers: list[bytes]) -> None:
            content[message["start"] :] = b"".join(buffers)
            if len(content) == message["size"] or not buffers:
                receive(message["name"], message["size"], bytes(content))
                content.clear()

        self.on_msg(add_piece)


def own_folder() -> Path:
    """Where uploads are kept: ``my-data``, beside the notebook."""
    folder = Path("my-data")
    folder.mkdir(exist_ok=True)
    return folder


def keep(name: str, size: int, content: bytes) -> Path:
    """Put an upload on disk, where the generated code can find it, and replace nothing."""
    require_size(size)
    path = own_folder() / Path(name).name
    return path if path.is_file() and path.read_bytes() == content else write_new(path, content)
