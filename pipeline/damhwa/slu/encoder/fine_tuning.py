"""Low-rank changes to the encoder (LoRA, Hu et al. 2021), learned with its heads. This needs PyTorch."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from damhwa.runtime.packed import batched
from damhwa.runtime.progress import progress
from damhwa.slu.encoder import EPSILON, HEADS, LAYERS, WIDTH, WORDS
from damhwa.slu.encoder.heads import Heads
from damhwa.slu.encoder.published import DOWN, UP, published_weights
from damhwa.slu.encoder.tokens import PLACES, TokenizedText, Tokenizer
from damhwa.slu.entities import tags_of
from damhwa.slu.samples import Sample, labels_of

_RANK, _BATCH, _DROPOUT = 32, 32, 0.1
_RATE, _WARM_SHARE, _SMOOTHING, _LETTER_WEIGHT = 2e-3, 0.06, 0.02, 14.0


class _Minibatch(NamedTuple):
    ids: Tensor
    is_token: Tensor
    asked: Tensor
    classes: Tensor
    letters: Tensor
    """For each marked letter: its sentence, its token, its two places, and its tag."""


class _Network:
    def __init__(self, weights: Mapping[str, np.ndarray], heads: Heads) -> None:
        # Without hardware for it, bfloat16 is many times slower.
        self._kind = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
        self._published = {name: torch.tensor(array).to(self._kind) for name, array in weights.items()}
        self.changes: dict[str, Tensor] = {}
        for name, array in weights.items():
            if array.ndim == 1:
                self.changes[name] = torch.zeros(array.shape)
            elif name.startswith("encoder."):
                self.changes[name + UP] = torch.zeros(array.shape[0], _RANK)
                self.changes[name + DOWN] = torch.randn(_RANK, array.shape[1]) / array.shape[1] ** 0.5
        asked = len(heads.questions) + 1
        self.sentence = torch.zeros(WIDTH + asked, sum(map(len, heads.classes.values())))
        self.letter = torch.zeros(2 * PLACES, WIDTH, len(heads.labels))
        self.letter_biases = torch.zeros(asked, len(heads.labels))
        self.learned = [self.sentence, self.letter, self.letter_biases, *self.changes.values()]
        for tensor in self.learned:
            tensor.requires_grad_()

    def _vector(self, name: str) -> Tensor:
        return self._published[name] + self.changes[name].to(self._kind)

    def _linear(self, rows: Tensor, name: str) -> Tensor:
        up, down = (self.changes[f"{name}.weight{side}"].to(self._kind) for side in (UP, DOWN))
        published = functional.linear(rows, self._published[f"{name}.weight"], self._vector(f"{name}.bias"))
        return published + functional.linear(functional.linear(rows, down), up)

    def _norm(self, rows: Tensor, name: str) -> Tensor:
        scale, shift = self._vector(f"{name}.LayerNorm.weight"), self._vector(f"{name}.LayerNorm.bias")
        return functional.layer_norm(rows, (WIDTH,), scale, shift, EPSILON)

    def _states(self, ids: Tensor, is_token: Tensor) -> Tensor:
        places = self._published["embeddings.position_embeddings.weight"][: ids.shape[1]]
        rows = self._published[WORDS][ids] + places + self._published["embeddings.token_type_embeddings.weight"][0]
        rows = functional.dropout(self._norm(rows, "embeddings"), _DROPOUT)
        for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
            queries, keys, values = (
                self._linear(rows, f"{layer}.attention.self.{part}").unflatten(2, (HEADS, -1)).transpose(1, 2).float()
                for part in ("query", "key", "value")
            )
            mixed = functional.scaled_dot_product_attention(queries, keys, values, is_token[:, None, None])
            attended = self._linear(mixed.transpose(1, 2).flatten(2).to(self._kind), f"{layer}.attention.output.dense")
            rows = self._norm(rows + attended, f"{layer}.attention.output")
            inner = functional.gelu(self._linear(rows, f"{layer}.intermediate.dense"))
            rows = self._norm(rows + self._linear(inner, f"{layer}.output.dense"), f"{layer}.output")
        return functional.dropout(rows.float(), _DROPOUT)

    def loss(self, batch: _Minibatch, sizes: list[int]) -> Tensor:
        states, shares = self._states(batch.ids, batch.is_token), batch.is_token / batch.is_token.sum(1, keepdim=True)
        scores = torch.cat([(states * shares[..., None]).sum(1), batch.asked], dim=1) @ self.sentence
        losses = [
            functional.cross_entropy(own, wanted, label_smoothing=_SMOOTHING)
            for own, wanted in zip(scores.split(sizes, dim=1), batch.classes.T, strict=True)
        ]
        if len(batch.letters):
            sentence, token, from_start, from_end, tag = batch.letters.T
            by_place = torch.einsum("stw,pwl->pstl", states, self.letter)
            tags = by_place[from_start, sentence, token] + by_place[from_end, sentence, token]
            tags = tags + (batch.asked @ self.letter_biases)[sentence]
            losses.append(_LETTER_WEIGHT * functional.cross_entropy(tags, tag, label_smoothing=_SMOOTHING / 4))
        return torch.stack(losses).sum()


def _batch(pairs: Sequence[tuple[TokenizedText, Sample]], heads: Heads) -> _Minibatch:
    samples = [sample for _, sample in pairs]
    ids = nn.utils.rnn.pad_sequence([torch.tensor(tokens.ids) for tokens, _ in pairs], True, -1)
    classes = [list(map(heads.classes[name].index, column)) for name, column in labels_of(samples).items()]
    letters = [
        (number, *place, heads.labels.index(tag))
        for number, (tokens, sample) in enumerate(pairs)
        if sample.is_fully_marked
        for place, tag in zip(tokens.letters.tolist(), tags_of(sample.spans, len(tokens.letters)), strict=True)
    ]
    asked = torch.tensor(np.array([heads.asked(sample.question) for sample in samples]))
    return _Minibatch(ids.clamp(min=0), ids >= 0, asked, torch.tensor(classes).T, torch.tensor(letters))


def _epoch(
    drawn: Sequence[Sample], tokenizer: Tokenizer, dice: random.Random
) -> Iterator[Sequence[tuple[TokenizedText, Sample]]]:
    """Batches of about one length each, so that little goes into padding."""
    pairs = [(tokens, sample) for sample in drawn if tokenizer.fits(tokens := tokenizer.tokens(sample.utterance.text))]
    pairs.sort(key=lambda pair: len(pair[0].ids) + 3 * dice.random())
    batches = list(batched(pairs, _BATCH))
    dice.shuffle(batches)
    return iter(batches)


def fine_tune(samples: Sequence[Sample], vary: Callable[[Sample], Sample], epochs: int, threads: int) -> Heads:
    """An epoch has one sample of each phrasing, as `vary` changes it."""
    torch.set_num_threads(threads)
    torch.manual_seed(0)
    dice, by_source = random.Random(0), defaultdict(list)
    for sample in samples:
        by_source[sample.turn.source].append(sample)
    types = sorted({span.type for sample in samples for span in sample.spans})
    classes = {name: sorted(set(column)) for name, column in labels_of(samples).items()}
    questions = sorted({name for sample in samples for name in sample.question})
    heads = Heads(classes, questions, np.zeros(0), ["O", *(edge + name for name in types for edge in "BI")])
    weights, vocabulary = published_weights()
    network, tokenizer = _Network(weights, heads), Tokenizer(vocabulary)
    steps = epochs * -(-len(by_source) // _BATCH)
    optimizer = torch.optim.AdamW(network.learned, _RATE, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (_WARM_SHARE * steps), 1 - step / steps)
    )
    with progress("Fine-tuning", steps) as bar:
        for _ in range(epochs):
            for pairs in _epoch([vary(dice.choice(own)) for own in by_source.values()], tokenizer, dice):
                optimizer.zero_grad()
                network.loss(_batch(pairs, heads), [len(names) for names in classes.values()]).backward()
                nn.utils.clip_grad_norm_(network.learned, 1.0)
                optimizer.step()
                schedule.step()
                bar.advance(1)
    sentence, letter, biases, *changes = (tensor.detach().numpy().astype(np.float16) for tensor in network.learned)
    return Heads(
        classes, questions, sentence, heads.labels, letter, biases, dict(zip(network.changes, changes, strict=True))
    )
