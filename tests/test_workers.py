import multiprocessing
import os
import time
from functools import partial

import pytest

from damhwa import DamhwaError
from damhwa.runtime.workers import Workers


def square_after_one_death(folder, number):
    if number == 5 and not (folder / "died").exists():
        (folder / "died").touch()
        os._exit(1)
    return number**2


def test_a_dead_worker_loses_and_repeats_no_result(tmp_path, caplog):
    results = list(Workers(2).map(partial(square_after_one_death, tmp_path), range(12)))
    assert sorted(results) == [(number, number**2) for number in range(12)]
    assert "A worker died" in caplog.text


def test_a_task_that_kills_every_worker_is_given_up():
    with pytest.raises(DamhwaError, match="keep dying"):
        list(Workers(2).map(os._exit, [1, 1]))


def test_a_caller_that_stops_leaves_no_worker_running():
    results = Workers(2).map(time.sleep, [0, 3600, 3600])
    assert next(results) == (0, None)
    results.close()
    assert multiprocessing.active_children() == []
