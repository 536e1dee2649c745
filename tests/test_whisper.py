"""Whisper's shortened window, its vocabulary, and which model is meant."""

from pathlib import Path

import numpy as np
import pytest

from conftest import damhwa, json_rows
from damhwa.asr.whisper import ENCODER, STAND_INS
from damhwa.asr.whisper.decoder import Decoder
from damhwa.asr.whisper.encoder import Encoder
from damhwa.asr.whisper.folder import whisper_folder, whisper_name
from damhwa.inference.clips import Clip
from damhwa.inference.model import read_settings
from damhwa.korean.text import letters

TURBO, SMALL = "openai/whisper-large-v3-turbo", "openai/whisper-small"
OLD_MODEL = Path(__file__).with_name("models") / "0.2.0"
TEXT = "경제 성장률이 예상보다 높게 나타났습니다."


@pytest.mark.parametrize("name", ["turbo", "small"])
def test_stand_ins_hear_what_the_whole_window_hears(say, name):
    folder, speech = whisper_folder(name), Clip(say(TEXT)).speech
    decoder, heard = Decoder(folder, 2), []
    for stand_ins in (None, np.load(folder / STAND_INS)):
        sound = Encoder(folder / ENCODER, 2, stand_ins).encode(speech)
        heard.append((len(sound.arrays["log_counts"]), decoder.search(sound, decoder.start("ko"), 60, lambda _: 0)[0]))
    (all_rows, whole), (rows, short) = heard
    assert (all_rows, rows < 300) == (1500, True)
    assert letters(decoder.text(short.tokens)) == letters(decoder.text(whole.tokens)) != ""
    assert short.score == pytest.approx(whole.score, abs=1)


def test_turbo_s_registers_are_found_from_its_weights():
    plan = np.load(whisper_folder("turbo") / STAND_INS)[3]
    assert all(np.flatnonzero(plan == row).tolist() == [row] for row in (565, 566, 972, 1454, 1455, 1456))


def test_whisper_can_write_what_korean_speakers_write():
    decoder, text = Decoder(whisper_folder(), 1), "Zoom이랑 YouTube 봤어 ㅋㅋ 3.5%"
    assert decoder.text(tokens := decoder.tokens(text)) == text
    assert not np.isin(tokens, decoder._never_in_korean).any()
    assert max(decoder.tokens("<|en|><|endoftext|>"), default=0) < decoder._end


def test_the_option_then_the_variable_then_the_model_pick_the_whisper(monkeypatch):
    monkeypatch.delenv("DAMHWA_WHISPER_MODEL", raising=False)
    assert (read_settings(None).whisper, read_settings(OLD_MODEL).whisper) == (TURBO, SMALL)
    assert [whisper_name(None, trained) for trained in (SMALL, "a-stranger/model")] == [SMALL, TURBO]
    monkeypatch.setenv("DAMHWA_WHISPER_MODEL", "openai/whisper-base")
    assert [whisper_name(asked, SMALL) for asked in (None, "turbo")] == ["openai/whisper-base", TURBO]


def test_the_command_takes_a_whisper(clip):
    done = damhwa("transcribe", clip(TEXT), "--whisper", "small", "--json")
    assert "예상보다" in json_rows(done.stdout)[0]["text"]
    assert (
        "not turbo, small"
        in damhwa("transcribe", clip(TEXT), "--engine", "whisper", "--whisper", "big", status=1).stderr
    )
