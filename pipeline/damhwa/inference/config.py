"""A pipeline as plain data, for worker processes."""

from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from damhwa.asr.registry import AUTO
from damhwa.asr.whisper.folder import whisper_name
from damhwa.inference.engines import fetch_models
from damhwa.inference.model import model_digest, read_settings
from damhwa.inference.pipeline import Pipeline
from damhwa.rerank.registry import DISCOURSE
from damhwa.runtime.storage import digest, file_digest
from damhwa.runtime.workers import cores


@dataclass(frozen=True)
class PipelineConfig:
    model: Path | None = None
    engine: str = AUTO
    reranker: str = DISCOURSE
    names: Path | None = None
    whisper: str | None = None
    threads: int | None = None
    missing: tuple[tuple[str, str], ...] = ()

    @lru_cache(maxsize=1)  # noqa: B019 - one pipeline a process is the point
    def load(self) -> Pipeline:
        pipeline = Pipeline.load(
            self.model,
            engine=self.engine,
            reranker=self.reranker,
            names=self.names,
            threads=self.threads,
            whisper=self.whisper,
        )
        pipeline.engines.missing.update(self.missing)
        return pipeline

    def shared_by(self, jobs: int) -> "PipelineConfig":
        """For several workers: the models are fetched once, here, and the cores are divided."""
        missing = fetch_models(self.engine, self._whisper_name)
        return replace(self, threads=max(1, cores() // jobs), missing=tuple(missing.items()))

    @property
    def _whisper_name(self) -> str:
        return whisper_name(self.whisper, read_settings(self.model).whisper)

    @property
    def digest(self) -> str:
        names = self.names and self.names.is_file() and file_digest(self.names)
        return digest(
            version("damhwa"),
            model_digest(self.model),
            self.engine,
            self.reranker,
            names,
            self._whisper_name,
            sorted(dict(self.missing)),
        )
