"""The PyTorch peers of the BiLSTM-CRF chunker.

usage: tagger.py TRAIN DEV TEST VECTORS EPOCHS plain|tuned
The files have a word, its POS tag and its IOB2 chunk tag on each line. It scores the dev set after each epoch
and the test set at the end, and prints one JSON object.

"plain" is nn.LSTM and pytorch-crf, written as a careful user would. "tuned" has batches of one length, which lets
PyTorch use oneDNN's LSTM; sparse embeddings; cheaper dropout; and the CRF of fast_crf.py.
"""

import functools
import gzip
import itertools
import json
import random
import re
import sys
import time
from dataclasses import dataclass

import numpy as np
import torch
from columns import Sentence, f1, read
from fast_crf import FastCRF
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from torchcrf import CRF

PREDICTION_PASSES = 3
BATCH = 32  # sentences, or as many tokens as they have on average


@functools.cache
def normal(word: str) -> str:
    return re.sub(r"\d", "0", word.lower())


@dataclass
class Batch:
    sentences: list[int]
    codes: Tensor  # [step, sentence, (word, POS, tag)]
    lengths: Tensor


class Chunker(nn.Module):
    def __init__(self, vectors: Tensor, parts_of_speech: int, tags: int, tuned: bool) -> None:
        super().__init__()
        self.tuned = tuned
        self.word = nn.Embedding.from_pretrained(vectors, freeze=False, sparse=tuned)
        self.pos = nn.Embedding(parts_of_speech, 50)
        self.lstm = nn.LSTM(150, 100, bidirectional=True)
        self.out = nn.Linear(200, tags)
        self.crf = FastCRF(tags) if tuned else CRF(tags)

    def drop(self, x: Tensor) -> Tensor:
        if not (self.tuned and self.training):
            return nn.functional.dropout(x, 0.5, self.training)
        noise = torch.empty(x.numel() // 8 + 1, dtype=torch.int64).random_()  # One draw serves eight elements.
        return x * (noise.view(torch.uint8)[: x.numel()] & 2).view(x.shape)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Gives the emissions and the mask."""
        x = self.drop(torch.cat([self.word(batch.codes[..., 0]), self.pos(batch.codes[..., 1])], -1))
        if self.tuned:
            h = self.lstm(x)[0]
        else:
            h = pad_packed_sequence(self.lstm(pack_padded_sequence(x, batch.lengths, enforce_sorted=False))[0])[0]
        return self.out(self.drop(h)), torch.arange(len(x))[:, None] < batch.lengths


def group(sentences: list[Sentence], size: int, one_length: bool) -> list[list[int]]:
    """Deals sentences into batches by length."""
    order = sorted(range(len(sentences)), key=lambda i: len(sentences[i]))
    if not one_length:
        return [order[i : i + size] for i in range(0, len(order), size)]
    tokens, groups = size * sum(map(len, sentences)) / len(sentences), []
    for length, members in itertools.groupby(order, key=lambda i: len(sentences[i])):
        same = list(members)
        count = max(1, round(len(same) * length / tokens))
        groups += [same[i::count] for i in range(count)]
    return groups


def embeddings(train: list[Sentence], test: list[Sentence], path: str) -> tuple[dict[str, int], Tensor]:
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as file:
        glove = {line.split(" ", 1)[0]: line for line in file if line.count(" ") > 1}
    known = {normal(t[0]) for s in train for t in s} | ({normal(t[0]) for s in test for t in s} & glove.keys())
    words = {word: i + 1 for i, word in enumerate(sorted(known))}
    table = torch.randn(len(words) + 1, 100) * 0.1
    for word, row in words.items():
        if word in glove:
            table[row] = torch.tensor([float(x) for x in glove[word].split()[1:]])
    return words, table


def main(train_path: str, dev_path: str, test_path: str, vectors_path: str, epochs: int, tuned: bool) -> None:
    torch.manual_seed(1)
    random.seed(1)
    train, dev, test = read(train_path), read(dev_path), read(test_path)
    words, table = embeddings(train, dev + test, vectors_path)
    pos = {p: i for i, p in enumerate(sorted({t[1] for s in train + dev + test for t in s}))}
    tags = sorted({t[2] for s in train + dev + test for t in s})
    net = Chunker(table, len(pos), len(tags), tuned)
    dense = [p for p in net.parameters() if not tuned or p is not net.word.weight]
    optimisers: list[torch.optim.Optimizer] = [torch.optim.Adam(dense, 3e-3, fused=True)]
    if tuned:
        optimisers.append(torch.optim.SparseAdam([net.word.weight], 3e-3))

    tag_codes = {tag: i for i, tag in enumerate(tags)}

    def batch_of(sentences: list[Sentence], members: list[int]) -> Batch:
        lengths = [len(sentences[i]) for i in members]
        codes = np.zeros((max(lengths), len(members), 3), np.int64)
        for lane, i in enumerate(members):
            codes[: lengths[lane], lane] = [(words.get(normal(w), 0), pos[p], tag_codes[y]) for w, p, y in sentences[i]]
        return Batch(members, torch.from_numpy(codes), torch.tensor(lengths))

    def batches(sentences: list[Sentence], size: int) -> list[Batch]:
        return [batch_of(sentences, members) for members in group(sentences, size, tuned)]

    def predict(ready: list[Batch]) -> list[list[str]]:
        net.eval()
        guesses: dict[int, list[str]] = {}
        with torch.inference_mode():
            for batch in ready:
                for i, path in zip(batch.sentences, net.crf.decode(*net(batch)), strict=True):
                    guesses[i] = [tags[y] for y in path]
        return [guesses[i] for i in range(len(guesses))]

    training = batches(train, BATCH)
    dev_batches = batches(dev, 4 * BATCH)
    epoch_seconds = []
    step_seconds = 0.0
    for _ in range(epochs):
        net.train()
        random.shuffle(training)
        start = time.perf_counter()
        for batch in training:
            emissions, mask = net(batch)
            net.zero_grad()
            (-net.crf(emissions, batch.codes[..., 2], mask) / len(batch.lengths)).backward()
            nn.utils.clip_grad_norm_(dense, 5)
            for optimiser in optimisers:
                optimiser.step()
        step_seconds += time.perf_counter() - start
        print("dev", f1(dev, predict(dev_batches)), file=sys.stderr)
        epoch_seconds.append(time.perf_counter() - start)
    trained_at = time.time()

    from_words = from_batches = 0.0
    for _ in range(PREDICTION_PASSES):
        start = time.perf_counter()
        test_batches = batches(test, 4 * BATCH)
        coded = time.perf_counter()
        guesses = predict(test_batches)
        end = time.perf_counter()
        from_words = max(from_words, len(test) / (end - start))
        from_batches = max(from_batches, len(test) / (end - coded))
    figures = {
        "parameters": sum(p.numel() for p in net.parameters()),
        "step_tokens_per_s": epochs * sum(map(len, train)) / step_seconds,
        "epoch_seconds": epoch_seconds,
        "trained_at": trained_at,
        "score": f1(test, guesses),
        "sentences_per_s": from_words,
        "coded_sentences_per_s": from_batches,
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3], sys.argv[4], int(sys.argv[5]), sys.argv[6] == "tuned")
