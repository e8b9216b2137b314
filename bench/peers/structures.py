"""Exact inference in torch-struct, SuPar and pytorch-crf: float32, batches of 32, N(0,1) scores, on all cores.

usage: structures.py SECONDS
Spends about that long on each figure, and prints one JSON array of median microseconds a sentence.
Marginals are one backward pass from log Z, which is less work than asking the libraries for both.
"""

import json
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import torch
import torch_struct as ts
import torchcrf
from supar import structs as sp
from torch import Tensor
from torch_struct.deptree import deptree_nonproj, deptree_part

BATCH, TAGS = 32, 45
Query = Callable[[], object]


@dataclass
class Case:
    structure: str
    library: str
    marginals: Query
    best: Query | None


def gradient(log_z: Callable[[Tensor], Tensor], scores: Tensor) -> Query:
    def query() -> object:
        x = scores.detach().requires_grad_()
        return torch.autograd.grad(log_z(x).sum(), x)

    return query


def chains(n: int) -> Iterator[Case]:
    emit, moves = torch.randn(BATCH, n, TAGS), torch.zeros(TAGS + 1, TAGS + 1)
    moves[:TAGS, :TAGS] = torch.randn(TAGS, TAGS)
    edges = emit[:, 1:, :, None] + moves[:TAGS, :TAGS].T
    edges[:, 0] += emit[:, 0, None, :]
    by_step, mask = emit.transpose(0, 1).contiguous(), torch.ones(n, BATCH, dtype=torch.bool)
    crf = torchcrf.CRF(TAGS).requires_grad_(False)
    crf.transitions.copy_(moves[:TAGS, :TAGS])
    supar = gradient(lambda x: sp.LinearChainCRF(x, moves).log_partition, emit)
    yield Case("chain", "supar", supar, lambda: sp.LinearChainCRF(emit, moves).argmax)
    normaliser = gradient(lambda x: crf._compute_normalizer(x, mask), by_step)
    yield Case("chain", "pytorch-crf", normaliser, lambda: crf.decode(by_step))
    best = partial(ts.LinearChain(ts.MaxSemiring).marginals, edges)
    yield Case("chain", "torch-struct", gradient(ts.LinearChain().sum, edges), best)


def dependencies(n: int) -> Iterator[Case]:
    arcs = torch.randn(BATCH, n + 1, n + 1)  # [dependent, head]
    flat = arcs[:, 1:, 1:].transpose(1, 2).contiguous()  # torch-struct's [head, dependent], the root on the diagonal
    flat.diagonal(0, 1, 2).copy_(arcs[:, 1:, 0])
    eisner = gradient(lambda x: sp.DependencyCRF(x).log_partition, arcs)
    yield Case("projective", "supar", eisner, lambda: sp.DependencyCRF(arcs.clone()).argmax)
    best = gradient(ts.DepTree(ts.MaxSemiring).sum, flat)
    yield Case("projective", "torch-struct", gradient(ts.DepTree().sum, flat), best)
    matrix_tree = gradient(lambda x: sp.MatrixTree(x).log_partition, arcs)
    yield Case("non-projective", "supar", matrix_tree, lambda: sp.MatrixTree(arcs.clone()).argmax)
    yield Case(
        "non-projective", "torch-struct", lambda: (deptree_part(flat, False), deptree_nonproj(flat, False)), None
    )


def constituents(n: int) -> Iterator[Case]:
    one, many = torch.randn(BATCH, n + 1, n + 1), torch.randn(BATCH, n + 1, n + 1, 30)

    def labelled_best() -> object:  # SuPar has no labels, so they are reduced first.
        best, labels = many.max(-1)
        trees = zip(sp.ConstituencyCRF(best).argmax, labels.tolist(), strict=True)
        return [[(i, j, row[i][j]) for i, j in spans] for spans, row in trees]

    inside = gradient(lambda x: sp.ConstituencyCRF(x).log_partition, one)
    yield Case("cky-1", "supar", inside, lambda: sp.ConstituencyCRF(one).argmax)
    yield Case(
        "cky-30", "supar", gradient(lambda x: sp.ConstituencyCRF(x.logsumexp(-1)).log_partition, many), labelled_best
    )
    for name, scores in ("cky-1", one[..., None]), ("cky-30", many):
        x = scores.detach()[:, :-1, 1:].contiguous()
        yield Case(
            name, "torch-struct", gradient(ts.CKY_CRF().sum, x), partial(ts.CKY_CRF(ts.MaxSemiring).marginals, x)
        )


def microseconds(query: Query, seconds: float) -> float:
    times: list[float] = []
    while len(times) < 3 or sum(times) < seconds:
        start = time.perf_counter()
        query()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:]) / BATCH * 1e6


def main(seconds: float) -> None:
    warnings.simplefilter("ignore")
    torch.manual_seed(1)
    ts.DepTree.multiroot = False
    figures = [
        {
            "structure": case.structure,
            "length": n,
            "query": name,
            "library": case.library,
            "microseconds": microseconds(query, seconds),
        }
        for n in (25, 60)
        for case in (*chains(n), *dependencies(n), *constituents(n))
        for name, query in (("marginals", case.marginals), ("best", case.best))
        if query is not None
    ]
    print(json.dumps(figures))


if __name__ == "__main__":
    main(float(sys.argv[1]))
