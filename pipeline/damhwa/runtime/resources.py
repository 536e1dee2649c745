"""The data that comes with the package."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel has the domains inside the package; a checkout has them beside the source root.
CORPORA = _PACKAGE / "corpora" if (_PACKAGE / "corpora").is_dir() else _PACKAGE.parents[1] / "corpora"
DEFAULT_MODEL = CORPORA / "schedule" / "model"
SAMPLES = CORPORA / "schedule" / "samples"


def built_in_domain(folder: str | Path | None) -> Path:
    """The folder itself if it exists, else the built-in domain of that name."""
    if folder is not None and (Path(folder).exists() or not (CORPORA / folder).is_dir()):
        return Path(folder)
    return CORPORA / (folder or "schedule")
