#!/usr/bin/python3
"""A window that offers its arguments as dragged files."""

import sys
from pathlib import Path

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk  # noqa: E402


def offer(_button: Gtk.Button, _context: Gdk.DragContext, data: Gtk.SelectionData, _info: int, _time: int) -> None:
    """Hand over the files when they are dropped."""
    data.set_uris([Path(path).resolve().as_uri() for path in sys.argv[1:]])


window = Gtk.Window(title="DragSource")
button = Gtk.Button(label="drag me")
button.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
button.drag_source_add_uri_targets()
button.connect("drag-data-get", offer)
window.add(button)
window.show_all()
Gtk.main()
