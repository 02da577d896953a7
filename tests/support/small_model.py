"""A real language model that needs only NumPy: SmolLM2-135M-Instruct, decoded greedily."""

import json
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


class SmallModel:
    def __init__(self, most_tokens=8):
        self.config = json.loads(Path(hf_hub_download(MODEL, "config.json")).read_text())
        self.tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        self.weights = _read_bfloat16(hf_hub_download(MODEL, "model.safetensors"))
        self.most_tokens = most_tokens

    def __call__(self, prompt, among=None):
        """With `among`, the reply is the likeliest of those words, as under a server's grammar option."""
        tokens = self.tokenizer.encode(f"<|im_start|>user\n{prompt}<|im_end|>\n<|im_start|>assistant\n").ids
        cache, start, reply = {}, 0, []
        while len(reply) < self.most_tokens:
            scores = self._scores(tokens, start, cache)
            if among:
                return max(among, key=lambda word: scores[self.tokenizer.encode(word).ids[0]])
            token = int(np.argmax(scores))
            if token == self.config["eos_token_id"]:
                break
            reply.append(token)
            start, tokens = start + len(tokens), [token]
        return self.tokenizer.decode(reply)

    def _scores(self, tokens, start, cache):
        state = self.weights["embed_tokens"][tokens]
        for number in range(self.config["num_hidden_layers"]):
            layer = f"layers.{number}."
            state = state + self._attend(layer, self._norm(layer + "input_layernorm", state), start, cache)
            normed = self._norm(layer + "post_attention_layernorm", state)
            gate, up = (normed @ self.weights[f"{layer}mlp.{name}_proj"].T for name in ("gate", "up"))
            state = (
                state + (gate * (1 + np.tanh(gate / 2)) / 2 * up) @ self.weights[layer + "mlp.down_proj"].T
            )
        return self.weights["embed_tokens"] @ self._norm("norm", state[-1])

    def _norm(self, name, state):
        size = np.sqrt((state**2).mean(axis=-1, keepdims=True) + self.config["rms_norm_eps"])
        return state / size * self.weights[name]

    def _attend(self, layer, state, start, cache):
        width = self.config["hidden_size"] // self.config["num_attention_heads"]
        queries, keys, values = (
            (state @ self.weights[f"{layer}self_attn.{name}_proj"].T)
            .reshape(len(state), -1, width)
            .swapaxes(0, 1)
            for name in "qkv"
        )
        places = np.arange(start, start + len(state))
        queries, keys = self._rotate(queries, places), self._rotate(keys, places)
        if layer in cache:
            keys, values = (
                np.concatenate(pair, axis=1) for pair in zip(cache[layer], (keys, values), strict=True)
            )
        cache[layer] = keys, values
        keys, values = (each.repeat(len(queries) // len(each), axis=0) for each in (keys, values))
        scores = queries @ keys.swapaxes(1, 2) / width**0.5
        scores[:, places[:, None] < np.arange(keys.shape[1])] = -np.inf
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed = shares / shares.sum(axis=-1, keepdims=True) @ values
        return mixed.swapaxes(0, 1).reshape(state.shape) @ self.weights[layer + "self_attn.o_proj"].T

    def _rotate(self, heads, places):
        first, second = np.split(heads, 2, axis=-1)
        half = first.shape[-1]
        angles = np.outer(places, self.config["rope_theta"] ** (-np.arange(half) / half)).astype(np.float32)
        cos, sin = np.cos(angles), np.sin(angles)
        return np.concatenate([first * cos - second * sin, second * cos + first * sin], axis=-1)


def _read_bfloat16(path):
    with Path(path).open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        numbers = np.fromfile(file, "<u2")
    weights = {}
    for name, tensor in header.items():
        if name != "__metadata__":
            start, end = (offset // 2 for offset in tensor["data_offsets"])
            widened = (numbers[start:end].astype(np.uint32) << 16).view(np.float32)
            weights[name.removeprefix("model.").removesuffix(".weight")] = widened.reshape(tensor["shape"])
    return weights
