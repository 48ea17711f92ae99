"""Print the ids that the `tokenizers` package gives, as internal/bpe/testdata/ids.json holds them."""

import argparse
import json

from tokenizers import Tokenizer

TEXTS = [
    "Describe this image in ten words or fewer.",
    "\nAssistant:",
    "Café, naïve, Ångström, cafe\u0301, Straße",
    "3.14159, 1,000,000 and 42nd on 2026-12-26; ٣٤ ½ x²",
    "👩‍👩‍👧 🇬🇧 👍🏽 ❤️ done",
    "one  two   three    four     ",
    "   leading\t\ttabs \n\n lines\r\n",
    "spaces before   7 digits  8",
    "It's they're I'LL we've o'clock ''quoted''",
    "日本語のテキスト, Привет, مرحبا",
    "no\u00a0break\u2003wide \u00a0 mixed",
    "",
]


def main() -> None:
    """Print one JSON object, with a line for each text."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokenizer", help="SmolVLM's tokenizer.json")
    tokenizer = Tokenizer.from_file(parser.parse_args().tokenizer)
    lines = [f"{json.dumps(text)}: {tokenizer.encode(text).ids}" for text in TEXTS]
    print("{\n" + ",\n".join(lines) + "\n}")


if __name__ == "__main__":
    main()
