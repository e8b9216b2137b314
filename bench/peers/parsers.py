"""The peers of biaffine and span-crf: SuPar's parsers with gold tags, driven through their own epoch and prediction.

usage: parsers.py TRAIN DEV TEST dependency|constituency VECTORS EPOCHS default|native
The files are CoNLL-U, or have one tree a line, under TOP. Prints one JSON object.

SuPar's default LSTM is a Python loop over the words, which lets it drop units of the recurrent state. "native" puts
nn.LSTM in its place, which drops units only between layers.
"""

import contextlib
import gzip
import inspect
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


def race(
    sources: list[str], task: str, vectors_path: str, epochs: int, native: bool, scratch: Path
) -> dict[str, object]:
    torch.manual_seed(1)
    arcs = task == "dependency"
    for source, name in zip(sources, ("train", "dev", "test"), strict=True):
        lines = map(word_line if arcs else phrase_line, Path(source).read_text(encoding="utf-8").splitlines())
        (scratch / name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    train_path = str(scratch / "train")
    test_path = str(scratch / "test")
    vectors = Path(vectors_path).read_bytes()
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
    if native:
        loop = parser.model.encoder
        parser.model.encoder = torch.nn.LSTM(
            loop.input_size, loop.hidden_size, loop.num_layers, dropout=loop.dropout, bidirectional=True
        )
    parser.optimizer = torch.optim.Adam(parser.model.parameters(), 2e-3, (0.9, 0.9), 1e-12)
    parser.scheduler = torch.optim.lr_scheduler.ExponentialLR(parser.optimizer, 0.75 ** (1 / 5000))
    training = Dataset(parser.transform, train_path).build(BATCH, BUCKETS, True)
    dev = Dataset(parser.transform, str(scratch / "dev")).build(5 * BATCH, BUCKETS // 4)
    if not arcs:  # Scoring needs these, which only the public entry points set.
        defaults = inspect.signature(parser.evaluate).parameters
        parser.args.update({name: defaults[name].default for name in ("delete", "equal")})
    epoch_seconds = []
    step_seconds = 0.0
    for _ in range(epochs):
        start = time.perf_counter()
        parser._train(training.loader)
        step_seconds += time.perf_counter() - start
        parser._evaluate(dev.loader)
        epoch_seconds.append(time.perf_counter() - start)
    trained_at = time.time()

    metric = parser.evaluate(test_path, batch_size=BATCH, buckets=BUCKETS, verbose=False, **decoding)[1]
    parser.args.update({"prob": False})
    parser.transform.eval()
    rates = []
    for batch, buckets in (
        (BATCH, BUCKETS),
        (2 * BATCH, BUCKETS // 2),
        (5 * BATCH, BUCKETS // 4),
    ):  # The fastest counts.
        test = Dataset(parser.transform, test_path).build(batch, buckets)
        start = time.perf_counter()
        parser._predict(test.loader)
        rates.append(len(test) / (time.perf_counter() - start))
    return {
        "step_tokens_per_s": epochs * sum(len(s.values[1 if arcs else 0]) for s in training.sentences) / step_seconds,
        "epoch_seconds": epoch_seconds,
        "trained_at": trained_at,
        "score": 100 * metric.score,
        "coded_sentences_per_s": max(rates),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(sys.stderr):
        figures = race(sys.argv[1:4], sys.argv[4], sys.argv[5], int(sys.argv[6]), sys.argv[7] == "native", Path(folder))
    print(json.dumps(figures))
