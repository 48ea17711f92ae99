"""Prints the COCO kinds that each caption names, by the rules of invention.py.

Usage: named_objects.py TOOLS_FOLDER CAPTIONS_FILE, which has a JSON list.
"""

import importlib
import json
import sys
from pathlib import Path


def main(tools: str, captions_file: str) -> None:
    sys.dont_write_bytecode = True
    sys.path.insert(0, tools)
    invention = importlib.import_module("invention")
    captions: list[str] = json.loads(Path(captions_file).read_text(encoding="utf-8"))
    print(json.dumps([sorted(invention.named(caption)) for caption in captions]))


if __name__ == "__main__":
    main(*sys.argv[1:])
