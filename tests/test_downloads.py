import os
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from damhwa import downloads
from damhwa.errors import ModelError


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


def test_vosk_is_downloaded_once_and_a_failure_leaves_nothing(publisher):
    archive, names = publisher
    with pytest.raises(ModelError, match="DAMHWA_VOSK_MODEL"):
        downloads.vosk_folder()
    archive.write_bytes(b"an error page")
    with pytest.raises(ModelError, match="not a zip"):
        downloads.vosk_folder()
    with zipfile.ZipFile(archive, "w") as members:
        for name in names:
            members.writestr(f"{downloads.VOSK_NAME}/{name.as_posix()}", name.name)
    folder = downloads.vosk_folder()
    archive.unlink()
    assert downloads.vosk_folder() == folder
    assert (folder / "am" / "final.mdl").read_text() == "final.mdl"


def test_a_named_folder_must_be_the_model(tmp_path, monkeypatch):
    monkeypatch.setenv("DAMHWA_VOSK_MODEL", str(tmp_path))
    with pytest.raises(ModelError, match=r"has no am/final\.mdl"):
        downloads.vosk_folder()
