"""Faults that are the caller's to fix. Their messages are written for people."""


class DamhwaError(Exception):
    """Base of every expected failure."""


class UsageError(DamhwaError):
    """An option or argument that cannot work."""


class InputError(DamhwaError):
    """A recording, turn file or domain that cannot be used."""


class ModelError(DamhwaError):
    """A model that is missing, damaged or of another format."""


class VoiceError(DamhwaError):
    """A voice that is missing, or made no usable clip."""
