"""A pretrained multilingual BERT, which gives each piece of a text a vector for what it means there.

It is run with NumPy because PyTorch alone would take more memory than all the rest of Qinghai.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

Vectors = NDArray[np.float32]

VOCABULARY = "embeddings.word_embeddings.weight"
LAYERS, HEADS, MOST_PIECES = 12, 12, 126
# The model's own numbers for these. It counts every other piece one higher than SentencePiece does.
START, END, UNKNOWN = 0, 2, 3


class Encoder:
    def __init__(self, pieces: Path, weights: Path) -> None:
        self._pieces = SentencePieceProcessor(model_proto=pieces.read_bytes())
        with safe_open(weights, "numpy") as file:
            self._weights: dict[str, Vectors] = {name: file.get_tensor(name) for name in {*file.keys()} - {VOCABULARY}}
        self._path = weights

    def encode(self, text: str) -> Vectors:
        """A row of length 1 for each piece."""
        pieces = [piece + 1 if piece else UNKNOWN for piece in self._pieces.encode(text)[:MOST_PIECES]]
        states = self._look_up([START, *pieces, END])
        states += self._weights["embeddings.position_embeddings.weight"][: len(states)]
        states += self._weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalize(states, "embeddings")
        for layer in range(LAYERS):
            states = self._feed_forward(self._attend(states, f"encoder.layer.{layer}"), f"encoder.layer.{layer}")
        vectors: Vectors = states / np.linalg.norm(states, axis=1, keepdims=True)
        return vectors[1:-1]

    def _look_up(self, pieces: list[int]) -> Vectors:
        """The vocabulary is four fifths of the file and a text needs a few rows, so it stays on disk."""
        with safe_open(self._path, "numpy") as file:
            rows = file.get_slice(VOCABULARY)
            return np.concatenate([rows[piece : piece + 1] for piece in pieces])

    def _attend(self, states: Vectors, layer: str) -> Vectors:
        query, key, value = (
            self._linear(states, f"{layer}.attention.self.{part}").reshape(len(states), HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / query.shape[2] ** 0.5
        shares = np.exp(scores - scores.max(axis=2, keepdims=True))
        mixed = (shares / shares.sum(axis=2, keepdims=True) @ value).swapaxes(0, 1).reshape(states.shape)
        output = f"{layer}.attention.output"
        return self._normalize(states + self._linear(mixed, f"{output}.dense"), output)

    def _feed_forward(self, states: Vectors, layer: str) -> Vectors:
        wide = self._linear(states, f"{layer}.intermediate.dense")
        # GELU by its usual approximation, as NumPy has no erf.
        wide *= (1 + np.tanh(0.7978846 * wide * (1 + 0.044715 * wide * wide))) / 2
        return self._normalize(states + self._linear(wide, f"{layer}.output.dense"), f"{layer}.output")

    def _linear(self, states: Vectors, name: str) -> Vectors:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalize(self, states: Vectors, name: str) -> Vectors:
        spread = np.sqrt(states.var(axis=1, keepdims=True) + 1e-12)
        standard: Vectors = (states - states.mean(axis=1, keepdims=True)) / spread
        return standard * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
