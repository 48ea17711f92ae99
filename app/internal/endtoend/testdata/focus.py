#!/usr/bin/python3
"""Print the screen corners of Descry's focused text and of its caret, and then its name, as a magnifier finds them."""

from collections.abc import Iterator

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi  # noqa: E402


def walk(node: Atspi.Accessible) -> Iterator[Atspi.Accessible]:
    """Yield a node and all within it."""
    yield node
    for index in range(node.get_child_count()):
        yield from walk(node.get_child_at_index(index))


def main() -> None:
    """Fail if nothing has the focus."""
    focus = next(node for node in walk(Atspi.get_desktop(0)) if node.get_state_set().contains(Atspi.StateType.FOCUSED))
    screen = Atspi.CoordType.SCREEN
    for box in focus.get_extents(screen), focus.get_character_extents(focus.get_caret_offset(), screen):
        print(box.x, box.y, box.x + box.width, box.y + box.height, end=" ")
    print(focus.get_name())


if __name__ == "__main__":
    main()
