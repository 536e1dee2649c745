"""The publisher's safetensors weights as a folder of int8 ONNX graphs, without PyTorch."""

import json
import logging
import re
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors import safe_open

from damhwa.asr.whisper import PROBE, STAND_INS, TOKENIZER, VOCABULARY
from damhwa.asr.whisper.encoder import Encoder
from damhwa.asr.whisper.graphs import write_decoder, write_encoder
from damhwa.asr.whisper.silence import plan_stand_ins
from damhwa.audio import RATE
from damhwa.audio.reading import read
from damhwa.audio.speech import audible_span, levelled
from damhwa.runtime.resources import SAMPLES
from damhwa.runtime.storage import write_json
from damhwa.runtime.workers import cores

log = logging.getLogger(__name__)

_MARKS = re.compile("[Ġ.,?!]+")  # Ġ is a space
# A token has a character for each of its UTF-8 bytes. These begin Cyrillic to Thai, Chinese characters, and kana.
_OTHER_SCRIPTS = re.compile("[\xd0-\xe0\xe4-\xe9]|\xe3[ģĤĥ]")
_PROBES, _PROBE_SAMPLES = 3, round(0.9 * RATE)


def _write_stand_ins(folder: Path) -> None:
    """Speech is needed: after mere silence or noise, the registers lie elsewhere."""
    samples = map(read, sorted(SAMPLES.glob("*.opus"))[:_PROBES])
    clips = (sound[audible_span(sound, 2, 0)] for sound in samples)
    sounds = [levelled(clip[:_PROBE_SAMPLES]) for clip in clips]
    np.save(folder / STAND_INS, plan_stand_ins(Encoder(folder / PROBE, cores()), sounds))
    (folder / PROBE).unlink()


def convert(file: Callable[[str], Path], target: Path) -> None:
    """`file` gives each of the publisher's files by its name."""
    shape, generation, tokenizer = (
        json.loads(file(name).read_bytes()) for name in ("config.json", "generation_config.json", TOKENIZER)
    )
    if "<|ko|>" not in generation["lang_to_id"]:
        raise ValueError("it has no Korean")
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    size = ids["<|notimestamps|>"] + 1  # time stamps follow
    layers, heads = shape["decoder_layers"], shape["decoder_attention_heads"]
    upper_half = [(layer, head) for layer in range(layers // 2, layers) for head in range(heads)]
    weights_file = file("model.safetensors")
    log.info("Converting Whisper to int8; this happens once")

    def tensor(name: str) -> np.ndarray:
        # Opened for each, or all that has been read would stay mapped.
        with safe_open(weights_file, "numpy") as published:
            return published.get_tensor(f"model.{name}").astype(np.float32, copy=False)

    with (target / "weights.bin").open("wb") as weights:
        write_encoder(tensor, shape, target, weights)
        write_decoder(tensor, shape, size, generation.get("alignment_heads", upper_half), target, weights)
    _write_stand_ins(target)
    vocabulary = {
        "never": sorted({*range(ids["<|endoftext|>"] + 1, size), *generation["suppress_tokens"]}),
        "never_first": generation["begin_suppress_tokens"],
        "languages": {name.strip("<|>"): token for name, token in generation["lang_to_id"].items()},
    }
    vocabulary["marks"] = [index for token, index in ids.items() if _MARKS.fullmatch(token)]
    vocabulary["never_in_korean"] = [index for token, index in ids.items() if _OTHER_SCRIPTS.search(token)]
    write_json(target / VOCABULARY, vocabulary)
    shutil.copyfile(file(TOKENIZER), target / TOKENIZER)
