"""Reads and scores the chunking files that the benchmark writes for its peers."""

Sentence = list[list[str]]  # a word, its POS tag and its IOB2 chunk tag, for each word


def read(path: str) -> list[Sentence]:
    with open(path, encoding="utf-8") as file:
        return [[line.split() for line in block.split("\n")] for block in file.read().strip().split("\n\n")]


def spans(tags: list[str]) -> set[tuple[int, int, str]]:
    found, start = set(), None
    for i, tag in enumerate([*tags, "O"]):
        if start is not None and (tag[0] != "I" or tag[2:] != tags[start][2:]):
            found.add((start, i, tags[start][2:]))
            start = None
        if start is None and tag != "O":
            start = i
    return found


def f1(gold: list[Sentence], guesses: list[list[str]]) -> float:
    pairs = [(spans([t[2] for t in s]), spans(guess)) for s, guess in zip(gold, guesses, strict=True)]
    return 200 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
