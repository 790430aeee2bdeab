"""Names for nodes, sockets and files."""

import re
from collections.abc import Callable

LONGEST_FILE_STEM_BYTES = 100
WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def snake(label: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", label.lower()).strip("_")


def title_case(key: str) -> str:
    return " ".join(word[:1].upper() + word[1:] for word in key.split("_"))


def unique(stem: str, is_taken: Callable[[str], bool]) -> str:
    """The stem, or else the first free one of stem_2, stem_3 and so on."""
    name, repeat = stem, 1
    while is_taken(name):
        repeat += 1
        name = f"{stem}_{repeat}"
    return name


class FileNames:
    """Gives out names that are safe on every system, and distinct even where case is ignored."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def claim(self, wish: str, suffix: str) -> str:
        stem = re.sub(r"[^\w-]+", "_", wish).strip("_-") or "material"
        stem = stem.encode()[:LONGEST_FILE_STEM_BYTES].decode(errors="ignore")
        if WINDOWS_DEVICE.fullmatch(stem):
            stem += "_"
        name = unique(stem, lambda stem: (stem + suffix).casefold() in self._taken) + suffix
        self._taken.add(name.casefold())
        return name
