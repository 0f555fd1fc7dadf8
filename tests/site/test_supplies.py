"""What building the site says when it can't have what it needs."""

import sys

import pytest
from click.testing import CliRunner

from missmark.cli import main
from missmark.errors import MissmarkError
from missmark.study.site import supplies


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(supplies, "user_cache_path", lambda name: tmp_path / "cache")


def test_a_missing_tool_is_named_and_an_earlier_site_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "index.html").write_text("earlier")
    result = CliRunner().invoke(main, ["site", str(tmp_path)])
    assert result.exit_code == 1
    assert "needs npm" in result.output and "Install Node.js" in result.output
    assert (tmp_path / "index.html").read_text() == "earlier"


def test_a_failed_fetch_is_quoted_and_is_tried_again_next_time():
    def fail(folder):
        (folder / "half").touch()
        supplies.run("fetch it", sys.executable, "-c", "raise SystemExit('no network')")

    with pytest.raises(MissmarkError, match="needs to fetch it, and that failed:\nno network"):
        supplies.cached("recipe", fail)
    folder = supplies.cached("recipe", lambda folder: (folder / "whole").touch())
    assert [each.name for each in supplies.cached("recipe", fail).iterdir()] == ["whole"]
    assert list(folder.parent.iterdir()) == [folder]
