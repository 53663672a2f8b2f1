"""Routes edges past a column of items, in vertical lanes beside it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from engine.graph.model import Edge, Mark


@dataclass(frozen=True)
class Route:
    """Edges with the same source, label and mark, such as a switch's cases, share one line."""

    source: int
    targets: tuple[int, ...]
    label: str
    mark: Mark
    lane: int  # Zero is nearest to the column.


@dataclass(frozen=True)
class Wiring:
    steps: dict[int, Edge]  # By source: the edge to the item just below, which needs no lane.
    routes: list[Route]
    ports: dict[int, list[tuple[Route, bool]]]  # By item, top down: each route, and whether it leaves there.

    @property
    def lanes(self) -> int:
        return max((route.lane + 1 for route in self.routes), default=0)


def wire(edges: Iterable[Edge]) -> Wiring:
    steps: dict[int, Edge] = {}
    bundles: dict[tuple[int, str, Mark], list[int]] = defaultdict(list)
    for edge in edges:
        if edge.target == edge.source + 1:
            steps[edge.source] = edge
        else:
            bundles[edge.source, edge.label, edge.mark].append(edge.target)
    routes = _routes(bundles)
    ports: dict[int, list[tuple[Route, bool]]] = defaultdict(list)
    for route in routes:
        ports[route.source].append((route, True))
        for target in route.targets:
            ports[target].append((route, False))
    ordered = {item: sorted(found, key=lambda port: _order(item, port[0])) for item, found in ports.items()}
    return Wiring(steps, routes, ordered)


def _routes(bundles: dict[tuple[int, str, Mark], list[int]]) -> list[Route]:
    """Short routes take the inner lanes, so that nested ones do not cross."""
    spans = {key: range(min(key[0], *ends), max(key[0], *ends)) for key, ends in bundles.items()}
    taken: dict[int, set[int]] = defaultdict(set)  # By lane: the items below which it is in use.
    routes = []
    for key in sorted(bundles, key=lambda key: len(spans[key])):
        # A route that goes on below an item needs the lane at that item too.
        needed = {*spans[key], spans[key].stop}
        lane = next(lane for lane in range(len(bundles)) if taken[lane].isdisjoint(needed))
        taken[lane] |= needed
        source, label, mark = key
        routes.append(Route(source, tuple(bundles[key]), label, mark, lane))
    return routes


def _order(item: int, route: Route) -> tuple[bool, int]:
    """Lines that run upwards attach above those that run downwards, with inner lanes outermost."""
    upwards = min(route.source, *route.targets) < item
    return not upwards, route.lane if upwards else -route.lane
