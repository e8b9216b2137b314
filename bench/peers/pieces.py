"""Batches of word pieces, sorted by length, and the timing of a tagger that reads them."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from columns import Sentence, f1
from transformers import PreTrainedTokenizerBase

PREDICTION_BATCHES = (512, 1024, 2048)  # words; a pass is made with each, and the fastest counts


@dataclass
class Batch:
    sentences: list[int]
    ids: np.ndarray  # [sentence, piece]
    mask: np.ndarray
    firsts: list[list[int]]  # the position of each word's first piece


Tagger = Callable[[Batch], list[list[int]]]  # gives the best tag of each piece


def batches(tokeniser: PreTrainedTokenizerBase, sentences: list[Sentence], words: int) -> list[Batch]:
    """Deals sentences of about the same length into batches of about that many words."""
    coded = tokeniser([[token[0] for token in s] for s in sentences], is_split_into_words=True)
    pieces = coded["input_ids"]
    groups: list[list[int]] = [[]]
    filled = 0
    for i in sorted(range(len(sentences)), key=lambda i: len(pieces[i]) + random.random()):
        if groups[-1] and filled + len(sentences[i]) / 2 > words:
            groups.append([])
            filled = 0
        groups[-1].append(i)
        filled += len(sentences[i])

    def batch_of(members: list[int]) -> Batch:
        ids = np.full((len(members), len(pieces[members[-1]])), tokeniser.pad_token_id, np.int64)
        mask = np.zeros_like(ids)
        firsts = []
        for row, i in enumerate(members):
            ids[row, : len(pieces[i])] = pieces[i]
            mask[row, : len(pieces[i])] = 1
            owners = coded.word_ids(i)
            firsts.append([owners.index(word) for word in range(len(sentences[i]))])
        return Batch(members, ids, mask, firsts)

    return [batch_of(members) for members in groups]


def predict(tagger: Tagger, ready: list[Batch], tags: list[str]) -> list[list[str]]:
    guesses = {}
    for batch in ready:
        for i, best, firsts in zip(batch.sentences, tagger(batch), batch.firsts, strict=True):
            guesses[i] = [tags[best[first]] for first in firsts]
    return [guesses[i] for i in range(len(guesses))]


def time_prediction(
    tagger: Tagger, tokeniser: PreTrainedTokenizerBase, test: list[Sentence], tags: list[str]
) -> dict[str, float]:
    from_words = from_batches = 0.0
    for words in PREDICTION_BATCHES:
        start = time.perf_counter()
        ready = batches(tokeniser, test, words)
        coded = time.perf_counter()
        guesses = predict(tagger, ready, tags)
        end = time.perf_counter()
        from_words = max(from_words, len(test) / (end - start))
        from_batches = max(from_batches, len(test) / (end - coded))
    return {"score": f1(test, guesses), "sentences_per_s": from_words, "coded_sentences_per_s": from_batches}
