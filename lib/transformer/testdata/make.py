"""Writes a tiny random model of each family, with what `tokenizers` and `transformers` compute from it.

usage: python make.py   (needs torch, tokenizers and transformers; downloads nothing)
"""

import json
import struct
from pathlib import Path

import torch
import transformers as hf
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

HERE = Path(__file__).parent
TEXT = [
    "The cat sat on the mat , and the dogs didn't see it .",
    "Ada Lovelace wrote notes in London in 1843 !",
    "Él comió en el café",
    "the quick brown fox jumps over a lazy dog",
    "我 爱 北京",
]
SENTENCES = [["The", "cat", "didn't", "see", "London", "."], ["Ada"], ["Él", "comió", "in", "New York", "北京"]]
WORDS = [
    *" ".join(TEXT).split(),
    "",
    " ",
    "\u200b",
    "\u00ad",
    "a  b",
    " a",
    "a ",
    "a\tb",
    "a \n b",
    "İstanbul",
    "ΟΔΟΣ",
    "e\u0301",
    "ﬁx",
    "Ａda",
    "a\u00a0b",
    "[SEP]",
    "a[MASK]b",
    "<s>",
    "a <mask> b",
    "$1,843.50",
    "it's",
    "'ll",
    "😀😀a",
    "北京a",
    "a" * 101,
    "▁a▁",
    "«the»",
    "\x00a\ufffd",
]
LABELS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]


def wordpiece(lower: bool) -> Tokenizer:
    t = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    t.normalizer = normalizers.BertNormalizer(lowercase=lower)
    t.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    t.train_from_iterator(
        TEXT, trainers.WordPieceTrainer(vocab_size=120, special_tokens=["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"])
    )
    t.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return t


def bpe() -> Tokenizer:
    t = Tokenizer(models.BPE())
    t.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    t.train_from_iterator(
        TEXT,
        trainers.BpeTrainer(
            vocab_size=330, special_tokens=special, initial_alphabet=pre_tokenizers.ByteLevel.alphabet()
        ),
    )
    t.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    return t


def charsmap(rules: dict[str, str]) -> bytes:
    """SentencePiece's table of replacements: a double-array trie, here with 256 units for each node."""
    keys = {key.encode(): value.encode() for key, value in rules.items()}
    prefixes = sorted({key[:n] for key in keys for n in range(len(key) + 1)})
    base = {prefix: 256 * (i + 1) for i, prefix in enumerate(prefixes)}
    units = [0] * (256 * (len(prefixes) + 1))
    texts = b""
    for prefix in prefixes:
        label = prefix[-1] if prefix else 0
        at = base[prefix[:-1]] ^ label if prefix else 0
        units[at] = (at ^ base[prefix]) << 10 | (prefix in keys) << 8 | label
        if prefix in keys:
            units[base[prefix]] = 1 << 31 | len(texts)
            texts += keys[prefix] + b"\0"
    return struct.pack(f"<{len(units) + 1}I", 4 * len(units), *units) + texts


def unigram() -> Tokenizer:
    t = Tokenizer(models.Unigram())
    table = charsmap({"ﬁ": "fi", "Ａ": "A", "e\u0301": "é", "\u00ad": "", "\t": " "})
    t.normalizer = normalizers.Sequence([normalizers.Precompiled(table), normalizers.Replace(Regex(" {2,}"), " ")])
    t.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    t.train_from_iterator(
        TEXT * 3,
        trainers.UnigramTrainer(
            vocab_size=90, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"], unk_token="<unk>"
        ),
    )
    t.post_processor = processors.TemplateProcessing(single="<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)])
    return t


def rounded(x: torch.Tensor) -> list[float]:
    return [round(v, 6) for v in x.flatten().tolist()]


def write(name: str, tokeniser: Tokenizer, config: hf.PretrainedConfig, dtype: torch.dtype) -> None:
    torch.manual_seed(1)
    folder = HERE / name
    config.vocab_size = tokeniser.get_vocab_size()
    config.id2label = dict(enumerate(LABELS))
    model = hf.AutoModelForTokenClassification.from_config(config).eval()
    for key, weights in model.named_parameters():
        torch.nn.init.normal_(weights, mean=float("norm.weight" in key.lower()), std=0.4)
    model.to(dtype).save_pretrained(folder)
    model.float()
    if name == "distilbert":
        (folder / "vocab.txt").write_text("".join(tokeniser.id_to_token(i) + "\n" for i in range(config.vocab_size)))
        (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}\n')
    else:
        tokeniser.save(str(folder / "tokenizer.json"), pretty=False)

    sentences = []
    for words in SENTENCES:
        x = tokeniser.encode(words, is_pretokenized=True)
        out = model(torch.tensor([x.ids]), output_hidden_states=True)
        states = out.hidden_states[-1][0]
        pieces = [[i for i, w in enumerate(x.word_ids) if w == word] for word in range(len(words))]
        first = [own[0] for own in pieces]
        states[first].sin().sum().backward()
        sentences.append(
            {
                "words": words,
                "first": rounded(states[first]),
                "below": rounded(out.hidden_states[-2][0][first]),
                "mean": rounded(torch.stack([states[own].mean(0) for own in pieces])),
                "tags": [LABELS[tag] for tag in out.logits[0, first].argmax(-1)],
            }
        )
    ids = {word: tokeniser.encode([word], is_pretokenized=True, add_special_tokens=False).ids for word in WORDS}
    reference = {"ids": ids, "sentences": sentences}
    if name == "bert":  # of the sum of the sines of the first pieces' states; matrices are [inputs, outputs]
        reference["gradients"] = {
            key: rounded(w.grad.t()) for key, w in model.base_model.named_parameters() if "_embeddings" not in key
        }
    (folder / "reference.json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")


size = dict(hidden_size=8, num_hidden_layers=2, num_attention_heads=2, intermediate_size=12, max_position_embeddings=40)
write("bert", wordpiece(True), hf.BertConfig(**size), torch.float32)
write(
    "distilbert",
    wordpiece(False),
    hf.DistilBertConfig(dim=8, n_layers=2, n_heads=2, hidden_dim=12, max_position_embeddings=40),
    torch.float16,
)
write("electra", wordpiece(True), hf.ElectraConfig(embedding_size=6, hidden_act="gelu_new", **size), torch.float32)
write("roberta", bpe(), hf.RobertaConfig(type_vocab_size=1, layer_norm_eps=1e-5, **size), torch.bfloat16)
write("xlm-roberta", unigram(), hf.XLMRobertaConfig(type_vocab_size=1, **size), torch.float32)
