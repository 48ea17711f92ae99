"""Print, as a JSON string, what Whisper hears in a file of raw 16-bit mono sound at 16 kHz."""

import argparse
import json
from typing import Any

import numpy as np
from transformers import pipeline


def main() -> None:
    """Transcribe one file."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sound")
    samples = np.fromfile(parser.parse_args().sound, dtype="<i2").astype(np.float32) / 32768
    listen: Any = pipeline("automatic-speech-recognition", "openai/whisper-base")
    heard = listen(samples, generate_kwargs={"language": "en"})
    print(json.dumps(heard["text"]))


if __name__ == "__main__":
    main()
