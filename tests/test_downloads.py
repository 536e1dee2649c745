import hashlib
import os
import shutil
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from damhwa.runtime import downloads
from damhwa.runtime.errors import ModelError


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """A local server in the publisher's place; yields the archive's path and the stock model's file names."""
    stock = Path(os.environ["DAMHWA_VOSK_MODEL"])
    (site := tmp_path / "site").mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr(downloads, "VOSK_URL", f"http://127.0.0.1:{server.server_port}/model.zip")
        monkeypatch.setenv("DAMHWA_CACHE", str(tmp_path / "캐시"))
        monkeypatch.delenv("DAMHWA_VOSK_MODEL")
        yield site / "model.zip", [path.relative_to(stock) for path in stock.rglob("*") if path.is_file()]
        server.shutdown()


def test_vosk_is_downloaded_once_and_a_failure_leaves_nothing(publisher, monkeypatch):
    archive, names = publisher
    with pytest.raises(ModelError, match="DAMHWA_VOSK_MODEL"):
        downloads.vosk_folder()
    archive.write_bytes(b"an error page")
    with pytest.raises(ModelError, match="expected checksum"):
        downloads.vosk_folder()
    with zipfile.ZipFile(archive, "w") as members:
        for name in names:
            members.writestr(f"{downloads.VOSK_NAME}/{name.as_posix()}", name.name)
    monkeypatch.setattr(downloads, "VOSK_SHA256", hashlib.sha256(archive.read_bytes()).hexdigest())
    folder = downloads.vosk_folder()
    (folder / "am" / "final.mdl").write_text("finaL.mdl")
    assert (downloads.vosk_folder() / "am" / "final.mdl").read_text() == "final.mdl"
    archive.unlink()
    assert downloads.vosk_folder() == folder
    assert (folder / "am" / "final.mdl").read_text() == "final.mdl"


def test_a_vosk_that_an_earlier_release_downloaded_is_kept_if_it_is_whole(tmp_path, monkeypatch):
    folder = tmp_path / "downloads" / "vosk" / downloads.VOSK_NAME
    shutil.copytree(os.environ["DAMHWA_VOSK_MODEL"], folder)
    monkeypatch.delenv("DAMHWA_VOSK_MODEL")
    monkeypatch.setenv("DAMHWA_CACHE", str(tmp_path))
    assert downloads.vosk_folder(fetch=False) == folder
    (folder / "am" / "final.mdl").write_bytes(b"")
    with pytest.raises(ModelError, match="damaged"):
        downloads.vosk_folder(fetch=False)


def test_a_named_folder_must_be_the_model(tmp_path, monkeypatch):
    monkeypatch.setenv("DAMHWA_VOSK_MODEL", str(tmp_path))
    with pytest.raises(ModelError, match=r"has no am/final\.mdl"):
        downloads.vosk_folder()


def test_a_hub_file_is_pinned_and_fetched_again_when_damaged(tmp_path, monkeypatch):
    published, asked = downloads.hub_file(downloads.KOKORO, "tokenizer.json"), []
    assert published.parent.name == downloads.REVISIONS[downloads.KOKORO]
    (cached := tmp_path / "tokenizer.json").write_text("{")
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: str(cached))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: cached)
    with pytest.raises(ModelError, match="expected checksum"):
        downloads.hub_file(downloads.KOKORO, "tokenizer.json")
    monkeypatch.setattr(
        "huggingface_hub.hf_hub_download", lambda *_, **how: asked.append(how) or shutil.copyfile(published, cached)
    )
    for _ in range(2):
        assert downloads.hub_file(downloads.KOKORO, "tokenizer.json").read_bytes() == published.read_bytes()
    assert asked == [{"revision": downloads.REVISIONS[downloads.KOKORO], "force_download": True}]
