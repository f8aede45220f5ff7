"""Builds the XML of many rows at once, from layers. A layer is one piece of each row.

    b'<c r="D'   [b"2", b"3"]   b'"><v>'   [b"20", b"4.5"]   b"</v></c>"

Those five layers make two cells, with no step of Python for either.
"""

from collections.abc import Iterable
from typing import TypeAlias

Layer: TypeAlias = bytes | list[bytes]  # the same piece for all rows, or one for each


def join_rows(layers: Iterable[Layer], size: int) -> bytes:
    """Returns all `size` rows, each made of its piece of each layer."""
    fused = _fused(layers)
    pieces = [layer if isinstance(layer, bytes) else b"" for layer in fused] * size
    for place, layer in enumerate(fused):
        if not isinstance(layer, bytes):
            pieces[place :: len(fused)] = layer
    return b"".join(pieces)


def as_lists(layers: Iterable[Layer], size: int) -> list[list[bytes]]:
    """Returns layers for the same rows, in which each row's piece can be changed."""
    return [[layer] * size if isinstance(layer, bytes) else layer.copy() for layer in _fused(layers)]


def _fused(layers: Iterable[Layer]) -> list[Layer]:
    """Returns the layers, with neighbours that are the same for all rows made one."""
    fused: list[Layer] = []
    for layer in layers:
        if fused and isinstance(fused[-1], bytes) and isinstance(layer, bytes):
            fused[-1] += layer
        else:
            fused.append(layer)
    return fused
