"""Sound: reading it, finding speech in it, and making it worse for training."""

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
Samples = NDArray[np.floating]
"""Mono sound at RATE, with full scale at 1."""
