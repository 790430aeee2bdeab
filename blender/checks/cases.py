"""The sets of built-in cases: one small graph for every mode of every node."""

from collections.abc import Callable, Iterable, Iterator

from case_maker import Case
from core_cases import CoreCases
from extended_cases import ExtendedCases
from flow_cases import FlowCases
from surface_cases import SurfaceCases
from wiring_cases import WiringCases

SETS: dict[str, list[Callable[[int], Iterable[Case]]]] = {
    "core": [CoreCases],
    "extended": [ExtendedCases, SurfaceCases, WiringCases, FlowCases],
}


def generate(which: str, seed: int) -> Iterator[Case]:
    for name, makers in SETS.items():
        if which in (name, "all"):
            for maker in makers:
                yield from maker(seed)
