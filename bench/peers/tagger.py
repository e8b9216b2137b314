"""The PyTorch peer: nn.LSTM and pytorch-crf as a chunker, written as a careful user would.

usage: tagger.py TRAIN TEST VECTORS EPOCHS
The files have a word, its POS tag and its IOB2 chunk tag on each line. Prints one JSON object.
"""

import gzip
import json
import random
import re
import sys
import time
from dataclasses import dataclass

import torch
from columns import Sentence, f1, read
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from torchcrf import CRF


def normal(word: str) -> str:
    return re.sub(r"\d", "0", word.lower())


@dataclass
class Batch:
    sentences: list[int]
    codes: Tensor  # [step, sentence, (word, POS, tag)]
    lengths: Tensor


class Chunker(nn.Module):
    def __init__(self, vectors: Tensor, parts_of_speech: int, tags: int) -> None:
        super().__init__()
        self.word = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.pos = nn.Embedding(parts_of_speech, 50)
        self.drop = nn.Dropout(0.5)
        self.lstm = nn.LSTM(150, 100, bidirectional=True)
        self.out = nn.Linear(200, tags)
        self.crf = CRF(tags)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Gives the emissions and the mask."""
        x = self.drop(torch.cat([self.word(batch.codes[..., 0]), self.pos(batch.codes[..., 1])], -1))
        h = pad_packed_sequence(self.lstm(pack_padded_sequence(x, batch.lengths, enforce_sorted=False))[0])[0]
        return self.out(self.drop(h)), torch.arange(len(x))[:, None] < batch.lengths


def main(train_path: str, test_path: str, vectors_path: str, epochs: int) -> None:
    torch.manual_seed(1)
    random.seed(1)
    train, test = read(train_path), read(test_path)
    with (gzip.open if vectors_path.endswith(".gz") else open)(vectors_path, "rt", encoding="utf-8") as file:
        glove = {line.split(" ", 1)[0]: line for line in file if line.count(" ") > 1}
    known = {normal(t[0]) for s in train for t in s} | ({normal(t[0]) for s in test for t in s} & glove.keys())
    words = {word: i + 1 for i, word in enumerate(sorted(known))}
    pos = {p: i for i, p in enumerate(sorted({t[1] for s in train + test for t in s}))}
    tags = sorted({t[2] for s in train + test for t in s})
    table = torch.randn(len(words) + 1, 100) * 0.1
    for word, row in words.items():
        if word in glove:
            table[row] = torch.tensor([float(x) for x in glove[word].split()[1:]])
    net = Chunker(table, len(pos), len(tags))
    optimiser = torch.optim.Adam(net.parameters(), 3e-3, fused=True)

    def code(sentence: Sentence) -> Tensor:
        return torch.tensor([[words.get(normal(w), 0), pos[p], tags.index(y)] for w, p, y in sentence])

    def batches(sentences: list[Sentence], size: int) -> list[Batch]:
        order = sorted(range(len(sentences)), key=lambda i: len(sentences[i]))
        groups = [order[i : i + size] for i in range(0, len(order), size)]
        return [
            Batch(g, pad_sequence([code(sentences[i]) for i in g]), torch.tensor([len(sentences[i]) for i in g]))
            for g in groups
        ]

    training, seconds = batches(train, 32), []
    for _ in range(epochs):
        random.shuffle(training)
        start = time.perf_counter()
        for batch in training:
            emissions, mask = net(batch)
            optimiser.zero_grad()
            (-net.crf(emissions, batch.codes[..., 2], mask) / len(batch.lengths)).backward()
            nn.utils.clip_grad_norm_(net.parameters(), 5)
            optimiser.step()
        seconds.append(time.perf_counter() - start)

    net.eval()
    guesses: list[list[str]] = [[] for _ in test]
    with torch.inference_mode():
        for batch in batches(test, 128):
            for i, path in zip(batch.sentences, net.crf.decode(*net(batch)), strict=True):
                guesses[i] = [tags[y] for y in path]
    print(json.dumps({"epoch_seconds": seconds, "score": f1(test, guesses)}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3], int(sys.argv[4]))
