"""Prediction by ONNX Runtime, in float32, with the model that transformer.py saved.

usage: transformer_onnx.py TEST FOLDER
It exports the model, lets ONNX Runtime's optimiser for transformers fuse what it can, and prints one JSON object.
"""

import json
import sys

import onnxruntime
import torch
from columns import read
from onnxruntime.transformers.optimizer import optimize_model
from pieces import Batch, time_prediction
from transformers import AutoModelForTokenClassification, AutoTokenizer


def main(test_path: str, folder: str) -> None:
    net = AutoModelForTokenClassification.from_pretrained(folder, attn_implementation="eager").eval()
    path = f"{folder}/model.onnx"
    names = ["input_ids", "attention_mask"]
    padded = torch.tensor([[1, 1, 1], [1, 1, 0]])
    axes = {name: {0: "sentence", 1: "piece"} for name in [*names, "logits"]}
    torch.onnx.export(
        net, (padded, padded), path, input_names=names, output_names=["logits"], dynamic_axes=axes, dynamo=False
    )
    fused = optimize_model(path, "bert", net.config.num_attention_heads, net.config.hidden_size)
    print("fused", {name: n for name, n in fused.get_fused_operator_statistics().items() if n}, file=sys.stderr)
    fused.save_model_to_file(path)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(path, options)

    def tagger(batch: Batch) -> list[list[int]]:
        (logits,) = session.run(None, {"input_ids": batch.ids, "attention_mask": batch.mask})
        best: list[list[int]] = logits.argmax(-1).tolist()
        return best

    tags = [net.config.id2label[i] for i in range(net.config.num_labels)]
    print(json.dumps(time_prediction(tagger, AutoTokenizer.from_pretrained(folder), read(test_path), tags)))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
