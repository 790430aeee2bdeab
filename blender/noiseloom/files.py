"""Writing a file in one step."""

import os
import uuid
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """A failure leaves the old file whole."""
    path = path.resolve()
    pending = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with pending.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        pending.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if pending.exists():
            pending.unlink()
