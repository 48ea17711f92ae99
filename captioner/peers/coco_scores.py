"""Score captions with pycocoevalcap, as a peer for `descry score --json`.

Needs `pip install pycocoevalcap` and Java.
"""

import argparse
import contextlib
import json
import sys
from pathlib import Path

from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.meteor.meteor import Meteor
from pycocoevalcap.rouge.rouge import Rouge
from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer

Captions = dict[str, list[dict[str, str]]]


def read_captions(path: Path) -> Captions:
    """Group a COCO results or annotations file by picture."""
    document = json.loads(path.read_bytes())
    entries = document if isinstance(document, list) else document["annotations"]
    captions: Captions = {}
    for entry in entries:
        captions.setdefault(str(entry["image_id"]), []).append({"caption": entry["caption"]})
    return captions


def score(candidates: Captions, references: Captions, *, with_meteor: bool) -> dict[str, float]:
    """Tokenize and score as COCOEvalCap does, on the candidates' pictures."""
    tokenizer = PTBTokenizer()
    results = tokenizer.tokenize(candidates)
    truths = tokenizer.tokenize({image: references[image] for image in candidates})

    scores: dict[str, float] = {"images": len(results)}
    for order, bleu in enumerate(Bleu(4).compute_score(truths, results)[0], start=1):
        scores[f"bleu{order}"] = bleu
    if with_meteor:
        scores["meteor"] = Meteor().compute_score(truths, results)[0]
    scores["rouge_l"] = float(Rouge().compute_score(truths, results)[0])
    scores["cider"] = float(Cider().compute_score(truths, results)[0])
    return scores


def main() -> None:
    """Print the scores as one JSON object."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("candidates", type=Path, help="a COCO results file")
    parser.add_argument("references", type=Path, help="a COCO annotations file")
    parser.add_argument("--no-meteor", action="store_true", help="skip METEOR, which is slow to start")
    args = parser.parse_args()

    candidates, references = read_captions(args.candidates), read_captions(args.references)
    if missing := candidates.keys() - references.keys():
        parser.error(f"image {min(missing)} has no references")
    # The BLEU scorer prints its counts, which would spoil the JSON.
    with contextlib.redirect_stdout(sys.stderr):
        scores = score(candidates, references, with_meteor=not args.no_meteor)
    print(json.dumps(scores))


if __name__ == "__main__":
    main()
