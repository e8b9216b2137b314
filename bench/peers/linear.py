"""The CRFsuite peer: L-BFGS with its default settings, over the 19 classic chunking templates.

usage: linear.py TRAIN TEST
Prints one JSON object. The time leaves out reading the files and making the features.
"""

import json
import sys
import tempfile
import time

import pycrfsuite
from columns import Sentence, f1, read

WORD, POS = 0, 1
# A template is a column, its first offset, and how many neighbours it joins.
TEMPLATES = [(WORD, -1, 2), (WORD, 0, 2)]
TEMPLATES += [(WORD, offset, 1) for offset in range(-2, 3)]
TEMPLATES += [(POS, offset, width) for width in (1, 2, 3) for offset in range(-2, 4 - width)]


def features(sentence: Sentence) -> list[list[str]]:
    rows = [
        [
            f"{column},{offset},{width}=" + "|".join(t[column] for t in sentence[i + offset : i + offset + width])
            for column, offset, width in TEMPLATES
            if 0 <= i + offset <= len(sentence) - width
        ]
        for i in range(len(sentence))
    ]
    rows[0].append("first")
    rows[-1].append("last")
    return rows


def main(train_path: str, test_path: str) -> None:
    trainer, test = pycrfsuite.Trainer(verbose=False), read(test_path)
    for sentence in read(train_path):
        trainer.append(features(sentence), [t[2] for t in sentence])
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        trainer.train(f"{folder}/model")
        seconds = time.perf_counter() - start
        tagger = pycrfsuite.Tagger()
        tagger.open(f"{folder}/model")
        print(json.dumps({"epoch_seconds": [seconds], "score": f1(test, [tagger.tag(features(s)) for s in test])}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
