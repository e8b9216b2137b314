"""Times the training steps of a race's model in PyTorch, and prints one JSON object.

usage: peer.py SENTENCES cuda|cpu RACE
SENTENCES is a file of the kit, and RACE the JSON of a race in race.go. It needs no library but PyTorch.

It is written to be fast: the sentences of a batch have one length, so cuDNN's LSTM needs no packing and attention no
mask; the batches lie on the device beforehand; Adam is fused; and no step fetches its loss.
"""

import itertools
import json
import random
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import torch
from fast_crf import FastCRF
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, pad


@dataclass
class Counts:
    words: int
    parts_of_speech: int
    labels: int


class LSTMTagger(nn.Module):
    def __init__(self, race: SimpleNamespace, counts: Counts) -> None:
        super().__init__()
        self.word = nn.Embedding(counts.words, race.embedding)
        self.lstm = nn.LSTM(race.embedding, race.hidden, race.layers, dropout=0.3, bidirectional=True)
        self.out = nn.Linear(2 * race.hidden, counts.labels)
        self.crf = FastCRF(counts.labels)

    def forward(self, words: Tensor, _pos: Tensor, _heads: Tensor, labels: Tensor) -> Tensor:
        states = self.lstm(dropout(self.word(words), 0.3))[0]
        return -self.crf(self.out(dropout(states, 0.3)), labels, labels)


class BertTagger(nn.Module):
    def __init__(self, race: SimpleNamespace, counts: Counts) -> None:
        super().__init__()
        bert = race.bert
        size = bert.hidden_size
        self.word = nn.Embedding(bert.vocab_size, size)
        self.position = nn.Parameter(torch.zeros(512, 1, size))
        self.norm = nn.LayerNorm(size)
        self.layers = nn.Sequential()
        for _ in range(bert.num_hidden_layers):
            layer = nn.TransformerEncoderLayer(size, bert.num_attention_heads, bert.intermediate_size, 0.1, "gelu")
            layer.dropout = nn.Identity()  # BERT has none inside its feed-forward layer.
            self.layers.append(layer)
        self.out = nn.Linear(size, counts.labels)
        self.crf = FastCRF(counts.labels)

    def forward(self, words: Tensor, _pos: Tensor, _heads: Tensor, labels: Tensor) -> Tensor:
        pieces = pad(words, (0, 0, 1, 1))  # for [CLS] and [SEP]
        states = self.layers(dropout(self.norm(self.word(pieces) + self.position[: len(pieces)]), 0.1))[1:-1]
        return -self.crf(self.out(dropout(states, 0.1)), labels, labels)


class Parser(nn.Module):
    """Dozat and Manning's (2017), with a softmax over each word's heads."""

    def __init__(self, race: SimpleNamespace, counts: Counts) -> None:
        super().__init__()
        self.word = nn.Embedding(counts.words, race.embedding)
        self.pos = nn.Embedding(counts.parts_of_speech, race.embedding)
        self.lstm = nn.LSTM(2 * race.embedding, race.hidden, race.layers, dropout=0.33, bidirectional=True)
        self.sizes = [race.top, race.top, race.label_size, race.label_size]
        self.roles = nn.Linear(2 * race.hidden, sum(self.sizes))
        self.arc = nn.Linear(race.top, race.top)
        self.label = nn.Linear(race.label_size, counts.labels * (race.label_size + 1))

    def forward(self, words: Tensor, pos: Tensor, heads: Tensor, labels: Tensor) -> Tensor:
        rooted = (0, 0, 1, 0)
        inputs = torch.cat([self.word(pad(words, rooted)), self.pos(pad(pos, rooted))], -1)
        states = dropout(self.lstm(dropout(inputs, 0.33))[0], 0.33).transpose(0, 1)
        child, head, label_child, label_head = dropout(self.roles(states).relu(), 0.33).split(self.sizes, -1)
        arcs = self.arc(child[:, 1:]) @ head.mT
        gold = pad(label_head.take_along_dim(heads.T[..., None], 1), (0, 1), value=1.0)
        relations = self.label(label_child[:, 1:]).unflatten(-1, (-1, gold.shape[-1])) @ gold[..., None]
        arc_loss = cross_entropy(arcs.flatten(0, 1), heads.T.flatten())
        return arc_loss + cross_entropy(relations.flatten(0, 1)[..., 0], labels.T.flatten())


MODELS: dict[str, type[nn.Module]] = {"bilstm-crf": LSTMTagger, "biaffine": Parser, "bert-crf": BertTagger}


def labels_of(sentence: SimpleNamespace) -> list[str]:
    """Gives the relations, or else the IOB2 tags."""
    if hasattr(sentence, "relations"):
        return list(sentence.relations)
    tags = ["O"] * len(sentence.words)
    for chunk in getattr(sentence, "chunks", []):
        tags[chunk.start : chunk.end] = ["B-" + chunk.label] + ["I-" + chunk.label] * (chunk.end - chunk.start - 1)
    return tags


def make_batches(sentences: list[SimpleNamespace], tokens: int) -> tuple[list[Tensor], Counts]:
    """Each batch is [(word, part of speech, head, label), step, sentence]."""
    words: dict[str, int] = {}
    pos: dict[str, int] = {}
    labels: dict[str, int] = {}
    coded = [
        [
            [words.setdefault(word, len(words)) for word in s.words],
            [pos.setdefault(tag, len(pos)) for tag in s.pos],
            getattr(s, "heads", [0] * len(s.words)),
            [labels.setdefault(label, len(labels)) for label in labels_of(s)],
        ]
        for s in sorted(sentences, key=lambda s: len(s.words))
    ]
    batches = []
    for length, group in itertools.groupby(coded, key=lambda columns: len(columns[0])):
        same = list(group)
        count = max(1, round(len(same) * length / tokens))
        batches += [torch.tensor(same[i::count]).permute(1, 2, 0).contiguous() for i in range(count)]
    return batches, Counts(len(words), len(pos), len(labels))


def main(path: str, device: str, race: SimpleNamespace) -> None:
    torch.manual_seed(1)
    random.seed(1)
    sentences = json.loads(Path(path).read_text(encoding="utf-8"), object_hook=lambda d: SimpleNamespace(**d))
    batches, counts = make_batches(sentences[: race.sentences], race.batch)
    # The fullest batches, as those of the rare lengths would be smaller than the other side's.
    batches.sort(key=lambda batch: abs(batch[0].numel() - race.batch))
    batches = [batch.to(device) for batch in batches[: race.steps]]
    random.shuffle(batches)
    net = MODELS[race.preset](race, counts).to(device)
    optimiser = torch.optim.Adam(net.parameters(), 1e-4, fused=True)
    seconds = []
    for _ in range(2):
        start = time.perf_counter()
        for batch in batches:
            optimiser.zero_grad()
            loss = net(*batch)
            loss.backward()
            nn.utils.clip_grad_norm_(net.parameters(), 5)
            optimiser.step()
        if not loss.isfinite().item():  # That waits for the device.
            sys.exit("the loss is not finite")
        seconds.append(time.perf_counter() - start)
    figures = {
        "library": f"PyTorch {torch.__version__}, cuDNN {torch.backends.cudnn.version() if device == 'cuda' else None}",
        "parameters": sum(p.numel() for p in net.parameters()),
        "first_pass_seconds": seconds[0],
        "step_tokens_per_s": sum(batch[0].numel() for batch in batches) / seconds[1],
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], json.loads(sys.argv[3], object_hook=lambda d: SimpleNamespace(**d)))
