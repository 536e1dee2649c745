"""A trained model: a folder of plain data. Loading one runs no code."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from damhwa.asr import GENERAL
from damhwa.asr.ngram import NGrams
from damhwa.asr.vosk.class_lm import ClassLM
from damhwa.core.context import Context
from damhwa.korean.lexicon import Lexicon
from damhwa.rerank.features import FeatureExtractor
from damhwa.rerank.paper import PaperRanker, Weights
from damhwa.rerank.ranking import PoolWeights
from damhwa.runtime.downloads import WHISPER_SMALL
from damhwa.runtime.errors import ModelError, UsageError
from damhwa.runtime.resources import DEFAULT_MODEL
from damhwa.runtime.storage import file_digest, replacing, write_json
from damhwa.slu.encoder.heads import Heads
from damhwa.slu.entities import Dictionary, EntityRecognizer
from damhwa.slu.linear import Classifiers
from damhwa.slu.paper import PaperParser
from damhwa.slu.parser import SemanticParser
from damhwa.slu.priors import Priors
from damhwa.slu.understanding import Understander

FORMAT = 3
"""Format 2 lacks the paper's own SLU and its models' windows; format 1 also the encoder, roles, parts and the
confidence in a form."""
_INDEX, _UNDERSTANDING, LANGUAGE_FILE, _ENCODER = "model.json", "understanding.npz", "language.npz", "encoder.npz"


def graph_state(context: Context, kinds: Mapping[str, str]) -> str:
    """Which of Vosk's graphs suits the next turn. Each one costs memory, so all questions for a value share one."""
    return "answer" if context.asked_field in kinds or context.expects_yes_or_no else GENERAL


@dataclass(frozen=True)
class Settings:
    domain: str
    kinds: dict[str, str]
    """Each entity type's kind."""
    states: list[str]
    whisper_prompt: str
    paper: dict[str, PaperRanker]
    """Models 1 to 4, by recognizer."""
    pools: dict[str, PoolWeights]
    lexicon: Lexicon = field(default_factory=Lexicon.of, kw_only=True)
    form_chances: dict[str, dict[str, float]] = field(default_factory=dict, kw_only=True)
    paper_conditions: dict[str, PaperRanker] = field(default_factory=dict, kw_only=True)
    """Models 1 to 4 on the paper's own SLU, if the model has that."""
    knows_test_split: bool = False
    whisper: str = WHISPER_SMALL
    """Whose lists trained it. A model that does not say is from before there was a choice."""


@dataclass(frozen=True)
class Model:
    folder: Path
    settings: Settings
    understander: Understander
    extractor: FeatureExtractor
    has_encoder: bool

    @property
    def parser(self) -> SemanticParser:
        return self.understander.parser

    @classmethod
    def load(cls, folder: str | Path | None = None) -> "Model":
        folder = _model_folder(folder)
        settings = read_settings(folder)
        with _reading(folder), np.load(folder / _UNDERSTANDING) as arrays:
            understander, wording = _read_understander(arrays, settings), NGrams.from_arrays(arrays, "wording")
            has_encoder = _ENCODER in json.loads((folder / _INDEX).read_bytes())["files"]
        extractor = FeatureExtractor(understander.parser, wording, settings.kinds)
        return cls(folder, settings, understander, extractor, has_encoder)

    def heads(self) -> Heads:
        with _reading(self.folder), np.load(self.folder / _ENCODER) as arrays:
            return Heads.from_arrays(arrays)

    @cached_property
    def paper_parser(self) -> PaperParser:
        with _reading(self.folder), np.load(self.folder / _UNDERSTANDING) as arrays:
            values = json.loads(arrays["paper_values"].item())
            return PaperParser(Classifiers.from_arrays(_named("paper.", arrays)), values, self.parser.priors)

    def is_own_subject(self, text: str) -> bool:
        return self.extractor.is_own_subject(text)


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise ModelError(f"{folder} is not a Damhwa model, or is damaged: {error}") from error


def _model_folder(named: str | Path | None) -> Path:
    """A model's own folder, or a run's."""
    folder = Path(named or DEFAULT_MODEL).absolute()
    for candidate in (folder, folder / "model"):
        if (candidate / _INDEX).is_file():
            return candidate
    raise ModelError(f"{folder} is not a Damhwa model: it has no {_INDEX}")


def model_digest(folder: str | Path | None) -> str:
    return file_digest(_model_folder(folder) / _INDEX)


