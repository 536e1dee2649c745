"""The publisher's Whisper as the int8 CTranslate2 model that faster-whisper runs, without PyTorch."""

import json
import shutil
from functools import partial

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open

from damhwa.asr.whisper.folder import whisper_name
from damhwa.runtime.downloads import hub_file
from damhwa.runtime.storage import built_once, cache_folder


def _fill(spec, tensor):
    def norm(target, name):
        target.gamma, target.beta = tensor(f"{name}.weight"), tensor(f"{name}.bias")

    def linear(target, *names):
        weights = [tensor(f"{name}.weight") for name in names]
        target.weight = np.concatenate(weights)
        # Whisper's key projections have no bias.
        target.bias = np.concatenate(
            [
                np.zeros(len(weight), np.float32) if name.endswith("k_proj") else tensor(f"{name}.bias")
                for name, weight in zip(names, weights, strict=True)
            ]
        )

    def attention(target, name, *fused):
        norm(target.layer_norm, f"{name}_layer_norm")
        for layer, parts in zip(target.linear, fused, strict=True):
            linear(layer, *(f"{name}.{part}_proj" for part in parts.split()))

    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = tensor(f"{side}.embed_positions.weight")
        norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v", "out")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v", "out")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = tensor("decoder.embed_tokens.weight")


def _convert(name, target):
    file = partial(hub_file, name)
    shape, generation, tokenizer = (
        json.loads(file(name).read_bytes()) for name in ("config.json", "generation_config.json", "tokenizer.json")
    )
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.__getitem__)
    tokens += [f"<|{index * 0.02:.2f}|>" for index in range(shape["vocab_size"] - len(tokens))]
    sizes = ("encoder_layers", "encoder_attention_heads", "decoder_layers", "decoder_attention_heads")
    spec = WhisperSpec(*(shape[size] for size in sizes))
    with safe_open(file("model.safetensors"), "numpy") as weights:
        _fill(spec, lambda name: weights.get_tensor(f"model.{name}").astype(np.float32, copy=False))
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    (target / "preprocessor_config.json").write_text(json.dumps({"feature_size": shape["num_mel_bins"]}))
    shutil.copyfile(file("tokenizer.json"), target / "tokenizer.json")


def faster_whisper_folder(size):
    return built_once(cache_folder("whisper") / f"peer-{size}", partial(_convert, whisper_name(size)))
