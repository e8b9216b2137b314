"""The peers of biaffine and span-crf: SuPar's parsers with gold tags, driven through their own epoch and prediction.

usage: parsers.py dependency|constituency TRAIN DEV VECTORS EPOCHS
The files are CoNLL-U, or have one tree a line, under TOP. Prints one JSON object.
"""

import contextlib
import gzip
import json
import os
import sys
import tempfile
import time
from pathlib import Path

os.environ["TQDM_DISABLE"] = "1"

import nltk
import torch
from supar import BiaffineDependencyParser, CRFConstituencyParser
from supar.utils import Dataset

BATCH, BUCKETS = 1000, 32


def phrase_line(line: str) -> str:
    """SuPar reads only the root's first child, so a root with several gets a wrapper, which is not scored."""
    tree = nltk.Tree.fromstring(line)
    return str((nltk.Tree("TOP", [tree]) if len(tree) > 1 else tree).pformat(sys.maxsize))


def word_line(line: str) -> str:
    """SuPar reads one column of tags, so it gets UPOS and XPOS as a pair."""
    fields = line.split("\t")
    if len(fields) == 10:
        fields[3] = f"{fields[3]}+{fields[4]}"
    return "\t".join(fields)


def race(task: str, train_path: str, dev_path: str, vectors_path: str, epochs: int, scratch: Path) -> dict[str, object]:
    torch.manual_seed(1)
    arcs = task == "dependency"
    for source, name in ((train_path, "train"), (dev_path, "dev")):
        lines = map(word_line if arcs else phrase_line, Path(source).read_text(encoding="utf-8").splitlines())
        (scratch / name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    train_path, dev_path, vectors = str(scratch / "train"), str(scratch / "dev"), Path(vectors_path).read_bytes()
    (scratch / "vectors").write_bytes(gzip.decompress(vectors) if vectors_path.endswith(".gz") else vectors)
    decoding = {"partial": False, "punct": True, "tree": True, "proj": False} if arcs else {"mbr": False}
    sizes = {"n_arc_mlp": 200, "n_rel_mlp": 100} if arcs else {"n_span_mlp": 200, "n_label_mlp": 100}
    parser = (BiaffineDependencyParser if arcs else CRFConstituencyParser).build(
        str(scratch / "model"),
        build=True,
        train=train_path,
        embed=str(scratch / "vectors"),
        unk=None,
        encoder="lstm",
        feat=["tag"],
        n_lstm_layers=2,
        n_lstm_hidden=200,
        update_steps=1,
        clip=5.0,
        **sizes,
        **decoding,
    )
    parser.optimizer = torch.optim.Adam(parser.model.parameters(), 2e-3, (0.9, 0.9), 1e-12)
    parser.scheduler = torch.optim.lr_scheduler.ExponentialLR(parser.optimizer, 0.75 ** (1 / 5000))
    training, seconds = Dataset(parser.transform, train_path).build(BATCH, BUCKETS, True), []
    for _ in range(epochs):
        start = time.perf_counter()
        parser._train(training.loader)
        seconds.append(time.perf_counter() - start)

    metric = parser.evaluate(dev_path, batch_size=BATCH, buckets=BUCKETS, verbose=False, **decoding)[1]
    parser.args.update({"prob": False})
    parser.transform.eval()
    rates = []
    for batch, buckets in ((BATCH, BUCKETS), (5 * BATCH, BUCKETS // 4)):  # The faster of the two counts.
        dev = Dataset(parser.transform, dev_path).build(batch, buckets)
        start = time.perf_counter()
        parser._predict(dev.loader)
        rates.append(len(dev) / (time.perf_counter() - start))
    return {"epoch_seconds": seconds, "score": 100 * metric.score, "sentences_per_s": max(rates)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(sys.stderr):
        figures = race(sys.argv[1], sys.argv[2], sys.argv[3], sys.argv[4], int(sys.argv[5]), Path(folder))
    print(json.dumps(figures))
