"""The PyTorch peer of a fine-tuned transformer, with a softmax for each word.

usage: transformer.py TRAIN DEV TEST PRETRAINED EPOCHS OUT
The files are those of tagger.py. It prints one JSON object, and saves the model in the folder OUT.
"""

import json
import random
import sys
import time

import torch
from columns import f1, read
from pieces import Batch, batches, predict, time_prediction
from transformers import AutoModelForTokenClassification, AutoTokenizer, get_linear_schedule_with_warmup

BATCH = 384  # words
WARM_UP = 20  # steps
IGNORED = -100  # the label of a piece that the loss leaves out


def main(train_path: str, dev_path: str, test_path: str, pretrained: str, epochs: int, out: str) -> None:
    torch.manual_seed(1)
    random.seed(1)
    train, dev, test = read(train_path), read(dev_path), read(test_path)
    tags = sorted({token[2] for s in train for token in s})
    tokeniser = AutoTokenizer.from_pretrained(pretrained)
    net = AutoModelForTokenClassification.from_pretrained(pretrained, id2label=dict(enumerate(tags)))

    def inputs(batch: Batch) -> dict[str, torch.Tensor]:
        return {"input_ids": torch.from_numpy(batch.ids), "attention_mask": torch.from_numpy(batch.mask)}

    def labels(batch: Batch) -> torch.Tensor:
        gold = torch.full(batch.ids.shape, IGNORED)
        for row, (i, firsts) in enumerate(zip(batch.sentences, batch.firsts, strict=True)):
            gold[row, firsts] = torch.tensor([tags.index(token[2]) for token in train[i]])
        return gold

    def tagger(batch: Batch) -> list[list[int]]:
        with torch.inference_mode():
            best: list[list[int]] = net.eval()(**inputs(batch)).logits.argmax(-1).tolist()
        return best

    training = [(inputs(batch), labels(batch)) for batch in batches(tokeniser, train, BATCH)]
    dev_batches = batches(tokeniser, dev, 4 * BATCH)
    groups = [
        {"params": net.base_model.parameters(), "lr": 2e-4, "weight_decay": 0.01},
        {"params": net.classifier.parameters(), "lr": 2e-3, "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, WARM_UP, epochs * len(training))
    epoch_seconds = []
    step_seconds = 0.0
    for _ in range(epochs):
        net.train()
        random.shuffle(training)
        start = time.perf_counter()
        for x, gold in training:
            net(**x, labels=gold).loss.backward()
            torch.nn.utils.clip_grad_norm_(net.parameters(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        step_seconds += time.perf_counter() - start
        print("dev", f1(dev, predict(tagger, dev_batches, tags)), file=sys.stderr)
        epoch_seconds.append(time.perf_counter() - start)
    figures = {
        "parameters": sum(p.numel() for p in net.parameters()),
        "step_tokens_per_s": epochs * sum(map(len, train)) / step_seconds,
        "epoch_seconds": epoch_seconds,
        "trained_at": time.time(),
    }
    print(json.dumps(figures | time_prediction(tagger, tokeniser, test, tags)))
    net.save_pretrained(out)
    tokeniser.save_pretrained(out)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3], sys.argv[4], int(sys.argv[5]), sys.argv[6])
