"""The CRFsuite peer: a fixed number of passes of one of its algorithms, over the 19 classic chunking templates.

usage: linear.py TRAIN DEV TEST l2sgd|lbfgs PASSES
Prints one JSON object. CRFsuite is spared the dev set.
"""

import json
import sys
import tempfile
import time

import pycrfsuite
from columns import Sentence, f1, read

PREDICTION_PASSES = 3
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


def main(train_path: str, test_path: str, algorithm: str, passes: int) -> None:
    trainer = pycrfsuite.Trainer(algorithm, {"max_iterations": passes}, verbose=False)
    for sentence in read(train_path):
        trainer.append(features(sentence), [t[2] for t in sentence])
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        trained_at = time.time()
        tagger = pycrfsuite.Tagger()
        tagger.open(f"{folder}/model")
        test = read(test_path)
        rate = 0.0
        for _ in range(PREDICTION_PASSES):
            start = time.perf_counter()
            guesses = [tagger.tag(features(s)) for s in test]
            rate = max(rate, len(test) / (time.perf_counter() - start))
    print(json.dumps({"trained_at": trained_at, "score": f1(test, guesses), "sentences_per_s": rate}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[3], sys.argv[4], int(sys.argv[5]))
