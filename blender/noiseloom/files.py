"""Writing a file in one step."""

import errno
import os
import stat
import uuid
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """A failure leaves the old file whole. A read-only file is refused."""
    path = path.resolve()
    if path.is_file() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "The file is read-only", str(path))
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