def read_settings(named: str | Path | None) -> Settings:
    with _reading(folder := _model_folder(named)):
        index = json.loads((folder / _INDEX).read_bytes())
        if index["format"] not in range(1, FORMAT + 1):
            raise ModelError(f"{folder} has model format {index['format']}; this release reads formats 1 to {FORMAT}")
        for name in (_UNDERSTANDING, LANGUAGE_FILE, *{_ENCODER}.intersection(index["files"])):
            if file_digest(folder / name) != index["files"][name]:
                raise ValueError(f"{name} is not the file that was trained")
        plain = index["settings"]
        pools = {kind: PoolWeights(**weights) for kind, weights in plain["pools"].items()}
        paper = {
            key: {name: PaperRanker.from_plain(own) for name, own in plain.get(key, {}).items()}
            for key in ("paper", "paper_conditions")
        }
        if "model4" in plain:
            paper["paper"] = _in_built_in_windows(plain.pop("model4"))
        return Settings(**plain | paper | {"pools": pools, "lexicon": Lexicon.of(plain.get("lexicon"))})


def _in_built_in_windows(weights: Weights) -> dict[str, PaperRanker]:
    """Formats 1 and 2 have one set of Model 4's weights for every recognizer."""
    return {name: replace(own, weights=weights) for name, own in read_settings(DEFAULT_MODEL).paper.items()}


def _named(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {key.removeprefix(prefix): arrays[key] for key in arrays if key.startswith(prefix)}


def _read_understander(arrays: Mapping[str, np.ndarray], settings: Settings) -> Understander:
    tables = json.loads(arrays["tables"].item())
    classifiers = {speaker: Classifiers.from_arrays(_named(f"{speaker}.", arrays)) for speaker in tables["speakers"]}
    entities = EntityRecognizer(Dictionary(tables["values"]), arrays["crf"].tobytes())
    parser = SemanticParser(classifiers, entities, Priors(tables["priors"]), settings.lexicon)
    roles, splitter = (
        Classifiers.from_arrays(own) if (own := _named(name, arrays)) else None for name in ("roles.", "parts.")
    )
    frame_words = frozenset(tables["frame_words"]) if "frame_words" in tables else None
    return Understander(parser, settings.kinds, roles, splitter, frame_words, settings.form_chances)


def _save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    with replacing(path) as draft:
        np.savez_compressed(draft, **arrays)


def save_class_lm(path: Path, class_lm: ClassLM) -> None:
    _save_arrays(path, class_lm.arrays())


def check_model_folder(folder: Path) -> None:
    if folder.is_file() or any(
        not path.name.startswith(".") and path.name not in (_INDEX, _UNDERSTANDING, LANGUAGE_FILE, _ENCODER)
        for path in folder.glob("*")
    ):
        raise UsageError(f"{folder} holds other files than a model's; name a new folder")


def understanding_arrays(understander: Understander, wording: NGrams, paper: PaperParser) -> dict[str, np.ndarray]:
    parser = understander.parser
    tables = {
        "speakers": list(parser.classifiers),
        "values": parser.entities.dictionary.values,
        "priors": parser.priors.counts,
        "frame_words": sorted(understander.frame_words or ()),
    }
    arrays = wording.arrays("wording") | {
        "tables": np.array(json.dumps(tables, ensure_ascii=False).encode()),
        "paper_values": np.array(json.dumps(paper.values, ensure_ascii=False).encode()),
        "crf": np.frombuffer(parser.entities.crf, np.uint8),
    }
    for name, classifiers in {
        **parser.classifiers,
        "roles": understander.roles,
        "parts": understander.splitter,
        "paper": paper.classifiers,
    }.items():
        if classifiers:
            arrays |= {f"{name}.{key}": array for key, array in classifiers.arrays().items()}
    return arrays


def save_model(
    folder: Path, settings: Settings, understanding: Mapping[str, np.ndarray], class_lm: ClassLM, heads: Heads | None
) -> None:
    contents = {_UNDERSTANDING: understanding, LANGUAGE_FILE: class_lm.arrays()}
    for name, arrays in (contents | ({_ENCODER: heads.arrays()} if heads else {})).items():
        _save_arrays(folder / name, arrays)
    if not heads:
        (folder / _ENCODER).unlink(missing_ok=True)
    files = {name: file_digest(folder / name) for name in (*contents, _ENCODER) if (folder / name).exists()}
    write_json(folder / _INDEX, {"format": FORMAT, "files": files, "settings": asdict(settings)})
