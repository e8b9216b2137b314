"""A chain CRF for batches whose sentences are of one length, with pytorch-crf's interface."""

import torch
from torch import Tensor, nn


class FastCRF(nn.Module):
    def __init__(self, tags: int) -> None:
        super().__init__()
        self.start, self.stop, self.moves = (
            nn.Parameter(torch.empty(shape).uniform_(-0.1, 0.1)) for shape in ((tags,), (tags,), (tags, tags))
        )

    def forward(self, emissions: Tensor, gold: Tensor, _mask: Tensor) -> Tensor:
        """Gives a number with the gradient of the log-likelihood: gold counts less expected counts."""
        with torch.no_grad():
            tags, moves = self.expect(emissions)
            tags = nn.functional.one_hot(gold, len(moves)) - tags
            moves = (
                torch.bincount((gold[:-1] * len(moves) + gold[1:]).flatten(), minlength=moves.numel()).view_as(moves)
                - moves
            )
        ends = tags[0].sum(0) @ self.start + tags[-1].sum(0) @ self.stop
        return ends + (tags * emissions).sum() + (moves * self.moves).sum()

    def expect(self, emissions: Tensor) -> tuple[Tensor, Tensor]:
        """Forward-backward on exponentials, with both directions in one loop."""
        scores = emissions.clone()
        scores[0] += self.start
        scores[-1] += self.stop
        emit, move = scores.softmax(-1), self.moves.exp()
        emits, moves = torch.stack([emit, emit.flip(0)], 1), torch.stack([move, move.T])
        reach = [torch.ones_like(emits[0])]
        for step in emits[:-1].unbind():
            weight = reach[-1] * step
            reach.append(torch.bmm(weight.div_(weight.sum(-1, keepdim=True)), moves))
        forward, backward = torch.stack(reach).unbind(1)
        alpha, beta = forward * emit, backward.flip(0) * emit
        joint = forward * beta
        z = joint.sum(-1, keepdim=True)
        before = (alpha / alpha.sum(-1, keepdim=True))[:-1]
        return joint / z, move * (before.flatten(0, 1).T @ (beta / z)[1:].flatten(0, 1))

    def decode(self, emissions: Tensor, _mask: Tensor) -> list[list[int]]:
        """Viterbi, which finds each back-pointer again on the way back."""
        chart = [emissions[0] + self.start]
        for step in emissions[1:].unbind():
            chart.append((chart[-1][:, :, None] + self.moves).amax(1).add_(step))
        path, into = [(chart.pop() + self.stop).argmax(1)], self.moves.T.contiguous()
        while chart:
            path.append((chart.pop() + into[path[-1]]).argmax(1))
        tags: list[list[int]] = torch.stack(path[::-1], 1).tolist()
        return tags
