"""A model folder of our own for Vosk's decoder. The stock folder is only read."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from damhwa.asr.vosk.class_lm import ClassLM
from damhwa.asr.vosk.expansion import to_phones, to_transitions
from damhwa.asr.vosk.grammar import Grammar
from damhwa.asr.vosk.stock_files import Transitions
from damhwa.runtime.storage import link_or_copy

_WORD_BOUNDARIES = Path("graph", "phones", "word_boundary.int")
_DECODING = {
    "max-active": 1000,  # a wider search is slower, and finds no better first choice
    "beam": 16,
    "lattice-beam": 7,
    "min-active": 200,
    "beam-delta": 0.25,
    "acoustic-scale": 1.0,
    "frame-subsampling-factor": 3,
    # Longer chunks are a little faster, but adapt to the speaker too late for short turns.
    "frames-per-chunk": 36,
    "endpoint.silence-phones": "1:2:3:4:5:6:7:8:9:10",
}


def copy_stock(stock: Path, folder: Path, parts: Sequence[str] = ("am", "ivector", "graph")) -> None:
    # File by file, because copytree would carry over the modes of a read-only stock folder.
    for source in (path for part in (*parts, "conf") for path in (stock / part).rglob("*") if path.is_file()):
        target = folder / source.relative_to(stock)
        target.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copyfile if source.parent.name == "conf" else link_or_copy)(source, target)
    # Kaldi's own dither is random, and would change the lists from run to run.
    with (folder / "conf" / "mfcc.conf").open("a") as features:
        features.write("\n--dither=0\n")


def add_word_boundaries(stock: Path, built: Path, folder: Path) -> None:
    """A copy of `built` whose results have each word's true times. They lose tokens, as ours are parts of words."""
    shutil.copytree(built, folder, copy_function=link_or_copy, dirs_exist_ok=True)
    (folder / _WORD_BOUNDARIES).parent.mkdir()
    link_or_copy(stock / _WORD_BOUNDARIES, folder / _WORD_BOUNDARIES)


def build_folder(stock: Path, class_lm: ClassLM, state: str, names: Mapping[str, Sequence[str]], folder: Path) -> None:
    copy_stock(stock, folder, ("am", "ivector"))
    (folder / "conf" / "model.conf").write_text("".join(f"--{key}={value}\n" for key, value in _DECODING.items()))
    (folder / "graph").mkdir()
    grammar = Grammar(class_lm, state, names)
    to_transitions(to_phones(grammar.fst, grammar.tokens), Transitions.read(stock)).write(folder / "graph" / "HCLG.fst")
    symbols = "".join(f"{token} {label}\n" for label, token in enumerate(grammar.tokens))
    (folder / "graph" / "words.txt").write_text(symbols, "utf-8", newline="\n")
